"""What a file's layout and its history tell the reader."""

import re
from pathlib import PurePosixPath

from lastgood.git import Git
from lastgood.layouts.known import memberships
from lastgood.layouts.layout import Membership
from lastgood.model.checkpoint import ReadingHints, Role
from lastgood.paths import has_checklist_name, has_checkpoint_name

_TASK_STATE = (  # a checkbox, or a heading such as "Step 2: Port it (done)"
    rb"(?im)\[[ x~/-]\][ *]|^#+ (?:step|task|phase) \d.{,200}(?:\xe2\x9c\x85|\b(?:done|completed?|in.progress)\W*$)"
)
_VERSIONS = 4  # how far back to look for a version without one of two lines


def parts_of(path: str, data: bytes) -> tuple[Membership, ...]:
    """A file's parts in the known layouts, by its path and the markers in its content."""
    parts = memberships(path)
    lowered = data.lower() if any(part.member.markers for part in parts) else b""
    return tuple(part for part in parts if all(marker in lowered for marker in part.member.markers))


def is_named_checklist(path: str, data: bytes) -> bool:
    """Whether a file has a checklist's name and at least one task with a state."""
    return has_checklist_name(path) and re.search(_TASK_STATE, data) is not None


def hints_for(path: str, data: bytes) -> ReadingHints:
    parts = parts_of(path, data)
    if not parts:
        is_handoff = has_checkpoint_name(path.rpartition("/")[2])
        return ReadingHints(is_plan=not is_handoff and is_named_checklist(path, data))
    member = parts[0].member
    return ReadingHints(
        is_plan=member.is_plan,
        step_labels=member.step_labels,
        position_labels=member.position_labels,
        task_labels=member.task_labels,
        skipped_labels=member.skipped_labels,
        skipped_tasks=member.skipped_tasks,
        order_key=member.order_key,
        roles=tuple((label, Role.WATCH_OUT) for label in member.watch_out_labels),
        title_labels=member.title_labels,
        default_title=_default_title(PurePosixPath(path), parts[0]),
    )


def _default_title(path: PurePosixPath, part: Membership) -> str:
    """The name that the tool gave the task: "specs/003-gift-cards/tasks.md" gives "Gift cards"."""
    if not (part.layout.one_file or part.is_named):
        return part.member.title.format(project=path.parts[0])
    name = path.stem if part.layout.one_file else path.parents[part.depth].name
    words = re.sub(r"[-_]+", " ", re.sub(r"^[\d._-]+(?=\D)", "", name))
    return words[:1].upper() + words[1:]


def written_later(git: Git, path: str, data: bytes, first: int, second: int) -> bool | None:
    """Whether the first of two lines was added to a log after the second, by its committed versions."""
    lines = data.splitlines()
    first_line, second_line = lines[first - 1], lines[second - 1]
    for commit, _ in git.file_history(path)[:_VERSIONS]:
        earlier = (git.file_at(commit, path) or b"").splitlines()
        if not 0 < len(earlier) < len(lines):
            continue
        if first_line == second_line:  # then the end of the file that stayed as it was is the older one
            has_grown_at_top = _shared(lines[::-1], earlier[::-1]) > _shared(lines, earlier)
            return has_grown_at_top == (first < second)
        if (first_line in earlier) != (second_line in earlier):
            return second_line in earlier
    return None


def _shared(lines: list[bytes], others: list[bytes]) -> int:
    """How many lines at the start are the same."""
    differing = (
        index for index, (line, other) in enumerate(zip(lines, others, strict=False)) if line != other
    )
    return next(differing, min(len(lines), len(others)))
