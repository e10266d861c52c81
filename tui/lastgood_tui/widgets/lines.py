"""The base of every widget here: styled lines on Textual's Line API, which the mouse can select."""

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Region, Size
from textual.selection import Selection
from textual.strip import Strip
from textual.widget import Widget

from lastgood_tui.base_app import BaseApp
from lastgood_tui.content.text import Line, fit, width_of

CURSOR = "┃"
_KEPT_IN_BORDER = 6  # cells: a dash and a space at each end, and a space on each side of the rule


class LinesView(Widget):
    """Subclasses give the lines that are in view. Only those that changed are painted again."""

    app: BaseApp

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._drawn_at = Size()
        self._labels: tuple[Line, Line] = ([], [])

    def draw(self, size: Size) -> list[Line]:
        raise NotImplementedError

    def redraw(self) -> None:
        if not self._drawn_at:
            return
        old, self.lines = self.lines, self.draw(self._drawn_at)
        if len(old) != len(self.lines):
            self.refresh(layout=self.styles.auto_dimensions)
        elif changed := [y for y, line in enumerate(self.lines) if line != old[y]]:
            self.refresh(*(Region(0, y, self._drawn_at.width, 1) for y in changed))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self.restyle()

    def restyle(self) -> None:
        self._labels, self._drawn_at = ([], []), Size()
        self.refresh()

    def label(self, title: Line, note: Line, bottom: Line, width: int) -> None:
        """Set a title and a note in the upper border, and a line in the lower one."""
        if note:
            room = width - _KEPT_IN_BORDER - width_of(note)
            rule = max(1, room - width_of(title))
            style = "accent" if self.is_focused else "border"
            title = [*fit(title, room - rule), (f" {'─' * rule} ", style), *note]
        if (title, bottom) != self._labels:
            self._labels = (title, bottom)
            self.border_title, self.border_subtitle = self._text(title), self._text(bottom)

    def _text(self, line: Line) -> Text | None:
        return Text.assemble(*((text, self.app.colours.style(names)) for text, names in line)) or None

    @property
    def is_focused(self) -> bool:
        """Unlike `has_focus`, true as soon as the focus is set."""
        return self.screen.focused is self

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._drawn_at != self.size:
            self._drawn_at = self.size
            self.lines = self.draw(self.size)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width, style = self._drawn_at.width, self.app.colours.style
        line = fit(self.lines[y] if y < len(self.lines) else [], width)
        strip = Strip([Segment(text, style(names)) for text, names in line if text], width)
        if self.text_selection and (span := self.text_selection.get_span(y)):
            start, end = (width if at < 0 else cell_len(strip.text[:at]) for at in span)
            selected = strip.crop(start, end).apply_style(Style(reverse=True))
            strip = Strip.join([strip.crop(0, start), selected, strip.crop(end, width)])
        return strip.apply_offsets(0, y)

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        lines = ("".join(text for text, _ in line).replace(CURSOR, " ", 1).rstrip() for line in self.lines)
        return selection.extract("\n".join(lines)), "\n"
