"""Tables that say how far each sign in an entry speaks for or against something."""

import os
from collections.abc import Iterable
from functools import cache
from itertools import repeat
from typing import NamedTuple

from lastgood.memo import memo
from lastgood.words.terms import terms

# By table: how far past nothing the signs must go, since a wrong flag costs more trust than a missed one.
_MARGIN = {"bare": 3, "perishable": 7}


class Signs(NamedTuple):
    wording: set[str]
    traits: list[str]  # each as `name=value`

    @property
    def share(self) -> float:
        """What each sign of the wording counts for: less in a long entry."""
        return float(max(len(self.wording), 12) ** -0.35) * 2.7


@memo
def under(name: str, label: str) -> list[str]:
    """The traits that an entry has from the first words of a label above it."""
    return [f"{name}={term}" for term in dict.fromkeys(terms(label[:80])[:8])]


@cache
def _table(name: str) -> dict[str, int]:
    table: dict[str, int] = {}
    with open(os.path.join(os.path.dirname(__file__), f"{name}.txt"), encoding="utf-8") as file:
        for line in file:
            if line[0] in "+-":
                weight, _, signs = line.rstrip().partition(" ")
                table.update(dict.fromkeys(signs.split(", "), int(weight)))
    return table


def _sum(table: dict[str, int], signs: Iterable[str]) -> int:
    return sum(map(table.get, signs, repeat(0)))


def speak_for(name: str, signs: Signs) -> bool:
    """Whether the signs add up to enough in the table of this name."""
    table = _table(name)
    return signs.share * _sum(table, signs.wording) + _sum(table, signs.traits) > _MARGIN[name]
