"""Answer a flag where it stands."""

from msgspec.structs import replace

from lastgood.analysis.references import commands
from lastgood.checks import is_check, plain_command
from lastgood.model.base import UserError
from lastgood.model.report import Finding
from lastgood.model.task import Status
from lastgood.project.edits import Editor
from lastgood.secrets.redact import has_stand_ins
from lastgood_tui.handlers.editing import draft_name, on_entry
from lastgood_tui.handlers.saving import apply, type_into
from lastgood_tui.screens.board import Board
from lastgood_tui.screens.sheet import BLANK, Keys, Sheet, confirm, prose


async def attach_evidence(board: Board) -> None:
    await type_into(
        board,
        "Evidence: a check and its result, a file or a commit",
        draft_name(board, "evidence"),
        "",
        on_entry(board, "back"),
    )


async def checked_now(board: Board) -> None:
    intent, app = on_entry(board, "note"), board.app
    stamp = await app.in_thread(lambda: Editor(app.project, app.clock).checked_now(board.view.file))
    await apply(board, replace(intent, text=stamp), "Stamped")


async def unverified(board: Board) -> None:
    await apply(board, on_entry(board, "note", "(unverified)"), "Marked as unverified")


def rerun(board: Board) -> None:
    from lastgood_tui.screens.running import Running

    report, index = board.report, board.index
    related = (
        index,
        *(report.standings[index].evidence if report.standings else ()),
        *report.checkpoint.family(index),
    )
    named = [command for at in related for command in commands(report.checkpoint.entries[at].full)]
    runs = report.facts.repository.runs if report.facts.repository else {}
    command = next(
        (
            command
            for command in sorted(named, key=lambda one: not is_check(one))
            if is_check(command) or " " in command or plain_command(command) in runs
        ),
        None,
    )
    if command is None:
        raise UserError("This entry names no command to run")
    if has_stand_ins(command):
        raise UserError(
            "Its command holds a secret, a line break or control characters, so it cannot be shown exactly"
        )
    parts = [
        *prose(command, "code bold", "$ "),
        BLANK,
        *prose("It comes from the checkpoint, and runs in your shell at the project's root.", "muted"),
    ]
    confirm(board.app, "Run this command?", parts, "run it", lambda: board.app.open(Running(board, command)))


def _worst(board: Board) -> Finding:
    findings = board.panes.rows.flags.get(board.index)
    if not findings:
        raise UserError(
            f"This entry has no flag; {board.app.keymap.first['findings']} lists those of the whole file"
        )
    return findings[0]


async def _remembered(board: Board, said: str) -> None:
    await board.app.reread(board.path)
    problem = board.app.project.store.problem
    board.app.say(problem or said, "error" if problem else "ok")


async def dismiss(board: Board) -> None:
    rule = _worst(board).rule
    Editor(board.app.project).dismiss(board.path, rule, board.entry.key)
    await _remembered(board, f"Dismissed {rule} until this entry changes")


async def dismiss_for_file(board: Board, rule: str) -> None:
    Editor(board.app.project).dismiss(board.path, rule, "")
    await _remembered(board, f"Dismissed {rule} for this file; the palette brings it back")


async def dismiss_rule(board: Board) -> None:
    await dismiss_for_file(board, _worst(board).rule)


async def undismiss(board: Board) -> None:
    if not board.report.facts.memory.dismissed:
        raise UserError("Nothing is dismissed in this file")
    Editor(board.app.project).undismiss(board.path)
    await _remembered(board, "Dismissed flags are back")


def status(board: Board) -> None:
    async def choose(chosen: Status | None) -> None:
        Editor(board.app.project).set_status(board.path, chosen)
        board.pinned = True
        await _remembered(board, f"Marked as {chosen}" if chosen else "The status follows the file again")

    keys: Keys = {
        "a": ("active", lambda: choose("active")),
        "f": ("finished", lambda: choose("finished")),
        "x": ("archived", lambda: choose("archived")),
        "s": ("auto", lambda: choose(None)),
    }
    parts = prose(
        f"It is {board.report.facts.status}. Only active checkpoints expire, drift, alert and are briefed."
    )
    board.app.open(Sheet(board.app, "Status", parts, keys))
