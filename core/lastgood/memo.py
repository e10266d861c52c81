"""Remember what was worked out about each text, since most of a checkpoint survives a rewrite.

A fixed size would be too small for a large file and wasteful for a small one, so whoever runs for long calls `trim`.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, cast

_memos: list[Any] = []


def memo[F: Callable[..., object]](function: F) -> F:
    _memos.append(cache(function))
    return cast(F, _memos[-1])


def trim(entries: int) -> None:
    """Empty each memo that holds far more than the entries now in play can account for."""
    for one in _memos:
        if one.cache_info().currsize > 1000 + 6 * entries:
            one.cache_clear()
