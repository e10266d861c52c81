"""Which entry of a section is its step: not the lead-in, not the scenery, and not one that is done."""

from collections.abc import Sequence

from lastgood.interpret.finished import says_nothing_pending
from lastgood.interpret.marks import TICKS, says_done
from lastgood.model.checkpoint import Entry, Section
from lastgood.patterns import pattern
from lastgood.vocabulary.openings import opening

_CALLOUT = pattern(r"(?i)\W*(?:important|note|warning|caution|tip)\W*[:\]]")
_POINTS_DOWN = pattern(
    r"(?i)(?:these|the following) |(?=[^\n]{,80}$)"
    r".*\b(?:these|the following|below(?! \S*\d)|in (?:this )?order(?! to )|ordered by)\b"
)
_ASIDE = pattern(
    r"(?i)\W*(?:goal|objective|problem|context|background|why|theme|branch|status|estimated?[ \w]*|effort)\**:"
    r"|\(.*\)\.?$|\W*owner\W+\w+$"
)
_URGENCY = pattern(
    r"(?i)\W*(?:(?:high|top)(?:est)? priority|p[01]|now|today|immediate(?:ly)?|urgent|must do|short.term)\W*:\W*$"
)
_DETAIL = pattern(r"(?i)\W*(?:files?|why|where|owner|priority|effort|estimate|location)\W*:")
_OF_THE_LIST = pattern(
    r"(?i)\b(?:things|items|steps|tasks) (?:are |is )?(?:left|remain|to do)|\bpriority order|\bby priority"
    r"|^\W*here (?:is|are)|以下|顺序|순서|\beste orden|\breihenfolge|порядке"
)
_LATER = pattern(r"(?i)\W*(?:later|long.term|nice.to.have|someday)\W*(?:$|\()")
_DROPPED = pattern(r"(?i)\W*(?:cancell?ed|won.?t.?(?:fix|do)|abandoned|dropped|obsolete|superseded)\W*$")
_HELD_UP = pattern(r"(?i)\W*(?:blocked|deferred|postponed|on.hold|backlog)\W*$")
_A_FIGURE = pattern(r"(?i)[\w ]{0,20}(?:version|date|updated): v?\d[-\d.]*")
_TICK = pattern(rf"\[[xX]\]|~~|[{TICKS}]")


def _is_remark(text: str) -> bool:
    """Such as "Three things are left.": it only speaks of the list."""
    return len(text) < 50 and opening(text) not in ("order", "pointer") and bool(_OF_THE_LIST.search(text))


def _only_introduces(entry: Entry, after: Entry | None, sections: Sequence[Section]) -> bool:
    """Whether an entry is a heading, a lead-in or a callout above the list that holds the steps."""
    if entry.shape == "heading" and ("✅" in entry.text or _A_FIGURE.fullmatch(entry.text)):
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
    leads_in = (entry.ends_in_colon and (". " not in text or opening(text) != "order")) or (
        text[:2] == text[-2:] == "**" and len(text) < 40
    )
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


def _within(entries: Sequence[Entry], index: int) -> int | None:
    """A bare label above checkboxes is not itself a step: its first open box is. Nor is "High priority:"."""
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
        return index + any(below.parent == index for below in entries[index + 1 : index + 2])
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


def _status(entries: Sequence[Entry], index: int) -> str:
    """What a sub-item or a field "Status" says of an entry."""
    below = (one.full.replace("**", "") for one in entries[index + 1 : index + 12] if one.parent == index)
    return next(
        (text.partition(":")[2].strip() for text in below if text[:6].lower() in ("status", "state:")), ""
    )


def _is_done(entries: Sequence[Entry], index: int) -> bool:
    """By a mark of its own, or by its status, which may also say that it was dropped."""
    entry = entries[index]
    status = _status(entries, index)
    # Such a mark has ticked an item already, unless it was escaped.
    is_escaped = (
        entry.ticked is None
        and entry.syntax == "text"
        and entry.shape != "heading"
        and _TICK.match(entry.text)
    )
    is_skipped = entry.syntax != "text" and status.lower() == "skipped"
    is_closed = bool(status and (is_skipped or _DROPPED.match(status) or says_done(f"Status: {status}")))
    return is_closed or (not (entry.label or is_escaped) and says_done(entry.text))


def _lateness(entries: Sequence[Entry], sections: Sequence[Section], index: int) -> int:
    """In a pool of tasks, one that is held up waits. In a list of steps, the later ones wait for it."""
    section = sections[entries[index].section]
    if section.label.lower().startswith("immediate"):
        return -1
    return bool(
        _LATER.match(section.label) or (section.tag == "tasks" and _HELD_UP.match(_status(entries, index)))
    )


def first_step(entries: Sequence[Entry], sections: Sequence[Section], group: list[int]) -> int | None:
    """The first entry that asks for something; else the first that only sets the scene."""
    scenery = None
    for index in sorted(group, key=lambda at: _lateness(entries, sections, at)):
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
