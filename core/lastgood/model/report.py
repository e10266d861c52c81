"""What is known beyond the file, and what lastgood makes of it all."""

from enum import StrEnum, auto
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from lastgood.model.agent_run import AgentRun, RunState
from lastgood.model.checkpoint import Checkpoint, Role
from lastgood.model.checks import CheckRun
from lastgood.model.instructions import Fate
from lastgood.model.memory import Change, LastWrite, Memory
from lastgood.model.repository import Lookup, Repository
from lastgood.model.standing import Standing, Support
from lastgood.model.task import Status

_LAST_CHECKS = 3


class Severity(StrEnum):
    """Worst first."""

    ERROR = auto()
    WARNING = auto()
    HINT = auto()


SEVERITIES = tuple(Severity)


class Verdict(StrEnum):
    BLOCKED = auto()
    CHECK = auto()
    READY = auto()


class Proof(StrEnum):
    """How much stands behind a claim, weakest first."""

    CITED = auto()  # it names something to follow up
    FOUND = auto()  # all that it names is in the repository
    PASSED = auto()  # lastgood saw its check pass on this code


class Facts(Struct, frozen=True, kw_only=True):
    """With no fields given, a checkpoint is judged by its text alone."""

    now: float | None = None
    written: float | None = None
    status: Status = Status.ACTIVE
    companions: frozenset[Role] = frozenset()  # roles that the task's other files hold
    others: frozendict[str, Checkpoint] = frozendict()  # those files, by name
    follows: bool = False  # another file leads this task
    twin: str = ""
    loaded: bool | None = None
    hooked: bool = False
    watching: bool = False
    memory: Memory = Memory()
    last_write: LastWrite = LastWrite()
    checks: tuple[CheckRun, ...] = ()  # seen in this worktree, newest first
    runs: tuple[AgentRun, ...] = ()  # those that may be about this checkpoint, the last active first
    repository: Repository | None = None

    @property
    def changes(self) -> tuple[Change, ...]:
        return self.last_write.changes

    @property
    def run_is_working(self) -> bool:
        return any(run.state in (RunState.WORKING, RunState.WAITING) for run in self.runs)


class Finding(Struct, frozen=True):
    rule: str
    severity: Severity
    message: str
    lines: tuple[int, ...]
    marks: dict[int, str] = {}  # by entry index: the reason to show beside it

    @property
    def line(self) -> int:
        return self.lines[0]


class Report(Struct, frozen=True, dict=True):
    path: Path
    checkpoint: Checkpoint
    facts: Facts
    standings: tuple[Standing, ...]
    findings: tuple[Finding, ...]  # worst first
    fate: Fate | None = None  # of the developer's step
    step_is_yours: bool = False  # the file's next step is the developer's, word for word
    offers: dict[int, str] = {}  # by entry index: evidence found for a bare claim, ready to attach

    @cached_property
    def flags(self) -> dict[int, list[Finding]]:
        """The findings on each flagged entry, worst first."""
        flags: dict[int, list[Finding]] = {}
        for finding in self.findings:
            for index in finding.marks:
                flags.setdefault(index, []).append(finding)
        return flags

    def count(self, severity: Severity) -> int:
        """The number of flags: one for each entry, by its worst finding, and one for each finding on the whole file."""
        on_entries = sum(findings[0].severity == severity for findings in self.flags.values())
        return on_entries + sum(one.severity == severity for one in self.findings if not one.marks)

    @property
    def verdict(self) -> Verdict:
        worst = self.findings[0].severity if self.findings else Severity.HINT
        return {Severity.ERROR: Verdict.BLOCKED, Severity.WARNING: Verdict.CHECK}.get(worst, Verdict.READY)

    @property
    def title(self) -> str:
        return self.checkpoint.title

    @property
    def last_checks(self) -> list[CheckRun]:
        """The newest few checks whose outcome was seen."""
        return [check for check in self.facts.checks if check.passed is not None][:_LAST_CHECKS]

    def offered_evidence(self, index: int) -> str:
        return self.offers.get(index, "")

    def proof(self, index: int) -> Proof | None:
        """What stands behind an entry, if it is a claim with anything behind it."""
        support = self.standings[index].support if self.standings else None
        if support == Support.CONFIRMED:
            return Proof.PASSED
        if support != Support.CITED:
            return None
        looked_up = self.lookups(index)
        # That a test's file exists says nothing of its result.
        is_found = looked_up and all(one.found for one in looked_up)
        return Proof.FOUND if is_found and not self.standings[index].perishable else Proof.CITED

    def lookups(self, index: int) -> tuple[Lookup, ...]:
        """The paths, commits and names of an entry that were looked up in the repository."""
        repository = self.facts.repository
        return repository.checked.get(self.checkpoint.entries[index].key, ()) if repository else ()
