"""Which entry is the next step, and whether the task says that it is over."""

from collections.abc import Sequence

from lastgood.model import Entry, Section
from lastgood.words.cues import clauses, cues, hits
from lastgood.words.labels import TAGS
from lastgood.words.lexicon import tokens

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


def _rank(section: Section, sections: Sequence[Section]) -> float:
    """A "Next: …" in passing, inside another section, says less than a section of its own."""
    in_passing = section.style == "field" and (section.tag == "todo" or sections[section.parent].named)
    return TAGS[section.tag].rank - 2.1 * in_passing


def find_step(entries: Sequence[Entry], sections: Sequence[Section]) -> int | None:
    groups = _open_steps(entries, sections)
    # Of equally specific sections, one in the log's newest checkpoint comes first, then the file's order.
    for home in sorted(
        groups, key=lambda home: (-_rank(sections[home], sections), sections[home].episode < 0)
    ):
        for index in groups[home]:
            entry = entries[index]
            after = entries[index + 1] if index + 1 < len(entries) else None
            heads_list = (
                after is not None and after.role == "next" and after.shape in ("item", "header", "heading")
            )
            if entry.shape == "heading" and ("✅" in entry.text or (heads_list and not entry.label)):
                continue
            leads_in = (entry.text.rstrip("*_").endswith((":", "：")) and ". " not in entry.text) or (
                entry.text.startswith("**") and entry.text.endswith("**") and len(entry.text) < 40
            )
            if not (
                entry.shape == "text"
                and not entry.label
                and leads_in
                and heads_list
                and after
                and not after.depth
            ):
                return index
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
