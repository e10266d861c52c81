"""Which entry is the next step."""

from collections.abc import Iterator, Sequence
from itertools import chain

from lastgood.model import Entry, Section
from lastgood.patterns import pattern
from lastgood.reading.dates import opens_with_date
from lastgood.reading.ending import says_nothing_pending
from lastgood.reading.marks import TICKS, says_done
from lastgood.reading.ranking import IN_PASSING, rank_of
from lastgood.words.labels import TAGS
from lastgood.words.openings import opening

_CALLOUT = pattern(r"(?i)\W*(?:important|note|warning|caution|tip)\W*[:\]]")
_POINTS_DOWN = pattern(
    r"(?i)(?:these|the following) |(?=[^\n]{,80}$)"
    r".*\b(?:these|the following|below(?! \S*\d)|in (?:this )?order(?! to )|ordered by)\b"
)
_QUALIFIED = pattern(r"(?i)\W*(?:\w+ ){1,3}next (?:step|action|task)\**:")
_LOGGED = pattern(r"(?i)\[?20\d\d-[-\d:. TZ+]{5,30}\]?[ -]*(?:\[\w+\] )?(?:next(?: step)?:|(?-i:NEXT) )")
_ASIDE = pattern(
    r"(?i)\W*(?:goal|objective|problem|context|background|why|owner|theme|branch|status|estimated?[ \w]*|effort)\**:"
    r"|\(.*\)\.?$"
)
_URGENCY = pattern(
    r"(?i)\W*(?:(?:high|top)(?:est)? priority|p[01]|now|today|immediate(?:ly)?|urgent|must do|short.term)\W*:\W*$"
)
_DETAIL = pattern(r"(?i)\W*(?:files?|why|where|owner|priority|effort|estimate|location)\W*:")
_PARTICULAR = pattern(r"[`/#]|\*\*|(?<![-\d])\d(?![-\d])")
_LATER = pattern(r"(?i)\W*(?:later|long.term|nice.to.have|someday)\b")
_TICK = pattern(rf"\[[xX]\]|~~|[{TICKS}]")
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
            elif entry.shape == "item" and opening(entry.text) != "past":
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


def _is_remark(text: str) -> bool:
    """Such as "Three things are left.": short, and neither an order nor about anything in particular."""
    return len(text) < 50 and opening(text) not in ("order", "pointer") and not _PARTICULAR.search(text)


def _only_introduces(entry: Entry, after: Entry | None, sections: Sequence[Section]) -> bool:
    """Whether an entry is a heading, a lead-in or a callout above the list that holds the steps."""
    if entry.shape == "heading" and "✅" in entry.text:
        return True
    if entry.text.startswith("[!") and entry.text.endswith("]"):
        return True
    if after and entry.shape == "heading" and opening(entry.text) == "order":
        is_beside = after.shape == "heading" and sections[after.section].parent != entry.section
        if is_beside or (after.shape == "item" and _DETAIL.match(after.text)):
            return False
    if after and after.line == entry.line and entry.syntax == "text" and opening(after.text) == "pointer":
        return True
    if (
        entry.label
        or after is None
        or after.role != "next"
        or after.depth
        or after.shape not in ("item", "header", "heading")
    ):
        return False
    text = entry.text
    leads_in = (
        text.rstrip("*_").endswith((":", "：")) and (". " not in text or opening(text) != "order")
    ) or (text[:2] == text[-2:] == "**" and len(text) < 40)
    if leads_in and opening(text) == "order" and opening(after.text) != "order" and len(text.split()) > 6:
        return False  # "Add an export that lets a user:" is the step, and the list describes it
    if (
        entry.shape == "text"
        and after.shape == "item"
        and after.section == entry.section
        and _is_remark(text)
    ):
        return True
    return entry.shape == "heading" or (
        entry.shape == "text" and (leads_in or bool(_CALLOUT.match(text) or _POINTS_DOWN.match(text)))
    )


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


def _open_boxes(entries: Sequence[Entry]) -> Iterator[int]:
    """In a report of progress, such as "Task status"."""
    return (
        index
        for index, entry in enumerate(entries)
        if entry.ticked is False and entry.current and (entry.role, entry.shape) == ("done", "item")
        if entry.syntax == "text" and "❌" not in entry.text
    )


