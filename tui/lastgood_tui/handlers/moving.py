"""The cursor and the focus."""

from lastgood_tui.screens.board import Board


def down(board: Board) -> None:
    board.panes.scroller.move(1)


def up(board: Board) -> None:
    board.panes.scroller.move(-1)


def page_down(board: Board) -> None:
    board.panes.scroller.page(1)


def page_up(board: Board) -> None:
    board.panes.scroller.page(-1)


def top(board: Board) -> None:
    board.panes.scroller.go(0)


def bottom(board: Board) -> None:
    board.panes.scroller.go(len(board.panes.scroller.items))


def next_pane(board: Board) -> None:
    board.panes.cycle(1)


def previous_pane(board: Board) -> None:
    board.panes.cycle(-1)


def back(board: Board) -> None:
    panes = board.panes
    if panes.search or panes.flagged_only:
        panes.search, panes.flagged_only = "", False
        panes.refilter()
    else:
        panes.zoomed = False
