"""What the app needs of its terminal."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from lastgood.base import UserError

_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;0t", "\x1b]2;\x07\x1b[23;0t"


def _import_asyncio_without_tls() -> None:
    """The app opens no connection, and OpenSSL costs it 3 MB. A later `import ssl` still works."""
    if "ssl" not in sys.modules:
        sys.modules["ssl"] = None  # type: ignore[assignment]
        import_module("asyncio")
        del sys.modules["ssl"]


@contextmanager
def app_terminal() -> Iterator[None]:
    """Enter this before Textual is imported, since that reads its settings from the environment."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UserError("the app needs a terminal; `lastgood show` and `lastgood check` print to a pipe")
    os.environ.setdefault("ESCDELAY", "25")
    os.environ.setdefault("TEXTUAL_FPS", "1000")  # this only limits how long a change waits to be painted
    _import_asyncio_without_tls()
    print(_SAVE_TITLE, end="", flush=True)
    yield
    with suppress(OSError):  # the terminal may be gone
        os.write(sys.stdout.fileno(), _RESTORE_TITLE.encode())
