"""The board with all of its actions: the keys, the footer, and moving among the panes."""

import asyncio
from typing import ClassVar

from textual.binding import BindingType
from textual.widgets import Input

from lastgood.model.base import UserError
from lastgood.model.checkpoint import Role
from lastgood_tui.actions import ACTIONS, bindings
from lastgood_tui.screens.looking import LookingBoard
from lastgood_tui.widgets.rows import SINCE, Filter

_SHOWN_SEARCH = 12  # characters


class MainScreen(LookingBoard, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = bindings(*ACTIONS)

    def hints(self) -> dict[str, str]:
        if self.focused is self.search:
            found = sum(pane.count for pane in self.panes.panes.values())
            return {"enter": f"keep these {found}"} | self.app.keymap.hints(back="clear")
        view = self.snapshot.views.get(self.path)
        if view is None or view.report is None:
            words = {"open_editor": "open it"} if view else {}
        else:
            words = self._for_selection() | {"edit_next": "edit next"}
            words |= {"next_flag": "next flag"} if view.report.flags else {}
            words |= {"mark_seen": "seen"} if view.unread else {}
            words |= {"brief": "resume"} | ({"other_files": "files"} if view.place.others else {})
            words |= {"history": "history"}
        if len(self.snapshot.views) > 1 or self.snapshot.runs:
            words["overview"] = "overview"
        words |= {"zoom": "zoom", "search": "search"} if view and view.report else {}
        return self.app.keymap.hints(**words, quit="quit", help="help")

    def _for_selection(self) -> dict[str, str]:
        panes, row = self.panes, self.panes.current.current
        words = {}
        if panes.filter.search:
            words["back"] = f"clear /{panes.filter.search[:_SHOWN_SEARCH]}"
        elif panes.filter.flagged_only or panes.is_zoomed:
            words["back"] = "show all"
        if self.selected is not None:
            answers = self.answers()
            words |= {"edit_next": "edit next"} if self.selected == self.report.checkpoint.step else {}
            words |= answers | ({"answer": "answer"} if self.entry.role == Role.OPEN else {})
            if answers or self.report.proof(self.index):
                words["details"] = "why" if answers else "receipts"
        elif row and (row.phase or panes.current.number == SINCE):
            words["details"] = "fold or unfold" if row.phase else "all of it"
        return words

    def action_pane(self, number: int) -> None:
        if self.report:
            self.panes.go_to_pane(number)

    def action_cycle(self, step: int) -> None:
        if self.report:
            self.panes.cycle(step)

    def action_flag(self, step: int) -> None:
        if not self.panes.next_flag(self.report, step):
            others = f"; {self.app.keymap['findings']} lists what concerns the whole file"
            raise UserError(f"no entry is flagged{others if self.report.findings else ''}")

    def action_flagged_only(self) -> None:
        if not (self.report.flags or self.panes.filter.flagged_only):
            raise UserError("no entry is flagged")
        self.panes.narrow(self.panes.filter._replace(flagged_only=not self.panes.filter.flagged_only))

    def action_zoom(self) -> None:
        if self.report:
            self.panes.zoom(not self.panes.is_zoomed)

    def action_search(self) -> None:
        if self.report:
            self.search.clear()
            self.search.open()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value != self.panes.filter.search and self.focused is self.search:
            self.panes.narrow(self.panes.filter._replace(search=event.value), focus=False)

    def on_input_submitted(self) -> None:
        self.set_focus(self.row_list, scroll_visible=False)

    def on_descendant_focus(self) -> None:
        self.search.display = self.focused is self.search

    def action_back(self) -> None:
        if any(self.panes.filter) or self.focused is self.search:
            self.panes.narrow(Filter())
        else:
            self.panes.zoom(False)

    async def action_mark_seen(self) -> None:
        if not self.view.unread:
            raise UserError("nothing has changed since you last looked")
        await asyncio.to_thread(self.app.live.acknowledge, self.view.file)
        await self.app.reread(self.path)
