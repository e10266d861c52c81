"""The one vocabulary of how a task stands: boxes, marks, and the words of states.txt."""

from functools import lru_cache

from lastgood.memo import memo
from lastgood.model.checkpoint import CLOSED, TaskState
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import clauses
from lastgood.vocabulary.lexicon import lexicon, tokens
from lastgood.vocabulary.openings import Opening, opening

_WORDS = "states.txt"
MARKS: frozendict[str, TaskState] = frozendict(
    dict.fromkeys("✅✓✔☑", TaskState.DONE)
    | dict.fromkeys("⬜☐🔲⏳📋", TaskState.OPEN)
    | dict.fromkeys("🚧🔄", TaskState.DOING)
    | dict.fromkeys("❌⏸", TaskState.BLOCKED)
)
_BOXES = frozendict(
    {" ": TaskState.OPEN, "x": TaskState.DONE, "X": TaskState.DONE, "!": TaskState.BLOCKED}
    | dict.fromkeys("-~/>", TaskState.DOING)
)
_STATES = frozendict({state.value: state for state in TaskState})
_LONGEST_MARK = 60  # characters, as in "(already done, see 9be01d2)"
_LONGEST_NOTHING = 200
_SPARE_WORDS = 3  # around a phrase such as "no further"

_BREAK = pattern(r"[.,;:(（，。]| [-—–|] ")
_OPENERS = frozendict({")": "(", "]": "[", "）": "（", "】": "【"})
_DASHES = (" — ", " – ", " - ", "——")
_LEADING = pattern(
    r"(?:[Ss]tep \d+ )?[(\[（【]([^)\]）】]+)[)\]）】]|([^\W\d]++)(?: [-\d]+)?\**(?: [-—–] |[:：])"
)
_TRAILING_TICK = pattern(r"(?<! to) [✅✓✔☑]\ufe0f?(?: \(?[-\da-f]{7,40}\)?)?[*_.]*$")
_CAVEAT = pattern(
    r"(?i)\b(?:until|but|except|blocked|a?waiting|pero|hasta|salvo|mas|até|aber|bis|außer|mais|sauf|но|кроме|пока)\b"
    r"|\b(?:falta|nur noch|(?<!не )осталось \w)|但|等待|ただし|待ち|하지만|다만"
)


@lru_cache(maxsize=1024)
def _phrase_state(text: str, left_out: tuple[str, ...], may_go_on: bool) -> TaskState | None:
    """The state that a phrase names. With `may_go_on`, "blocked on the key" names one too."""
    words = [word for word in tokens(text) if word.isalnum()]
    state, position = None, 0
    phrases: dict[int, tuple[int, set[str]]] = {}
    for start, end, tag, language in lexicon(_WORDS).find(words):
        if language not in left_out:
            phrases.setdefault(start, (end, set()))[1].add(tag)
    while position < len(words):
        end, tags = phrases.get(position, (position + 1, set()))
        named = next((_STATES[tag] for tag in tags if tag in _STATES), None)
        if state and "link" in tags and may_go_on and state != TaskState.DONE:
            break
        is_detail = state and ("link" in tags or not words[position].isalpha())  # "done in 9be01d2"
        if not (named or is_detail or "filler" in tags):
            return None
        state, position = state or named, end
    return state


def status_state(status: str, *, of_task: bool = False) -> TaskState | None:
    """What a status such as "in_progress" or "Cancelled by the owner" says, going by its first clause.

    The status of one task may also be "passed", "ready" or a tick, which say too little of a whole file.
    """
    status = status[:_LONGEST_MARK].lstrip("*_`[ ")
    state = _phrase_state(_BREAK.split(status)[0], () if of_task else ("field", "task"), may_go_on=True)
    return state or (MARKS.get(status[:1]) if of_task else None)


def box_state(box: str) -> TaskState:
    """What a checkbox or a record's status says. One that is not known leaves the task open."""
    return _BOXES.get(box) or status_state(box, of_task=True) or TaskState.OPEN


def word_state(text: str) -> TaskState | None:
    """The state that a text names, if it says nothing else: "done", "won't fix", "merged in 9be01d2"."""
    if len(text) > _LONGEST_MARK or (text.isascii() and not any(map(lexicon(_WORDS).has, tokens(text)[:1]))):
        return None
    return _phrase_state(text, ("field",), may_go_on=False)


def _leading_state(text: str) -> TaskState | None:
    if text.startswith("~~"):
        return TaskState.DONE
    if text[:1] == "[" and text[2:3] == "]":
        return _BOXES.get(text[1]) or MARKS.get(text[1])
    found = _LEADING.match(text)
    if found and found[1]:
        return word_state(found[1])
    # "DONE: port it" is a mark, but "Completed: the parser" is a label.
    is_mark = found and (found[0].endswith(" ") or (not found[2].istitle() and not found[2].islower()))
    return word_state(found[2]) if found and is_mark else MARKS.get(text[:1])


def _trailing_state(text: str) -> TaskState | None:
    tail = text[-_LONGEST_MARK:].rstrip("*_.")
    if not tail.isascii() and _TRAILING_TICK.search(tail):
        return TaskState.DONE
    if opener := _OPENERS.get(tail[-1:]):
        before, _, mark = tail[:-1].rpartition(opener)
        if state := word_state(mark) if before else None:
            return state
    dash = next(filter(tail.__contains__, _DASHES), None)
    return word_state(tail.rpartition(dash)[2]) if dash else None


@memo
def marked_state(text: str) -> TaskState | None:
    """What a mark at the start or the end of a task says: "✅ Port it", "Port it — **done**"."""
    leading = _leading_state(text.lstrip("*_"))
    return leading if leading in CLOSED else _trailing_state(text) or leading


def _is_nothing(clause: str) -> bool:
    """Whether a clause is "None" or "No further work needed", rather than "None of the tests run"."""
    if word_state(clause.removeprefix("None, ").split(",")[0]) == TaskState.DONE:
        return True  # "All tasks complete"
    words = tokens(clause)
    for start, end, tag, _ in lexicon(_WORDS).find(words):
        spare = 1 if words[0] == "nothing" else 0
        spare = _SPARE_WORDS if end - start > 1 else spare
        ends_sentence = end == len(words) and words[-1] > "\u2e80"  # as a CJK negation does
        if tag == "nothing" and (len(words) - (end - start) <= spare or ends_sentence):
            return True
    return False


def says_nothing_pending(text: str) -> bool:
    """Whether a next step means that there is none: "None.", but not "Nothing until the user replies"."""
    if len(text) > _LONGEST_NOTHING:
        return False
    cell = next((cell for cell in text.split(" | ") if any(map(str.isalpha, cell))), "")
    parts = [part.strip() for part in clauses(cell) if part.strip()]
    at = next((at for at, part in enumerate(parts) if _is_nothing(part)), None)
    if at is None or _CAVEAT.search(text):
        return False
    if Opening.ORDER in map(opening, parts[:at]):
        return False  # "Port the lanes. Nothing else."
    goes_on = parts[at].lower().startswith("no ") and Opening.ORDER in map(opening, parts[at:])
    return not goes_on and all(_reports_work(part) for part in parts[:at])


def says_none(text: str) -> bool:
    """Whether an entry says that its list is empty: "None", "No known blockers"."""
    return text.startswith(("No ", "None")) or says_nothing_pending(text)


def _reports_work(clause: str) -> bool:
    """As "Session completed" does."""
    return not lexicon(_WORDS).tags(tokens(clause)).isdisjoint((TaskState.DONE, "nothing"))
