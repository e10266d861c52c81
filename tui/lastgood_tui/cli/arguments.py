"""What a command is, and the arguments that several commands take."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

from msgspec import Struct

type Argument = tuple[str, dict[str, Any]]  # as `ArgumentParser.add_argument` takes them


class Command(Struct, frozen=True, kw_only=True):
    summary: str
    arguments: list[Argument]
    run: Callable[[Namespace], int | None]  # returns the exit status, or None for 0
    intermixed: bool = True  # options may stand between the positional arguments


def flag(name: str, text: str) -> Argument:
    return name, {"action": "store_true", "help": text}


def value(name: str, metavar: str, text: str, **more: Any) -> Argument:
    return name, {"metavar": metavar, "help": text, **more}


FILE = value("file", "FILE", "the checkpoint (default: the task in use)", nargs="?")
PATHS = value("paths", "PATH", "files and folders (default: this project)", nargs="*")
JSON = flag("--json", "print JSON")
YES = flag("--yes", "do not ask first")
REVISION = value("--revision", "REV", "use an earlier revision: an id from `history`, last-good or suggested")
