"""Counts, ages and lists as people read them."""

from collections.abc import Iterable
from datetime import datetime

from lastgood.base import DAY, HOUR


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def span(seconds: float) -> str:
    for unit, size in (("y", 365 * DAY), ("mo", 61 * DAY), ("d", DAY), ("h", HOUR), ("m", 60)):
        if seconds >= size:
            return f"{int(seconds // (size / 2 if unit == 'mo' else size))}{unit}"
    return f"{max(0, int(seconds))}s"


def some(names: Iterable[str], most: int = 2) -> str:
    listed = list(dict.fromkeys(names))
    most += len(listed) == most + 1  # "and 1 more" is no shorter than the name
    return ", ".join(listed[:most]) + (f" and {len(listed) - most} more" if len(listed) > most else "")


def clip(text: str, most: int) -> str:
    """The text on one line of limited length. Mask secrets first: half of one is not recognised."""
    text = " ".join(text[: most * 4].split())
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def moment(time: float, pattern: str = "%Y-%m-%d %H:%M") -> str:
    return datetime.fromtimestamp(time).strftime(pattern)


def iso(time: float, timespec: str = "minutes") -> str:
    return datetime.fromtimestamp(time).astimezone().isoformat(timespec=timespec)
