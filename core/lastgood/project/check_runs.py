"""Checks that lastgood sees run. Only these can confirm a claim."""

import re
import time
from pathlib import Path

from lastgood.checks import plain_command
from lastgood.edit.intents import Intent
from lastgood.files import relative
from lastgood.model.checks import CheckRun
from lastgood.model.code_state import CodeState
from lastgood.model.task import LoadedFile
from lastgood.project.catalog import Project
from lastgood.project.edits import Editor
from lastgood.project.inspector import Inspector
from lastgood.secrets.redact import one_line, redact


def code_state(project: Project, root: Path) -> CodeState | None:
    inspector = Inspector(project)
    for path in project.named:
        inspector.code(project.load(path))
    return inspector.code_at(root).state


def _as_recorded(root: Path, folder: Path, command: str) -> str:
    return one_line(redact(command if folder == root else f"cd {relative(folder, root)} && {command}"))


def witness(
    project: Project, root: Path, folder: Path, command: str, passed: bool, before: CodeState | None = None
) -> CheckRun:
    """Record a check that has just ended in `folder`. `before` is the code state when it began, if known."""
    code = Inspector(project).code_at(root)
    state = code.state
    if (
        before
        and state
        and (code.changed_since(before) or frozenset()) - (set(state.untracked) - before.changed.keys())
    ):
        state = before  # the code was edited while it ran; what it merely left behind does not count
    command = _as_recorded(root, folder, command)
    run = CheckRun(command, passed, time.time(), state)
    project.store.add_run(root, plain_command(command), run)
    return run


def supersede(project: Project, root: Path, folder: Path, command: str) -> None:
    """A check ran again, with an outcome that was not seen. A run on other code is no longer its last word."""
    name = plain_command(_as_recorded(root, folder, command))
    run = project.store.runs(root).get(name)
    if run and run.state and Inspector(project).code_at(root).changed_since(run.state):
        project.store.drop_run(root, name)


def write_evidence(project: Project, found: LoadedFile, run: CheckRun, status: int) -> None:
    """Put a run into the checkpoint as a dated line, in place of the last one for the same command."""
    editor = Editor(project)
    ticks = "``" if "`" in run.command else "`"
    command = f"{ticks}{run.command}{ticks}"
    text = f"{command} {'passed' if run.passed else f'failed with exit status {status}'} {editor.checked_now(found)}"
    checkpoint = project.load(found.path).require()
    ours = re.compile(rf"{re.escape(command)} (passed|failed with exit status \d+) \(checked [^()]*\)")
    earlier = [
        entry
        for index in checkpoint.having("evidence")
        if ours.fullmatch((entry := checkpoint.entries[index]).text) and len(checkpoint.family(index)) == 1
    ]
    editor.apply(
        found.path,
        Intent("change", text, earlier[-1].key) if earlier else Intent("add", text, role="evidence"),
        "other",
    )
