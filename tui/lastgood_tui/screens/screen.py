"""What the app asks of whatever fills the terminal."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from lastgood_tui.widgets.text import Line, hints, safe, wrap

if TYPE_CHECKING:
    from lastgood_tui.app import LastGood

Callback = Callable[[], Awaitable[object] | object]
_SHORT = {"escape": "esc"}


class Screen:
    def __init__(self, app: LastGood) -> None:
        self.app = app
        self.spots: dict[int, list[tuple[int, int, str]]] = {}  # by line: where a click is a key

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    async def press(self, key: str) -> None:
        raise NotImplementedError

    def paste(self, text: str) -> None:
        self.app.say("Open an editor before pasting")

    async def click(self, x: int, y: int, double: bool) -> None:
        for start, end, key in self.spots.get(y, ()):
            if start <= x < end:
                await self.press("escape" if key == "esc" else key)

    def wheel(self, x: int, y: int, lines: int) -> None:
        """Scroll whatever is under the pointer."""

    def closed(self) -> None:
        """Called when it leaves the stack."""

    def footer(self, pairs: list[tuple[str, str]], width: int, height: int) -> list[Line]:
        """The last line or lines: what the app has just said, or else the keys."""
        self.spots = {}
        if self.app.message:
            text, style = self.app.message
            return wrap([(safe(text), style)], width - 1, [(" ", "")])[:3]
        line, self.spots[height - 1] = hints(
            [(_SHORT.get(key, key), meaning) for key, meaning in pairs], width
        )
        return [line]
