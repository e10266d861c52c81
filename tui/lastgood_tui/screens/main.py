"""The board with all of its keys: the footer, and the actions that open another screen to look closer."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from textual import events

import lastgood_themes
from lastgood.base import UserError
from lastgood.git import Git
from lastgood.model.checkpoint import Entry, Role
from lastgood.model.report import Finding
from lastgood.project.inspector import Inspector
from lastgood_tui.actions import ACTIONS, GROUPS, binding
from lastgood_tui.content.paragraphs import Paragraph, heading, prose
from lastgood_tui.content.rows import SINCE
from lastgood_tui.content.text import inline, safe, spaced
from lastgood_tui.marks import LEGEND, SYMBOLS, counted
from lastgood_tui.screens.answering import ANSWERS, AnsweringBoard
from lastgood_tui.widgets.panes import DETAILS
lazy from lastgood_tui.content import receipts
lazy from lastgood_tui.screens.brief import brief_dialog
lazy from lastgood_tui.screens.dialog import Choice, Dialog, Option, Picker, file_dialog
lazy from lastgood_tui.screens.history import HistoryScreen
lazy from lastgood_tui.screens.overview import Overview

_SHOWN_SEARCH, _KEYS_WIDTH = 12, 11  # characters


class MainScreen(AnsweringBoard, inherit_bindings=False):
    BINDINGS = [binding(name) for name in ACTIONS]
    _known: Sequence[Paragraph] = ()  # the details pane's text, without its receipts

    def on_key(self, event: events.Key) -> None:
        bound = {key for keys in self.app.keymap.keys.values() for key in keys}
        if event.is_printable and bound.isdisjoint((event.key, event.character)):
            self.app.say(f"{event.character} does nothing; {self.app.keymap['help']} lists the keys")

    def on_paste(self) -> None:
        self.app.say("Open an editor before pasting")

    def hints(self) -> dict[str, str]:
        view, snapshot = self.header.view, self.app.snapshot
        overview = {"overview": "overview"} if len(snapshot.views) > 1 or snapshot.runs else {}
        if view is None or view.report is None:
            words = overview | ({"open_editor": "open it"} if view else {})
        else:
            words = self._for_selection() | {"edit_next": "edit next"}
            words |= {"next_flag": "next flag"} if view.report.flags else {}
            words |= {"mark_seen": "seen"} if view.unread else {}
            words |= {"brief": "resume"} | ({"other_files": "files"} if view.place.others else {})
            words |= {"history": "history"} | overview | {"zoom": "zoom", "search": "search"}
        return self.app.keymap.hints(**words, quit="quit", help="help")

    def _for_selection(self) -> dict[str, str]:
        panes, row, words = self.panes, self.panes.current.current, {}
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

    def _details(self) -> tuple[list[Paragraph], Callable[[], list[Paragraph]]]:
        """What is known of the selection, and a function that reads its receipts from the repository."""
        report, git, pane = self.report, Git(self.view.file.root), self.panes.current
        if (index := self.selected) is not None:
            known = receipts.of_entry(pane.drawing.rows, index, self.app.project.settings)
            return known, partial(receipts.cited, git, report, index)
        read = partial(receipts.changes_since, git, report) if pane.number == SINCE else list
        return receipts.of_pane(report, pane.number, self.app.clock()), read

    def on_highlighted(self) -> None:
        if not (self._panes.display and DETAILS in self._panes.placed):
            return
        before, (self._known, self._read) = self._known, self._details()
        if self._known != before:  # else its receipts stay until the new ones have come
            self.panes.details.show(self._known)
        # The worker outlives its work, so it must not hold the report.
        self.panes.details.show_later(lambda: [*self._known, *self._read()])

    async def action_details(self) -> None:
        row = self.panes.current.current
        if row and row.phase and row.mark:
            self.panes.toggle_phase(row)
            return
        title, choices = "Since this was written", []
        if self.panes.current.number != SINCE:
            entry, offered = self.entry, self.answers() | {"change": "change", "copy": "copy"}
            offered = {"open_cited": "open file"} | offered if self.cited_file() else offered
            names, keys = dict.fromkeys((*offered, *ANSWERS, "dismiss_rule")), self.app.keymap
            title, act = "Details", partial(self._act_on, entry)
            choices = [Choice(keys[name], offered.get(name, ""), partial(act, name)) for name in names]
        known, read = self._details()
        text = [*known, *await asyncio.to_thread(read)] or prose("Nothing has happened since.")
        self.app.push_screen(Dialog(title, text, *choices))

    async def _act_on(self, entry: Entry, action: str) -> None:
        if self.report.checkpoint.find(entry.key) is None:
            raise UserError("the agent has changed this entry in the meantime")
        self.panes.go_to(entry)
        await self.app.run_on_board(action)

    def action_findings(self) -> None:
        """One row for each flag that the header counts: an entry by its worst finding, or the whole file."""
        report, checkpoint = self.report, self.report.checkpoint
        if not report.findings:
            raise UserError("nothing was found against this checkpoint")
        options: list[Option] = []
        for finding in report.findings:
            if not finding.marks:
                options.append(([receipts.reason(finding, finding.message)], partial(self._explain, finding)))
            for index in (at for at in sorted(finding.marks) if report.flags[at][0] is finding):
                entry, mark = checkpoint.entries[index], (f"{SYMBOLS[finding.severity]} ", finding.severity)
                reasons = (receipts.reason(one, one.marks[index]) for one in report.flags[index])
                text = [Paragraph(inline(entry.full, checkpoint.redactor), [mark], most=1)]
                text += [reason._replace(margin=[("  ", "")]) for reason in reasons]
                options.append((text, partial(self.panes.go_to, entry)))
        picker = Picker("Findings", options)
        picker.options.note = spaced(counted({one: report.count(one) for one in SYMBOLS}, SYMBOLS))
        self.app.push_screen(picker)

    def _explain(self, finding: Finding) -> None:
        dismiss = partial(self.action_dismiss_rule, finding.rule)
        choice = Choice(self.app.keymap["dismiss_rule"], "dismiss for this file", dismiss)
        self.app.push_screen(Dialog(finding.rule, receipts.explained(finding, finding.message), choice))

    async def action_mark_seen(self) -> None:
        if not self.view.unread:
            raise UserError("nothing has changed since you last looked")
        await asyncio.to_thread(self.app.live.acknowledge, self.view.file)
        await self.app.reread(self.path)

    def action_raw(self) -> None:
        self.app.push_screen(file_dialog(self.app.shown(self.path), self.report.checkpoint, self.line))

    async def action_history(self) -> None:
        await asyncio.to_thread((screen := HistoryScreen(self)).load)
        self.app.push_screen(screen)

    def action_overview(self) -> None:
        self.app.push_screen(Overview(self.select))

    def action_other_files(self) -> None:
        if not (paths := [path for path in self.view.place.others if path != self.path]):
            raise UserError("this task has no other file")
        options = [(prose(self.app.shown(path)), partial(self._show_file, path)) for path in paths]
        self.app.push_screen(Picker("The task's other files", options))

    def _show_file(self, path: Path) -> None:
        if path in self.app.snapshot.views:
            self.select(path)
        else:  # a document, such as a design
            self.app.push_screen(file_dialog(self.app.shown(path), self.app.project.load(path).require()))

    async def action_brief(self) -> None:
        view, inspector = self.view, Inspector(self.app.project, self.app.clock)
        report = await asyncio.to_thread(inspector.full, view.file, view.place)
        self.app.push_screen(brief_dialog(self.app, report, view.file.root))

    def action_help(self) -> None:
        text: list[Paragraph] = []
        for title, actions in GROUPS.items():
            text += heading(title)
            for action in actions:
                keys = " ".join(self.app.keymap.keys[action.name]) or "(palette)"
                keys = keys if len(keys) < _KEYS_WIDTH else self.app.keymap[action.name]
                text.append(Paragraph([(action.title, "")], [(f"{safe(keys):<{_KEYS_WIDTH}}", "accent")]))
            if title == "Look":
                text += heading("Marks")
                for (mark, style), meaning in LEGEND.items():
                    text.append(Paragraph([(meaning, "")], [(f"{mark:<8}", style)]))
        self.app.push_screen(Dialog("Help", text[1:]))

    def action_theme(self) -> None:
        options = [(prose(name), partial(self.app.choose_theme, name)) for name in lastgood_themes.names()]
        self.app.push_screen(Picker(f"Themes (now: {self.app.colours.name})", options))
