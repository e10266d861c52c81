"""Help, the palette, themes, and leaving."""

import lastgood_themes
from lastgood_tui.actions import ACTIONS, GROUPS, Action
from lastgood_tui.marks import LEGEND
from lastgood_tui.screens.board import Board
from lastgood_tui.screens.sheet import Paragraph, Picker, Sheet, heading
from lastgood_tui.widgets.rows import CHANGE_MARKS
from lastgood_tui.widgets.text import Line, safe, spread


def help(board: Board) -> None:
    keys = board.app.keymap.keys
    parts: list[Paragraph] = []
    for (title, _), actions in GROUPS.items():
        parts += heading(title)
        for action in actions:
            listed = keys[action.name]
            shown = " ".join(listed if len(" ".join(listed)) < 11 else listed[:1]) or "(palette)"
            parts.append(([(f"{safe(shown):<11}", "accent")], [(action.title, "")]))
        if title == "Look":
            parts += heading("Marks")
            parts += [([(f"{mark:<3}", style)], [(meaning, "")]) for mark, style, meaning in LEGEND]
            marks = [
                (f"{CHANGE_MARKS[kind][0]} {kind}  ", CHANGE_MARKS[kind][1])
                for kind in ("added", "reworded", "moved", "removed")
            ]
            parts += [
                ([("   ", "")], [*marks, ("since you last looked", "")]),
                ([("3h ", "muted")], [("its age; ~3h where it states no date", "")]),
            ]
    board.app.open(Sheet(board.app, "Help", parts[1:]))


def palette(board: Board) -> None:
    keys = board.app.keymap.keys

    def row(action: Action, width: int) -> list[Line]:
        return [
            spread(
                [(f" {action.title}", "")], [(f"{safe(' '.join(keys[action.name][:1]))} ", "accent")], width
            )
        ]

    actions = [action for action in ACTIONS.values() if action.name != "palette"]
    board.app.open(
        Picker(
            board.app,
            "Palette",
            lambda: actions,
            row,
            lambda action: action.title,
            lambda action: board.act(action.name),
            filtering=True,
        )
    )


def theme(board: Board) -> None:
    app, names = board.app, lastgood_themes.names()

    def row(name: str, width: int) -> list[Line]:
        return [[(" ● " if name == app.theme_name else "   ", "accent"), (safe(name), "")]]

    app.open(Picker(app, "Themes", lambda: names, row, str, app.choose_theme))


def suspend(board: Board) -> None:
    board.app.action_suspend_process()


def quit(board: Board) -> None:
    board.app.exit()
