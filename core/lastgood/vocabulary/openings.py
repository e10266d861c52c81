"""What kind of statement an entry is, going by how it opens."""

import re
from functools import cache

from lastgood.memo import memo
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import cues
from lastgood.vocabulary.lexicon import Lexicon, tokens

_PATH = pattern(
    r"(?![\d/]+(?: |$))[*\[`]*(?:[\w.~@-]*/[\w./*{},@-]*|[\w.-]+\.[a-z]{1,4})(?:[`\]*:]| [-—–(]|$)", re.ASCII
)
_LEAD = pattern(
    r"\W*\d[-\d:. TZ+~]{4,30}(?:\W*\[[A-Z]+\])?\W*|\W*(?:(?:Task|Step|Phase|Priority|P) ?#?)?[\d.]+[a-z]?\W+"
)
_TOPIC = pattern(r"[^:`]{1,48}:[* ]+")


@cache
def _lexicon() -> Lexicon:
    return Lexicon("openings.txt")


def _first_words(text: str) -> str:
    words = tokens(text[:40])
    if not words or text.lstrip("*_")[:1] == "`":
        return ""
    hit = next(iter(_lexicon().find(words[:4])), None)
    if hit and hit[0] == 0:
        return hit[2]
    first = words[0]
    return "past" if (first.endswith("ed") and first[-3:] != "eed") or "did" in cues(first) else ""


@memo
def opening(text: str) -> str:
    """A tag of openings.txt, or `path`; empty where the first words say nothing."""
    if _PATH.match(text, 0, 120):
        return "path"
    lead = _LEAD.match(text, 0, 60)
    start = text[lead.end() if lead else 0 :][:80]
    said = _first_words(start)
    if said in ("", "order") and (topic := _TOPIC.match(start)):  # "Build: added scripts"
        return "past" if _first_words(start[topic.end() :]) == "past" else said * (" " in topic[0].strip())
    return said
