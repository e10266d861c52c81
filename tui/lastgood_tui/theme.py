"""A theme file's colours, as a Textual theme for the CSS and as styles for the lines that widgets draw."""

from functools import cache

from rich.color import Color as RichColor
from rich.style import Style
from textual.color import Color
from textual.theme import Theme

_ALIASES = {"hint": "muted", "blocked": "error", "check": "warning", "ready": "ok"}
_ALIASES |= {"added": "ok", "removed": "error", "word-added": "ok underline", "word-removed": "error strike"}


class Colours:
    def __init__(self, name: str, colours: dict[str, str]) -> None:
        self.name, self.colours = name, colours
        self.style = cache(self._style)

    def textual_theme(self) -> Theme:
        """The CSS names the colours as the theme file does."""
        parsed = {key: RichColor.parse(value or "default") for key, value in self.colours.items()}
        css = {key: Color.from_rich_color(colour, ansi=True).hex for key, colour in parsed.items()}
        is_native = any(colour.is_system_defined for colour in parsed.values())
        text, back = css["text"], css["background"]
        css["selection-style"] = "none" if self.colours["selection"] else "reverse"
        css["backdrop"] = "transparent" if is_native else f"{back} 65%"
        css |= {"foreground": text, "ansi-foreground": text, "ansi-background": back}
        css |= {"footer-key-foreground": css["accent"], "footer-description-foreground": css["muted"]}
        name = f"lastgood-{hash(frozendict(css))}"  # Textual applies a theme only if its name is new
        return Theme(name, css["accent"], background=back, surface=back, ansi=is_native, variables=css)

    def _style(self, names: str) -> Style:
        """The style for a run's names: colours of the theme, `selected`, and words such as `bold`."""
        colours = self.colours
        own = {name: Style(color=colour or None) for name, colour in colours.items()}
        own["muted"] += Style(dim=colours["muted"] == colours["text"])
        own["selected"] = Style(bgcolor=colours["selection"]) if colours["selection"] else Style(bold=True)
        words = (word for name in names.split() for word in _ALIASES.get(name, name).split())
        base = Style(color=colours["text"], bgcolor=colours["background"])
        return Style.chain(base, *(own[word] if word in own else Style.parse(word) for word in words))
