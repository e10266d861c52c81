"""Every checkpoint at a glance. What needs the developer comes first."""

from pathlib import Path

from lastgood.files import shown_path
from lastgood.secrets.redact import mask
from lastgood.watch.live import Snapshot, View
from lastgood_tui.attention import needs
from lastgood_tui.screens.board import Board
from lastgood_tui.screens.sheet import Picker
from lastgood_tui.widgets.header import ago, branch_of, title_of, unread, verdict
from lastgood_tui.widgets.text import Line, fit, inline, safe, spread


def _urgency(view: View) -> tuple[bool, int, bool, float]:
    report = view.report
    rank = (
        0
        if view.problem or (report and report.count("error"))
        else 1
        if needs(view)
        else 2
        if report and report.count("warning")
        else 3
    )
    return view.place.status != "active", rank, not view.unread, -view.place.time


class Overview(Picker[View]):
    def __init__(self, board: Board) -> None:
        self.board, self._snapshot = board, Snapshot({})
        self._ranked: dict[Path, tuple[View, tuple[bool, int, bool, float], str]] = {}
        super().__init__(
            board.app,
            "Checkpoints",
            self._views,
            self._row,
            lambda view: self._ranked[view.file.path][2],
            self._pick,
        )

    def _views(self) -> list[View]:
        self._snapshot, known = self.board.snapshot, self._ranked
        self._ranked = {
            path: known[path]
            if path in known and known[path][0] is view
            else (view, _urgency(view), self._words(view))
            for path, view in self._snapshot.views.items()
        }
        return [view for view, _, _ in sorted(self._ranked.values(), key=lambda ranked: ranked[1])]

    def _words(self, view: View) -> str:
        step = view.file.checkpoint.next_step if view.file.checkpoint else None
        state = view.report.facts.repository.state if view.report and view.report.facts.repository else None
        path = str(view.file.path).removeprefix(str(self.app.project.root))
        title = title_of(view, self.app.project.root)
        return " ".join((title[:100], path, state.branch if state else "", step.text[:100] if step else ""))

    def _pick(self, view: View) -> None:
        self.board.pinned = True
        self.board.select(view.file.path)

    def draw(self, width: int, height: int) -> list[Line]:
        if self._snapshot is not self.board.snapshot:
            current = self.scroller.current
            self.refill()
            self.scroller.cursor = next(
                (
                    at
                    for at, view in enumerate(self.scroller.items)
                    if current and view.file.path == current.file.path
                ),
                0,
            )
        return super().draw(width, height)

    async def press(self, key: str) -> None:
        if (
            not self.filtering
            and self.app.keymap.actions.get(key) == "edit_next"
            and (view := self.scroller.current)
        ):
            self._pick(view)
        await super().press(key)

    def _row(self, view: View, width: int) -> list[Line]:
        root = self.app.project.root
        step = view.file.checkpoint.next_step if view.file.checkpoint else None
        asks = next((kind for kind, _ in needs(view) if kind in ("question", "approval")), "")
        title = [
            (" ", ""),
            *inline(title_of(view, root)[:300], "bold" if view.place.status == "active" else "muted"),
        ]
        state = [*([(f"{asks} waiting  ", "accent")] if asks else []), *verdict(view)]
        where = [
            (safe(" · ".join(filter(None, (shown_path(view.file.path, root), branch_of(view))))), "muted")
        ]
        age = [*unread(view), (f"{ago(view, self.app.clock()):>4} ", "muted")]
        then = (
            [(safe(view.problem), "error")]
            if view.problem
            else [("→ ", "accent"), *inline(mask(step.text)[:300])]
            if step
            else [("no next step", "muted")]
        )
        if width >= 110:
            left = width * 2 // 5
            return [
                spread([*fit(title, left), ("  ", ""), *then], [*state, (" ", "")], width),
                spread([("   ", ""), *where], age, width),
            ]
        return [
            spread(title, [*state, (" ", "")], width),
            fit([("   ", ""), *then], width - 1),
            spread([("   ", ""), *where], age, width),
        ]
