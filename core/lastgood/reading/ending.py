"""Whether a task says that it is over."""

from collections.abc import Sequence

from lastgood.model import Entry, Section
from lastgood.words.cues import clauses, cues, hits
from lastgood.words.lexicon import tokens

_OVER = ("done", "complete", "completed", "finished", "closed", "archived", "完成", "已完成", "完了", "완료")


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
        first = entries[step]
        if first.is_blank or not says_nothing_pending(first.text):
            return False
        if sections[first.section].tag != "todo" or len(first.text.split()) > 2:
            return True  # an empty list of to-dos says less than the status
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
    return step is not None or (bool(steps) and all(entry.ticked for entry in steps))
