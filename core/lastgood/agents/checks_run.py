"""The checks in an agent's shell command: where each ran, and how it ended."""

import os
import re
from pathlib import Path
lazy import shlex

from msgspec import Struct

from lastgood.agents.commands import split
from lastgood.checks import is_check
from lastgood.clients.client import Client, ShellResult
from lastgood.clients.events import Event
from lastgood.files import inside
from lastgood.patterns import pattern
from lastgood.project.check_runs import NEVER_STARTED

_OWN_RUN = pattern(r"^\S*lastgood'? run (?:.*? )?-- ")
_MOVE = pattern(r"""[{ ]*(?:builtin |command |eval ["']?)?(?:cd|pushd|popd)(?:\s|$)""")
_CUT_SHORT = range(124, 166)  # by `timeout`, or by a signal
_MOST_CHECKS = 20


class ShellCheck(Struct, frozen=True, kw_only=True):
    folder: Path | None  # None where that is unclear
    command: str
    passed: bool | None = None  # None where the outcome is hidden
    output: str = ""


def _words(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:
        return command.split()


def _is_move(command: str) -> bool:
    return bool(_MOVE.match(command))


def _move(folder: Path | None, command: str) -> Path | None:
    """The folder after a `cd`, or None if it cannot be told."""
    program, *arguments = _words(command)
    if program != "cd" or len(arguments) != 1 or re.search(r"^-|[$*?]", arguments[0]):
        return None
    target = Path(os.path.expanduser(arguments[0]))
    if folder is None and not target.is_absolute():
        return None
    moved = Path(os.path.normpath(Path(folder or "", target)))
    return moved if moved.is_dir() else None


def _start_of(result: ShellResult, moves: list[str], earlier_folder: str) -> Path | None:
    """The folder that the line started in, for a client that may report the one that it ended in."""
    if not (result.ended_there and moves and result.folder):
        return result.folder
    earlier = ended = Path(earlier_folder) if earlier_folder else None
    for command in moves:
        ended = _move(ended, command)
    if ended and ended.resolve() == result.folder.resolve():
        return earlier
    last_name = Path(_words(moves[-1])[-1]).name
    may_have_ended_there = last_name in ("", "..", result.folder.name)
    return None if may_have_ended_there else result.folder


def _points_elsewhere(command: str, folder: Path, root: Path) -> bool:
    """Whether a check is given a place outside the project, as in `make -C ../other test`."""
    _, *arguments = _words(re.split(r"\d?[<>]", command)[0]) or [""]
    values = (word.rpartition("=")[2] for word in arguments)
    places = (Path(folder, os.path.expanduser(word)) for word in values if word.startswith(("/", "~", "..")))
    return any(os.path.exists(place) and not inside(place.resolve(), root) for place in places)


def _outcome(status: int | None, commands: list[str], position: int) -> bool | None:
    """What the status of commands that are joined by `&&` shows of one of them."""
    if status is None or status in _CUT_SHORT:
        return None
    if status == 0:  # whatever follows a check may have changed the code
        return all(map(is_check, commands[position:])) or None
    is_alone = sum(not _is_move(command) for command in commands) == 1
    return False if is_alone else None


def checks_run(event: Event, client: Client, earlier_folder: str, root: Path) -> list[ShellCheck]:
    commands, operators = split(event.command)
    if client.sandboxes_commands:
        commands = [_OWN_RUN.sub("", command) for command in commands]
    if not any(map(is_check, commands)):
        return []
    result = client.shell_result(event, earlier_folder)
    is_in_background = event.argument("run_in_background") or event.argument("is_background")
    is_plain = operators <= {"&&"} and not is_in_background
    status = result.status if is_plain else None
    if status in NEVER_STARTED:
        return []
    moves = list(filter(_is_move, commands))
    is_in_subshell = bool(moves) and not operators.isdisjoint("()`")
    folder = _start_of(result, moves, earlier_folder)
    # The output is one check's only if there is no other, and nothing filters it.
    output = result.output if is_plain and sum(map(is_check, commands)) == 1 else ""
    seen = []
    for position, command in enumerate(commands):
        if _is_move(command):
            folder = _move(folder, command)
        elif not is_check(command):
            continue
        elif folder is None or is_in_subshell or _points_elsewhere(command, folder, root):
            seen.append(ShellCheck(folder=None, command=command))
        else:
            passed = _outcome(status, commands, position)
            seen.append(ShellCheck(folder=folder.resolve(), command=command, passed=passed, output=output))
    return seen[:_MOST_CHECKS]
