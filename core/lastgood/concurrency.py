"""Ask git independent questions at the same time, and each of them only once."""

from collections.abc import Callable
from functools import cached_property
from threading import Lock, Thread
from typing import Any, Self, overload


class once[T](cached_property[T]):
    """A cached property for which a second thread waits, where it would otherwise compute it again."""

    @overload
    def __get__(self, instance: None, owner: type[Any] | None = None) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type[Any] | None = None) -> T: ...
    def __get__(self, instance: object, owner: type[Any] | None = None) -> Self | T:
        if instance is None:
            return self
        with vars(instance).setdefault(f"{self.attrname} lock", Lock()):
            return super().__get__(instance, owner)


def in_background(question: Callable[[], object]) -> Thread:
    """Start to fill a cache. If that raises an error, so does the next use of the cache, where it is reported."""

    def ask() -> None:
        try:
            question()
        except Exception:
            return

    thread = Thread(target=ask)
    thread.start()
    return thread


def together(first: Callable[[], object], *others: Callable[[], object]) -> None:
    """Fill several caches at once."""
    threads = [in_background(question) for question in others]
    try:
        first()
    finally:
        for thread in threads:
            thread.join()
