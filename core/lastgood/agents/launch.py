"""Start a client with a brief."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

from lastgood.agents.brief import brief
from lastgood.agents.hook import BOUND
from lastgood.clients.known import CLIENTS
from lastgood.model.base import UserError
from lastgood.model.report import Report


class Launch(NamedTuple):
    """Arguments for exec, with no shell in between."""

    arguments: list[str]
    environment: dict[str, str]
    folder: Path


def launch(name: str, report: Report, root: Path, revision: str = "") -> Launch:
    command, *options = CLIENTS[name].launch
    program = shutil.which(command)
    if program is None:
        raise UserError(f"{command} is not on PATH")
    return Launch(
        [os.path.abspath(program), *options, brief(report, root, revision=revision)],
        os.environ | {BOUND: str(report.path)},
        root,
    )
