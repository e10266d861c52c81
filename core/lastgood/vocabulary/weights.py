"""Tables that say how far each sign in an entry speaks for or against something."""

import os
from collections.abc import Iterable
from functools import cache
from itertools import repeat
from typing import NamedTuple

from lastgood.memo import memo
from lastgood.vocabulary.terms import terms, wording

# By table: how far past nothing the signs must go, since a wrong flag costs more trust than a missed one.
_MARGIN = {"bare": 3, "perishable": 7}


Traits = tuple[str, ...]  # each as `name=value`


class Signs(NamedTuple):
    text: str  # for its wording
    traits: tuple[Traits, ...]  # in groups that many entries share, so that each is added up once


def share(signs: set[str]) -> float:
    """What each sign of a wording counts for: less in a long entry."""
    return float(max(len(signs), 12) ** -0.35) * 2.7


@memo
def under(name: str, label: str) -> Traits:
    """The traits that an entry has from the first words of a label above it."""
    return tuple([f"{name}={term}" for term in dict.fromkeys(terms(label[:80])[:8])])


@cache
def _table(name: str) -> dict[str, int]:
    table: dict[str, int] = {}
    with open(os.path.join(os.path.dirname(__file__), f"{name}.txt"), encoding="utf-8") as file:
        for line in file:
            if line[0] in "+-":
                weight, _, signs = line.rstrip().partition(" ")
                table.update(dict.fromkeys(signs.split(", "), int(weight)))
    return table


def _sum(name: str, signs: Iterable[str]) -> int:
    return sum(map(_table(name).get, signs, repeat(0)))


_of_traits = memo(_sum)


@memo
def _of_wording(text: str) -> tuple[float, float]:
    signs = wording(text)
    return share(signs) * _sum("bare", signs), share(signs) * _sum("perishable", signs)


def speak_for(name: str, signs: Signs) -> bool:
    """Whether the signs add up to enough in the table of this name."""
    said = _of_wording(signs.text)[name == "perishable"]
    return said + sum(map(_of_traits, repeat(name), signs.traits)) > _MARGIN[name]
