"""What the words of an entry suggest, and how alike two entries are."""

import re
import zlib
from functools import cache, lru_cache

from lastgood.words.lexicon import Hit, Lexicon, tokens

READ = 4000  # characters of one entry that are searched for cues and handles
_CLAUSE = re.compile(r"[.;!?](?:\s|$)|[。；！]| — |, (?:but|and|then) ")
_FILE_NAME = re.compile(r"(?<![\w./-])[\w./-]*?\w\.[a-z]{1,5}\b|\w*_\w+")


@cache
def _lexicon() -> Lexicon:
    return Lexicon("cues.txt")


def hits(words: list[str]) -> list[Hit]:
    return _lexicon().find(words)


@lru_cache(maxsize=16384)
def cues(text: str) -> frozenset[str]:
    """The tags of cues.txt found in the text. Words inside file names and identifiers do not count."""
    prose = " ".join(
        "name" if ("." in word or "_" in word) and word.isascii() and _FILE_NAME.search(word[:200]) else word
        for word in text[:READ].split()
    )
    return frozenset([hit[2] for hit in hits(tokens(prose))])


def clauses(text: str) -> list[str]:
    return _CLAUSE.split(text[:READ])


def key_of(text: str) -> str:
    """A short name for a wording, whatever its spacing."""
    data = " ".join(text.split()).encode(errors="replace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def _stem(word: str) -> str:
    for ending in ("ing", "ion", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            word = word[: -len(ending)]
            break
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] and word.isalpha() else word


@lru_cache(maxsize=16384)
def gist(text: str) -> frozenset[str]:
    """The words that carry an entry's meaning, without their endings."""
    words = tokens(text[:READ])
    stop = {start for start, end, tag, _ in hits(words) if tag == "stop" and end == start + 1}
    return frozenset([_stem(word) for at, word in enumerate(words) if at not in stop and word.isalnum()])


def likeness(one: str, other: str) -> float:
    """From 0 (no word shared) to 1 (the same words)."""
    a, b = gist(one), gist(other)
    return 2 * len(a & b) / (len(a) + len(b)) if a and b else float(one == other)


def coverage(part: str, whole: str) -> float:
    """The share of one text's words that another has."""
    a = gist(part)
    return len(a & gist(whole)) / len(a) if a else 0.0
