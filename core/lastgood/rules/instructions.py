"""What became of the developer's edits."""

from collections.abc import Iterator

from lastgood.formatting import clip
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.instructions import Fate, Step
from lastgood.model.report import Facts
from lastgood.rules.rule import Case, Flag, rule
from lastgood.secrets.redact import mask
from lastgood.vocabulary.cues import coverage, cues, likeness


def fate_of(step: Step | None, checkpoint: Checkpoint) -> Fate | None:
    """What this version of the file has made of the developer's step."""
    if step is None:
        return None
    entries, first = checkpoint.entries, checkpoint.next_step

    def is_it(text: str) -> bool:
        return (
            likeness(text, step.text) >= max(0.75, likeness(text, step.previous) + 0.01) or text == step.text
        )

    mine = [entries[index] for index in checkpoint.having("next") if is_it(entries[index].text)]
    is_back = bool(
        first and step.previous and not is_it(first.text) and likeness(first.text, step.previous) >= 0.9
    )
    if any(not entry.ticked for entry in mine) and not is_back:
        return "delivered" if step.delivered else "pending"
    if any(entry.ticked for entry in mine) or set(done_like(step.text, checkpoint)) - set(step.done_before):
        return "released"
    if is_back:
        return "released" if step.kept_previous and step.delivered and not mine else "overwritten"
    if step.delivered and (first or checkpoint.finished):
        return "released"
    return "replaced" if first else "overwritten"


def done_like(text: str, checkpoint: Checkpoint) -> list[str]:
    """The keys of the done entries that report this step as done."""
    done = (checkpoint.entries[index] for index in checkpoint.having("done", "evidence"))
    return [
        entry.key
        for entry in done
        if entry.ticked is not False
        and coverage(text, entry.full) >= 0.6
        and "undone" not in cues(entry.full)
    ]


def is_overwritten(fate: Fate | None, facts: Facts) -> bool:
    """With hooks, a run that never heard the step cannot have acted on it, whatever took its place."""
    return fate == "overwritten" or (fate == "replaced" and facts.hooked)


@rule(
    "error, hint",
    bad="You set the next step, and the agent's next write puts the old one back.",
    good="The agent keeps your step until it has done it.",
)
def edit_overwritten(case: Case) -> Iterator[Flag]:
    """The step you set was removed before it was acted on. Agents rewrite a file from what they last read.
    It is only a hint when, without hooks, an unrelated new step took its place."""
    step = case.facts.memory.step
    fate = fate_of(step, case.checkpoint)
    if step and fate in ("overwritten", "replaced") and case.facts.status != "archived":
        lost = is_overwritten(fate, case.facts)
        problem = f"your step “{clip(mask(step.text), 200)}” was {'overwritten' if lost else 'replaced'}"
        yield Flag("error" if lost else "hint", case.checkpoint.step, problem, "restore it, or let it go")
