"""`lastgood run`"""

import argparse
import shlex
from argparse import Namespace
from pathlib import Path

from lastgood.files import shown_path
from lastgood.model.base import UserError
from lastgood.project.check_runs import code_state, witness, write_evidence
from lastgood_tui.cli.arguments import FILE_OPTION, Command, value
from lastgood_tui.cli.choosing import NoneFound, choose, open_project, report_store
from lastgood_tui.cli.output import note


def run(options: Namespace) -> int:
    import signal
    import subprocess

    words = options.words[1:] if options.words[:1] == ["--"] else options.words
    if not words:
        raise UserError("name a command: lastgood run -- pytest")
    try:
        inspector, found = choose(options.named, writing=True)
        project, root, target = inspector.project, found.root, found
    except NoneFound:
        project, target = open_project(with_settings=False), None
        root = project.root
    before = code_state(project, root)
    signal.signal(signal.SIGINT, lambda *_: None)  # the command gets it too, and decides
    try:
        status = subprocess.call(words)
    except OSError as error:
        note(f"lastgood: cannot run {words[0]}: {(error.strerror or '').lower()}")
        return 127 if isinstance(error, FileNotFoundError) else 126
    if status < 0:
        note("lastgood: the command was stopped, so nothing was recorded")
        return 128 - status
    check = witness(project, root, Path.cwd(), shlex.join(words), status == 0, before)
    try:
        if target:
            write_evidence(project, target, check, status)
        note(
            f"lastgood: {'passed' if check.passed else 'failed'}; recorded"
            + (f" in {shown_path(target.path)}" if target else ", but there is no checkpoint to add it to")
        )
    except UserError as refusal:
        note(f"lastgood: not added to the checkpoint: {refusal}")
    report_store(project)
    return status


COMMAND = Command(
    summary="run a check and record its result",
    arguments=[
        FILE_OPTION,
        value("words", "-- COMMAND", "the check, run without a shell", nargs=argparse.REMAINDER),
    ],
    run=run,
    intermixed=False,
)
