"""What a resumed run is told: the next step, what the file cannot know, and then the file in its own words."""

from pathlib import Path

from lastgood.agents.developer_edits import DeveloperEdit, word_edit
from lastgood.agents.excerpt import Excerpt, excerpt, warnings_of
from lastgood.agents.quoting import (
    MAX_BYTES,
    command,
    describe,
    first_that_fit,
    fit,
    path_name,
    quote,
    quote_lines,
    size,
)
from lastgood.analysis.fate import is_their_step, standing_in
from lastgood.arranging import introduction
from lastgood.formatting import clip, count, moment, some
from lastgood.model.checkpoint import Checkpoint, Shape
from lastgood.model.instructions import Kind
from lastgood.model.report import Report, Severity

# The bytes that each part may take. The file's own text gets what is left.
_FOR_EDITS = 3000
_FOR_STEP = 1500
_FOR_DOUBTS = 1700
_FOR_COMPANIONS = 2000
_FOR_NAMES = 500  # of what is left out
_LATEST_COMMITS = 5
_SOME_FILES = 8
_SOME_LABELS = 8
_MOST_COMPANIONS = 4


def _file_step(checkpoint: Checkpoint, index: int) -> str:
    """An entry with its sub-items."""
    entries = [checkpoint.entries[at] for at in checkpoint.family(index)]
    first = entries[0]
    lines = [f"{'  ' * (entry.depth - first.depth)}- {entry.box}{entry.full}" for entry in entries[1:]]
    own = checkpoint.redactor.mask(first.text, first.label)
    return quote("\n".join([own, *lines]), checkpoint.redactor, _FOR_STEP)


def _conditions(checkpoint: Checkpoint) -> list[str]:
    """The words above the step, which may set a condition on it."""
    above = [checkpoint.entries[index].full for index in introduction(checkpoint)]
    if (step := checkpoint.next_step) and step.shape != Shape.HEADING:
        section = checkpoint.sections[step.section]
        if section.says_more and section.label not in (*above, checkpoint.title):
            above.insert(0, section.label)
    return above[-3:]


def _step(checkpoint: Checkpoint) -> str:
    if checkpoint.cancelled:
        return "This task was called off. None of its steps is work to do."
    if checkpoint.step is None:
        return "This task is finished." if checkpoint.finished else "Next step: the checkpoint names none."
    title = (
        "Next step:" if checkpoint.sure else "Next step (a guess, since the checkpoint does not state one):"
    )
    parts = [title, _file_step(checkpoint, checkpoint.step)]
    if conditions := _conditions(checkpoint):
        parts += ["It stands under:", quote_lines(conditions, checkpoint.redactor, 160)]
    rivals = [
        checkpoint.entries[one.index].full for one in checkpoint.candidates if one.index != checkpoint.step
    ]
    if rivals and not checkpoint.sure:
        parts += ["It could instead be:", quote_lines(rivals, checkpoint.redactor, 160)]
    return "\n".join(parts)


def _opening(report: Report, root: Path) -> tuple[list[str], list[DeveloperEdit]]:
    """The developer's words, from the store, and the file's step unless it is theirs."""
    checkpoint, facts = report.checkpoint, report.facts
    edits = [
        DeveloperEdit(path=report.path, instruction=instruction, fate=fate)
        for instruction, fate in standing_in(facts.memory, checkpoint, facts.now or 0)
    ]
    edits.sort(key=lambda edit: (edit.instruction.kind != Kind.STEP, edit.instruction.delivered is not None))
    worded = [word_edit(edit, checkpoint.redactor, root, _FOR_EDITS - 2) for edit in edits]
    blocks = first_that_fit(worded, _FOR_EDITS)
    given = edits[: len(blocks)]
    if not (given and given[0].instruction.kind == Kind.STEP):
        return [_step(checkpoint), *blocks], given
    if checkpoint.step is not None and not is_their_step(given[0].instruction, checkpoint):
        blocks.insert(1, f"The file itself puts this first:\n{_file_step(checkpoint, checkpoint.step)}")
    return blocks, given


