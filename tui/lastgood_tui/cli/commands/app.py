"""`lastgood`"""

from argparse import Namespace
from pathlib import Path

from lastgood_tui.cli.arguments import PATHS, Command
from lastgood_tui.cli.terminal import app_terminal
lazy from lastgood.project.catalog import Project
lazy from lastgood_tui.app import LastGood


def run(options: Namespace) -> int:
    with app_terminal():
        app = LastGood(Project(Path.cwd(), options.paths))
        app.run()
    return app.return_code or 0


COMMAND = Command(
    summary="watch a coding agent's checkpoint, see what is in doubt, and set the next step",
    arguments=[PATHS],
    run=run,
)
