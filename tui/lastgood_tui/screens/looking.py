"""The board's actions that open another screen to look closer."""

import asyncio
from collections.abc import Callable
from functools import partial

import lastgood_themes
from lastgood.files import shown_path
from lastgood.model.base import UserError
from lastgood.model.checkpoint import Entry
from lastgood.model.report import Finding
from lastgood.project.inspector import Inspector
from lastgood.repo.git import Git
from lastgood_tui.screens.answering import ANSWERS, AnsweringBoard
from lastgood_tui.widgets import receipts
from lastgood_tui.widgets.panes import DETAILS
from lastgood_tui.widgets.rows import SINCE
from lastgood_tui.widgets.text import Paragraph, prose
lazy from lastgood_tui.screens.brief import brief_dialog
lazy from lastgood_tui.screens.dialog import Choice, Dialog, file_dialog
lazy from lastgood_tui.screens.history import HistoryScreen, load_history
lazy from lastgood_tui.screens.lists import findings_picker, help_dialog, name_picker
lazy from lastgood_tui.screens.overview import Overview


class LookingBoard(AnsweringBoard):
    _described: object = None  # what the receipts in the details pane are of

    def _details(self) -> tuple[list[Paragraph], Callable[[], list[Paragraph]]]:
        """What is known of the selection, and a function that reads its receipts from the repository."""
        report, app, git = self.report, self.app, Git(self.view.file.root)
        if self.panes.current.number == SINCE:
            return receipts.of_since(report, app.clock()), lambda: receipts.changes_since(git, report)
        if (index := self.selected) is None:
            return receipts.of_file(report, self.panes.current.number), list
        change = next((one for one in self.view.unread if one.new and one.new.key == self.entry.key), None)
        known = receipts.of_entry(report, index, change, app.project.settings, app.clock())
        return known, lambda: receipts.cited(git, report, index)

    def on_highlighted(self) -> None:
        if DETAILS not in self.panes.placed or self.row_list is self.no_panes:
            return
        known, read = self._details()
        subject = (self.path, self.panes.current.number, None if self.selected is None else self.entry.key)
        if subject != self._described:  # else its receipts stay until the new ones have come
            self._described = subject
            self.panes.details.show(known)
        self.panes.details.show_later(lambda: [*known, *read()])

    def on_activated(self) -> None:
        self.app.call_later(self.app.run_on_board, "details")

    async def action_details(self) -> None:
        row = self.panes.current.current
        if row and row.phase and row.mark:
            self.panes.toggle_phase(row)
            return
        title, choices = "Since this was written", []
        if self.panes.current.number != SINCE:
            entry, offered = self.entry, self.answers() | {"change": "change", "copy": "copy"}
            offered = {"open_cited": "open file"} | offered if self.cited_file() else offered
            title = "Details"
            for name in dict.fromkeys((*offered, *ANSWERS, "dismiss_rule")):
                act = partial(self._act_on, entry, name)
                choices.append(Choice(self.app.keymap[name], offered.get(name, ""), act))
        known, read = self._details()
        text = [*known, *await asyncio.to_thread(read)] or prose("Nothing has happened since.")
        self.app.push_screen(Dialog(title, text, choices))

    async def _act_on(self, entry: Entry, action: str) -> None:
        if self.report.checkpoint.find(entry.key) is None:
            raise UserError("the agent has changed this entry in the meantime")
        self.panes.go_to(entry)
        await self.app.run_on_board(action)

    def action_findings(self) -> None:
        report = self.report
        if not report.findings:
            raise UserError("nothing was found against this checkpoint")

        def choose(finding: Finding, index: int | None) -> None:
            if index is not None:
                self.panes.go_to(report.checkpoint.entries[index])
                return
            dismiss = partial(self.action_dismiss_rule, finding.rule)
            choice = Choice(self.app.keymap["dismiss_rule"], "dismiss for this file", dismiss)
            self.app.push_screen(Dialog(finding.rule, receipts.explained(finding, finding.message), [choice]))

        self.app.push_screen(findings_picker(report, choose))

    def action_raw(self) -> None:
        title = shown_path(self.path, self.app.project.root)
        self.app.push_screen(file_dialog(title, self.report.checkpoint, self.line))

    async def action_history(self) -> None:
        file = self.view.file
        history = await asyncio.to_thread(load_history, self.app, file.path)
        self.app.push_screen(HistoryScreen(file, history))

    def action_overview(self) -> None:
        if not (self.snapshot.views or self.snapshot.runs):
            raise UserError("there is no checkpoint yet")
        self.app.push_screen(Overview())

    def action_other_files(self) -> None:
        root = self.app.project.root
        paths = {shown_path(path, root): path for path in self.view.place.others if path != self.path}
        if not paths:
            raise UserError("this task has no other file")

        def choose(name: str) -> None:
            if paths[name] in self.snapshot.views:
                self.select(paths[name])
            else:  # a document, such as a design
                self.app.push_screen(file_dialog(name, self.app.project.load(paths[name]).require()))

        self.app.push_screen(name_picker("The task's other files", paths, choose))

    async def action_brief(self) -> None:
        view, inspector = self.view, Inspector(self.app.project, self.app.clock)
        report = await asyncio.to_thread(inspector.full, view.file, view.place)
        self.app.push_screen(brief_dialog(self.app, report, view.file.root))

    def action_help(self) -> None:
        self.app.push_screen(help_dialog(self.app.keymap))

    def action_theme(self) -> None:
        title = f"Themes (now: {self.app.colours.name})"
        self.app.push_screen(name_picker(title, lastgood_themes.names(), self.app.choose_theme))
