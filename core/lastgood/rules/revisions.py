"""What changed since the revision before."""

from collections.abc import Iterator

from lastgood.formatting import clip
from lastgood.rules.rule import Case, Flag, rule
from lastgood.secrets.redact import mask
from lastgood.vocabulary.cues import likeness


@rule(
    "hint",
    bad='A rewrite leaves out "two admin routes still use the legacy handler".',
    good="The warning stays until a done entry settles it.",
)
def dropped_warning(case: Case) -> Iterator[Flag]:
    """A watch-out or a dead end vanished in the last revision. Rewrites lose these first."""
    for change in case.facts.changes if case.active else ():
        if (
            change.kind == "removed"
            and change.old
            and change.old.role in ("watch_out", "dead_ends")
            and not change.old.depth
        ):
            quoted = f"“{clip(mask(change.old.text, change.old.label), 50)}”"
            yield Flag(
                "hint",
                None,
                f"the last write dropped {quoted}",
                "put back what still holds",
                "the last write dropped {names}",
                quoted,
            )


@rule(
    "hint",
    bad='"Add the index" moves from Done back to Next.',
    good="The entry says why it has to be done again.",
)
def reopened(case: Case) -> Iterator[Flag]:
    """Work that was done went back among the next steps in the last revision."""
    for change in case.facts.changes if case.active else ():
        old, new = change.old, change.new
        if (
            old
            and new
            and new.role == "next"
            and not new.ticked
            and (old.ticked or (old.role == "done" and old.ticked is None))
        ):
            yield Flag(
                "hint",
                case.checkpoint.find(new.key),
                "this was done before the last write",
                "check that it is meant",
                "{n} steps were done before the last write",
            )


@rule(
    "hint",
    bad='The goal "migrate auth" becomes "redesign the billing page".',
    good="A new task gets a new checkpoint.",
)
def goal_changed(case: Case) -> Iterator[Flag]:
    """The goal changed in the last revision, or another task took over the file."""
    goals = case.checkpoint.having("goal")
    for change in case.facts.changes if case.active and goals else ():
        old, first = change.old, case.checkpoint.entries[goals[0]]
        is_new = any(other.new and other.new.key == first.key for other in case.facts.changes)
        if old and old.role == "goal" and is_new and likeness(old.text, first.text) < 0.6:
            yield Flag(
                "hint",
                goals[0],
                f"the goal was “{clip(mask(old.text), 50)}”",
                "check that the change is meant",
            )
        if old and old.role == "goal":
            return


@rule(
    "hint",
    bad="HANDOFF.md and .claude/handoff.md both hold the same task.",
    good="Each task has one checkpoint.",
)
def duplicate(case: Case) -> Iterator[Flag]:
    """Another active checkpoint holds the same task, so a run may resume from the older one."""
    if case.facts.twin and case.active:
        yield Flag("hint", None, f"{case.facts.twin} holds the same task", "keep one of them")
