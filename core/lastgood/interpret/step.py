"""Which entry is the next step, how sure that is, and what else it could be."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from lastgood.interpret.checklist import Checklist
from lastgood.interpret.labelling import label_matches, plain_label
from lastgood.interpret.reading import Reading, field_name
from lastgood.interpret.step_in_list import may_be_step, picks_in
from lastgood.interpret.tiers import Source, Tier, preference, tier_of
from lastgood.model.checkpoint import Candidate, Entry, Role, Shape, Syntax, Tag
from lastgood.patterns import contains, pattern
from lastgood.vocabulary.openings import Opening, opening
from lastgood.vocabulary.states import says_none

MOST_CANDIDATES = 3

_POINTER = pattern(r"(?i)\W*(?:\w+ ){1,3}next (?:step|action|task)\**:")  # "Likeliest next step:"
_LOGGED_NEXT = pattern(r"(?i)\[?20\d\d-[-\d:. TZ+]{5,30}\]?[ -]*(?:\[\w+\] )?(?:next(?: step)?:|(?-i:NEXT) )")
_ALTERNATIVES = pattern(
    r"(?i)\W*(?:option [A-C1-3]\b|(?:possible|potential|candidate) next|either\W*$)"
    r"|.{,60}\b(?:(?:pick|choose) (?:one|any)|one of (?:these|the following))\b"
)
_DEFERRED = ("after ", "once ")  # "Next steps after testing"
_UNFINISHED = frozenset((Tag.DOING, Tag.OPEN, Tag.GAP, Tag.ISSUES))


class Option(Struct, frozen=True, kw_only=True):
    """What one part of the file offers as the step."""

    tier: Tier
    reason: str
    indexes: list[int]  # the likeliest first
    stated: bool = False  # the file or its layout says that the step is here
    plain: bool = True  # the first entry is plainly the one
    home: int = -1


class Choice(Struct, frozen=True, kw_only=True):
    step: int | None = None
    sure: bool = False
    why: str = ""
    candidates: tuple[Candidate, ...] = ()


def _home(reading: Reading, index: int) -> int:
    """The section whose steps this one's are: the one that gave it its tag. "Later" under "Next steps" is among them."""
    sections = reading.sections
    while index > 0:
        section, outer = sections[index], sections[sections[index].parent]
        is_inherited = not section.named and outer.tag == section.tag
        is_among = section.tag in (Tag.LATER, Tag.TODO) and outer.tag in (Tag.STEP, Tag.NEXT, Tag.TODO)
        is_among = is_among or (outer.tag in (Tag.STEP, section.tag) and section.role == Role.NEXT)
        if not (is_inherited or (is_among and section.parent != reading.title)):
            break
        index = section.parent
    return index


