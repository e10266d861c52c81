"""Make an edit from the app: off the UI thread, undoable, and with a choice when the agent got there first."""

from collections.abc import Callable

from msgspec.structs import replace

from lastgood.discovery.tasks import preferred_to
from lastgood.edit.intents import Conflict, Intent
from lastgood.files import shown_path
from lastgood.history.changes import changes
from lastgood.model.base import UserError
from lastgood.project.edits import Editor, Saved
from lastgood.secrets.redact import RedactedText, mask
from lastgood_tui.screens.board import Board
from lastgood_tui.screens.editor import TextEditor
from lastgood_tui.screens.sheet import Keys, Sheet, confirm, heading, prose

_UNDO_DEPTH = 100


class Unsettled(UserError):
    """The developer has been asked what to do, so the editor stays open behind the question."""


async def commit(board: Board, edit: Callable[[Editor], Saved], said: str) -> Saved:
    app = board.app
    saved = await app.in_thread(lambda: edit(Editor(app.project, app.clock)))
    if saved.before != saved.after:
        board.done[saved.path] = [*board.done.get(saved.path, [])[-_UNDO_DEPTH:], saved]
        board.undone.pop(saved.path, None)
    await app.reread(saved.path)
    app.say(
        f"{said} · {app.keymap.first['undo']} undoes it"
        if saved.before != saved.after
        else "Nothing changed",
        "ok",
    )
    return saved


async def apply(board: Board, intent: Intent, said: str = "Saved") -> None:
    app, path, before = board.app, board.path, board.report.checkpoint
    try:
        await commit(board, lambda editor: editor.apply(path, intent), said)
    except Conflict as conflict:
        if not intent.text or intent.op not in ("set_next", "change"):
            await app.reread(path)
            raise UserError(f"Not done: {conflict}. Have a look, and try again.") from None
        _ask(board, intent, conflict)
        raise Unsettled("") from None
    after = board.report.checkpoint
    written = [change.new for change in changes(before, after) if change.new] or [
        entry for entry in after.entries if entry.key == intent.key
    ]
    if intent.op in ("set_next", "push_next", "promote") and after.next_step:
        board.panes.go_to(after.next_step)
        _offer_preferred(board, after.next_step.text)
    elif written and intent.op not in ("delete", "move"):
        board.panes.go_to(written[0])


def _label(board: Board, key: str) -> str:
    checkpoint = board.report.checkpoint
    index = checkpoint.find(key)
    return "" if index is None else checkpoint.entries[index].label


def _ask(board: Board, intent: Intent, conflict: Conflict) -> None:
    app, label = board.app, _label(board, intent.key)

    async def settle(choice: Intent | None) -> None:
        if choice:
            await apply(board, choice)
        for screen in [screen for screen in app.stack if isinstance(screen, TextEditor)]:
            screen.finish()

    beside = (
        Intent("push_next", intent.text)
        if intent.op == "set_next"
        else Intent("add", intent.text, conflict.key, role=intent.role)
    )
    mine = replace(intent, key=conflict.key, expected=conflict.theirs) if conflict.key else beside
    keys: Keys = {"m": ("keep mine", lambda: settle(mine)), "t": ("keep theirs", lambda: settle(None))}
    if conflict.key:
        keys["b"] = ("both", lambda: settle(beside))
    parts = [
        *heading("Theirs")[1:],
        *prose(mask(conflict.theirs, label) or "(removed)"),
        *heading("Mine"),
        *prose(mask(intent.text, label)),
    ]
    app.open(Sheet(app, str(conflict).capitalize(), parts, keys, leave="back"))


def _offer_preferred(board: Board, text: str) -> None:
    if preferred := preferred_to(board.view.file):
        name = shown_path(preferred, board.app.project.root)
        parts = prose(
            f"Saved. But GSD resumes from {name} rather than from this file, so it would not see your step."
        )
        confirm(
            board.app,
            "Set the step there too?",
            parts,
            "set it",
            lambda: commit(
                board, lambda editor: editor.apply(preferred, Intent("set_next", text)), f"Set in {name}"
            ),
        )


async def type_into(
    board: Board, title: str, target: str, original: str, intent: Intent, said: str = "Saved"
) -> None:
    """Open the editor, and apply what is typed."""
    if problem := board.view.problem:
        raise UserError(f"Cannot edit it: {problem.partition(';')[0]}")
    veiled = RedactedText(original, _label(board, intent.key))
    await TextEditor(
        board.app, title, target, veiled, lambda text: apply(board, replace(intent, text=text), said)
    ).open()
