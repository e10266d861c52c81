"""A small log of the errors that hooks and the watcher must swallow. `lastgood doctor` shows it."""

import contextlib
import os
import time
from pathlib import Path
lazy import traceback

from lastgood.files import read_text
from lastgood.formatting import clip, iso
from lastgood.paths import store_path
from lastgood.secrets.redact import redact

_MOST_LINES = 50
_LONGEST_LINE = 400


def log_path() -> Path:
    return Path(store_path()).with_name("errors.log")


def recent_errors() -> list[str]:
    """One line for each error, oldest first, each starting with its time."""
    return read_text(log_path()).splitlines()


def log_error(where: str, error: BaseException | str) -> None:
    """Note an error with its credentials masked. A repeat replaces its earlier line. This never raises."""
    said = clip(redact(f"{where}: {_describe(error)}"), _LONGEST_LINE)
    earlier = [line for line in recent_errors() if line.partition(" ")[2] != said]
    lines = [*earlier[1 - _MOST_LINES :], f"{iso(time.time(), 'seconds')} {said}"]
    with contextlib.suppress(OSError):
        log_path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(
            log_path(), "w", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)
        ) as log:
            log.writelines(f"{line}\n" for line in lines)


def _describe(error: BaseException | str) -> str:
    if isinstance(error, str):
        return error
    last = traceback.extract_tb(error.__traceback__)[-1:]
    place = "".join(f" ({Path(frame.filename).name}:{frame.lineno})" for frame in last)
    return f"{type(error).__name__}: {error}{place}"
