"""The app, on a project or on the demo."""

import os
import sys
from argparse import Namespace

from lastgood.model import Refusal
from lastgood.project.catalog import Project


def _require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("the app needs a terminal; `lastgood show` and `lastgood check` print to a pipe")
    os.environ.setdefault("ESCDELAY", "25")  # milliseconds: Textual's default makes Esc feel slow


def app_command(options: Namespace) -> int:
    for path in options.paths:
        if not os.path.lexists(path) and not os.path.splitext(path)[1]:  # a file may be waited for
            from difflib import get_close_matches

            from lastgood_tui.commands.parser import COMMANDS

            near = get_close_matches(path, COMMANDS, 1)
            raise Refusal(
                f"{path}: no such file, folder or command"
                + (f"; did you mean `lastgood {near[0]}`?" if near else "")
            )
    _require_terminal()
    from lastgood_tui.app import LastGood

    app = LastGood(Project(os.getcwd(), options.paths))
    app.run()
    return app.return_code or 0


def demo_command(options: Namespace) -> int:
    _require_terminal()
    from lastgood_tui.demo import run_demo

    return run_demo(options.pace)
