"""The one widget that shows lines, on Textual's Line API. It repaints only the lines that changed."""

from collections.abc import Callable

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from lastgood_themes import Theme
from lastgood_tui.widgets.text import Line, fit

_COLOURS = {
    "hint": "muted",
    "added": "ok",
    "removed": "error",
    "blocked": "error",
    "check": "warning",
    "ready": "ok",
}


class Canvas(Widget):
    DEFAULT_CSS = "Canvas { width: 100%; height: 1fr; }"
    ALLOW_SELECT = False

    def __init__(self, draw: Callable[[int, int], list[Line]], theme: Theme) -> None:
        super().__init__()
        self._draw, self._theme = draw, theme
        self._styles: dict[str, Style] = {}
        self._size_drawn = (0, 0)
        self.lines: list[Line] = []

    def set_theme(self, theme: Theme) -> None:
        self._theme, self._styles = theme, {}
        self.refresh()

    def style(self, names: str) -> Style:
        if names not in self._styles:
            theme = self._theme
            style = Style(color=theme["text"], bgcolor=theme["background"])
            for name in names.split():
                name = _COLOURS.get(name, name)
                if name == "selected":
                    style += Style(bgcolor=theme["selection"]) if theme["selection"] else Style(bold=True)
                elif name in theme:
                    style += Style(color=theme[name], dim=name == "muted" and theme[name] == theme["text"])
                else:
                    style += Style.parse(name)
            self._styles[names] = style
        return self._styles[names]

    def redraw(self) -> None:
        width, height = self._size_drawn = self.size
        old, self.lines = self.lines, self._draw(width, height) if width else []
        if len(old) != len(self.lines):
            self.refresh()
        elif changed := [Region(0, y, width, 1) for y, line in enumerate(self.lines) if line != old[y]]:
            self.refresh(*changed)

    def render_lines(self, crop: Region) -> list[Strip]:
        width, height = self.size
        if self._size_drawn != (width, height):
            self._size_drawn, self.lines = (width, height), self._draw(width, height)
        # There is no border or padding to add, so Textual's own pass over every segment is spared.
        return [self.render_line(y).crop(crop.x, crop.right) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        line = fit(self.lines[y] if y < len(self.lines) else [], width)
        return Strip([Segment(text, self.style(names)) for text, names in line if text], width)

    @property
    def text(self) -> str:
        return "\n".join("".join(text for text, _ in line).rstrip() for line in self.lines)
