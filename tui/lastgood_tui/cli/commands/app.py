"""`lastgood`"""

import sys
from argparse import Namespace
from importlib import import_module
from pathlib import Path

from lastgood.project.catalog import Project
from lastgood_tui.cli.arguments import PATHS, Command
from lastgood_tui.cli.terminal import require_terminal


def _import_asyncio_without_tls() -> None:
    """The app opens no connection, and OpenSSL costs it 3 MB. A later `import ssl` still works."""
    if "ssl" not in sys.modules:
        sys.modules["ssl"] = None  # type: ignore[assignment]
        import_module("asyncio")
        del sys.modules["ssl"]


def run(options: Namespace) -> int:
    require_terminal()
    _import_asyncio_without_tls()
    from lastgood_tui.app import LastGood

    app = LastGood(Project(Path.cwd(), options.paths))
    app.run()
    return app.return_code or 0


COMMAND = Command(
    summary="watch a coding agent's checkpoint, see what is in doubt, and set the next step",
    arguments=[PATHS],
    run=run,
)