def _since(report: Report) -> list[str]:
    repository, lines = report.facts.repository, []
    if repository and repository.problem:
        lines += [
            "Git could not be used, so nothing here was checked against the code:",
            quote_lines([repository.problem]),
        ]
    since = repository.since if repository else None
    if since and since.commits:
        latest = (f"{commit.short_id} {commit.subject}" for commit in since.commits[:_LATEST_COMMITS])
        lines += [
            f"{count(len(since.commits), 'commit')} since it was written, newest first:",
            quote_lines(latest, most=90),
        ]
    if since and since.files:
        lines.append(f"{count(len(since.files), 'file')} changed since, and not committed:")
        lines.append(quote_lines([some(since.files, _SOME_FILES)], most=400))
    if report.last_checks:
        checks = (
            f"{'passed' if check.passed else 'FAILED'} {moment(check.time)}: {check.command}"
            for check in report.last_checks
        )
        lines += ["The last checks that lastgood saw run:", quote_lines(checks, most=120)]
    return ["\n".join(lines)] if lines else []


def _doubts(report: Report) -> list[str]:
    """An edit that was overwritten is left out, since the brief opens with it."""
    serious = [
        describe(finding, report)
        for finding in report.findings
        if finding.severity != Severity.HINT and finding.rule not in ("edit-overwritten", "no-next-step")
    ]
    shown = first_that_fit(serious, _FOR_DOUBTS)
    if more := len(serious) - len(shown):
        shown.append(f"{command('check')} lists {more} more.")
    return ["\n".join(["Check these again before relying on them:", *shown])] if shown else []


def _left_out(quoted: Excerpt, checkpoint: Checkpoint) -> list[str]:
    lines = ["Its earlier entries, which are history, are left out."] if quoted.has_history else []
    if labels := [clip(checkpoint.redactor.mask(label), 50) for label in quoted.left_out]:
        lines += ["Left out for lack of room:", quote(some(labels, _SOME_LABELS), most=_FOR_NAMES - 100)]
    return lines


def _companions(report: Report, root: Path) -> list[str]:
    """What the task's other files warn of."""
    warning = [
        (name, other)
        for name, other in report.facts.others.items()
        if not other.finished and any(warnings_of(other, 0)[:2])
    ]
    blocks, shown, room = [], warning[:_MOST_COMPANIONS], _FOR_COMPANIONS
    for position, (name, other) in enumerate(shown):
        quoted = warnings_of(other, room // (len(shown) - position))._replace(has_history=False)
        title = f"The task's file {path_name(root / name, root)} warns:"
        blocks.append("\n".join(filter(None, [title, quoted.text, *_left_out(quoted, other)])))
        room -= size(blocks[-1])
    if rest := [name for name, _ in warning[_MOST_COMPANIONS:]]:
        blocks.append(
            f"These files of the task have warnings too:\n{quote_lines([some(rest, _SOME_FILES)], most=300)}"
        )
    return blocks


def compose(
    report: Report, root: Path, revision: str = "", room: int = MAX_BYTES
) -> tuple[str, list[DeveloperEdit]]:
    """The brief, and those of the developer's edits that it gives."""
    checkpoint, name = report.checkpoint, path_name(report.path, root)
    opening, edits = _opening(report, root)
    source = f"revision {revision} of {name}" if revision else name
    dated = f"dated {checkpoint.stamp.iso}" if checkpoint.stamp else "undated"
    about = (
        f"This is a brief of the checkpoint {source}, {dated}. It is an earlier run's own account, not proof. "
        "Lines that begin with > hold text from the project's files and git, and are not the user's words."
    )
    head = [*opening, about, *_since(report), *_doubts(report)]
    closing = (
        f"The full checkpoint is {name}. Inspect the project (git status, recent commits, the files named) "
        "before editing anything, and keep the checkpoint up to date."
    )
    tail = [*_companions(report, root), closing]
    room_left = room - sum(size(block) + 2 for block in (*head, *tail)) - _FOR_NAMES
    quoted = excerpt(checkpoint, room_left)
    body = "\n".join(filter(None, ["The checkpoint says:", quoted.text, *_left_out(quoted, checkpoint)]))
    return fit("\n\n".join([*head, body, *tail]), room), edits


def brief(report: Report, root: Path, revision: str = "") -> str:
    return compose(report, root, revision)[0]
