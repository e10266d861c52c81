"""Change the file."""

import os
import shlex
from pathlib import Path

from lastgood.edit.intents import Intent, Op, body
from lastgood.model.base import UserError
from lastgood.model.checkpoint import Role
from lastgood.project.edits import Editor, Saved
from lastgood.secrets.redact import redact
from lastgood_tui.handlers.saving import apply, commit, type_into
from lastgood_tui.screens.board import Board
from lastgood_tui.widgets.rows import PANES


def on_entry(board: Board, op: Op, text: str = "", role: Role | None = None) -> Intent:
    """An intent for the entry under the cursor, as it stands on the screen now."""
    return Intent(
        op, text, board.entry.key, body(board.report.checkpoint, board.index), role or board.entry.role
    )


def draft_name(board: Board, purpose: str) -> str:
    """A draft stays with its entry when the agent rewords that."""
    seen = board.report.facts.memory.sightings.get(board.entry.key)
    return f"{purpose} {seen.identity if seen else board.entry.key}"


async def edit_next(board: Board) -> None:
    checkpoint = board.report.checkpoint
    old = body(checkpoint, checkpoint.step)
    await type_into(board, "Next step", "next", old, Intent("set_next", expected=old))


async def push_next(board: Board) -> None:
    await type_into(board, "New first step", "push", "", Intent("push_next"))


async def promote(board: Board) -> None:
    if board.index == board.report.checkpoint.step:
        raise UserError("This is the next step already")
    await apply(board, on_entry(board, "promote"), "Now the next step")


async def restore_step(board: Board) -> None:
    if board.report.fate not in ("overwritten", "replaced"):
        raise UserError("No step of yours has been overwritten")
    await commit(
        board, lambda editor: editor.restore_step(editor.project.load(board.path)), "Your step is back"
    )


async def release_step(board: Board) -> None:
    if board.report.facts.memory.step is None:
        raise UserError("You have not set a step")
    Editor(board.app.project).release_step(board.path)
    await board.app.reread(board.path)
    board.app.say("Your step is no longer guarded or delivered")


async def change(board: Board) -> None:
    intent = on_entry(board, "change")
    await type_into(
        board, f"Change line {board.entry.line}", draft_name(board, "change"), intent.expected or "", intent
    )


async def add(board: Board) -> None:
    title, roles = PANES[board.panes.focus]
    beside = board.entry if board.panes.index is not None else None
    role = beside.role if beside else "notes" if "notes" in roles else roles[0]
    await type_into(
        board,
        f"Add to {title}",
        f"add {role}",
        "",
        Intent("add", key=beside.key if beside else "", role=role),
        "Added",
    )


async def delete(board: Board) -> None:
    await apply(board, on_entry(board, "delete"), "Deleted")


async def tick(board: Board) -> None:
    await apply(board, on_entry(board, "tick"), "Unticked" if board.entry.ticked else "Ticked")


async def _move(board: Board, role: Role, question: str) -> None:
    if board.entry.role == role:
        raise UserError("It is there already")
    if board.entry.syntax != "text":
        raise UserError(f"In {board.entry.syntax.upper()}, entries can be changed and added, but not moved")
    await type_into(board, question, draft_name(board, role), "", on_entry(board, "move", role=role), "Moved")


async def to_done(board: Board) -> None:
    await _move(board, "done", "Done: what shows it? A check, file or commit")


async def rule_out(board: Board) -> None:
    await _move(board, "dead_ends", "Ruled out: why?")


async def move_up(board: Board) -> None:
    await apply(board, on_entry(board, "up"), "Moved up")


async def move_down(board: Board) -> None:
    await apply(board, on_entry(board, "down"), "Moved down")


async def _reverse(
    board: Board, source: dict[Path, list[Saved]], sink: dict[Path, list[Saved]], verb: str
) -> None:
    app, path = board.app, board.path
    if not source.get(path):
        raise UserError(f"There is nothing to {verb}")
    try:
        reversal = await app.in_thread(lambda: Editor(app.project, app.clock).reverse(source[path][-1]))
    except UserError as refusal:
        raise UserError(f"Cannot {verb}: {refusal}") from None
    source[path].pop()
    sink.setdefault(path, []).append(reversal)
    await app.reread(path)
    app.say(f"{verb.capitalize()}ne", "ok")


async def undo(board: Board) -> None:
    await _reverse(board, board.done, board.undone, "undo")


async def redo(board: Board) -> None:
    await _reverse(board, board.undone, board.done, "redo")


async def open_editor(board: Board) -> None:
    try:
        words = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "")
    except ValueError as error:
        raise UserError(f"$VISUAL or $EDITOR: {error}") from None
    if not words:
        raise UserError("Set $VISUAL or $EDITOR first")
    view = board.view
    line = board.entry.line if view.report and board.panes.index is not None else 1
    name, path = os.path.basename(words[0]), str(view.file.path)
    place = (
        ["--goto", f"{path}:{line}"]
        if name in ("code", "cursor", "codium")
        else [f"{path}:{line}"]
        if name in ("subl", "zed", "hx")
        else [f"+{line}", path]
    )
    board.app.hand_over([*words, *place], None, view.file.root)
    await board.app.reread(view.file.path)


def copy(board: Board) -> None:
    board.app.copy(redact(body(board.report.checkpoint, board.index), board.entry.label), "the entry")
