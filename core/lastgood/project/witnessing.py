"""Checks that lastgood sees run. Only these can confirm a claim."""

import re
import time

from lastgood.checks import plain_command
from lastgood.editing.intents import Intent
from lastgood.model import CodeState, Run
from lastgood.project.catalog import Found, Project
from lastgood.project.edits import Editor
from lastgood.project.inspecting import Look
from lastgood.veil import one_line, veil
from lastgood.workspace.files import relative


def code_state(project: Project, root: str) -> CodeState | None:
    look = Look(project)
    for path in project.named:
        look.code(project.load(path))
    return look.code_at(root).state


def _as_recorded(root: str, folder: str, command: str) -> str:
    return one_line(veil(command if folder == root else f"cd {relative(folder, root)} && {command}"))


def witness(
    project: Project, root: str, folder: str, command: str, passed: bool, before: CodeState | None = None
) -> Run:
    """Record a check that has just ended in `folder`. `before` is the code state when it began, if known."""
    code = Look(project).code_at(root)
    state = code.state
    if (
        before
        and state
        and (code.changed_since(before) or frozenset()) - (set(state.untracked) - before.changed.keys())
    ):
        state = before  # the code was edited while it ran; what it merely left behind does not count
    command = _as_recorded(root, folder, command)
    run = Run(command, passed, time.time(), state)
    project.store.add_run(root, plain_command(command), run)
    return run


def supersede(project: Project, root: str, folder: str, command: str) -> None:
    """A check ran again, with an outcome that was not seen. A run on other code is no longer its last word."""
    name = plain_command(_as_recorded(root, folder, command))
    run = project.store.runs(root).get(name)
    if run and run.state and Look(project).code_at(root).changed_since(run.state):
        project.store.drop_run(root, name)


def write_evidence(project: Project, found: Found, run: Run, status: int) -> None:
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
