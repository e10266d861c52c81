"""`lastgood add`"""

import time
from argparse import Namespace

from lastgood.edit.intents import Intent, Op
from lastgood.files import shown_path
from lastgood.formatting import iso
from lastgood.model.checkpoint import ROLE_TITLES, Role
from lastgood_tui.cli.arguments import FILE, Command, value
from lastgood_tui.cli.choosing import choose
from lastgood_tui.cli.editing import apply_intent, given_text
from lastgood_tui.cli.output import say

_ROLES = [role.value for role in ROLE_TITLES]


def run(options: Namespace) -> None:
    inspector, file = choose(options.named or options.file, writing=True)
    intent = Intent(op=Op.ADD, text=given_text(options.text), role=Role(options.role), date=iso(time.time()))
    apply_intent(inspector.project, file, intent)
    say(f"Added to {shown_path(file.path)}")


COMMAND = Command(
    summary="add a dated entry",
    arguments=[
        value("role", "ROLE", ", ".join(_ROLES), choices=_ROLES, type=lambda role: role.replace("-", "_")),
        value("text", "TEXT", "the entry; - reads standard input"),
        FILE,
        value("--file", "FILE", "another way to name the checkpoint", dest="named"),
    ],
    run=run,
)
