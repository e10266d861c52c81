"""Which entry is the next step, and whether the task says that it is over."""

import re
from collections.abc import Sequence

from lastgood.model import Entry, Section
from lastgood.words.cues import clauses, cues, hits
from lastgood.words.labels import TAGS
from lastgood.words.lexicon import tokens

_CALLOUT = re.compile(r"(?i)\W*(?:important|note|warning|caution|tip)\W*[:\]]")
_OVER = ("done", "complete", "completed", "finished", "closed", "archived", "完成", "已完成", "完了", "완료")


def _open_steps(entries: Sequence[Entry], sections: Sequence[Section]) -> dict[int, list[int]]:
    """The entries that could be the step, by the section that names them as such."""
    groups: dict[int, list[int]] = {}
    for index, entry in enumerate(entries):
        if entry.role != "next" or not entry.current or entry.shape in ("header", "comment"):
            continue
        if entry.ticked or (entry.depth and entries[entry.parent].role == "next"):
            continue
        home = entry.section
        while not sections[home].named and home > 0:
            home = sections[home].parent
        rank = TAGS[sections[home].tag].rank
        if rank > 1 or (rank == 1 and entry.ticked is False):
            groups.setdefault(home, []).append(index)
    return groups


def _rank(section: Section, sections: Sequence[Section]) -> tuple[float, bool, bool]:
    """Higher is better. A "Next: …" in passing, inside another section, says less than a section of its own."""
    in_passing = section.style == "field" and (section.tag == "todo" or sections[section.parent].named)
    around = cues(sections[section.parent].label[:24])
    return (
        TAGS[section.tag].rank - 2.1 * in_passing - 5 * ("past" in around),
        section.episode >= 0,
        "newer" in around,
    )


def _only_introduces(entry: Entry, after: Entry | None) -> bool:
    """Whether an entry is a heading, a lead-in or a callout above the list that holds the steps."""
    if entry.shape == "heading" and "✅" in entry.text:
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
    leads_in = (text.rstrip("*_").endswith((":", "：")) and ". " not in text) or (
        text[:2] == text[-2:] == "**" and len(text) < 40
    )
    return entry.shape == "heading" or (entry.shape == "text" and (leads_in or bool(_CALLOUT.match(text))))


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
    return next((at for at in boxes if not entries[at].ticked), None) if boxes and is_label else index


def find_step(entries: Sequence[Entry], sections: Sequence[Section]) -> int | None:
    groups = _open_steps(entries, sections)
    for home in sorted(groups, key=lambda home: _rank(sections[home], sections), reverse=True):
        for index in groups[home]:
            after = entries[index + 1] if index + 1 < len(entries) else None
            is_blank = entries[index].text.lower().rstrip(".") == "none yet"
            if (
                not (is_blank or _only_introduces(entries[index], after))
                and (step := _within(entries, index)) is not None
            ):
                return step
    return None


def says_nothing_pending(text: str) -> bool:
    """Whether a next step means that there is none: "None.", but not "Nothing until the user replies"."""
    if len(text) > 200:
        return False
    for clause in clauses(text):
        words = tokens(clause)
        for start, end, tag, _ in hits(words) if "nothing" in cues(clause) else ():
            alone = len(words) - (end - start) <= (3 if end - start > 1 else words[0] == "nothing")
            if (
                tag == "nothing"
                and not {"until", "but", "except"} & set(words)
                and (alone or (start and end == len(words) and words[-1] > "\u2e80"))
            ):
                return True
        if words and not cues(clause) & {"did", "outcome"}:
            break  # "Port the lanes. Nothing else." is a step
    return False


def is_finished(entries: Sequence[Entry], sections: Sequence[Section], step: int | None) -> bool:
    if step is not None:
        return says_nothing_pending(entries[step].text)
    for entry in entries:
        section = sections[entry.section]
        if (
            entry.current
            and section.tag == "status"
            and section.named
            and entry.shape != "row"
            and not entry.depth
        ):
            return "".join(word for word in tokens(clauses(entry.text)[0]) if word.isalpha()) in _OVER
    steps = [entry for entry in entries if entry.current and entry.role == "next" and not entry.depth]
    return bool(steps) and all(entry.ticked for entry in steps)
