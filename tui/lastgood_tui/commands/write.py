"""next, new, add and run."""

import os
import shlex
import sys
import time
from argparse import Namespace

from lastgood.editing.intents import Intent, body
from lastgood.model import Author, Checkpoint, Refusal
from lastgood.project.catalog import Found, Project, absolute, shown_path
from lastgood.project.edits import Editor
from lastgood.project.tasks import preferred_to
from lastgood.project.templates import new_content, new_path
from lastgood.project.witnessing import code_state, witness, write_evidence
from lastgood.settings import PROJECT_FILE
from lastgood.words.spelling import count, iso
from lastgood_tui.commands.choosing import NoneFound, choose, open_project, report_store
from lastgood_tui.commands.output import note, paint


def _text(given: str) -> str:
    return (sys.stdin.buffer.read() if given == "-" else os.fsencode(given)).decode(errors="surrogateescape")


def _apply(project: Project, found: Found, intent: Intent, author: Author) -> None:
    found.require()
    try:
        Editor(project).apply(found.path, intent, author)
    except Refusal as refusal:
        raise Refusal(f"{shown_path(found.path)}: {refusal}") from None
    report_store(project)


def _displaced(checkpoint: Checkpoint) -> str:
    """What setting the step does beyond replacing a line."""
    if checkpoint.step is None:
        return ""
    entry, below = checkpoint.entries[checkpoint.step], len(checkpoint.family(checkpoint.step)) - 1
    lines = body(checkpoint, checkpoint.step).count("\n") + 1
    if below and entry.syntax != "text":
        return "; its record's other fields are as they were"
    what = (
        f"the old one and its {count(below, 'sub-item')}" if below else f"{lines} lines" if lines > 2 else ""
    )
    return f", in place of {what} (see `lastgood diff`)" if what else ""


def next_command(options: Namespace) -> int:
    look, found = choose(options.file, writing=options.set is not None)
    checkpoint = found.require()
    if options.set is None:
        if not checkpoint.asks:
            note(f"{shown_path(found.path)} has no next step")
            return 1
        print(paint(body(checkpoint, checkpoint.step)))
        return 0
    _apply(look.project, found, Intent("set_next", _text(options.set)), "developer")
    print(paint(f"Next step set in {shown_path(found.path)}{_displaced(checkpoint)}"))
    if preferred := preferred_to(found):
        name = shown_path(preferred)
        note(
            f"GSD resumes from {name} instead of this file. "
            f"To set it there too: lastgood next {shlex.quote(name)} --set …"
        )
    return 0


def new_command(options: Namespace) -> None:
    project, title = open_project(), _text(options.title)
    path = (
        absolute(options.named)
        if options.named
        else new_path(project.root, title, ".toml" if options.toml else ".md")
    )
    if not options.named and any(
        found.checkpoint
        and found.checkpoint.title == title
        and found.path != path
        and os.path.dirname(found.path) == project.root
        for found in project.recognised(project.candidates(deep=False)[0])
    ):
        raise Refusal("a checkpoint with this title exists already; see `lastgood list`")
    Editor(project).create(path, new_content(title, path, time.time()))
    print(paint(shown_path(path)))
    if options.named and not (path in project.candidates()[0] and project.recognised([path])):
        note(
            f"lastgood will not find this file by itself: name it in commands, or add it to `places` in {PROJECT_FILE}"
        )


def add_command(options: Namespace) -> None:
    look, found = choose(options.named or options.file, writing=True)
    first, newline, rest = _text(options.text).strip().partition("\n")
    text = f"{first} ({iso(time.time())}){newline}{rest}" if first else ""
    _apply(look.project, found, Intent("add", text, role=options.role), "other")
    print(paint(f"Added to {shown_path(found.path)}"))


def run_command(options: Namespace) -> int:
    import signal
    import subprocess

    words = options.words[1:] if options.words[:1] == ["--"] else options.words
    if not words:
        raise Refusal("name a command: lastgood run -- pytest")
    try:
        look, found = choose(options.named, writing=True)
        project, root, target = look.project, found.root, found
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
    run = witness(project, root, os.path.realpath(os.getcwd()), shlex.join(words), status == 0, before)
    try:
        if target:
            write_evidence(project, target, run, status)
        note(
            f"lastgood: {'passed' if run.passed else 'failed'}; recorded"
            + (f" in {shown_path(target.path)}" if target else ", but there is no checkpoint to add it to")
        )
    except Refusal as refusal:
        note(f"lastgood: not added to the checkpoint: {refusal}")
    report_store(project)
    return status
