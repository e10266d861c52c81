"""The rule that guards the developer's edits."""

from collections.abc import Iterator

from lastgood.analysis.fate import all_of, fate_of, has_expired
from lastgood.formatting import clip
from lastgood.model.checkpoint import Role
from lastgood.model.instructions import Fate, Kind
from lastgood.model.task import Status
from lastgood.rules.rule import ERROR, HINT, Case, Flag, rule

_QUOTED = 200  # characters of the developer's text
_NOUNS = frozendict(
    {
        Role.WATCH_OUT: "watch-out",
        Role.DECISIONS: "decision",
        Role.DEAD_ENDS: "dead end",
        Role.OPEN: "question",
    }
)


@rule(
    ERROR,
    HINT,
    bad="You set the next step or add a watch-out, and the agent's next write removes it.",
    good="The agent keeps your watch-out, and keeps your step until it has done it.",
)
def edit_overwritten(case: Case) -> Iterator[Flag]:
    """An edit of yours was removed before it was acted on. Agents rewrite a file from what they last read.
    It is only a hint when, without hooks, an unrelated new step took the place of yours."""
    checkpoint, facts = case.checkpoint, case.facts
    if facts.status == Status.ARCHIVED:
        return
    for instruction in all_of(facts.memory):
        outcome = fate_of(instruction, checkpoint)
        if not outcome.is_lost or (facts.now and has_expired(instruction, facts.now)):
            continue
        # With hooks, a run that never heard the step cannot have acted on it, whatever took its place.
        is_error = outcome == Fate.OVERWRITTEN or facts.hooked
        noun = _NOUNS.get(instruction.role, "entry") if instruction.kind == Kind.ENTRY else instruction.kind
        words, about = (
            clip(checkpoint.redactor.mask(text), _QUOTED) for text in (instruction.text, instruction.about)
        )
        quoted = f"“{words}” on “{about}”" if about else f"“{words}”"
        yield Flag(
            severity=ERROR if is_error else HINT,
            at=checkpoint.step if instruction.kind == Kind.STEP else None,
            problem=f"your {noun} {quoted} was {'overwritten' if is_error else 'replaced'}",
            advice="restore it, or let it go",
        )
