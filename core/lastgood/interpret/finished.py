"""Whether a task says that it is over."""

from collections.abc import Sequence

from lastgood.interpret.marks import DONE_WORDS
from lastgood.model.checkpoint import Entry, Section
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import clauses, cues, hits
from lastgood.vocabulary.lexicon import tokens
from lastgood.vocabulary.openings import opening

_OVER = frozenset(DONE_WORDS).union(
    """finished closed archived resolved shipped 完成 全部完成 已結案 已结案 completo terminada concluido finalizado
    finalizada abgeschlossen завершено завершена""".split()
)
_STILL_TO_COME = pattern(
    r"(?i)\b(?:until|but|except|blocked|a?waiting|pero|hasta|salvo|mas|até|aber|bis|außer|mais|sauf|но|кроме|пока)\b"
    r"|\b(?:falta|nur noch|(?<!не )осталось \w)"
    r"|但|等待|ただし|待ち|하지만|다만"
)
_BESIDE_OVER = frozenset("the this task work all is are now fully and merged verified pushed".split())
_NO_MORE = pattern(r"(?i)\W*no \w+ (?:code )?(?:blockers|changes|issues|fixes)")
_UNDER_WAY = pattern(r"(?i)in.progress|\bblock(?:ers?|ed)\b")
_WHOLE = pattern(r"(?i)\W*(?:this|the|all) (?:task|work) is ")
_SET_ASIDE = pattern(r"(?i)status: \W*(?:superseded|obsolete)\W*")
_SAYS_TRUE = pattern(r"(?i)(?:is_?)?(?:completed?|done|finished): true")
_ONE_TASK = pattern(r"(?i)\btask #?\d")
_GOES_ON = pattern(r"(?i)\b(?:still|next|moving|left|but|only|to be)\b")
_A_SHARE = pattern(r"(?<![\d.])(?!100)[\d.]+ ?%|\b(\d+) ?(?:/|of) ?(?!\1\b)\d")  # of the work: 80%, 3/5


def says_nothing_pending(text: str) -> bool:
    """Whether a next step means that there is none: "None.", but not "Nothing until the user replies"."""
    if len(text) > 200 or "nothing" not in cues(text) or _STILL_TO_COME.search(text):
        return False
    if " | " in text:
        return says_nothing_pending(
            next((cell for cell in text.split(" | ") if any(map(str.isalpha, cell))), "")
        )
    if any(opening(clause.strip()) == "order" for clause in clauses(text)[1:]) and _NO_MORE.match(text):
        return False  # "No further changes; deploy it"
    for clause in clauses(text):
        words = tokens(clause)
        for start, end, tag, _ in hits(words) if "nothing" in cues(clause) else ():
            alone = len(words) - (end - start) <= (3 if end - start > 1 else words[0] == "nothing")
            if tag == "nothing" and (alone or (start and end == len(words) and words[-1] > "\u2e80")):
                return True
        if words and not cues(clause) & {"did", "outcome"}:
            break  # "Port the lanes. Nothing else." is a step
    return False


def _says_over(status: str) -> bool:
    """Whether a status is "Complete" or "All tasks done", and goes on to name nothing that is left."""
    first, *rest = clauses(status.replace(" - ", " — "))
    words = [word for word in tokens(first) if word.isalpha()]
    said = "".join(word for word in words if word not in _BESIDE_OVER)
    is_over = (
        said in _OVER
        or said.startswith("supersededby")
        or (words[:1] == ["all"] and says_nothing_pending(first))
    )
    if not is_over or _A_SHARE.search(status) or _ONE_TASK.search(first):
        return False
    return not any(
        (cues(clause) & {"undone", "gap", "fail", "waits"} or _GOES_ON.search(clause))
        and not says_nothing_pending(clause)
        for clause in rest
    )


def _is_under_way(
    entries: Sequence[Entry], sections: Sequence[Section], tags: tuple[str, ...] = ("doing", "open")
) -> bool:
    """Whether anything is listed as in progress, or as a blocker."""
    return any(
        entry.current
        and not (entry.ticked or entry.is_blank or "nothing" in cues(entry.text) or entry.text[:3] == "No ")
        for entry in entries
        if sections[entry.section].tag in tags and _UNDER_WAY.search(sections[entry.section].label)
    )


def _is_set_aside(entry: Entry, sections: Sequence[Section]) -> bool:
    """Whether an entry is the file's own status, and says that another file has taken over."""
    section = sections[entry.section]
    is_own = section.style == "field" and section.parent <= 1 and sections[section.parent].style != "key"
    return bool(
        is_own
        and entry.current
        and not entry.depth
        and "status" in entry.label.lower()
        and _SET_ASIDE.fullmatch(entry.full)
    )


def is_finished(entries: Sequence[Entry], sections: Sequence[Section], step: int | None) -> bool:
    if any(_is_set_aside(entry, sections) for entry in entries[:8]):
        return True
    if step is not None:
        first = entries[step]
        if first.is_blank or not says_nothing_pending(first.text):
            return False
        beside = (entry for entry in entries[step + 1 : step + 20] if entry.section == first.section)
        if first.shape == "item" and any(
            not (entry.ticked or entry.depth) and opening(entry.text) == "order" for entry in beside
        ):
            return False
        if len(first.text.split()) > 2 or not (
            sections[first.section].tag == "todo" or _is_under_way(entries, sections)
        ):
            return True  # a bare "None" says less than the status, where it is of to-dos or work is under way
    statuses = [
        entry
        for entry in entries
        if entry.current and entry.shape != "row" and not entry.depth
        if sections[entry.section].tag == "status" and sections[entry.section].named
    ]
    if statuses:
        outer = sections[sections[statuses[0].section].parent]
        is_of_a_part = outer.style == "heading" and outer.parent > 0 and outer.episode < 0 and not outer.named
        others = (
            entry.text.replace("_", " ") for entry in statuses[1:] if entry.label
        )  # each phase may have its own
        if is_of_a_part or any("undone" in cues(status) for status in others):
            return False
        return _says_over(statuses[0].text) and not _is_under_way(entries, sections, ("doing",))
    if step is None and any(
        entry.current and entry.shape == "text" and _WHOLE.match(entry.text) and _says_over(entry.text)
        for entry in entries[:3]
    ):
        return True
    if step is None and any(
        _SAYS_TRUE.fullmatch(entry.full) and sections[entry.section].parent <= 0
        for entry in entries[:40]
        if entry.label
    ):
        return True
    steps = [entry for entry in entries if entry.current and entry.role == "next" and not entry.depth]
    if step is not None:
        return not _is_under_way(entries, sections)
    return bool(steps) and all(entry.ticked for entry in steps)
