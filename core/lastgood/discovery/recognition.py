"""Tell a checkpoint from a lookalike. The less its name and place say, the more its content must."""

import re
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from lastgood.discovery import lookalikes
from lastgood.discovery.hints import is_named_checklist, parts_of
from lastgood.discovery.traits import Location, Traits
from lastgood.layouts.known import memberships
from lastgood.model.checkpoint import Role, TaskState
from lastgood.paths import (
    CHECKLIST_NAMES,
    COMMON_NAMES,
    TELLING_NAMES,
    has_checklist_name,
    has_checkpoint_name,
    in_series_folder,
    squeeze,
)

_TITLED_AS_HANDOFF = r"(?i)hand(?:off|over)$|^hand(?:off|over)(?::| [—–-])"
_NOT_ONE_TASK = r"(?i)road-?map|wish-?list|backlog|\bideas\b"
_STEP_KEY = rb"(?i)\bnext_?(?:step|action)s?\"? ?[:=]\s*[-\[\"A-Za-z]"
_PLAIN_STEMS = frozenset((*COMMON_NAMES, "state", "status", "next"))


class Recognition(Struct, frozen=True):
    is_checkpoint: bool
    reason: str


def _is_in_a_layout(file: Traits) -> bool:
    members = [part.member for part in file.parts if not part.member.is_optional]
    return any(file.checkpoint.progress or not member.needs_tasks for member in members)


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
    if any(checkpoint.entries[index].state != TaskState.OPEN for index in checkpoint.tasks):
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


def _is_named_for_its_subject(file: Traits) -> bool:
    return file.is_plainly_named


def _is_titled_as_handoff(file: Traits) -> bool:
    is_titled = bool(re.search(_TITLED_AS_HANDOFF, file.checkpoint.title))
    if is_titled and file.name.startswith("hand") and file.has_step and len(file.held) > 2:
        return True
    is_named = (file.ends_in_kind and file.is_dated) or (is_titled and file.labels_done)
    reports = Role.DONE in file.held and len(file.held) > 1
    return is_named and reports and not lookalikes.is_about_something_else(file)


def _has_done_and_next(file: Traits) -> bool:
    return file.labels_done and file.labels_next and (file.has_step or (bool(file.held) and file.is_telling))


def _reports_in_a_telling_place(file: Traits) -> bool:
    has_step = file.has_step and (file.labels_next or file.is_dated)
    reports = file.says_done or (file.in_agent_folder and bool(file.held))
    return file.is_telling and (has_step or (reports and (len(file.held) > 1 or file.is_dated)))


def _is_record_of_work(file: Traits) -> bool:
    """JSON, YAML or TOML."""
    if not file.is_data:
        return False
    if file.has_step and len(file.held) > 1 and (file.is_short or (file.is_dated and file.says_done)):
        return True
    if file.in_agent_folder and file.labels_done and file.labels_next:
        return True
    is_kept = file.in_agent_folder or (file.is_progress and len(file.labelled) > 2)
    return is_kept and file.says_done and file.is_dated


def _states_a_step(file: Traits) -> bool:
    if file.is_data or not file.has_step:
        return False
    if file.stem == "resume" or file.name.startswith("next"):
        return file.labels_next or (file.stem == "resume" and file.says_done)
    return file.labels_next and len(file.held) > 1 and (file.is_short or file.is_dated)


def _is_progress_log(file: Traits) -> bool:
    if file.is_data or not file.is_progress:
        return False
    if file.is_dated and file.stem == "progress":
        return True
    return file.says_done and (file.is_short or file.is_dated or file.name.endswith("progress.txt"))


def _is_report(file: Traits) -> bool:
    """Prose with a short name and no step."""
    if file.is_data or not file.is_short:
        return False
    kinds = len(file.held & file.labelled | file.held & {Role.DONE})
    if file.labels_done and kinds >= (2 if file.is_dated else 3):
        return True
    if file.is_log:
        return file.says_done or len(file.labelled) > 2
    is_status = file.name.startswith("sta") and ((file.is_dated and file.has_step) or file.in_agent_folder)
    return is_status and file.says_done


def _yes(reason: str) -> Recognition:
    return Recognition(is_checkpoint=True, reason=reason)


def _no(reason: str) -> Recognition:
    return Recognition(is_checkpoint=False, reason=reason)


# The first detector that applies decides.
DETECTORS: tuple[tuple[Callable[[Traits], bool], Recognition], ...] = (
    (lookalikes.is_empty, _no("it is empty")),
    (lookalikes.is_unfilled, _no("it is an unfilled template")),
    (lookalikes.is_guide_to_its_folder, _no("it describes the files around it")),
    (_is_in_a_layout, _yes("a known tool keeps it there")),
    (lookalikes.is_named_as_a_form, _no("it is named as a template")),
    (lookalikes.is_prompt_or_page, _no("it is a prompt or a published page")),
    (_is_checklist, _yes("it holds tasks with states")),
    (_has_another_name, _no("it is no list of tasks, and is not named as a checkpoint")),
    (lookalikes.is_manual, _no("it is a manual")),
    (lookalikes.is_named_as_a_document, _no("it is named as a design document")),
    (_is_plainly_named, _yes("it is named as a handoff")),
    (_is_named_for_its_subject, _no("it is data about handoffs")),
    (lookalikes.is_program_state, _no("it is a program's own state")),
    (lookalikes.is_loose_notes, _no("it is notes with no next step")),
    (_is_titled_as_handoff, _yes("it is titled as a handoff")),
    (lookalikes.is_long_document, _no("few of its headings are a checkpoint's")),
    (_has_done_and_next, _yes("it says what is done and what is next")),
    (lookalikes.is_about_something_else, _no("it is a CV, or about another kind of checkpoint")),
    (_reports_in_a_telling_place, _yes("it reports on work, where checkpoints are kept")),
    (_is_record_of_work, _yes("it is a record of work")),
    (_states_a_step, _yes("it states a next step")),
    (_is_progress_log, _yes("it is a log of progress")),
    (_is_report, _yes("it reports on work")),
)


def needs_a_look(path: str) -> bool:
    """Whether a file has to be parsed whatever it holds."""
    return (
        has_checkpoint_name(path.rpartition("/")[2]) or in_series_folder(path) or _is_named_beyond_doubt(path)
    )


def may_be_plan(path: str, data: bytes) -> bool:
    """False for most files in a folder of plans, which spares parsing them."""
    return _may_be_checklist(path, data) or bool(parts_of(path, data))


def recognise(file: Traits) -> Recognition:
    applying = (recognition for applies, recognition in DETECTORS if applies(file))
    return next(applying, _no("it does not report on work"))


def recognise_unreadable(path: str, data: bytes) -> Recognition:
    """Whether a file that cannot be read, or does not parse, is worth a message."""
    if _is_named_beyond_doubt(path):
        return _yes("it has a checkpoint's name")
    if re.search(_STEP_KEY, data):
        return _yes("it has a key for next steps")
    return _no("it cannot be read, and its name says little")


def _is_named_beyond_doubt(path: str) -> bool:
    location = Location(path)
    if location.is_telling or _has_a_layouts_name(path):
        return True
    is_checklist = has_checklist_name(path.rpartition("/")[2])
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
