"""How far each entry can be relied on. Cues and handles settle what is plain, and the weights the rest."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from lastgood.analysis.backing import Backing
from lastgood.analysis.claims import PLAIN, by_cues, only_records
from lastgood.analysis.handles import has_firm_handle, has_handle
from lastgood.analysis.staleness import can_perish, demands, is_plain, likely_kind
from lastgood.memo import memo
from lastgood.model.checkpoint import Checkpoint, Role, Shape
from lastgood.model.standing import Standing
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import READ, cues, is_foreign
from lastgood.vocabulary.openings import opening
from lastgood.vocabulary.weights import Signs, Traits, speak_for, under

_CHECKED = ("tested", "tested?", "verified", "verified?")
_NOT_YET = pattern(r"(?i)\W*(?:no|not yet|pending|todo)\W*|[❌⬜⏳]")
_TRAITS = "role tag shape ticked leads opens length handle support perishable".split()


class Statement(NamedTuple):
    """All that an entry's own standing depends on, so that it is worked out once and no neighbour changes it."""

    text: str
    own: str  # without its field label
    role: Role
    shape: Shape
    ticked: bool | None
    tag: str
    leads: bool
    heading: str
    above: str  # its parent, or else the heading above its own

    def by_cues(self) -> Standing:
        return by_cues(*self[:7])

    def can_perish(self, first: Standing) -> bool:
        is_open = can_perish(self.text, self.role, self.shape, self.ticked)
        return first.perishable == "test" or (is_open and not demands(self.text))

    def can_be_bare(self, first: Standing) -> bool:
        is_report = self.role in ("done", "evidence", "notes") and self.ticked is not False
        is_prose = self.shape not in ("code", "heading")
        is_seen = first.support == "cited" and (self.role == "evidence" or not has_handle(self.text))
        return (
            is_report
            and is_prose
            and not (first.gap or is_seen or has_firm_handle(self.text) or only_records(self.text))
        )

    def signs(self, first: Standing) -> Signs:
        text = self.text
        form = (self.role, self.tag, self.shape, self.ticked, self.leads, opening(self.own))
        verdicts = (min(len(text).bit_length(), 8), has_handle(text), first.support, first.perishable)
        own = _traits(form + verdicts), _cued(cues(text))
        return Signs(text, (*own, under("heading", self.heading), under("above", self.above)))


@memo
def _traits(values: tuple[object, ...]) -> Traits:
    return ("any=", *[f"{name}={value}" for name, value in zip(_TRAITS, values, strict=True)])


@memo
def _cued(found: frozenset[str]) -> Traits:
    return tuple([f"cue={cue}" for cue in found])


@memo
def _alone(statement: Statement) -> tuple[Standing, bool]:
    """An entry's standing by its own words, and whether evidence elsewhere would make it cited."""
    first = statement.by_cues()
    can_perish, can_be_bare = statement.can_perish(first), statement.can_be_bare(first)
    if not (can_perish or can_be_bare):
        return replace(first, perishable=None), first.support == "bare"
    signs, support, kind = statement.signs(first), first.support, None
    if can_perish and (is_plain(statement.text, first.perishable) or speak_for("perishable", signs)):
        kind = first.perishable or likely_kind(statement.text, statement.role)
    elif can_perish and first.perishable and is_foreign(statement.text):
        kind = first.perishable  # the weights have seen too little of these languages to overrule a cue
    if can_be_bare:
        support = "bare" if speak_for("bare", signs) else "cited" if support == "cited" else None
    standing = Standing(support, kind, first.gap) if support or kind or first.gap else PLAIN
    return standing, "bare" in (support, first.support)


def statements(
    checkpoint: Checkpoint, wanted: list[int], backing: Backing
) -> Iterator[tuple[int, Statement]]:
    entries, sections = checkpoint.entries, checkpoint.sections
    labels = ["" if section.label == checkpoint.title else section.label for section in sections]
    for index in wanted:
        entry = entries[index]
        if entry.shape in ("header", "comment"):
            continue
        section, role = sections[entry.section], entry.role
        tag = role if section.guessed else section.tag
        if entry.ticked and entry.shape == "item" and role in ("goal", "next") and "✅" not in entry.text:
            role, tag = "done", "tasks"  # a ticked box claims as much wherever it stands
        text = f"{entry.label.replace('_', ' ')}: {entry.text}" if entry.label else entry.text
        above = entries[entry.parent].full if entry.parent >= 0 else labels[max(section.parent, 0)]
        yield (
            index,
            Statement(
                text[:READ],
                entry.text,
                role,
                entry.shape,
                entry.ticked,
                tag,
                backing.leads(index),
                labels[entry.section],
                above,
            ),
        )


def _unchecked_rows(checkpoint: Checkpoint) -> set[int]:
    """The rows that say "no" in a column such as "Tested", and so are gaps."""
    rows, column = set(), None
    for index, entry in enumerate(checkpoint.entries):
        if entry.shape != "row":
            names = entry.text.lower().replace("*", "").split(" | ") if entry.shape == "header" else ()
            column = next((at for at, name in enumerate(names) if name in _CHECKED), None) if names else None
        elif column and _NOT_YET.fullmatch("".join(entry.text.split(" | ")[column : column + 1])):
            rows.add(index)
    return rows


def assess(checkpoint: Checkpoint, *, current_only: bool = True) -> tuple[Standing, ...]:
    entries = checkpoint.entries
    wanted = [index for index, entry in enumerate(entries) if entry.current or not current_only]
    backing, standings = Backing(checkpoint, wanted), [PLAIN] * len(entries)
    unchecked = _unchecked_rows(checkpoint) if b"|" in checkpoint.data else set()
    for index, statement in statements(checkpoint, wanted, backing):
        standing, needs_backing = _alone(statement)
        if entries[index].syntax != "text" and entries[index].depth:
            standing = replace(standing, support=None)  # a record's field
        elif needs_backing and (links := backing.of(index)) is not None:
            standing = replace(standing, support="cited", evidence=links)
        if index in unchecked:
            standing = replace(standing, gap=True, support="cited" if standing.support == "cited" else None)
        standings[index] = standing
        parent = entries[index].parent
        if standing.gap and parent >= 0 and standings[parent].support == "bare" and len(statement.text) < 60:
            standings[parent] = replace(standings[parent], support=None)  # "Not tested", below a claim
    return tuple(standings)
