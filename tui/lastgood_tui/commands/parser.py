"""The command line."""

import argparse
import os
import sys
from functools import partial
from importlib import import_module
from typing import Any

from lastgood import __version__
from lastgood.model import ROLE_TITLES, Refusal
from lastgood.veil import veil

Argument = tuple[str, dict[str, Any]]
_CLIENTS = ("claude", "codex", "gemini")


def _flag(name: str, text: str) -> Argument:
    return name, {"action": "store_true", "help": text}


def _value(name: str, metavar: str, text: str, **more: Any) -> Argument:
    return name, {"metavar": metavar, "help": text, **more}


_FILE = _value("file", "FILE", "the checkpoint (default: the newest active one)", nargs="?")
_FILE_OPTION = _value("--file", "FILE", "the checkpoint, where several are active", dest="named")
_PATHS = _value("paths", "PATH", "files and folders (default: this project)", nargs="*")
_JSON = _flag("--json", "print JSON")
_YES = _flag("--yes", "do not ask first")
_REVISION = _value("--revision", "REV", "use an earlier revision: an id from `history`, or last-good")

# Name: the module that has a function of that name, what it does, and its arguments.
COMMANDS: dict[str, tuple[str, str, list[Argument]]] = {
    "demo": (
        "watch",
        "watch a scripted agent at work in a scratch repository",
        [_value("--pace", "SECONDS", "between its steps (default: 5)", type=float, default=5.0)],
    ),
    "list": ("inspect", "list the checkpoints, newest first, with verdicts", [_PATHS, _JSON]),
    "show": ("inspect", "print one checkpoint with its flags", [_FILE, _JSON]),
    "check": (
        "inspect",
        "print findings; exit 1 on an error or a warning",
        [_PATHS, _JSON, _flag("--file-only", "use no clock, git or store")],
    ),
    "rule": (
        "rules",
        "say why a rule exists, with examples",
        [
            _value("name", "NAME", "the rule (default: list them)", nargs="?"),
            _flag("--markdown", "print all rules as a page"),
        ],
    ),
    "next": (
        "write",
        "print the next step, or replace it",
        [_FILE, _value("--set", "TEXT", "the new step; - reads standard input")],
    ),
    "new": (
        "write",
        "start a checkpoint",
        [
            _value("title", "TITLE", "what the task is"),
            _flag("--toml", "write TOML, not Markdown"),
            _value("--file", "FILE", "where to write it", dest="named"),
        ],
    ),
    "add": (
        "write",
        "add a dated entry",
        [
            _value(
                "role",
                "ROLE",
                ", ".join(ROLE_TITLES),
                choices=list(ROLE_TITLES),
                type=lambda role: role.replace("-", "_"),
            ),
            _value("text", "TEXT", "the entry; - reads standard input"),
            _FILE,
            _FILE_OPTION,
        ],
    ),
    "run": (
        "write",
        "run a check and record its result",
        [
            _FILE_OPTION,
            _value("words", "-- COMMAND", "the check, run without a shell", nargs=argparse.REMAINDER),
        ],
    ),
    "history": (
        "revisions",
        "list a checkpoint's revisions",
        [_FILE, _JSON, _value("--mark", "REV", "mark a revision as last good")],
    ),
    "diff": (
        "revisions",
        "compare revisions by meaning",
        [_FILE, _value("revisions", "REV", "from, and to (default: the last change)", nargs="*"), _JSON],
    ),
    "restore": (
        "revisions",
        "bring a revision back",
        [_FILE, _value("revision", "REV", "an id from `history`, or last-good"), _YES],
    ),
    "forget": (
        "revisions",
        "purge what is stored of a checkpoint",
        [_FILE, _flag("--all", "of every checkpoint in this project"), _YES],
    ),
    "brief": ("agents", "print the brief for the next run", [_FILE, _REVISION]),
    "resume": (
        "agents",
        "start an agent with the brief",
        [_value("client", "CLIENT", ", ".join(_CLIENTS), choices=_CLIENTS), _FILE, _REVISION, _YES],
    ),
    "setup": (
        "agents",
        "connect a client in this project",
        [
            _value("client", "CLIENT", ", ".join([*_CLIENTS, "agents-md"]), choices=[*_CLIENTS, "agents-md"]),
            _flag("--remove", "undo it"),
            _YES,
        ],
    ),
    "doctor": ("agents", "say whether a fresh run would get the checkpoint", [_JSON]),
    "hook": ("", "answer a client's hook, given as JSON on standard input", []),
}


def _parser(name: str) -> argparse.ArgumentParser:
    """Only the parser that is needed gets built."""
    # Without a width, argparse imports shutil, which takes longer than reading a checkpoint.
    width = (os.get_terminal_size(sys.stdout.fileno()).columns if sys.stdout.isatty() else 0) or 80
    if name in COMMANDS:
        _, summary, arguments = COMMANDS[name]
        parser = argparse.ArgumentParser(
            f"lastgood {name}",
            description=f"{summary[0].upper()}{summary[1:]}.",
            formatter_class=partial(argparse.HelpFormatter, width=width - 2),
        )
    else:
        listed = "\n".join(f"  {command:<9} {summary}" for command, (_, summary, _) in COMMANDS.items())
        parser = argparse.ArgumentParser(
            "lastgood",
            usage="lastgood [PATH ...]\n       lastgood COMMAND ...",
            description="Watch a coding agent's checkpoint, see what is in doubt, and set the next step.",
            epilog=f"commands:\n{listed}\n\n`lastgood COMMAND --help` says more.",
            formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=width - 2),
        )
        arguments = [_PATHS, ("--version", {"action": "version", "version": f"lastgood {__version__}"})]
    for flag, options in arguments:
        parser.add_argument(flag, **options)
    return parser


def run(argv: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    name = argv[0] if argv and argv[0] in COMMANDS else "app"
    parser = _parser(name)
    rest = argv if name == "app" else argv[1:]
    options = (
        parser.parse_args(rest) if name in ("run", "app", "restore") else parser.parse_intermixed_args(rest)
    )
    try:
        module = import_module(f"lastgood_tui.commands.{COMMANDS[name][0] if name in COMMANDS else 'watch'}")
        status: int = getattr(module, f"{name}_command")(options) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (Refusal, OSError) as error:
        print(f"lastgood: {veil(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return status
