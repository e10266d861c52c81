"""What the words of an entry suggest, and how alike two entries are."""

import re
import zlib
from functools import reduce
from itertools import chain
from operator import iadd

from lastgood.checks import RUNNERS
from lastgood.memo import memo
from lastgood.patterns import pattern
from lastgood.vocabulary.lexicon import Hit, lexicon, tokens

_WORDS = "cues.txt"
READ = 4000  # characters of one entry that are searched for cues and handles
_CLAUSE = pattern(r"[.;!?](?:\s|$)|[。；！]| — |, (?:but|and|then) ")
_NAME = pattern(rf"`(?!{RUNNERS})[a-z]++`|(?<![\w/-])[\w/-]*?(?:_[a-z]|\w\.[a-z]{{2}})[\w./-]*+", re.ASCII)
_NEGATIONS = frozenset("no não nao nicht pas ne не".split())
_NEGATION_REACH = 4  # words
_NEGATED = {"pass": "fail", "outcome": "undone", "did": "undone"}
_AUXILIARIES = frozenset(
    """se ha han he sido fue está están aún todavía foi foram estão ainda encore été mehr manuell ganz
    был была было были ещё еще""".split()
)
_TRIED = ("prob", "verif", "vérif", "valid", "test", "getest", "провер")
_IRREGULAR = dict(
    pair.split(":")
    for pair in "wrote:write written:write rewrote:rewrite ran:run built:build made:make sent:send".split()
)


def hits(words: list[str]) -> list[Hit]:
    return lexicon(_WORDS).find(words)


@memo
def _words_in(chunk: str) -> list[str]:
    return tokens(chunk if chunk.isalnum() else _NAME.sub(" name ", chunk))


def prose(text: str) -> list[str]:
    """The words of a text, without those inside file names and identifiers."""
    return reduce(iadd, map(_words_in, text[:READ].split()), [])


@memo
def cues(text: str) -> frozenset[str]:
    """The tags of cues.txt found in the text."""
    words = prose(text)
    tags = lexicon(_WORDS).tags(words)
    if _NEGATIONS.isdisjoint(words) or tags.isdisjoint(_NEGATED):
        return tags
    after = [one for at, word in enumerate(words) if word in _NEGATIONS for one in words[at + 1 : at + 2]]
    if _AUXILIARIES.isdisjoint(after) and all(hit[3] == "en" for hit in hits(after)):
        return tags  # "no" is English too
    return frozenset([_after_negation(hit, words) for hit in hits(words)])


def _after_negation(hit: Hit, words: list[str]) -> str:
    """The tag of a phrase, given the words before it: "no se ha probado" is a gap. English lists its phrases whole."""
    start, _, tag, language = hit
    before = [word for word in words[max(0, start - _NEGATION_REACH) : start] if word not in _AUXILIARIES]
    if tag not in _NEGATED or language == "en" or _NEGATIONS.isdisjoint(before[-1:]):
        return tag
    return "gap" if tag == "outcome" and words[start].startswith(_TRIED) else _NEGATED[tag]


def clauses(text: str) -> list[str]:
    return _CLAUSE.split(text[:READ])


@memo
def key_of(text: str) -> str:
    """A short name for a wording, whatever its spacing."""
    data = " ".join(text.split()).encode("utf-8", "replace")
    return (zlib.crc32(data) << 32 | zlib.adler32(data)).to_bytes(8).hex()


def _stem(word: str) -> str:
    word = _IRREGULAR.get(word, word)
    for ending in ("ing", "ion", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            word = word[: -len(ending)]
            break
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] and word.isalpha() else word


@memo
def _gist_of(chunk: str) -> list[str]:
    words = tokens(chunk)
    stop = {start for start, _, tag, _ in hits(words) if tag == "stop"}
    return [_stem(word) for at, word in enumerate(words) if at not in stop and word.isalnum()]


@memo
def gist(text: str) -> frozenset[str]:
    """The words that carry an entry's meaning, without their endings."""
    return frozenset(chain.from_iterable(map(_gist_of, text[:READ].split())))


def likeness(one: str, other: str) -> float:
    """From 0 (no word shared) to 1 (the same words)."""
    a, b = gist(one), gist(other)
    return 2 * len(a & b) / (len(a) + len(b)) if a and b else float(one == other)


def coverage(part: str, whole: str) -> float:
    """The share of one text's words that another has; 0 where that is under a half."""
    a, lower = gist(part), whole[:READ].lower()
    if sum(word in lower for word in a) * 2 < len(a):
        return 0.0  # too few to be worth the exact figure
    return len(a & gist(whole)) / len(a) if a else 0.0
