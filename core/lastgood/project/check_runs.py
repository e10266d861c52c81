"""Record the checks that lastgood sees run. Only these can confirm a claim."""

import copy
import time
from pathlib import Path

from lastgood.analysis.runner_output import passed_counts
from lastgood.checks import plain_command
from lastgood.files import inside, relative
from lastgood.git import worktree_of
from lastgood.model.checks import CheckRun
from lastgood.model.code_state import CodeState
from lastgood.project.catalog import Project
from lastgood.project.recording import keep_check
from lastgood.repo.code import Code
from lastgood.repo.repositories import Repositories
from lastgood.secrets.redact import one_line, redact

NEVER_STARTED = (126, 127)  # the shell's statuses for a command that it could not run


def code_in(project: Project, folder: Path, repositories: Repositories | None = None) -> Code:
    """The code that a check counts for, if it runs in this folder."""
    repositories = repositories or Repositories()
    for path in project.named:
        repositories.code(project.load(path))  # a checkpoint of any name is not code
    root = worktree_of(folder) or (project.root if inside(folder, project.root) else folder)
    return repositories.code_at(root)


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
    code = code_in(project, folder, repositories)
    root = code.root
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


def _was_edited_since(code: Code, before: CodeState) -> bool:
    """Whether the code was edited while a check ran. New files that the check left behind do not count."""
    left_behind = set(code.state.untracked if code.state else ()) - before.changed.keys()
    return bool((code.changed_since(before) or frozenset()) - left_behind)
