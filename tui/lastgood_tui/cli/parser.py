"""The command line. Only the module of the command that runs is imported."""

import argparse
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
lazy from difflib import get_close_matches

from lastgood import __version__
from lastgood.base import UserError
from lastgood.secrets.redact import redact
from lastgood_tui.cli.arguments import Command
lazy from lastgood_tui.cli.commands.add import COMMAND as ADD
lazy from lastgood_tui.cli.commands.app import COMMAND as APP
lazy from lastgood_tui.cli.commands.brief import COMMAND as BRIEF
lazy from lastgood_tui.cli.commands.check import COMMAND as CHECK
lazy from lastgood_tui.cli.commands.demo import COMMAND as DEMO
lazy from lastgood_tui.cli.commands.diff import COMMAND as DIFF
lazy from lastgood_tui.cli.commands.doctor import COMMAND as DOCTOR
lazy from lastgood_tui.cli.commands.forget import COMMAND as FORGET
lazy from lastgood_tui.cli.commands.history import COMMAND as HISTORY
lazy from lastgood_tui.cli.commands.hook import COMMAND as HOOK
lazy from lastgood_tui.cli.commands.list import COMMAND as LIST
lazy from lastgood_tui.cli.commands.new import COMMAND as NEW
lazy from lastgood_tui.cli.commands.next import COMMAND as NEXT
lazy from lastgood_tui.cli.commands.restore import COMMAND as RESTORE
lazy from lastgood_tui.cli.commands.resume import COMMAND as RESUME
lazy from lastgood_tui.cli.commands.rule import COMMAND as RULE
lazy from lastgood_tui.cli.commands.run import COMMAND as RUN
lazy from lastgood_tui.cli.commands.runs import COMMAND as RUNS
lazy from lastgood_tui.cli.commands.setup import COMMAND as SETUP
lazy from lastgood_tui.cli.commands.show import COMMAND as SHOW

COMMANDS: dict[str, Callable[[], Command]] = {
    "demo": lambda: DEMO,
    "list": lambda: LIST,
    "show": lambda: SHOW,
    "check": lambda: CHECK,
    "rule": lambda: RULE,
    "next": lambda: NEXT,
    "new": lambda: NEW,
    "add": lambda: ADD,
    "run": lambda: RUN,
    "history": lambda: HISTORY,
    "diff": lambda: DIFF,
    "restore": lambda: RESTORE,
    "forget": lambda: FORGET,
    "brief": lambda: BRIEF,
    "resume": lambda: RESUME,
    "runs": lambda: RUNS,
    "setup": lambda: SETUP,
    "doctor": lambda: DOCTOR,
    "hook": lambda: HOOK,
}


def _parser(name: str, command: Command) -> argparse.ArgumentParser:
    # Without a width, argparse imports shutil, which takes longer than reading a checkpoint.
    width = (os.get_terminal_size(sys.stdout.fileno()).columns if sys.stdout.isatty() else 0) or 80
    parser = argparse.ArgumentParser(
        f"lastgood {name}".strip(),
        description=f"{command.summary[0].upper()}{command.summary[1:]}.",
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=width - 2),
    )
    for flag, options in command.arguments:
        parser.add_argument(flag, **options)
    return parser


def _parse_app(argv: list[str]) -> argparse.Namespace:
    """The arguments of a bare `lastgood`. Its help lists the commands."""
    parser = _parser("", APP)
    parser.usage = "lastgood [PATH ...]\n       lastgood COMMAND ..."
    parser.add_argument("--version", action="version", version=f"lastgood {__version__}")
    if {"-h", "--help"}.intersection(argv):
        listed = "\n".join(f"  {name:<9} {command().summary}" for name, command in COMMANDS.items())
        parser.epilog = f"commands:\n{listed}\n\n`lastgood COMMAND --help` says more."
    options = parser.parse_args(argv)
    for path in map(Path, options.paths):
        if not path.exists(follow_symlinks=False) and not path.suffix:  # a file may be waited for
            near = "".join(
                f"; did you mean `lastgood {name}`?" for name in get_close_matches(str(path), COMMANDS, 1)
            )
            raise UserError(f"{path}: no such file, folder or command{near}")
    return options


def _dispatch(argv: list[str]) -> int | None:
    if not argv or argv[0] not in COMMANDS:
        return APP.run(_parse_app(argv))
    command = COMMANDS[argv[0]]()
    parser = _parser(argv[0], command)
    parse = parser.parse_intermixed_args if command.intermixed else parser.parse_args
    return command.run(parse(argv[1:]))


def run(argv: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        status = _dispatch(argv) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (UserError, OSError) as error:
        print(f"lastgood: {redact(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return status
