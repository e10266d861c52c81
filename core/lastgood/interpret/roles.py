"""The role of each entry. A label decides; where it says little, what stands under it does."""

from collections import Counter, defaultdict

from lastgood.interpret.outline import Outline, Part
from lastgood.model.checkpoint import Role
from lastgood.parse.blocks import Block
from lastgood.parse.dates import opens_with_date
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import cues
from lastgood.vocabulary.labels import TAGS
from lastgood.vocabulary.openings import opening

_BY_ENTRY = ("", "session", "stages", "tasks")  # sections whose entries each find their own role
_SAYS: dict[str, Role] = {"order": "next", "past": "done", "warning": "watch_out", "path": "artifacts"}
# By the tag of a label that says little: the roles that its entries may give it instead.
_ANY: tuple[Role, ...] = ("next", "done", "watch_out", "artifacts")
_OPEN_TO: dict[str, tuple[Role, ...]] = {
    "": _ANY,
    "session": _ANY,
    "stages": _ANY,
    "subject": ("done", "artifacts"),
    "notes": ("done", "artifacts", "watch_out"),
    "topic": ("done",),
    "git": ("done", "next"),
    "resume": ("done", "watch_out"),
    "plan": ("done",),
    "later": ("done",),
    "lore": ("done",),
}
_RELEASE = pattern(r"v\d+\.\d+\.\d")
_ONLY_A_MOMENT = pattern(r"20\d\d-[-\d:.+ TZ]+")
_VOTERS = 30


def _suggests(block: Block) -> Role | None:
    if block.ticked is not None:
        return "done" if block.ticked else None if "❌" in block.text else "next"
    said = opening(block.text)
    if block.label and block.kind != "item" and said == "past":
        return None  # "Updated: …"
    if said != "past" and {"check", "pass"} <= cues(block.text):
        return "done"
    return _SAYS.get(said)


def _home(parts: list[Part], part: Part) -> Part:
    while not part.named and part.parent >= 0:
        part = parts[part.parent]
    return part


def _open_to(parts: list[Part], part: Part) -> tuple[Role, ...]:
    choices = _ANY if _home(parts, part).own.passing else _OPEN_TO.get(part.tag, ())
    # Results read like work done, and a log's entry lists the files that it touched.
    unfit = "done" if part.tag == "evidence" else "artifacts" if part.episode >= 0 else ""
    return tuple(role for role in choices if role != unfit)


def guess_roles(outline: Outline) -> None:
    """Give a section whose label says little the role that half of its entries suggest."""
    parts = outline.parts
    open_to = {
        index: choices
        for index, part in enumerate(parts)
        if part.label != outline.title or not index or len(parts) == 2
        if (choices := _open_to(parts, part))
    }
    votes: dict[int, list[Role | None]] = defaultdict(list)
    for one in outline.placed:
        if one.section in open_to and not one.depth and one.block.kind in ("item", "text", "row", "field"):
            if len(votes[one.section]) < _VOTERS:
                votes[one.section].append(_suggests(one.block))
    for index, cast in votes.items():
        for role, number in Counter(filter(None, cast)).most_common(1):
            enough = max(len(cast) / 2, 1 + (parts[index].named and not parts[index].own.passing))
            if role in open_to[index] and number >= enough and (index or not outline.title):
                parts[index].guess = role
        if not parts[index].tag and "next" not in cast and _RELEASE.match(parts[index].label):
            parts[index].guess = "done"


def _is_stamp(block: Block) -> bool:
    return len(block.value) < 40 and len(block.label) < 20 and opens_with_date(block.value)


def role_of(block: Block, part: Part) -> Role:
    role = part.guess or TAGS[part.tag].role
    if role == "done" and part.style == "field" and _ONLY_A_MOMENT.fullmatch(block.value):
        return "notes"  # "Last session: 2026-03-09T14:00Z"
    if block.kind == "item" and part.tag not in _BY_ENTRY:
        return role
    if block.kind == "comment" or (role == "next" and block.label and _is_stamp(block)):
        return "notes"
    if block.kind == "text" and block.text.startswith("[20") and "did" in cues(block.text[:80]):
        return "done"  # a line of a log, appended below whatever section came last
    if part.tag == "tasks":
        return "done" if block.ticked else "next"
    if block.ticked and block.kind == "row" and not part.named and role == "next":
        return "done"
    if part.tag in _BY_ENTRY:
        if block.ticked is not None and (block.ticked or "❌" not in block.text):
            return "done" if block.ticked else "next"
        if block.kind == "item" and block.text[:2] == "20" and opening(block.text) == "past":
            return "done"
        if part.episode >= 0 and not block.label and part.tag != "stages" and not part.guess:
            return "done"  # such as what a log lists under a date
    return role
