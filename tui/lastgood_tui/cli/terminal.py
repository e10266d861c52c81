"""What the app needs of its terminal."""

import os
import sys

from lastgood.model.base import UserError


def require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UserError("the app needs a terminal; `lastgood show` and `lastgood check` print to a pipe")
    os.environ.setdefault("ESCDELAY", "25")
    os.environ.setdefault("TEXTUAL_FPS", "240")  # it paints only after a change; this is how long it may wait
