"""What a file's name, place and content show. The detectors in recognition.py are written in these terms."""

import re
from functools import cached_property

from lastgood.layouts.layout import Membership
from lastgood.model.checkpoint import Checkpoint, Role, Shape, Syntax, Tag, TaskState
from lastgood.paths import PROSE_SUFFIXES, has_telling_name, in_series_folder, squeeze

_SHORT_NAME_WORDS = 3
_LONG_NAME_WORDS = 6
_REPORTING = (Tag.STEP, Tag.NEXT, Tag.TODO, Tag.RESUME, Tag.DONE, Tag.DOING, Tag.STATUS)


def is_started(checkpoint: Checkpoint) -> bool:
    """Whether one of its tasks is done or under way."""
    return any(checkpoint.entries[at].state in (TaskState.DONE, TaskState.DOING) for at in checkpoint.tasks)


class Location:
    """What a path says, before the file is read."""

    def __init__(self, path: str) -> None:
        self.path = path
        *self.folders, self.name = path.lower().split("/")
        self.stem = self.name.rpartition(".")[0]
        self.is_prose = self.name.endswith(PROSE_SUFFIXES)
        self.in_series = in_series_folder(path)
        self.in_agent_folder = any(folder.startswith(".") for folder in self.folders[-2:])
        words = len(re.findall(r"[^\W\d_]{2,}", self.name))
        # A long name with "session" or "handoff" in it is most often a design document's.
        self.is_short = words <= _SHORT_NAME_WORDS
        self.is_plainly_named = has_telling_name(self.name) and words < _LONG_NAME_WORDS

    @property
    def is_progress(self) -> bool:
        return bool(re.search(r"^progress|(?:^|[-_. ])(?:progress|work[-_]?log|scratchpad)\.", self.name))

    @cached_property
    def is_telling(self) -> bool:
        """Whether name and place alone make it likely to be a checkpoint."""
        return (
            self.is_plainly_named
            or (self.name.startswith("checkpoint") and self.stem != "checkpoints")
            or self.stem.replace("_", "-").endswith(("-handoff", "-handover", "-checkpoint"))
            or (self.in_series and self.in_agent_folder)
            or any(squeeze(folder) in ("handoff", "handoffs") for folder in self.folders[-1:])
        )


class Traits(Location):
    """Also what the file holds of the things that a checkpoint does."""

    def __init__(self, path: str, checkpoint: Checkpoint, parts: tuple[Membership, ...]) -> None:
        super().__init__(path)
        self.checkpoint, self.parts = checkpoint, parts
        self.is_data = checkpoint.syntax != Syntax.TEXT
        self.is_dated = checkpoint.stamp is not None
        self.has_step = checkpoint.step is not None
        roles = {entry.role for entry in checkpoint.entries if entry.shape != Shape.CODE}
        self.held = roles - {Role.NOTES, Role.ARTIFACTS}
        # Sections whose label says nothing else, as "Next steps" does and "Next-generation API" does not.
        plain = [section for section in checkpoint.sections if section.named and not section.says_more]
        self.labelled = {section.role for section in plain} - {Role.NOTES}
        self.reports = any(section.tag in _REPORTING for section in plain)
        self.labels_done = Role.DONE in self.labelled
        self.labels_next = Role.NEXT in self.labelled

    @property
    def says_done(self) -> bool:
        return Role.DONE in self.held and (self.labels_done or self.is_dated or self.is_progress)

    @property
    def is_log(self) -> bool:
        return any(section.episode >= 0 and section.stamp for section in self.checkpoint.sections)