def _within(entries: Sequence[Entry], index: int) -> int | None:
    """A bare label above checkboxes is not itself a step: its first open box is."""
    entry, boxes = entries[index], []
    for at in range(index + 1, len(entries)):
        if entries[at].depth <= entry.depth:
            break
        if entries[at].parent == index and entries[at].ticked is not None:
            boxes.append(at)
    is_label = (
        entry.ticked is None
        and entry.shape == "item"
        and entry.text.endswith(("**", ":"))
        and len(entry.text) < 60
    )
    if _URGENCY.match(entry.text) and not boxes:
        return next((at for at in range(index + 1, len(entries))[:1] if entries[at].parent == index), index)
    return next((at for at in boxes if not entries[at].ticked), None) if boxes and is_label else index


def _sets_the_scene(entry: Entry, after: Entry | None, sections: Sequence[Section]) -> bool:
    """Whether an entry tells how things stand, or stands under a sub-heading such as "The problem"."""
    section = sections[entry.section]
    if not section.named and len(section.label) < 20 and opening(section.label) == "aside":
        return True
    if entry.label or after is None:
        return False
    if entry.shape == "heading":  # of a group that opens with a finished task
        return after.role == "done" and sections[after.section].parent == entry.section
    return entry.shape == "text" and bool(_ASIDE.match(entry.text))


def _is_done(entries: Sequence[Entry], index: int) -> bool:
    """By a mark of its own, or by a sub-item "Status: done"."""
    entry = entries[index]
    below = (one for one in entries[index + 1 : index + 6] if one.parent == index)
    # Such a mark has ticked an item already, unless it was escaped.
    is_escaped = (
        entry.ticked is None
        and entry.syntax == "text"
        and entry.shape != "heading"
        and _TICK.match(entry.text)
    )
    return (not (entry.label or is_escaped) and says_done(entry.text)) or any(
        one.full.lstrip("*").startswith("Status") and says_done(one.full.replace("**", "")) for one in below
    )


def _first_step(entries: Sequence[Entry], sections: Sequence[Section], group: list[int]) -> int | None:
    """The first entry that asks for something; else the first that only sets the scene."""
    scenery = None
    for index in sorted(group, key=lambda at: bool(_LATER.match(sections[entries[at].section].label))):
        entry, after = entries[index], entries[index + 1] if index + 1 < len(entries) else None
        if entry.is_blank or _is_done(entries, index):
            continue
        if says_nothing_pending(entry.text):
            return index
        if not _only_introduces(entry, after, sections) and (step := _within(entries, index)) is not None:
            if not _sets_the_scene(entry, after, sections):
                return step
            scenery = step if scenery is None else scenery
    return scenery


def _logged_at(entries: Sequence[Entry], index: int) -> float:
    """The time that opens the line which a step ends, as in "[2026-03-09 14:00] Parser done. Next: types".

    Else the date of the step's own part of the file. It settles a tie between sections.
    """
    entry, before = entries[index], entries[max(index - 1, 0)]
    is_logged = before.end_line == entry.line and before.stamp and before.stamp.line == before.line
    stamp = (
        before.stamp if is_logged else entry.stamp if entry.stamp and entry.stamp.line != entry.line else None
    )
    return stamp.earliest if stamp else 0


def find_step(entries: Sequence[Entry], sections: Sequence[Section]) -> int | None:
    groups = _without_overruled(_open_steps(entries, sections), entries, sections)
    ranks = {home: rank_of(home, entries[group[0]], sections) for home, group in groups.items()}
    logged = {home: time for home, group in groups.items() if (time := _logged_at(entries, group[0]))}
    times = list(logged.values())
    ends_lines = all(
        entries[groups[home][0] - 1].end_line == entries[groups[home][0]].line for home in logged
    )
    is_appended = times[:1] < times[-1:] or (ends_lines and times[:1] == times[-1:])
    in_order = logged if is_appended else reversed(logged)  # which settles those of one day
    for lateness, home in enumerate(sorted(in_order, key=logged.__getitem__)):
        ranks[home] += lateness * 1e-8
    for home in sorted(groups, key=ranks.__getitem__, reverse=True):
        if (step := _first_step(entries, sections, groups[home])) is not None:
            pointed = (
                _pointed_at(entries) if ranks[home] < IN_PASSING and entries[step].ticked is None else None
            )
            return step if pointed is None else pointed
    pointed = _pointed_at(entries)
    if pointed is not None:
        return pointed
    blanks = (group[0] for group in groups.values() if entries[group[0]].is_blank)
    return next(chain(_open_boxes(entries), blanks), None)
