"""`lastgood run`"""

import argparse
import contextlib
import io
import os
import shlex
import signal
import subprocess
import sys
import threading
from argparse import Namespace
from pathlib import Path
from typing import IO

from lastgood.analysis.runner_output import TAIL
from lastgood.base import UserError
from lastgood.model.task import LoadedFile
from lastgood.project.catalog import Project
from lastgood.project.own_check import OwnCheck
from lastgood_tui.cli.arguments import Command, value
from lastgood_tui.cli.choosing import NoneFound, choose, open_project, report_store
from lastgood_tui.cli.editing import author
from lastgood_tui.cli.output import warn

_NOT_EXECUTABLE, _NOT_FOUND, _SIGNALLED = 126, 127, 128  # as a shell reports them
_LINGER = 0.5  # seconds to wait for output, which a process left in the background may hold open


def run(options: Namespace) -> int:
    words = options.words[1:] if options.words[:1] == ["--"] else options.words
    if not words:
        raise UserError("name a command: lastgood run -- pytest")
    project, file = _target(options.named)
    check = OwnCheck(project, file, Path.cwd(), shlex.join(words))
    try:
        status, output = _call(words)
    except OSError as error:
        warn(f"cannot run {words[0]}: {(error.strerror or '').lower()}")
        return _NOT_FOUND if isinstance(error, FileNotFoundError) else _NOT_EXECUTABLE
    warn(*check.finish(status, output, author()))
    report_store(project)
    return _SIGNALLED - status if status < 0 else status


def _target(named: str | None) -> tuple[Project, LoadedFile | None]:
    try:
        inspector, file = choose(named, writing=True)
    except NoneFound:
        return open_project(with_settings=False), None
    return inspector.project, file


def _call(words: list[str]) -> tuple[int, str]:
    """Run a command. Returns its status and the end of its output, unless that went straight to a terminal."""
    signal.signal(signal.SIGINT, lambda *_: None)  # the command gets it too, and decides
    out, err = (None if stream.isatty() else subprocess.PIPE for stream in (sys.stdout, sys.stderr))
    if out and err and os.path.sameopenfile(1, 2):
        err = subprocess.STDOUT  # one pipe keeps the lines in order
    process = subprocess.Popen(words, stdout=out, stderr=err, bufsize=0)
    pipes = [(pipe, sink, bytearray()) for pipe, sink in ((process.stdout, 1), (process.stderr, 2)) if pipe]
    copiers = [threading.Thread(target=_pass_on, args=pipe, daemon=True) for pipe in pipes]
    for copier in copiers:
        copier.start()
    status = process.wait()
    for copier in copiers:
        copier.join(_LINGER)
    return status, b"\n".join(tail for _, _, tail in pipes).decode(errors="replace")


def _pass_on(pipe: IO[bytes], descriptor: int, tail: bytearray) -> None:
    with (
        pipe,
        contextlib.suppress(BrokenPipeError),
        open(descriptor, "wb", buffering=0, closefd=False) as sink,
    ):
        while chunk := pipe.read(io.DEFAULT_BUFFER_SIZE):
            sink.write(chunk)
            tail += chunk
            del tail[: -TAIL // 2]


COMMAND = Command(
    summary="run a check and record its result",
    arguments=[
        value("--file", "FILE", "the checkpoint to record it in (default: the task in use)", dest="named"),
        value("words", "-- COMMAND", "the check, run without a shell", nargs=argparse.REMAINDER),
    ],
    run=run,
    intermixed=False,
)
