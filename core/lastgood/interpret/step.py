"""Which entry is the next step."""

from collections.abc import Iterator, Sequence
from itertools import chain

from lastgood.interpret.listing import first_step
from lastgood.interpret.ordering import session_number
from lastgood.interpret.ranking import IN_PASSING, oldest_first, rank_of
from lastgood.model.checkpoint import Entry, Section
from lastgood.parse.dates import opens_with_date
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import cues
from lastgood.vocabulary.labels import TAGS
from lastgood.vocabulary.openings import opening

_QUALIFIED = pattern(r"(?i)\W*(?:\w+ ){1,3}next (?:step|action|task)\**:")
_LOGGED = pattern(r"(?i)\[?20\d\d-[-\d:. TZ+]{5,30}\]?[ -]*(?:\[\w+\] )?(?:next(?: step)?:|(?-i:NEXT) )")
_TALLY = pattern(r"[*~ ]*\d[\d,]*\+?\**(?: \(|$)")  # "Remaining errors: 474"


def _home(sections: Sequence[Section], index: int) -> int:
    """The section whose label gave this one its tag."""
    while (
        index > 0
        and not sections[index].named
        and sections[sections[index].parent].tag == sections[index].tag
    ):
        index = sections[index].parent
    return index


def _speaks_for(sections: Sequence[Section], index: int) -> int:
    """The section whose steps this one's are. "Later", under "Next steps", is still among them."""
    home = _home(sections, index)
    outer = sections[home].parent
    least = {"later": 2, "todo": 3}.get(sections[home].tag)
    if least and sections[outer].parent > 0 and TAGS[sections[outer].tag].rank >= least:  # not the title
        return _home(sections, outer)
    return home


def _reports(text: str) -> bool:
    return opening(text) == "past" or ":" in text[:16] or not cues(text).isdisjoint(("did", "outcome"))


def _open_steps(entries: Sequence[Entry], sections: Sequence[Section]) -> dict[int, list[int]]:
    """The entries that could be the step, by the section that names them as such."""
    groups: dict[int, list[int]] = {}
    unsure: dict[int, list[int]] = {}
    for index, entry in enumerate(entries):
        if entry.role != "next" or not entry.current or entry.shape in ("header", "comment"):
            continue
        if entry.ticked or (entry.depth and entries[entry.parent].role == "next"):
            continue
        if entry.label and sections[entry.section].tag == "todo" and _TALLY.match(entry.text):
            continue
        home = _speaks_for(sections, entry.section)
        if TAGS[sections[home].tag].rank > 1 or entry.ticked is False:
            groups.setdefault(home, []).append(index)
        elif sections[home].tag == "tasks" and entry.section == home and not opens_with_date(entry.text):
            listed = unsure.setdefault(home, [])
            if opening(entry.text) == "order":  # which shows that the items above it are steps too
                groups.setdefault(home, []).extend([*listed, index])
                listed.clear()
            elif entry.shape == "item" and not _reports(entry.text):
                listed.append(index)
    return groups


def _without_overruled(
    groups: dict[int, list[int]], entries: Sequence[Entry], sections: Sequence[Section]
) -> dict[int, list[int]]:
    """Of a key that stands twice in JSON or YAML, programs read the last."""
    keys = {
        home: (sections[home].parent, sections[home].label)
        for home, group in groups.items()
        if entries[group[0]].syntax in ("json", "yaml")
    }
    last = {key: home for home, key in keys.items()}
    return {home: group for home, group in groups.items() if home not in keys or last[keys[home]] == home}


def _pointed_at(entries: Sequence[Entry]) -> int | None:
    """An entry of any section that opens with the likes of "The next step is", or "Likeliest next step:"."""
    pointers = (
        index
        for index, entry in enumerate(entries)
        if entry.current and entry.shape in ("item", "text") and not (entry.ticked or entry.label)
        if opening(entry.text) == "pointer" or _QUALIFIED.match(entry.text)
    )
    logged = (
        at for at in reversed(range(len(entries))) if entries[at].current and _LOGGED.match(entries[at].text)
    )
    return next(chain(pointers, logged), None)


def _named_by(entries: Sequence[Entry], step: int) -> int:
    """The open record whose id a step such as `"next_task": "T2"` gives; else the step itself."""
    name = entries[step]
    ids = entries if name.syntax != "text" and " " not in name.text else ()
    records = (one.parent for one in ids if one.depth and one.label.lower() == "id" and one.text == name.text)
    return next((at for at in records if not entries[at].ticked), step)


def _open_boxes(entries: Sequence[Entry]) -> Iterator[int]:
    """In a report of progress, such as "Task status"."""
    return (
        index
        for index, entry in enumerate(entries)
        if entry.ticked is False and entry.current and (entry.role, entry.shape) == ("done", "item")
        if entry.syntax == "text" and "❌" not in entry.text
    )


def find_step(entries: Sequence[Entry], sections: Sequence[Section]) -> int | None:
    groups = _without_overruled(_open_steps(entries, sections), entries, sections)
    ranks = {home: rank_of(home, entries[group[0]], sections) for home, group in groups.items()}
    for lateness, home in enumerate(
        oldest_first({home: group[0] for home, group in groups.items()}, entries)
    ):
        ranks[home] += lateness * 1e-8  # which only settles a tie
    labels = {home: sections[home].label for home in groups if sections[home].tag in ("step", "next")}
    if all("session" in label.lower() and session_number(label) for label in labels.values()):
        ranks |= {home: ranks[home] + session_number(label) * 1e-6 for home, label in labels.items()}
    for home in sorted(groups, key=ranks.__getitem__, reverse=True):
        if (step := first_step(entries, sections, groups[home])) is not None:
            pointed = (
                _pointed_at(entries) if ranks[home] < IN_PASSING and entries[step].ticked is None else None
            )
            return _named_by(entries, step) if pointed is None else pointed
    pointed = _pointed_at(entries)
    if pointed is not None:
        return pointed
    blanks = (group[0] for group in groups.values() if entries[group[0]].is_blank)
    return next(chain(_open_boxes(entries), blanks), None)
