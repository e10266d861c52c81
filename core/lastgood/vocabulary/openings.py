"""What kind of statement an entry is, going by how it opens."""

import re
from enum import StrEnum, auto

from lastgood.memo import memo
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import cues
from lastgood.vocabulary.lexicon import lexicon, tokens

_WORDS = "openings.txt"
_PATH = pattern(
    r"(?![\d/]+(?: |$))[*\[`]*(?:[\w.~@-]*/[\w./*{},@-]*|[\w.-]+\.[a-z]{1,4})(?:[`\]*:]| [-—–(]|$)", re.ASCII
)
_COUNTERS = ("Task", "Step", "Phase", "Priority", "P")
_LEAD = pattern(
    rf"\W*\d[-\d:. TZ+~]{{4,30}}(?:\W*\[[A-Z]+\])?\W*|\W*(?:(?:{'|'.join(_COUNTERS)}) ?#?)?[\d.]+[a-z]?\W+"
)
_TOPIC = pattern(r"[^:`]{1,48}:[* ]+")


class Opening(StrEnum):
    """The words of each are in openings.txt."""

    NONE = ""
    ORDER = auto()  # "Add the parser"
    PAST = auto()  # "Added the parser"
    WARNING = auto()  # "Never rebase"
    POINTER = auto()  # "The next step is"
    ASIDE = auto()  # "Root cause"
    PATH = auto()


def _first_words(text: str) -> Opening:
    words = tokens(text[:40])
    if not words or text.lstrip("*_")[:1] == "`":
        return Opening.NONE
    hit = next(iter(lexicon(_WORDS).find(words[:4])), None)
    if hit and hit[0] == 0:
        return Opening(hit[2])
    first = words[0]
    is_past = (first.endswith("ed") and not first.endswith("eed")) or "did" in cues(first)
    return Opening.PAST if is_past else Opening.NONE


@memo
def opening(text: str) -> Opening:
    """What the first words say, after any number, time or topic."""
    first = text.partition(" ")[0]
    if ("/" in first or "." in first) and _PATH.match(text, 0, 120):
        return Opening.PATH
    lead = None if first.isalpha() and first not in _COUNTERS else _LEAD.match(text, 0, 60)
    start = text[lead.end() if lead else 0 :][:80]
    said = _first_words(start)
    if said in (Opening.NONE, Opening.ORDER) and ":" in start and (topic := _TOPIC.match(start)):
        if _first_words(start[topic.end() :]) == Opening.PAST:
            return Opening.PAST  # "Build: added scripts"
        if " " not in topic[0].strip():
            return Opening.NONE  # "Build: green"
    return said
