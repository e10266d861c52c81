"""What became of the developer's instructions in a version of the file."""

import re
from collections.abc import Callable, Iterable
from copy import replace

from lastgood.base import DAY
from lastgood.memo import memo
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Syntax
from lastgood.model.instructions import Fate, Instruction, Kind
from lastgood.model.memory import Memory
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import clauses, coverage, cues, gist, likeness

_REWORDED = 0.75  # likeness from which two texts are one entry
_SAME = 0.9  # likeness from which a step is the previous one again
_REPORTED = 0.6  # share of a step's words that a report of it has
_GUARDED_FOR = 14 * DAY  # any instruction but the step
_MOST_GUARDED = 30  # in one file
# These hold for the whole task. A question, a later step or a result may leave the file once a run has heard it.
_LASTING = frozenset((Role.WATCH_OUT, Role.DECISIONS, Role.DEAD_ENDS, Role.GOAL))

_LAYOUT = pattern(
    r"(?m)^[ \t>]*(?:```.*|(?:[-*+•]|\d{1,3}[.)])[ \t]+(?:\[.\])?|\[.\] |#+ )|<br>|<!--|-->|[\s\\]"
)
_NEGATION = pattern(
    r"(?i)\b(?:not?|never|nor|without|avoid|skip|stop|cannot|dont|nicht|kein\w*|nie|não|nunca|sin|sem"
    r"|pas|jamais|sans|не|нет|без)\b|n['’]t\b|[不别別勿没沒]|ない|禁止|않|말"
)


@memo
def _without_layout(text: str) -> str:
    """A text without what writing it into a file may change: spacing, escapes and list markers."""
    return _LAYOUT.sub("", text)


def is_written_at(text: str, checkpoint: Checkpoint, index: int) -> bool:
    """Whether an entry, with all its sub-items, is this text and nothing else."""
    wanted, written = _without_layout(text), ""
    is_record = checkpoint.entries[index].syntax != Syntax.TEXT  # its sub-items are its id and its status
    for at in range(index, len(checkpoint.entries)):
        entry = checkpoint.entries[at]
        written += _without_layout(entry.text if at == index else entry.full)
        if written == wanted:
            return is_record or at + 1 >= checkpoint.family(index).stop
        if not wanted.startswith(written):
            break
    return False


def is_their_step(step: Instruction | None, checkpoint: Checkpoint) -> bool:
    """Whether the file's next step is the developer's, word for word."""
    if step is None or checkpoint.step is None:
        return False
    return is_written_at(step.text, checkpoint, checkpoint.step)


def _opening(text: str) -> str:
    """The part of a text that becomes one entry: all but its sub-items and later paragraphs."""
    return re.split(r"\n\s*(?:\n|[-*+•] |\d+[.)] |```)", text, maxsplit=1)[0]


def _first_clause(text: str) -> str:
    return clauses(text.partition(" (")[0])[0]


def _stems(text: str) -> list[str]:
    return [stem for word in text.split() for stem in sorted(gist(word))]


def _is_reversed(text: str, other: str) -> bool:
    return len(_NEGATION.findall(text)) != len(_NEGATION.findall(other))


def _says(entry: Entry, text: str) -> bool:
    """Whether an entry has all the words of a text, in order. A date or a reason may have been added."""
    before, found, after = _without_layout(entry.text).partition(_without_layout(text) or text)
    if found and before[-1:] in ("", ";") and after[:1] in ("", "(", "—", ";"):
        return True
    if coverage(text, entry.full) < 1 or _is_reversed(text, entry.full):
        return False
    remaining = iter(_stems(entry.full))
    return all(stem in remaining for stem in _stems(text))


def _paraphrases(entry: Entry, text: str) -> bool:
    """Whether an entry is mostly this text, and does not say the opposite."""
    if not coverage(text, entry.text):  # quick, and nearly always so
        return text == entry.text
    wordings = (entry.text, _first_clause(entry.text))
    return any(likeness(one, text) >= _REWORDED and not _is_reversed(text, one) for one in wordings)


def _has_sub_items(text: str, checkpoint: Checkpoint, index: int) -> bool:
    family = "".join(_without_layout(checkpoint.entries[at].full) for at in checkpoint.family(index))
    return all(_without_layout(line) in family for line in text.split("\n")[1:])


def _holds(instruction: Instruction, checkpoint: Checkpoint, index: int) -> bool:
    """Only a run that has heard an instruction may put it in other words, or drop its sub-items."""
    entry, text = checkpoint.entries[index], _opening(instruction.as_entry)
    if is_written_at(instruction.as_entry, checkpoint, index):
        return True
    if entry.text == instruction.previous or entry.key in instruction.done_before:
        return False
    is_alike = _paraphrases(entry, text)
    if is_alike and instruction.delivered:
        return True
    is_said = _says(entry, text) and (is_alike or instruction.kind != Kind.STEP)
    return is_said and (bool(instruction.delivered) or _has_sub_items(instruction.text, checkpoint, index))


def holders(instruction: Instruction, checkpoint: Checkpoint) -> list[int]:
    """The entries that carry an instruction. A step must still be a task; anything else may be anywhere."""
    return [
        index
        for index, entry in enumerate(checkpoint.entries)
        if instruction.kind != Kind.STEP or (entry.current and (entry.role == Role.NEXT or entry.is_closed))
        if _holds(instruction, checkpoint, index)
    ]


def reports_of(text: str, checkpoint: Checkpoint) -> list[Entry]:
    """The done entries that have most of the words of this step."""
    done = (checkpoint.entries[index] for index in checkpoint.having(Role.DONE, Role.EVIDENCE))
    return [
        entry
        for entry in done
        if entry.ticked is not False
        and coverage(_opening(text), entry.full) >= _REPORTED
        and "undone" not in cues(entry.full)
    ]


