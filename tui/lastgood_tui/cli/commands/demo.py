"""`lastgood demo`"""

from argparse import Namespace

from lastgood_tui.cli.arguments import Command, value
from lastgood_tui.cli.terminal import app_terminal
lazy from lastgood_tui.demo import run_demo


def run(options: Namespace) -> int:
    with app_terminal():
        return run_demo(options.pace)


COMMAND = Command(
    summary="watch a scripted agent at work in a scratch repository",
    arguments=[value("--pace", "SECONDS", "between its steps (default: 5)", type=float, default=5.0)],
    run=run,
)
