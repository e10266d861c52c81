"""Which instruction an edit of the developer's gives, and which it takes back."""

from lastgood.analysis.fate import fate_of, holders, is_their_step, reports_of
from lastgood.edit.editable import body
from lastgood.edit.intents import STEP_OPS, Edit, Intent, Op, Outcome
from lastgood.model.checkpoint import Checkpoint, Role, Syntax
from lastgood.model.instructions import Instruction, Kind
from lastgood.vocabulary.states import says_nothing_pending


def instructions_of(intent: Intent, edit: Edit, their_step: Instruction | None) -> list[Instruction]:
    """Empty for an edit that has no words to pass on, such as a tick. The caller sets the time and the branch."""
    text = intent.cleaned_text
    if _gives_the_step(intent, edit):
        step = _step(text or body(edit.after, edit.after.step), edit, their_step)
        is_displaced = edit.outcome == Outcome.PUT_IN_FRONT and is_their_step(their_step, edit.before)
        if is_displaced and their_step and not their_step.delivered:
            return [Instruction(kind=Kind.ENTRY, text=their_step.text, time=0), step]  # it now comes second
        return [step]
    if edit.index is None or not text or edit.before.data == edit.after.data:
        return []
    entry = edit.after.entries[edit.index]
    was = next((one.text for one in edit.before.entries if one.key == intent.key), "")
    if intent.op in (Op.ADD, Op.CHANGE):
        previous = was if intent.op == Op.CHANGE and was != entry.text else ""
        return [Instruction(kind=Kind.ENTRY, role=entry.role, text=text, previous=previous, time=0)]
    if intent.op in (Op.MOVE, Op.ANSWER):
        kind, role = (Kind.ENTRY, intent.role) if intent.op == Op.MOVE else (Kind.ANSWER, Role.DECISIONS)
        return [Instruction(kind=kind, role=role, text=text, about=was, previous=was, time=0)]
    return []


def _gives_the_step(intent: Intent, edit: Edit) -> bool:
    before, after = edit.before, edit.after
    if after.next_step is None or says_nothing_pending(after.next_step.text):
        return False
    if intent.op in (Op.UP, Op.DOWN):
        return body(before, before.step) != body(after, after.step)
    if intent.op == Op.CHANGE:
        return edit.index == after.step and before.data != after.data
    return intent.op in STEP_OPS or (
        intent.op == Op.ADD and intent.role == Role.NEXT and edit.index == after.step
    )


def _step(text: str, edit: Edit, their_step: Instruction | None) -> Instruction:
    was, now = edit.before.next_step, edit.after.next_step
    previous = was.text if was and now and was.text != now.text else ""
    is_kept = any(entry.text == previous for entry in edit.after.entries)
    if their_step and not is_kept and is_their_step(their_step, edit.before):
        previous, is_kept = their_step.previous, their_step.kept_previous  # what the agent would put back
    done_before = tuple(entry.key for entry in reports_of(text, edit.after))
    return Instruction(text=text, time=0, previous=previous, kept_previous=is_kept, done_before=done_before)


def supersedes(new: Instruction, old: Instruction) -> bool:
    """A file has one step, and holds any other instruction once."""
    return new.kind == old.kind and (new.kind == Kind.STEP or new.as_entry == old.as_entry)


def is_removed(
    instruction: Instruction, before: Checkpoint | None, after: Checkpoint | None, is_rewritten: bool
) -> bool:
    """Whether the developer's own edit took an instruction out of the file, or put a new one in its place."""
    if before is None or instruction.kind == Kind.WENT_BACK or not fate_of(instruction, before).is_kept:
        return False
    if after is None or fate_of(instruction, after).is_lost or not holders(instruction, after):
        return True
    keys = [before.entries[index].key for index in holders(instruction, before)]
    return is_rewritten and any(after.find(key) is None for key in keys)


def _redoing(instruction: Instruction, checkpoint: Checkpoint) -> Intent:
    """The same edit again, where the entry that it was made on has come back alone. Else the text is added."""
    for index, entry in enumerate(checkpoint.entries):
        if entry.current and entry.text == instruction.previous and len(checkpoint.family(index)) == 1:
            op = Op.MOVE if instruction.about else Op.CHANGE
            op = Op.ANSWER if instruction.kind == Kind.ANSWER else op
            return Intent.on(checkpoint, index, op, instruction.text, instruction.role)
    return Intent(op=Op.ADD, text=instruction.as_entry, role=instruction.role)


def putting_back(instruction: Instruction, checkpoint: Checkpoint) -> Intent:
    """The edit that restores an instruction. A step replaces only the step that it once replaced."""
    if instruction.kind != Kind.STEP:
        return _redoing(instruction, checkpoint)
    for index in holders(instruction, checkpoint):
        if checkpoint.entries[index].syntax == Syntax.TEXT and body(checkpoint, index) == instruction.text:
            return Intent.on(checkpoint, index, Op.PROMOTE)
    step = checkpoint.next_step
    replaces = step is not None and step.text == instruction.previous and not instruction.kept_previous
    return Intent(op=Op.SET_NEXT if replaces else Op.PUSH_NEXT, text=instruction.text)
