"""A text as terms to weigh: its words, with each number, path or commit replaced by its kind."""

import re
from functools import reduce
from itertools import pairwise
from operator import iadd

from lastgood.memo import memo
from lastgood.patterns import pattern
from lastgood.vocabulary.lexicon import tokens

_WEIGHED = 600  # characters: what an entry is shows in how it begins
_KIND = pattern(
    r"(?P<url>https?://.+)|(?P<date>20\d\d-\d\d-\d\d[\dT:Z.+]*)|(?P<commit>\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b)"
    r"|(?P<ticket>#\d+)|(?P<ratio>\b\d+/\d+\b)|(?P<percent>\b\d[\d.]*%)|(?P<version>\b\d+\.\d+\.\d+|\bv\d[\d.]*)"
    r"|(?P<money>[$€£]\d[\d,.]*)|(?P<zero>\b0\b(?![.,]\d))"
    r"|(?P<path>(?<![\w./-])[\w./-]*?(?:\w\.[a-z]{2,4}\b|\w_[a-z])[\w./-]*+)|(?P<number>\b\d[\d,.]*)|[:|=(`+~?]",
    re.ASCII,
)


@memo
def _terms_in(chunk: str) -> list[str]:
    if chunk.isalpha():
        return tokens(chunk)
    found, at = [], 0
    for match in _KIND.finditer(chunk):
        found += [*tokens(chunk[at : match.start()]), f"<{match.lastgroup}>" if match.lastgroup else match[0]]
        at = match.end()
    return found + tokens(chunk[at:])


def terms(text: str) -> list[str]:
    return reduce(iadd, map(_terms_in, text[:_WEIGHED].split()), [])


def wording(text: str) -> set[str]:
    """The terms and each pair of neighbours. `^` and `$` stand for the start and the end."""
    found = terms(text)
    return {*found, *map(" ".join, pairwise(("^", *found, "$")))}
