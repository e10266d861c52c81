"""The way back to a revision, as a few questions: its checkpoint alone, or a worktree with its code."""

import asyncio
from functools import partial
from pathlib import Path

from lastgood.edit.intents import Intent, Op
from lastgood.files import from_home
from lastgood.formatting import moment
from lastgood.model.revision import Revision
from lastgood.project import going_back
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector
from lastgood.project.timeline import History
from lastgood_tui.content.paragraphs import BLANK, Paragraph, prose
from lastgood_tui.content.receipts import of_changes
from lastgood_tui.screens.brief import launchers
from lastgood_tui.screens.dialog import Callback, Choice, Dialog, confirmation
from lastgood_tui.screens.saving import SavingBoard


class WayBack:
    def __init__(self, board: SavingBoard, history: History, revision: Revision) -> None:
        self.app, self.board, self.history, self.revision = board.app, board, history, revision
        self.when, self.abandoned = moment(revision.time), going_back.abandoned_path(history, revision)

    def restore_checkpoint(self) -> None:
        async def restore() -> None:
            self.app.back_to_board()
            await self.board.commit(partial(going_back.restore, self.history, self.revision), "Restored")
            choice = Choice("X", "rule it out", partial(self._ask_why, self.app.project, self.history.path))
            self.app.push_screen(Dialog("Restored", self._offer(), choice, leave="skip"))

        text = prose("Only the checkpoint changes, and this can be undone. W brings its code back too.\n")
        if present := self.app.project.load(self.history.path).checkpoint:
            text += of_changes(present, self.history.checkpoint(self.revision))
        self.app.push_screen(confirmation(f"Restore {self.when}?", text, "restore", restore))

    async def make_worktree(self) -> None:
        """Nothing of the repository's runs without a yes."""
        folder = going_back.default_folder(self.history, self.revision)
        going_back.check_restore(self.history, self.revision, folder)
        if not (filters := going_back.filters_in_use(self.history)):
            await self._make(folder, run_filters=False)
            return
        text = prose(f"This repository has git filters, which are programs: {', '.join(filters)}.")
        text += prose("Without them, their files are left as git stores them.", "muted")
        yes = Choice("y", "run them", partial(self._make, folder, run_filters=True))
        no = Choice("n", "do without", partial(self._make, folder, run_filters=False))
        self.app.push_screen(Dialog("Run the filters?", text, yes, no, leave="cancel"))

    async def _make(self, folder: Path, run_filters: bool) -> None:
        make = partial(going_back.restore_code, self.history, self.revision, folder, run_filters)
        made = await asyncio.to_thread(make)
        self.app.back_to_board()
        await self._offer_to_resume(made, can_rule_out=True)

    async def _offer_to_resume(self, made: going_back.Restored, can_rule_out: bool) -> None:
        app, project = self.app, Project(made.folder, store=self.app.project.store)
        report = await asyncio.to_thread(Inspector(project, app.clock).full, project.load(made.checkpoint))
        clients, problem = launchers(app, report, made.folder)
        text = prose(from_home(made.folder), "code bold") + prose(f"on the branch {made.branch}\n", "muted")
        text += prose(f"It has the code and checkpoint of {self.when}. This tree is as it was.")
        text += [*(part for notice in made.notices for part in prose(notice, "warning", "! ")), BLANK]
        choices = [*clients, Choice("y", "copy path", lambda: app.copy(str(made.folder), "the path"))]
        if can_rule_out:
            again = partial(self._offer_to_resume, made, can_rule_out=False)
            ask = partial(self._ask_why, project, made.checkpoint, again)
            choices, text = [Choice("X", "rule it out", ask), *choices], [*text, *self._offer(), BLANK]
        text += prose(problem, "warning", "! ") if problem else prose("A number resumes that agent there.")
        app.push_screen(Dialog("The worktree is ready", text, *choices))

    def _offer(self) -> list[Paragraph]:
        text = prose("X records the abandoned path under Ruled out, so that no run takes it again.")
        return [*text, *prose(self.abandoned, "muted", "  ")] if self.abandoned else text

    def _ask_why(self, project: Project, path: Path, then: Callback | None = None) -> None:
        async def save(reason: Intent) -> None:
            rule_out = partial(going_back.rule_out, project, path, self.abandoned, reason.text)
            await self.board.commit(rule_out, "Ruled out")
            if then:
                self.app.call_next(then)

        self.board.type_into("Ruled out: why did you go back?", "went back", Intent(op=Op.ADD), save=save)
