"""Record the checks that lastgood sees run. Only these can confirm a claim."""

import copy
import re
import time
from pathlib import Path

from lastgood.analysis.runner_output import passed_counts
from lastgood.analysis.seen_checks import quoted_command
from lastgood.checks import plain_command
from lastgood.files import from_home, inside, relative
from lastgood.model.base import UserError
from lastgood.model.checkpoint import Role
from lastgood.model.checks import CheckRun
from lastgood.model.code_state import CodeState
from lastgood.model.revision import Author
from lastgood.model.task import LoadedFile
from lastgood.project.catalog import Project
from lastgood.project.recording import keep_check
from lastgood.repo.code import Code
from lastgood.repo.git import worktree_of
from lastgood.repo.repositories import Repositories
from lastgood.secrets.redact import one_line, redact
lazy from lastgood.edit.intents import Intent, Op
lazy from lastgood.project.edits import Editor, Saved

NEVER_STARTED = (126, 127)  # the shell's statuses for a command that it could not run


def worktree_for(project: Project, folder: Path) -> Path:
    """The root that a check run in this folder counts for."""
    return worktree_of(folder) or (project.root if inside(folder, project.root) else folder)


def code_in(project: Project, folder: Path, repositories: Repositories | None = None) -> Code:
    """The code that a check counts for, if it runs in this folder."""
    return _code(project, worktree_for(project, folder), repositories or Repositories())


def code_state(project: Project, root: Path) -> CodeState | None:
    return _code(project, root, Repositories()).state


def record_check(
    project: Project,
    folder: Path,
    command: str,
    passed: bool | None,
    output: str = "",
    before: CodeState | None = None,
    repositories: Repositories | None = None,
) -> CheckRun:
    """Record a check that has just ended in `folder`. It counts only for the worktree that it ran in.

    `passed` is None where the outcome could not be seen. Of `output`, only the count of passed tests is kept.
    `before` is the code state when the check began, if known.
    """
    root = worktree_for(project, folder)
    code = _code(project, root, repositories or Repositories())
    command = one_line(redact(command if folder == root else f"cd {relative(folder, root)} && {command}"))
    check = CheckRun(
        command=command,
        passed=passed,
        time=time.time(),
        state=before if before and _was_edited_since(code, before) else code.state,
        counts=passed_counts(output),
    )
    earlier = project.store.runs(root).get(plain_command(command)) if passed is None else None
    if earlier and earlier.passed is not None and earlier.state and not code.changed_since(earlier.state):
        check = copy.replace(earlier, repeated=check.time)  # what was seen of this code still holds
    project.store.add_run(root, plain_command(command), check)
    keep_check(project, code, check)
    return check


def _code(project: Project, root: Path, repositories: Repositories) -> Code:
    for path in project.named:
        repositories.code(project.load(path))  # a checkpoint of any name is not code
    return repositories.code_at(root)


def _was_edited_since(code: Code, before: CodeState) -> bool:
    """Whether the code was edited while a check ran. New files that the check left behind do not count."""
    left_behind = set(code.state.untracked if code.state else ()) - before.changed.keys()
    return bool((code.changed_since(before) or frozenset()) - left_behind)


def write_evidence(
    project: Project,
    file: LoadedFile,
    check: CheckRun,
    status: int,
    folder: Path,
    author: Author = Author.DEVELOPER,
) -> Saved:
    """Put a check into the checkpoint as a dated line, in place of the line that its last run wrote.

    The words are lastgood's, so they are no instruction, whoever ran the check.
    """
    root = worktree_for(project, folder)
    if root != file.root and not inside(root, file.root):
        raise UserError(f"the check ran in {from_home(folder)}, outside its project")
    editor, command = Editor(project), quoted_command(check.command)
    outcome = "passed" if check.passed else f"failed with exit status {status}"
    text = f"{command} {outcome} {editor.checked_now(file)}"
    checkpoint = project.load(file.path).require()
    ours = re.compile(rf"{re.escape(command)} (passed|failed with exit status \d+) \(checked [^()]*\)")
    earlier = [
        index
        for index in checkpoint.having(Role.EVIDENCE)
        if ours.fullmatch(checkpoint.entries[index].text) and len(checkpoint.family(index)) == 1
    ]
    intent = Intent(op=Op.ADD, text=text, role=Role.EVIDENCE)
    if earlier:
        intent = Intent.on(checkpoint, earlier[-1], Op.CHANGE, text)
    return editor.apply_to_file(file.path, intent, author, given=[])