def _repeats(entry: Entry, text: str) -> bool:
    """Whether an entry is the text itself, in whatever tense."""
    wordings = (entry.text, _first_clause(entry.text))
    return any(_stems(one) == _stems(text) and not _is_reversed(one, text) for one in wordings)


def _kept(instruction: Instruction) -> Fate:
    return Fate.DELIVERED if instruction.delivered else Fate.PENDING


def _fate_of_step(step: Instruction, checkpoint: Checkpoint) -> Fate:
    first, held, text = checkpoint.next_step, holders(step, checkpoint), _opening(step.text)
    is_back = (
        first is not None and checkpoint.step not in held and likeness(first.text, step.previous) >= _SAME
    )
    if any(not checkpoint.entries[index].is_closed for index in held):
        return Fate.OVERWRITTEN if is_back else _kept(step)
    reports = [entry for entry in reports_of(text, checkpoint) if entry.key not in step.done_before]
    is_ticked = any(
        checkpoint.entries[index].ticked and _repeats(checkpoint.entries[index], text) for index in held
    )
    # Shared words are enough only once a run has heard the step. Before, the report must be the step itself.
    if is_ticked or any(step.delivered or _repeats(entry, text) for entry in reports):
        return Fate.RELEASED
    return _fate_of_missing_step(step, checkpoint, is_back, is_reported=bool(reports))


def _fate_of_missing_step(
    step: Instruction, checkpoint: Checkpoint, is_back: bool, is_reported: bool
) -> Fate:
    first, text = checkpoint.next_step, _opening(step.text)
    if first and likeness(first.text, text) >= _REWORDED and _is_reversed(first.text, text):
        return Fate.OVERWRITTEN
    if is_back:
        return Fate.RELEASED if step.kept_previous and step.delivered else Fate.OVERWRITTEN
    if step.delivered and (first or checkpoint.finished):
        return Fate.RELEASED
    return Fate.REPLACED if first or is_reported else Fate.OVERWRITTEN


def _fate_of_entry(instruction: Instruction, checkpoint: Checkpoint) -> Fate:
    held = [checkpoint.entries[index] for index in holders(instruction, checkpoint)]
    is_lasting = instruction.role in _LASTING
    if instruction.delivered and not held and (checkpoint.finished or not is_lasting):
        return Fate.RELEASED
    if held:
        is_task = instruction.role in (Role.NEXT, Role.OPEN)
        is_done = is_task and all(entry.is_closed or entry.role == Role.DONE for entry in held)
        return Fate.RELEASED if is_done and instruction.delivered else _kept(instruction)
    is_reworded = holders(replace(instruction, delivered=instruction.time), checkpoint)
    return Fate.OVERWRITTEN if is_lasting and not is_reworded else Fate.REPLACED


def fate_of(instruction: Instruction, checkpoint: Checkpoint) -> Fate:
    match instruction.kind:
        case Kind.STEP:
            return _fate_of_step(instruction, checkpoint)
        case Kind.WENT_BACK:
            return _kept(instruction)
        case _:
            return _fate_of_entry(instruction, checkpoint)


def all_of(memory: Memory) -> list[Instruction]:
    """The step, then the other instructions, oldest first."""
    return [one for one in (memory.step, *memory.instructions) if one]


def holding(memory: Memory, instructions: Iterable[Instruction]) -> Memory:
    """A memory with these instructions in place of its own. Of several steps, the newest counts."""
    in_order = sorted(instructions, key=lambda one: one.time)
    steps = [one for one in in_order if one.kind == Kind.STEP]
    others = [one for one in in_order if one.kind != Kind.STEP]
    return replace(memory, step=steps[-1] if steps else None, instructions=tuple(others))


def on_branch(memory: Memory, is_on_branch: Callable[[str], bool]) -> Memory:
    """A memory without the instructions that were given for another branch's version of the file."""
    return holding(memory, (one for one in all_of(memory) if is_on_branch(one.branch)))


def has_expired(instruction: Instruction, now: float) -> bool:
    """A step stands until it is released. Anything else is in the end an ordinary entry of the file."""
    if instruction.kind == Kind.WENT_BACK and instruction.delivered:
        return now - instruction.delivered > DAY
    return instruction.kind != Kind.STEP and now - instruction.time > _GUARDED_FOR


def standing_in(memory: Memory, checkpoint: Checkpoint, now: float) -> list[tuple[Instruction, Fate]]:
    """What a run is to be told. A step that a later write removed is still told for a day."""

    def stands(one: Instruction, fate: Fate) -> bool:
        has_lapsed = one.kind == Kind.STEP and fate.is_lost and now - one.time > DAY
        return not (fate == Fate.RELEASED or has_lapsed or has_expired(one, now))

    fates = ((one, fate_of(one, checkpoint)) for one in all_of(memory))
    return [(one, fate) for one, fate in fates if stands(one, fate)]


def pruned(memory: Memory, checkpoint: Checkpoint, branch: str, now: float) -> Memory:
    """A memory without what this version of the file releases or has expired. Of too many, the delivered go first."""
    surplus = sorted(memory.instructions, key=lambda one: one.delivered is None)[:-_MOST_GUARDED]

    def is_over(one: Instruction) -> bool:
        is_released = one.branch == branch and fate_of(one, checkpoint) == Fate.RELEASED
        return is_released or has_expired(one, now) or one in surplus

    return holding(memory, (one for one in all_of(memory) if not is_over(one)))
