"""Start a client with a brief."""

import os
import shutil
import time
from pathlib import Path
from typing import NamedTuple

from lastgood.agents.brief import brief
from lastgood.agents.run import BOUND
from lastgood.base import UserError
from lastgood.clients.environment import RESUMED_AT
from lastgood.clients.known import CLIENTS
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
        raise UserError(f"{command} is not on PATH: install {CLIENTS[name].title}, or name another client")
    return Launch(
        arguments=[os.path.abspath(program), *options, brief(report, root, revision)],
        environment=os.environ | {BOUND: str(report.path), RESUMED_AT: "" if revision else str(time.time())},
        folder=root,
    )


class Launchable(NamedTuple):
    names: list[str]  # of the clients that are installed
    problem: str  # why there is none


def installed_clients() -> Launchable:
    names = [name for name, client in CLIENTS.items() if shutil.which(client.launch[0])]
    problem = (
        f"no agent can be started: none of {', '.join(CLIENTS)} is on PATH. Install one, or copy the brief"
    )
    return Launchable(names=names, problem="" if names else problem)
