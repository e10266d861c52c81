"""The role of each entry. A label decides; where it says little, what stands under it does."""

from collections import Counter, defaultdict

from lastgood.interpret.outline import Outline, Part, Placed
from lastgood.model.checkpoint import Role, Style, Tag, TaskState
from lastgood.parse.blocks import Kind
from lastgood.parse.dates import opens_with_date
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import cues
from lastgood.vocabulary.labels import TAGS
from lastgood.vocabulary.openings import Opening, opening

_BY_ENTRY = frozenset((Tag.NONE, Tag.SESSION, Tag.STAGES, Tag.TASKS))  # each entry finds its own role
_BY_OPENING = frozendict(
    {
        Opening.ORDER: Role.NEXT,
        Opening.PAST: Role.DONE,
        Opening.WARNING: Role.WATCH_OUT,
        Opening.PATH: Role.ARTIFACTS,
    }
)
# A blocked task has none, since "❌ No hooks" is only a fact.
_BY_STATE: frozendict[TaskState | None, Role] = frozendict(
    {
        TaskState.DONE: Role.DONE,
        TaskState.OPEN: Role.NEXT,
        TaskState.DOING: Role.NEXT,
        TaskState.CANCELLED: Role.NOTES,
    }
)
# By the tag of a label that says little: the roles that its entries may give it instead.
_ANY = frozenset(_BY_OPENING.values())
_OPEN_TO: frozendict[Tag, frozenset[Role]] = frozendict(
    dict.fromkeys((Tag.NONE, Tag.SESSION, Tag.STAGES), _ANY)
    | dict.fromkeys((Tag.TOPIC, Tag.PLAN, Tag.LATER, Tag.LORE), frozenset({Role.DONE}))
    | {
        Tag.SUBJECT: frozenset({Role.DONE, Role.ARTIFACTS}),
        Tag.NOTES: _ANY - {Role.NEXT},
        Tag.GIT: frozenset({Role.DONE, Role.NEXT}),
        Tag.RESUME: frozenset({Role.DONE, Role.WATCH_OUT}),
    }
)
_VOTING = frozenset((Kind.ITEM, Kind.TEXT, Kind.ROW, Kind.FIELD))
_MOST_VOTES = 30
_RELEASE = pattern(r"v\d+\.\d+\.\d")
_ONLY_A_MOMENT = pattern(r"20\d\d-[-\d:.+ TZ]+")
_LONGEST_STAMP = 60


def _suggests(one: Placed) -> Role | None:
    block = one.block
    if one.state:
        return _BY_STATE.get(one.state)
    said = opening(block.text)
    if said == Opening.PAST:
        return None if block.label and block.kind != Kind.ITEM else Role.DONE  # "Updated: …" reports no work
    return Role.DONE if {"check", "pass"} <= cues(block.text) else _BY_OPENING.get(said)


def _open_to(parts: list[Part], part: Part) -> frozenset[Role]:
    home = part
    while not home.named and home.parent >= 0:
        home = parts[home.parent]
    choices = _ANY if home.own.passing else _OPEN_TO.get(part.tag, frozenset())
    if part.tag == Tag.EVIDENCE:
        return choices - {Role.DONE}  # results read like work done
    if part.episode >= 0:
        return choices - {Role.ARTIFACTS}  # a log's entry lists the files it touched
    return choices


def guess_roles(outline: Outline) -> None:
    """Give a section whose label says little the role that half of its entries suggest."""
    parts = outline.parts
    open_to = [_open_to(parts, part) for part in parts]
    if outline.title:  # what stands above the first section is a mix, unless there is no section
        open_to[0] = frozenset()
        if len(parts) > 2:
            open_to[outline.title] = frozenset()
    votes: dict[int, list[Role | None]] = defaultdict(list)
    for one in outline.placed:
        if open_to[one.section] and not one.depth and one.block.kind in _VOTING:
            if len(votes[one.section]) < _MOST_VOTES:
                votes[one.section].append(_suggests(one))
    for index, cast in votes.items():
        part = parts[index]
        fewest = 2 if part.named and not part.own.passing else 1
        for role, number in Counter(filter(None, cast)).most_common(1):
            if role in open_to[index] and number >= max(fewest, len(cast) / 2):
                part.guess = role
        if not part.tag and Role.NEXT not in cast and _RELEASE.match(part.label):
            part.guess = Role.DONE


def _own_role(one: Placed, part: Part) -> Role | None:
    """In a section whose entries each find their own role."""
    if role := _BY_STATE.get(one.state):
        return role
    if part.tag == Tag.TASKS:
        return Role.NEXT
    if part.episode >= 0 and not (one.block.label or part.guess):
        return Role.DONE  # what a log lists under a date
    return None


def role_of(one: Placed, outline: Outline) -> Role:
    part = outline.parts[one.section]
    block, role = one.block, part.guess or TAGS[part.tag].role
    if block.kind == Kind.COMMENT:
        return Role.NOTES
    if role == Role.DONE and part.style == Style.FIELD and _ONLY_A_MOMENT.fullmatch(block.value):
        return Role.NOTES  # "Last session: 2026-03-09T14:00Z"
    if outline.hints.is_plan and block.box and _is_only_a_topic(role, one.state):
        return _BY_STATE.get(one.state, Role.NEXT)
    if block.kind == Kind.ITEM and part.tag not in _BY_ENTRY:
        return role
    return _role_by_form(one, part, role) or role


def _is_only_a_topic(role: Role, state: TaskState | None) -> bool:
    """In a plan, "Models" and "Tests" only group tasks. A ticked test is still evidence."""
    return role in (Role.NOTES, Role.ARTIFACTS) or (role == Role.EVIDENCE and state != TaskState.DONE)


def _role_by_form(one: Placed, part: Part, role: Role) -> Role | None:
    """For an entry that need not be what its section holds."""
    block = one.block
    if (
        role == Role.NEXT
        and block.label
        and len(block.text) < _LONGEST_STAMP
        and opens_with_date(block.value)
    ):
        return Role.NOTES  # "Updated: 2026-03-09"
    if block.text.startswith(("[20", "20")) and opening(block.text) == Opening.PAST:
        return Role.DONE  # a line of a log, appended below whatever section came last
    if block.kind == Kind.ROW and one.state == TaskState.DONE and role == Role.NEXT and not part.named:
        return Role.DONE
    return _own_role(one, part) if part.tag in _BY_ENTRY else None
