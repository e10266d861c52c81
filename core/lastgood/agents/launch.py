"""Start a client with a brief."""

import os
import shutil
from typing import NamedTuple

from lastgood.agents.brief import brief
from lastgood.agents.hook import BOUND
from lastgood.model import Refusal, Report
from lastgood.workspace.clients import CLIENTS


class Launch(NamedTuple):
    """Arguments for exec, with no shell in between."""

    arguments: list[str]
    environment: dict[str, str]
    folder: str


def launch(name: str, report: Report, root: str, revision: str = "") -> Launch:
    command, *options = CLIENTS[name].launch
    program = shutil.which(command)
    if program is None:
        raise Refusal(f"{command} is not on PATH")
    return Launch(
        [os.path.abspath(program), *options, brief(report, root, revision=revision)],
        os.environ | {BOUND: report.path},
        root,
    )
