"""What the last write changed, and what other files say of the same task."""

from collections.abc import Iterator

from lastgood.formatting import clip, some
from lastgood.model.checkpoint import Entry, Role
from lastgood.model.memory import ChangeKind
from lastgood.rules.rule import HINT, WARNING, Case, Flag, rule
from lastgood.vocabulary.cues import likeness

_QUOTED = 50  # characters
_SAME_GOAL = 0.6  # the likeness from which a goal has only been reworded


def _quoted(entry: Entry, case: Case) -> str:
    """An entry of the version before."""
    redactor = case.checkpoint.redactor | case.facts.last_write.redactor
    return f"“{clip(redactor.mask(entry.text, entry.label), _QUOTED)}”"


@rule(
    WARNING,
    bad="One run ticks off a task. Another writes back the copy that it read earlier, and the tick is gone.",
    good="Each run reads the checkpoint again just before it writes.",
)
def lost_work(case: Case) -> Iterator[Flag]:
    """The last write removed or unticked finished work that another run or the developer had recorded. That
    happens when a stale copy is written back. Pruning old entries, or starting afresh, does not count."""
    advice, removed = "put it back (see `lastgood diff`), or say why it is not done", []
    for entry in case.facts.last_write.lost:
        if (at := case.checkpoint.find(entry.key)) is None:
            removed.append(_quoted(entry, case))
        else:
            yield Flag(WARNING, at, problem=f"the last write unticked {_quoted(entry, case)}", advice=advice)
    if removed:
        problem = f"the last write removed finished work, {some(removed)}"
        yield Flag(WARNING, None, problem=problem, advice=advice)


@rule(
    HINT,
    bad='A rewrite leaves out "two admin routes still use the legacy handler".',
    good="The warning stays until a done entry settles it.",
)
def dropped_warning(case: Case) -> Iterator[Flag]:
    """A watch-out or a dead end vanished in the last write. Rewrites lose these first."""
    removed = (change.old for change in case.facts.changes if change.kind == ChangeKind.REMOVED)
    dropped = [
        old for old in removed if old and old.role in (Role.WATCH_OUT, Role.DEAD_ENDS) and not old.depth
    ]
    if dropped and case.active:
        problem = f"the last write dropped {some(_quoted(old, case) for old in dropped)}"
        yield Flag(HINT, None, problem=problem, advice="put back what still holds")


@rule(
    HINT,
    bad='"Add the index" moves from Done back to Next.',
    good="The entry says why it has to be done again.",
)
def reopened(case: Case) -> Iterator[Flag]:
    """Work that was done went back among the next steps in the last write."""
    if not case.active:
        return
    lost = {entry.key for entry in case.facts.last_write.lost}
    for change in case.facts.changes:
        old, new = change.old, change.new
        if old is None or new is None or new.role != Role.NEXT or new.is_closed or old.key in lost:
            continue
        if old.ticked or (old.role == Role.DONE and old.state is None):
            at = case.checkpoint.find(new.key)
            yield Flag(HINT, at, problem="was done before the last write", advice="say why it is open again")


@rule(
    HINT,
    bad='The goal "migrate auth" becomes "redesign the billing page".',
    good="A new task gets a new checkpoint.",
)
def goal_changed(case: Case) -> Iterator[Flag]:
    """The goal changed in the last write, or another task took over the file."""
    changes = case.facts.changes
    old = next((change.old for change in changes if change.old and change.old.role == Role.GOAL), None)
    goals = case.checkpoint.having(Role.GOAL) if old and case.active else []
    if old is None or not goals:
        return
    goal = case.checkpoint.entries[goals[0]]
    is_new = any(change.new and change.new.key == goal.key for change in changes)
    if is_new and likeness(old.text, goal.text) < _SAME_GOAL:
        problem = f"the last write changed the goal from {_quoted(old, case)}"
        yield Flag(HINT, goals[0], problem=problem, advice="check that this is intended")


@rule(
    HINT,
    bad="HANDOFF.md and .claude/handoff.md both hold the same task.",
    good="Each task has one checkpoint.",
)
def duplicate(case: Case) -> Iterator[Flag]:
    """Another active checkpoint holds the same task, so a run may resume from the older one."""
    if case.facts.twin and case.active:
        yield Flag(HINT, None, problem=f"{case.facts.twin} holds the same task", advice="keep one of them")
