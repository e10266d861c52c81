"""What became of the developer's instructions in a version of the file."""

import re
from collections.abc import Callable, Iterable
from copy import replace

from lastgood.model.base import DAY
from lastgood.model.checkpoint import Checkpoint, Entry, Role
from lastgood.model.instructions import Fate, Instruction, Kind
from lastgood.model.memory import Memory
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import clauses, coverage, cues, gist, likeness

_REWORDED = 0.75  # likeness from which two texts are one entry
_SAME = 0.9  # likeness from which a step is the previous one again
_REPORTED = 0.6  # share of a step's words that a report of it has
_GUARDED_FOR = 14 * DAY  # any instruction but the step
_MOST_GUARDED = 20  # in one file

_LAYOUT = pattern(
    r"(?m)^[ \t>]*(?:```.*|(?:[-*+•]|\d{1,3}[.)])[ \t]+(?:\[.\])?|\[.\] |#+ )|<br>|<!--|-->|[^\S\n]|\n|\\"
)
_NEGATION = pattern(
    r"(?i)\b(?:not?|never|nor|without|avoid|skip|stop|cannot|dont|nicht|kein\w*|nie|não|nunca|sin|sem"
    r"|pas|jamais|sans|не|нет|без)\b|n['’]t\b|[不别別勿没沒]|ない|禁止|않|말"
)


def _without_layout(text: str) -> str:
    """A text without what writing it into a file may change: spacing, escapes and list markers."""
    return _LAYOUT.sub("", text)


def is_written_at(text: str, checkpoint: Checkpoint, index: int) -> bool:
    """Whether an entry, with all its sub-items, is this text and nothing else."""
    wanted, written = _without_layout(text), ""
    for at in range(index, len(checkpoint.entries)):
        entry = checkpoint.entries[at]
        written += _without_layout(entry.text if at == index else entry.full)
        if written == wanted:
            return at + 1 >= checkpoint.family(index).stop
        if not wanted.startswith(written):
            break
    return False


def is_their_step(step: Instruction | None, checkpoint: Checkpoint) -> bool:
    """Whether the file's next step is the developer's, word for word."""
    return (
        step is not None
        and checkpoint.step is not None
        and is_written_at(step.text, checkpoint, checkpoint.step)
    )


def _stems(text: str) -> list[str]:
    return [stem for word in text.split() for stem in sorted(gist(word))]


def _opening(text: str) -> str:
    """The part of a text that becomes one entry: all but its sub-items and later paragraphs."""
    return re.split(r"\n\s*(?:\n|[-*+•] |\d+[.)] |```)", text, maxsplit=1)[0]


def _is_reversed(text: str, other: str) -> bool:
    return len(_NEGATION.findall(text)) != len(_NEGATION.findall(other))


def _says(entry: Entry, text: str) -> bool:
    """Whether an entry has all the words of a text, in order. A date or a reason may have been added."""
    if _without_layout(entry.text).startswith(_without_layout(text)):
        return True
    if coverage(text, entry.full) < 1 or _is_reversed(text, entry.full):
        return False
    remaining = iter(_stems(entry.full))
    return all(stem in remaining for stem in _stems(text))


def _paraphrases(entry: Entry, text: str) -> bool:
    return likeness(entry.text, text) >= _REWORDED and not _is_reversed(text, entry.text)


def holders(instruction: Instruction, checkpoint: Checkpoint) -> list[int]:
    """The entries that carry an instruction. A run that has heard it may put it in its own words."""
    text = _opening(instruction.as_entry)

    def holds(index: int) -> bool:
        entry = checkpoint.entries[index]
        if instruction.previous and entry.text == instruction.previous:
            return is_written_at(instruction.text, checkpoint, index)
        if _says(entry, text):
            return (
                instruction.kind != Kind.STEP
                or _is_mostly(text, entry)
                or is_written_at(instruction.text, checkpoint, index)
            )
        return instruction.delivered is not None and _paraphrases(entry, text)

    if instruction.kind == Kind.STEP:
        ticked = [index for index in checkpoint.having(Role.DONE) if checkpoint.entries[index].ticked]
        indexes: Iterable[int] = {*checkpoint.having(Role.NEXT), *ticked, *_step_index(checkpoint)}
    else:
        indexes = range(len(checkpoint.entries))
    return sorted(filter(holds, indexes))


