"""Tell a checkpoint from a lookalike. The less its name and place say, the more its content must."""

import re
from collections.abc import Callable
from pathlib import Path

from lastgood.discovery import lookalikes
from lastgood.discovery.hints import is_named_checklist, parts_of
from lastgood.discovery.traits import Location, Traits, is_started
from lastgood.layouts.known import is_document, memberships
from lastgood.model.checkpoint import Checkpoint
from lastgood.paths import (
    CHECKLIST_NAMES,
    COMMON_NAMES,
    TELLING_NAMES,
    has_checklist_name,
    has_checkpoint_name,
    in_series_folder,
    squeeze,
)

_NOT_ONE_TASK = r"(?i)road-?map|wish-?list|backlog|\bideas\b"
_DOCUMENT_KIND = r"(?:design|guide|prd|spec|roadmap)$"
_STEP_KEY = rb"(?i)\bnext_?(?:step|action)s?\"? ?[:=]\s*[-\[\"A-Za-z]"
_PLAIN_STEMS = frozenset((*COMMON_NAMES, "state", "status", "next"))


def _is_in_a_layout(file: Traits) -> bool:
    members = [part.member for part in file.parts if not part.member.is_optional]
    is_design = not is_started(file.checkpoint) and re.search(_DOCUMENT_KIND, file.stem)
    has_tasks = file.checkpoint.progress and not is_design
    return any(has_tasks or not member.needs_tasks for member in members)


def _may_be_checklist(path: str, data: bytes) -> bool:
    return is_named_checklist(path, data) or (has_checklist_name(path) and _is_only_called_tasks(path))


def _is_only_called_tasks(path: str) -> bool:
    return squeeze(path.rpartition("/")[2].rpartition(".")[0]) in CHECKLIST_NAMES


def _is_checklist(file: Traits) -> bool:
    """In a longer document, boxes that nobody has ticked are mostly acceptance criteria."""
    checkpoint = file.checkpoint
    if not (checkpoint.progress and _may_be_checklist(file.path, checkpoint.data)):
        return False
    if re.search(_NOT_ONE_TASK, f"{file.name} {checkpoint.title}"):
        return False
    if is_started(checkpoint):
        return True
    if "checklist" in file.name or "test" in file.name:
        return False  # it is ticked afresh for each release
    return _is_only_called_tasks(file.path) or len(checkpoint.tasks) > len(checkpoint.entries) / 3


def _has_another_name(file: Traits) -> bool:
    return not (has_checkpoint_name(file.name) or file.in_series)


def _is_plainly_named(file: Traits) -> bool:
    """Data is often named for its subject, as disable_handoff.yaml is, so it has to show more than prose."""
    if not (file.is_plainly_named and file.is_data):
        return file.is_plainly_named
    opens_with_word = squeeze(file.name).removeprefix("agent").startswith(("session", *TELLING_NAMES))
    if opens_with_word or file.in_agent_folder or file.in_series:
        return bool(file.held) or file.is_dated
    return file.labels_next or (file.labels_done and len(file.labelled) > 2)


def _has_done_and_next(file: Traits) -> bool:
    return file.labels_done and file.labels_next and (file.has_step or (bool(file.held) and file.is_telling))


def _reports_in_a_telling_place(file: Traits) -> bool:
    has_step = file.has_step and (file.labels_next or file.is_dated)
    reports = file.says_done or (file.in_agent_folder and bool(file.held))
    return file.is_telling and (has_step or (reports and (len(file.held) > 1 or file.is_dated)))


def _states_a_step(file: Traits) -> bool:
    if not (file.has_step and (file.labels_next or file.is_data)):
        return False
    return file.name.startswith(("next", "resume.")) or (
        len(file.held) > 1 and (file.is_short or file.is_dated)
    )


def _is_progress_log(file: Traits) -> bool:
    return (
        file.is_progress
        and not file.is_data
        and (file.says_done or (file.is_dated and file.stem == "progress"))
    )


def _is_report(file: Traits) -> bool:
    """It has no step, and says what was done in a log, in an agent's folder, or among other known sections."""
    if not (file.says_done and file.is_short):
        return False
    if file.is_data:
        return file.in_agent_folder and (file.is_dated or file.labels_next)
    is_status = file.name.startswith("sta") and (file.in_agent_folder or file.has_step)
    return file.is_log or is_status or len(file.held & file.labelled) >= (2 if file.is_dated else 3)


# The first that applies decides: the detector, whether the file is then a checkpoint, and why.
DETECTORS: tuple[tuple[Callable[[Traits], bool], bool, str], ...] = (
    (lookalikes.is_empty, False, "it is empty"),
    (lookalikes.is_unfilled, False, "it is an unfilled template"),
    (lookalikes.is_guide_to_its_folder, False, "it describes the files around it"),
    (_is_in_a_layout, True, "a known tool keeps it there"),
    (lookalikes.is_named_as_a_form, False, "it is named as a template"),
    (lookalikes.is_prompt_or_page, False, "it is a prompt or a published page"),
    (_is_checklist, True, "it holds tasks with states"),
    (_has_another_name, False, "it is not a list of one task's steps"),
    (lookalikes.is_manual, False, "it is a manual"),
    (lookalikes.is_named_as_a_document, False, "it is named as a design document"),
    (_is_plainly_named, True, "it is named as a handoff"),
    (lookalikes.is_program_data, False, "it is a program's data"),
    (lookalikes.is_loose_notes, False, "it is notes with no next step"),
    (lookalikes.is_long_document, False, "few of its headings are a checkpoint's"),
    (_has_done_and_next, True, "it says what is done and what is next"),
    (lookalikes.is_about_something_else, False, "it is a CV, or about another kind of checkpoint"),
    (_reports_in_a_telling_place, True, "it reports on work, where checkpoints are kept"),
    (_states_a_step, True, "it states a next step"),
    (_is_progress_log, True, "it is a log of progress"),
    (_is_report, True, "it reports on work"),
)


def recognise(path: str, data: bytes, checkpoint: Checkpoint | None) -> tuple[bool, str]:
    """Whether a file is a checkpoint, and why. One that cannot be read or parsed is, if it is worth a message."""
    if checkpoint is None or checkpoint.syntax_error:
        return _is_named_beyond_doubt(path) or re.search(_STEP_KEY, data) is not None, "it cannot be read"
    file = Traits(path, checkpoint, parts_of(path, data))
    answers = ((answer, reason) for applies, answer, reason in DETECTORS if applies(file))
    return next(answers, (False, "it does not report on work"))


def is_worth_parsing(path: str, read: Callable[[], bytes]) -> bool:
    """False only where `recognise` would say no, as it does of most files in a folder of plans."""
    if has_checkpoint_name(path.rpartition("/")[2]) or in_series_folder(path) or _is_named_beyond_doubt(path):
        return True
    data = read()
    return _may_be_checklist(path, data) or bool(parts_of(path, data))


def _is_named_beyond_doubt(path: str) -> bool:
    location = Location(path)
    if location.is_telling or _has_a_layouts_name(path):
        return True
    is_checklist = has_checklist_name(location.name) and not is_document(path)
    is_plain = squeeze(location.stem) in _PLAIN_STEMS or location.is_progress or is_checklist
    return is_plain and location.is_prose and location.is_short


def _has_a_layouts_name(path: str) -> bool:
    return any(
        not part.member.is_optional and not (part.layout.one_file and part.member.markers)
        for part in memberships(path)
    )


def is_telling(path: Path) -> bool:
    """Whether name and place alone make a file likely to be a checkpoint."""
    return Location(path.as_posix()).is_telling or _has_a_layouts_name(path.as_posix())
