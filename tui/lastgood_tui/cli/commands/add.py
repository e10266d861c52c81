"""`lastgood add`"""

import time
from argparse import Namespace

from lastgood.edit.intents import Intent
from lastgood.files import shown_path
from lastgood.formatting import iso
from lastgood.model.checkpoint import ROLE_TITLES
from lastgood_tui.cli.arguments import FILE, FILE_OPTION, Command, value
from lastgood_tui.cli.choosing import choose
from lastgood_tui.cli.editing import apply_intent, given_text
from lastgood_tui.cli.output import paint


def run(options: Namespace) -> None:
    inspector, found = choose(options.named or options.file, writing=True)
    first, newline, rest = given_text(options.text).strip().partition("\n")
    text = f"{first} ({iso(time.time())}){newline}{rest}" if first else ""
    apply_intent(inspector.project, found, Intent("add", text, role=options.role), "other")
    print(paint(f"Added to {shown_path(found.path)}"))


COMMAND = Command(
    summary="add a dated entry",
    arguments=[
        value(
            "role",
            "ROLE",
            ", ".join(ROLE_TITLES),
            choices=list(ROLE_TITLES),
            type=lambda role: role.replace("-", "_"),
        ),
        value("text", "TEXT", "the entry; - reads standard input"),
        FILE,
        FILE_OPTION,
    ],
    run=run,
)
