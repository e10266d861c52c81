"""A theme file's colours, as a Textual theme for the CSS and as styles for the lines that widgets draw."""

from rich.color import ANSI_COLOR_NAMES, Color
from rich.style import Style
from textual.content import Content
from textual.style import Style as ContentStyle
from textual.theme import Theme

from lastgood_tui.widgets.text import Line

_TERMINAL_COLOURS = {number: f"ansi_{name}" for name, number in ANSI_COLOR_NAMES.items() if number < 16}
_COLOUR_OF = {"hint": "muted", "blocked": "error", "check": "warning", "ready": "ok"}


def _css_colour(name: str) -> str:
    colour = Color.parse(name)
    if colour.is_default:
        return "ansi_default"
    return _TERMINAL_COLOURS.get(-1 if colour.number is None else colour.number, colour.get_truecolor().hex)


class Colours:
    def __init__(self, name: str, colours: dict[str, str]) -> None:
        self.name, self.colours = name, colours
        self._styles: dict[str, Style] = {}

    def textual_theme(self) -> Theme:
        css = {key: _css_colour(value or "default") for key, value in self.colours.items()}
        is_native = any(value.startswith("ansi_") for value in css.values())
        return Theme(
            name="lastgood",
            primary=css["accent"],
            accent=css["accent"],
            success=css["ok"],
            warning=css["warning"],
            error=css["error"],
            foreground=css["text"],
            background=css["background"],
            surface=css["background"],
            panel=css["background"],
            ansi=is_native,
            variables={
                "muted": css["muted"],
                "border-blurred": css["border"],
                "selection": css["selection"],
                "selection-style": "none" if self.colours["selection"] else "reverse",
                "backdrop": "transparent" if is_native else f"{css['background']} 65%",
                "ansi-background": css["background"],
                "ansi-foreground": css["text"],
            },
        )

    def style(self, names: str) -> Style:
        """The style for a run's names: colours of the theme, `selected`, and words such as `bold`."""
        if names not in self._styles:
            base = Style(color=self.colours["text"], bgcolor=self.colours["background"])
            self._styles[names] = Style.chain(base, *map(self._named, names.split()))
        return self._styles[names]

    def _named(self, name: str) -> Style:
        colours, name = self.colours, _COLOUR_OF.get(name, name)
        if name == "selected":
            return Style(bgcolor=colours["selection"]) if colours["selection"] else Style(bold=True)
        if name in colours:
            return Style(color=colours[name], dim=name == "muted" and colours[name] == colours["text"])
        return Style.parse(name)

    def content(self, line: Line) -> Content:
        """A line for one of Textual's own widgets. Nothing in it is read as markup."""
        return Content.assemble(
            *((text, ContentStyle.from_rich_style(self.style(names))) for text, names in line)
        )
