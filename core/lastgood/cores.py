"""Share a long job between the machine's cores."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import BinaryIO, TypeVar

T = TypeVar("T")
R = TypeVar("R")
_LEAST = 40  # items that are worth a process of their own
_MOST = 8


def shared(work: Callable[[Sequence[T]], list[R]], items: Sequence[T]) -> list[R]:
    """What `work(items)` gives: one result an item. Only the results come back, so `work` must change nothing else.

    It forks, which is safe only on Linux and with no other thread: the app, for one, does it all in place.
    """
    count = 1
    if sys.platform == "linux" and threading.active_count() == 1:
        count = min(len(os.sched_getaffinity(0)), len(items) // _LEAST, _MOST)
    if count < 2:
        return work(items)
    import pickle

    shares = [items[number::count] for number in range(count)]
    with ExitStack() as children:
        pipes = [_fork(partial(work, share), children) for share in shares[1:]]
        results = [work(shares[0])]
        for share, pipe in zip(shares[1:], pipes, strict=True):
            try:
                results.append(pickle.load(pipe))
            except (EOFError, pickle.UnpicklingError):  # done here, whatever stopped it shows as usual
                results.append(work(share))
    return [results[number % count][number // count] for number in range(len(items))]


def _fork(produce: Callable[[], object], children: ExitStack) -> BinaryIO:
    """A pipe that gives what a child process produces, pickled, or nothing if there can be no child."""
    import pickle
    import signal

    readable, writable = os.pipe()
    with open(writable, "wb") as sink:
        try:
            child = os.fork()
        except OSError:
            child = -1
        if child == 0:
            try:
                os.close(readable)
                sink.write(pickle.dumps(produce()))
                sink.flush()
            finally:
                os._exit(0)
    if child > 0:
        children.callback(os.waitpid, child, 0)
        children.callback(os.kill, child, signal.SIGKILL)
    return children.enter_context(open(readable, "rb"))
