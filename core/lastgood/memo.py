"""Remember what was worked out about each text, since most of a checkpoint survives a rewrite.

A cache of fixed size would be too small for a large file and wasteful for a small one. A memo has no limit, and
instead forgets the results that are no longer asked for.
"""

import time
from collections.abc import Callable, Hashable

# A generation ends once it has this many new results, and has lasted long enough to judge a large file.
_NEW_RESULTS = 1000
_SECONDS = 2


class _Memo[K, V](dict[K, V]):
    """The results that this generation asked for. Those that a whole generation leaves unused are dropped."""

    __slots__ = ("_clock", "_function", "_new_results", "_previous", "_started")

    def __init__(self, function: Callable[[K], V], clock: Callable[[], float]) -> None:
        self._function, self._clock = function, clock
        self._previous: dict[K, V] = {}
        self._new_results, self._started = 0, clock()

    def __missing__(self, key: K) -> V:
        result = self._previous.get(key)
        if result is None:
            result = self._function(key)
            self._new_results += 1
            if self._new_results > _NEW_RESULTS and self._clock() > self._started + _SECONDS:
                self._previous, self._new_results, self._started = self.copy(), 0, self._clock()
                self.clear()
        self[key] = result
        return result


def memo[K: Hashable, V](
    function: Callable[[K], V], clock: Callable[[], float] = time.monotonic
) -> Callable[[K], V]:
    """Cache a pure function of one argument."""
    return _Memo(function, clock).__getitem__
