"""A page of text over the main screen, with keys of its own; and a list to pick from."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from lastgood.secrets.redact import redact
from lastgood_tui.screens.screen import Callback, Screen
from lastgood_tui.widgets.scroller import Scroller
from lastgood_tui.widgets.text import MAX_SHOWN, Line, Run, safe, spread, tidy, wrap

if TYPE_CHECKING:
    from lastgood_tui.app import LastGood

T = TypeVar("T")
Paragraph = tuple[Sequence[Run], Sequence[Run]]  # what hangs in the margin, and the text
Keys = dict[str, tuple[str, Callback]]
BLANK: Paragraph = ((), ())


def prose(text: str, style: str = "", margin: str = "") -> list[Paragraph]:
    return [([(margin, "muted")], [(line, style)]) for line in redact(text).split("\n")]


def heading(text: str) -> list[Paragraph]:
    return [BLANK, ((), [(safe(text), "accent bold")])]


def draw_paragraph(paragraph: Paragraph, width: int) -> list[Line]:
    return wrap(
        [(tidy(text[:MAX_SHOWN]), style) for text, style in paragraph[1]],
        width - 1,
        [(" ", ""), *paragraph[0]],
    )


def scroll_by_key[T](scroller: Scroller[T], action: str | None, with_cursor: bool) -> bool:
    steps = {
        "down": 1,
        "up": -1,
        "page_down": max(2, scroller.height - 1),
        "page_up": -max(2, scroller.height - 1),
    }
    if action in ("top", "bottom"):
        scroller.go(0 if action == "top" else len(scroller.items))
    elif action not in steps:
        return False
    elif not with_cursor:
        scroller.scroll(steps[action])
    elif abs(steps[action]) == 1:
        scroller.move(steps[action])
    else:
        scroller.page(1 if steps[action] > 0 else -1)
    return True


class Sheet(Screen):
    """Its own keys close it before they act. A short one leaves the screen below in view."""

    def __init__(
        self,
        app: LastGood,
        title: str,
        paragraphs: Sequence[Paragraph],
        keys: Keys | None = None,
        leave: str = "close",
    ) -> None:
        super().__init__(app)
        self.title, self.keys, self.leave = title, keys or {}, leave
        self.scroller = Scroller[Paragraph](draw_paragraph)
        self.scroller.fill(paragraphs)

    def draw(self, width: int, height: int) -> list[Line]:
        pairs = [(key, meaning) for key, (meaning, _) in self.keys.items() if meaning]
        footer = self.footer([*pairs, ("escape", self.leave)], width, height)
        room = height - len(footer)
        needed = self.scroller.natural(width - 2, room) + 2
        needed = room if needed > room - 4 else needed
        below = (
            self.app.stack[self.app.stack.index(self) - 1].draw(width, height)[: room - needed]
            if needed < room
            else []
        )
        box = self.scroller.boxed([(safe(self.title), "accent bold")], [], width, needed, cursor=False)
        return [*([(text, "border") for text, _ in line] for line in below), *box, *footer]

    async def press(self, key: str) -> None:
        action = self.app.keymap.actions.get(key)
        if key in self.keys:
            self.app.close(self)
            await self.app.do(self.keys[key][1])
        elif action in ("back", "quit", "help", "details", "raw") or key == "escape":
            self.app.close(self)
        elif action == "edit_next":
            await self.app.act_from_anywhere(action)
        elif not scroll_by_key(self.scroller, action, with_cursor=False):
            self.app.say(f"{key} does nothing here; esc goes back", "muted")

    def wheel(self, x: int, y: int, lines: int) -> None:
        self.scroller.scroll(lines)


def confirm(app: LastGood, title: str, paragraphs: Sequence[Paragraph], yes: str, deed: Callback) -> None:
    app.open(Sheet(app, title, paragraphs, {"y": (yes, deed), "n": ("", lambda: None)}, leave="cancel"))


def fuzzy(query: str, text: str) -> int | None:
    """Lower is better; None is no match. Each word must appear whole, or as letters in order within a word."""
    text, score = text.lower(), 0
    for word in query.lower().split():
        if word in text:
            score += f" {word}" not in f" {text}"
        elif spans := re.findall(
            "".join(
                f"[^ {letter}]*+{letter}" if at else letter for at, letter in enumerate(map(re.escape, word))
            ),
            text,
        ):
            score += 10 + min(map(len, spans))
        else:
            return None
    return score


class Picker[T](Screen):
    """A list that narrows as the developer types."""

    def __init__(
        self,
        app: LastGood,
        title: str,
        items: Callable[[], Sequence[T]],
        draw: Callable[[T, int], list[Line]],
        text: Callable[[T], str],
        choose: Callable[[T], object],
        filtering: bool = False,
    ) -> None:
        super().__init__(app)
        self.title, self._items, self._text, self._choose = title, items, text, choose
        self.query, self.filtering, self._always = "", filtering, filtering
        self.scroller = Scroller[T](draw)
        self.refill()

    def refill(self, cursor: int | None = None) -> None:
        items = self._items()
        if self.query:
            scored = [
                (score, at)
                for at, item in enumerate(items)
                if (score := fuzzy(self.query, self._text(item))) is not None
            ]
            best = min(scored, default=(0, 0))[0]
            items = [items[at] for score, at in sorted(scored) if score < best + 10]
        self.scroller.fill(items, cursor)

    def draw(self, width: int, height: int) -> list[Line]:
        pairs = [
            ("enter", "choose"),
            *([] if self.filtering else [(self.app.keymap.first["search"], "filter")]),
            ("escape", "close"),
        ]
        footer = self.footer(pairs, width, height)
        prompt = (
            [
                spread(
                    [(" › ", "accent bold"), (safe(self.query), ""), ("▏" * self.filtering, "accent")],
                    [],
                    width,
                )
            ]
            if self.filtering or self.query
            else []
        )
        note: Line = [(str(len(self.scroller.items)) if self.scroller.items else "nothing", "muted")]
        return [
            *self.scroller.boxed(
                [(self.title, "accent bold")], note, width, height - len(footer) - len(prompt)
            ),
            *prompt,
            *footer,
        ]

    async def press(self, key: str) -> None:
        action = self.app.keymap.actions.get(key)
        if self.filtering and (len(key) == 1 or key in ("space", "backspace", "ctrl+u")):
            self._filter(
                self.query[:-1]
                if key == "backspace"
                else ""
                if key == "ctrl+u"
                else self.query + key.replace("space", " ")
            )
        elif key == "enter" and (item := self.scroller.current) is not None:
            self.app.close(self)
            await self.app.do(lambda: self._choose(item))
        elif key == "escape" and self.filtering and not self._always:
            self.filtering = False
            self._filter("")
        elif action in ("back", "quit", "overview", "palette") or key == "escape":
            self.app.close(self)
        elif action == "search":
            self.filtering = True
        elif action == "edit_next":
            await self.app.act_from_anywhere(action)
        elif not scroll_by_key(self.scroller, action, with_cursor=True):
            self.app.say(f"{key} does nothing here; esc goes back", "muted")

    def paste(self, text: str) -> None:
        self._filter(self.query + " ".join(text.split()))

    def _filter(self, query: str) -> None:
        self.query = query
        self.refill(0)
        self.scroller.go(0)

    async def click(self, x: int, y: int, double: bool) -> None:
        if 0 < y <= len(self.scroller.shown):
            self.scroller.go(self.scroller.shown[y - 1])
            await self.press("enter")
        else:
            await super().click(x, y, double)

    def wheel(self, x: int, y: int, lines: int) -> None:
        self.scroller.scroll(lines)
