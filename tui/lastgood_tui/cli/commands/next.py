"""`lastgood next`"""

import shlex
from argparse import Namespace

from lastgood.discovery.tasks import preferred_to
from lastgood.edit.intents import Intent, body
from lastgood.files import shown_path
from lastgood.formatting import count
from lastgood.model.checkpoint import Checkpoint
from lastgood_tui.cli.arguments import FILE, Command, value
from lastgood_tui.cli.choosing import choose
from lastgood_tui.cli.editing import apply_intent, given_text
from lastgood_tui.cli.output import note, paint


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


def run(options: Namespace) -> int:
    inspector, found = choose(options.file, writing=options.set is not None)
    checkpoint = found.require()
    if options.set is None:
        if not checkpoint.asks:
            note(f"{shown_path(found.path)} has no next step")
            return 1
        print(paint(body(checkpoint, checkpoint.step)))
        return 0
    apply_intent(inspector.project, found, Intent("set_next", given_text(options.set)), "developer")
    print(paint(f"Next step set in {shown_path(found.path)}{_displaced(checkpoint)}"))
    if preferred := preferred_to(found):
        name = shown_path(preferred)
        note(
            f"GSD resumes from {name} instead of this file. "
            f"To set it there too: lastgood next {shlex.quote(name)} --set …"
        )
    return 0


COMMAND = Command(
    summary="print the next step, or replace it",
    arguments=[FILE, value("--set", "TEXT", "the new step; - reads standard input")],
    run=run,
)