def _step_index(checkpoint: Checkpoint) -> list[int]:
    return [] if checkpoint.step is None else [checkpoint.step]


def _is_mostly(text: str, entry: Entry) -> bool:
    """Whether an entry is about this text, and not another step that happens to have its words."""
    first_clause = clauses(entry.text.partition(" (")[0])[0]
    return max(likeness(text, entry.text), likeness(text, first_clause)) >= _REWORDED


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


def _new_reports(step: Instruction, checkpoint: Checkpoint) -> list[Entry]:
    return [entry for entry in reports_of(step.text, checkpoint) if entry.key not in step.done_before]


def _is_carried_out(step: Instruction, checkpoint: Checkpoint) -> bool:
    """Shared words are enough only once a run has heard the step. Before, the report must be the step itself."""
    text = _opening(step.text)
    for entry in _new_reports(step, checkpoint):
        wordings = (entry.text, clauses(entry.text.partition(" (")[0])[0])
        if step.delivered or any(
            _stems(one) == _stems(text) and not _is_reversed(one, text) for one in wordings
        ):
            return True
    return False


def _kept(instruction: Instruction) -> Fate:
    return Fate.DELIVERED if instruction.delivered else Fate.PENDING


def _fate_of_step(step: Instruction, checkpoint: Checkpoint) -> Fate:
    first, held = checkpoint.next_step, holders(step, checkpoint)
    is_back = (
        first is not None and checkpoint.step not in held and likeness(first.text, step.previous) >= _SAME
    )
    is_open = any(not checkpoint.entries[index].ticked for index in held)
    if is_open:
        return Fate.OVERWRITTEN if is_back else _kept(step)
    if any(checkpoint.entries[index].role == Role.NEXT for index in held) or _is_carried_out(
        step, checkpoint
    ):
        return Fate.RELEASED
    if (
        first
        and likeness(first.text, step.text) >= _REWORDED
        and _is_reversed(first.text, _opening(step.text))
    ):
        return Fate.OVERWRITTEN
    if is_back:
        return Fate.RELEASED if step.kept_previous and step.delivered else Fate.OVERWRITTEN
    if step.delivered and (first or checkpoint.finished):
        return Fate.RELEASED
    return Fate.REPLACED if first or _new_reports(step, checkpoint) else Fate.OVERWRITTEN


def _fate_of_entry(instruction: Instruction, checkpoint: Checkpoint) -> Fate:
    held = [checkpoint.entries[index] for index in holders(instruction, checkpoint)]
    is_task = instruction.role in (Role.NEXT, Role.OPEN)  # it leaves the file when it is dealt with
    if instruction.delivered and (checkpoint.finished or (is_task and not held)):
        return Fate.RELEASED
    if is_task and held and all(entry.ticked or entry.role == Role.DONE for entry in held):
        return (
            Fate.RELEASED
            if instruction.delivered or _is_carried_out(instruction, checkpoint)
            else Fate.PENDING
        )
    return _kept(instruction) if held else Fate.OVERWRITTEN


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


def pruned(memory: Memory, checkpoint: Checkpoint, branch: str, now: float) -> Memory:
    """A memory without what this version of the file releases, what has expired, and the oldest of too many."""
    delivered = [one for one in memory.instructions if one.delivered]
    surplus = delivered[:-_MOST_GUARDED]

    def is_over(one: Instruction) -> bool:
        is_released = one.branch == branch and fate_of(one, checkpoint) == Fate.RELEASED
        return is_released or has_expired(one, now) or one in surplus

    return holding(memory, (one for one in all_of(memory) if not is_over(one)))
