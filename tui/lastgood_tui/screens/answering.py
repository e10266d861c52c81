"""The board's actions that answer a flag or a question where it stands."""

import asyncio
from functools import partial

from lastgood.analysis.references import commands
from lastgood.base import UserError
from lastgood.checks import is_check, plain_command
from lastgood.model.checkpoint import Role
from lastgood.model.standing import Perishable
from lastgood.model.task import Status
from lastgood.secrets.redact import has_stand_ins
from lastgood_tui.attention import questions
from lastgood_tui.content.paragraphs import prose
from lastgood_tui.screens.editing import EditingBoard
lazy from lastgood.edit.intents import Intent, Op
lazy from lastgood_tui.screens.dialog import Choice, Dialog, confirmation
lazy from lastgood_tui.screens.running import Running

ANSWERS = {  # by action: its word in the footer, and the rules whose flag it clears
    "attach_evidence": ("evidence", ("no-evidence",)),
    "checked_now": ("checked now", ("no-date", "expired", "drifted", "stale-approval", "carried-over")),
    "unverified": ("unverified", ("no-evidence", "only-attempted", "not-run")),
    "rerun": ("run it", ("no-date", "expired", "drifted", "carried-over", "not-run")),
    "restore_step": ("restore", ("edit-overwritten",)),
    "release_step": ("let go", ("edit-overwritten",)),
}
_STATUS_KEYS = {"a": Status.ACTIVE, "f": Status.FINISHED, "x": Status.ARCHIVED, "s": None}


class AnsweringBoard(EditingBoard):
    def answers(self) -> dict[str, str]:
        """The actions that clear the selected entry's worst flag, each with its word."""
        report, index = self.report, self.index
        if not report.flags.get(index):
            return {}
        rule, repository = report.flags[index][0].rule, report.facts.repository
        offered = {name: word for name, (word, rules) in ANSWERS.items() if rule in rules}
        if rule == "drifted" and repository and self.entry.key in repository.outdated:
            offered = {}  # the version that it names is wrong, whenever that was checked
        is_result = report.standings and report.standings[index].perishable == Perishable.TEST
        if not ((is_result or rule == "not-run") and self._command()):
            offered.pop("rerun", None)
        if "attach_evidence" in offered and report.offered_evidence(index):
            offered["attach_evidence"] = "attach what was found"
        if not offered and index != report.checkpoint.step:
            offered = {"change": "correct"}
        offered = {} if report.checkpoint.syntax_error else offered
        return offered if rule == "edit-overwritten" else offered | {"dismiss": "dismiss"}

    async def action_attach_evidence(self) -> None:
        if offer := self.report.offered_evidence(self.index):
            await self.apply(self.intent(Op.EVIDENCE, offer), f"Attached {offer}")
        else:
            title = "Evidence: a check and its result, a file or a commit"
            self.type_about(title, "evidence", self.intent(Op.EVIDENCE))

    async def action_checked_now(self) -> None:
        report, index = self.report, self.index
        stamp = await asyncio.to_thread(self.edits.checked_now, self.view.file)
        await self.apply(Intent.on(report.checkpoint, index, Op.STAMP, stamp), "Stamped")

    async def action_unverified(self) -> None:
        await self.apply(self.intent(Op.STAMP, "(unverified)"), "Marked as unverified")

    def action_answer(self) -> None:
        """Answer the selected open entry, or else the first question that waits."""
        checkpoint = self.report.checkpoint
        if self.selected is None or self.entry.role != Role.OPEN:
            if not (asked := questions(self.report)):
                raise UserError("no question is waiting")
            self.panes.go_to(checkpoint.entries[asked[0]])
        title = f"Answer: {checkpoint.redactor.mask(self.entry.text)}"
        self.type_about(title, "answer", self.intent(Op.ANSWER))

    def _command(self) -> str | None:
        report, index = self.report, self.index
        evidence = report.standings[index].evidence if report.standings else ()
        entries = [report.checkpoint.entries[at] for at in (*report.checkpoint.family(index), *evidence)]
        named = [command for entry in entries for command in commands(entry.full)]
        runs = report.facts.repository.runs if report.facts.repository else {}
        others = (command for command in named if " " in command or plain_command(command) in runs)
        return next(filter(is_check, named), None) or next(others, None)

    def action_rerun(self) -> None:
        command, file = self._command(), self.view.file
        if command is None:
            raise UserError("this entry names no command to run")
        if has_stand_ins(command) or self.report.checkpoint.redactor.mask(command) != command:
            raise UserError("its command has a secret or a control character, so it cannot be shown")
        source = "It comes from the checkpoint, and runs in your shell at the project's root."
        text = prose(command, "code bold", "$ ") + prose(f"\n{source}", "muted")
        run = partial(self.app.push_screen, Running(file, command))
        self.app.push_screen(confirmation("Run this command?", text, "run it", run))

    def _worst_rule(self) -> str:
        if findings := self.report.flags.get(self.index):
            return findings[0].rule
        raise UserError(f"this entry has no flag; {self.app.keymap['findings']} lists them all")

    async def action_dismiss_flag(self) -> None:
        rule = self._worst_rule()
        self.edits.dismiss(self.path, rule, self.entry.key)
        await self.remembered(f"Dismissed {rule} until this entry changes")

    async def action_dismiss_rule(self, rule: str = "") -> None:
        rule = rule or self._worst_rule()
        self.edits.dismiss(self.path, rule, "")
        await self.remembered(f"Dismissed {rule} for this file; the palette brings it back")

    async def action_undismiss(self) -> None:
        if not self.report.facts.memory.dismissed:
            raise UserError("nothing is dismissed in this file")
        self.edits.undismiss(self.path)
        await self.remembered("Dismissed flags are back")

    def action_status(self) -> None:
        async def choose(status: Status | None) -> None:
            self.edits.set_status(self.path, status)
            await self.remembered(f"Marked as {status}" if status else "The status follows the file again")

        text = prose(f"It is {self.report.facts.status}. Only active ones expire, alert and are briefed.")
        choices = [Choice(key, one or "auto", partial(choose, one)) for key, one in _STATUS_KEYS.items()]
        self.app.push_screen(Dialog("Status", text, *choices))