def _lists(reading: Reading) -> dict[int, list[int]]:
    """The top entries of each section that could hold the step."""
    entries, sections = reading.entries, reading.sections
    skipped = reading.sections_under(*reading.hints.skipped_labels)
    lists: dict[int, list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        is_work_left = entry.role == Role.NEXT or sections[entry.section].tag in _UNFINISHED
        if is_work_left and entry.current and entry.section not in skipped:
            if not entry.depth or entries[entry.parent].role != entry.role:
                lists[_home(reading, entry.section)].append(index)
    seen: dict[tuple[int, str], int] = {}
    for home, listed in list(lists.items()):
        key, syntax = (sections[home].parent, sections[home].label), entries[listed[0]].syntax
        if syntax != Syntax.TEXT and key in seen:
            earlier = lists.pop(seen[key])
            if syntax == Syntax.TOML:  # it repeats a key to make a list, but elsewhere the last counts
                earlier += listed
                lists[home] = earlier
        seen[key] = home
    return lists


def _from_sections(reading: Reading) -> Iterator[Option]:
    sources = []
    for home, listed in _lists(reading).items():
        if (picks := picks_in(reading, listed)).indexes:
            sources.append((Source(reading=reading, home=home, entry=picks.indexes[0]), picks))
    for source, picks in sorted(sources, key=lambda pair: preference(pair[0]), reverse=True):
        tier, reason = tier_of(source)
        if source.first.role != Role.NEXT:
            if says_none(source.first.text):
                continue  # "Blockers: none"
            tier = Tier.POSSIBLE
        is_stated = tier <= Tier.LISTED or (tier == Tier.REMAINING and source.has(Tag.NEXT))
        yield Option(
            tier=tier,
            reason=reason,
            indexes=picks.indexes,
            stated=is_stated,
            plain=picks.plain,
            home=source.home,
        )


def _from_layout(reading: Reading) -> Iterator[Option]:
    for label in reading.hints.step_labels:
        under = reading.sections_under(label)
        tops = ((index, one) for index, one in enumerate(reading.entries) if one.current and not one.depth)
        listed = [
            index for index, one in tops if one.section in under or label_matches(field_name(one), label)
        ]
        if indexes := picks_in(reading, listed).indexes:
            reason = f'this kind of file keeps its step under "{label}"'
            yield Option(tier=Tier.CURRENT, reason=reason, stated=True, indexes=indexes)
            return


def _from_position(reading: Reading) -> Iterator[Option]:
    """A line such as "Phase: 4 of 6". The tool reads it, so it is only ever a guess, which is never replaced."""
    for label in reading.hints.position_labels:
        for index, entry in enumerate(reading.entries):
            is_named = plain_label(field_name(entry)) == plain_label(label)
            if is_named and entry.current and entry.syntax == Syntax.TEXT:
                yield Option(tier=Tier.IMPLIED, reason="it says where the work stands", indexes=[index])
                return


def _is_plainly_a_task(reading: Reading, entry: Entry) -> bool:
    """A checkbox or a row is. In a known layout, so is "Task 1" or whatever stands where it keeps its tasks."""
    is_named = entry.state is not None and entry.text[:1].isalpha()
    is_marked = entry.boxed or entry.shape == Shape.ROW
    return is_marked or bool(reading.hints.task_labels) or (reading.hints.is_plan and is_named)


def _from_checklist(reading: Reading, checklist: Checklist) -> Iterator[Option]:
    for tasks, tier, reason in (
        (checklist.under_way, Tier.CURRENT, "it is the task under way"),
        (checklist.open, Tier.CHECKLIST, "it is the first open task"),
    ):
        if not tasks:
            continue
        if checklist.is_plan:
            is_settled = _is_plainly_a_task(reading, reading.entries[tasks[0]])
            yield Option(tier=tier, reason=reason, indexes=list(tasks[:MOST_CANDIDATES]), stated=is_settled)
        else:  # in a handoff, the boxes of its goal or its checks are criteria rather than work
            work = [index for index in tasks if reading.entries[index].role in (Role.NEXT, Role.DONE)]
            indexes = list(work or tasks)[:MOST_CANDIDATES]
            yield Option(tier=Tier.IMPLIED if work else Tier.POSSIBLE, reason=reason, indexes=indexes)


def _from_wording(reading: Reading) -> Iterator[Option]:
    """Entries of any section that open with the likes of "The next step is". Of a log's lines, the last counts."""
    said: list[int] = []
    in_passing: list[int] = []
    for index, entry in enumerate(reading.entries):
        if entry.current and entry.shape in (Shape.ITEM, Shape.TEXT) and not (entry.is_closed or entry.label):
            if entry.text.startswith(("20", "[20")) and _LOGGED_NEXT.match(entry.text):
                said.insert(0, index)
            elif opening(entry.text) == Opening.POINTER or _POINTER.match(entry.text):
                said.append(index)
            elif "ext step" in entry.text:
                in_passing.append(index)
    for tier, reason, listed in (
        (Tier.MENTIONED, "its wording says that it comes next", said),
        (Tier.POSSIBLE, "it speaks of a next step", in_passing),
    ):
        if indexes := [index for index in listed[:MOST_CANDIDATES] if may_be_step(reading, index)]:
            yield Option(tier=tier, reason=reason, indexes=indexes)


def _resolved(reading: Reading, checklist: Checklist, index: int) -> int:
    """The record whose id a step such as `"next_task": "T2"` gives, or the open leaf under a plan's task."""
    entries, step = reading.entries, reading.entries[index]
    if step.syntax != Syntax.TEXT and " " not in step.text:
        ids = (one for one in entries if one.depth and one.label.lower() == "id" and one.text == step.text)
        return next((one.parent for one in ids if not entries[one.parent].is_closed), index)
    if checklist.is_plan and step.state:
        return next((leaf for leaf in checklist.open if step.start <= entries[leaf].start < step.end), index)
    return index


def _rival(reading: Reading, best: Option, others: list[Option]) -> Option | None:
    """Another part of the file with as good a claim."""
    if best.tier in (Tier.DECLARED, Tier.CHECKLIST):
        return None
    is_deferred = best.home >= 0 and contains(reading.sections[best.home].label, _DEFERRED)
    for other in others:
        if other.indexes[0] == best.indexes[0] or best.home in reading.enclosing(other.home):
            continue
        # A layout's step gives way to no other label, but a list of next steps that is no part of the plan rivals it.
        is_list = other.tier == Tier.LISTED and not reading.entries[other.indexes[0]].state
        is_as_good = other.tier == best.tier or (is_deferred and other.tier <= Tier.REMAINING)
        if is_list if best.tier == Tier.CURRENT else is_as_good:
            return other
    return None


def _is_one_of_several(reading: Reading, index: int) -> bool:
    """Whether an entry is "Option A", or stands under the likes of "Pick one:" or "Possible next steps"."""
    entry = reading.entries[index]
    above = [one.label for one in reading.around(entry.section)]
    above += [one.text for one in reading.entries[max(0, index - 1) : index] if one.leads_in]
    return entry.text.lstrip("*").startswith("Option ") or any(map(_ALTERNATIVES.match, above))


def _doubt(reading: Reading, best: Option, others: list[Option]) -> str:
    """Why the best option is not sure, to follow its reason. Empty if it is."""
    if not best.stated:
        return ", and the file states no next step"
    if rival := _rival(reading, best, others):
        return f", but line {reading.entries[rival.indexes[0]].line} has as good a claim"
    if _is_one_of_several(reading, best.indexes[0]):
        return ", but the file offers it as one of several choices"
    return "" if best.plain else ", but the section opens with prose that may or may not be the step"


def _candidates(options: list[Option]) -> tuple[Candidate, ...]:
    """The first entry of each option before the second of any, unless the best option's first is in doubt."""
    best = options[0]
    in_doubt = [] if best.plain else [(best, 1)]
    strong = [(option, 0) for option in options if option.tier < Tier.POSSIBLE]
    turns = [(best, 0), *in_doubt, *strong, (best, 1), *((option, 0) for option in options), (best, 2)]
    reasons: dict[int, str] = {}
    for option, turn in turns:
        if turn < len(option.indexes):
            reasons.setdefault(option.indexes[turn], "it follows in the same list" if turn else option.reason)
    return tuple(Candidate(index=index, reason=reason) for index, reason in reasons.items())[:MOST_CANDIDATES]


def _choose(reading: Reading, checklist: Checklist, found: list[Option]) -> Choice:
    options = sorted(found, key=lambda option: option.tier)
    if checklist.is_plan and checklist.tasks:  # its notes on strategy and order are no steps
        options = [option for option in options if option.tier <= Tier.REMAINING]
    if not options:
        return Choice()
    best = options[0]
    best.indexes[0] = _resolved(reading, checklist, best.indexes[0])
    candidates = _candidates(options)
    if best.tier == Tier.POSSIBLE:
        return Choice(candidates=candidates)
    doubt = _doubt(reading, best, options[1:])
    return Choice(step=best.indexes[0], sure=not doubt, why=best.reason + doubt, candidates=candidates)


def choose_step(reading: Reading, checklist: Checklist) -> Choice:
    options = [
        *_from_layout(reading),
        *_from_position(reading),
        *_from_sections(reading),
        *_from_checklist(reading, checklist),
    ]
    choice = _choose(reading, checklist, options)
    if choice.sure:  # which spares reading the words of every entry
        return choice
    return _choose(reading, checklist, [*options, *_from_wording(reading)])
