"""Regular expressions that are compiled when first used: compiling them all would slow every start."""

import re
from collections.abc import Iterable
from typing import cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        found = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, found)
        return found


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Lazy(source, flags))


def contains(text: str, clues: Iterable[str]) -> bool:
    """Whether a text has any of these, in lower case. Asking first spares compiling a pattern that cannot match."""
    return any(map(text.lower().__contains__, clues))
