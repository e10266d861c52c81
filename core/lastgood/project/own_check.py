"""A check that lastgood runs itself, for `lastgood run` or the app. Its result goes into the checkpoint too."""

import re
from pathlib import Path

from lastgood.analysis.seen_checks import quoted_command
from lastgood.base import UserError
from lastgood.edit.intents import Intent, Op
from lastgood.files import from_home, inside, shown_path
from lastgood.model.checkpoint import Role
from lastgood.model.revision import Author
from lastgood.model.task import LoadedFile
from lastgood.project.catalog import Project
from lastgood.project.check_runs import NEVER_STARTED, code_in, record_check
from lastgood.project.edits import Editor, Saved


class OwnCheck:
    """Make it just before the command starts, since it notes the state of the code."""

    def __init__(self, project: Project, file: LoadedFile | None, folder: Path, command: str) -> None:
        self._project, self._file, self._folder, self._command = project, file, folder, command
        code = code_in(project, folder)
        self._root, self._before = code.root, code.state

    def finish(self, status: int, output: str, author: Author = Author.DEVELOPER) -> list[str]:
        """Record how it ended. Returns what to tell the user, with the outcome last."""
        if status < 0 or status in NEVER_STARTED:
            return [
                f"the command {'was stopped' if status < 0 else 'did not start'}, so nothing was recorded"
            ]
        check = record_check(self._project, self._folder, self._command, status == 0, output, self._before)
        outcome = "passed" if check.passed else "failed"
        if self._file is None:
            return [f"{outcome}; recorded, but there is no checkpoint to add it to"]
        try:
            saved = self._write_evidence(self._file, quoted_command(check.command), status, author)
        except UserError as error:
            return [f"{outcome}; not added to the checkpoint: {error}"]
        return [*saved.notices, f"{outcome}; recorded in {shown_path(saved.path)}"]

    def _write_evidence(self, file: LoadedFile, command: str, status: int, author: Author) -> Saved:
        """A dated line, in place of the one that its last run wrote. The words are ours, so they are no instruction."""
        if not inside(self._root, file.root):
            raise UserError(f"the check ran in {from_home(self._folder)}, outside its project")
        editor, checkpoint = Editor(self._project), self._project.load(file.path).require()
        outcome = f"failed with exit status {status}" if status else "passed"
        text = f"{command} {outcome} {editor.checked_now(file)}"
        ours = re.compile(rf"{re.escape(command)} (passed|failed with exit status \d+) \(checked [^()]*\)")
        intent = Intent(op=Op.ADD, text=text, role=Role.EVIDENCE)
        for index in checkpoint.having(Role.EVIDENCE):
            if ours.fullmatch(checkpoint.entries[index].text) and len(checkpoint.family(index)) == 1:
                intent = Intent.on(checkpoint, index, Op.CHANGE, text)
        return editor.apply_to_file(file.path, intent, author, given=[])
