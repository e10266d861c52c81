"""What is known beyond the file, and what lastgood makes of it all."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from lastgood.model.checkpoint import Checkpoint, Role
from lastgood.model.instructions import Fate
from lastgood.model.memory import Change, Memory
from lastgood.model.repository import Repository
from lastgood.model.standing import Standing
from lastgood.model.task import Status

Severity = Literal["error", "warning", "hint"]

Verdict = Literal["blocked", "check", "ready"]

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "hint")


class Facts(Struct, frozen=True):
    """With no fields given, a checkpoint is judged by its text alone."""

    now: float | None = None
    written: float | None = None
    status: Status = "active"
    companions: frozenset[Role] = frozenset()  # roles that the task's other files hold
    follows: bool = False  # another file leads this task
    twin: str = ""
    loaded: bool | None = None
    hooked: bool = False
    watching: bool = False
    memory: Memory = Memory()
    changes: tuple[Change, ...] = ()  # since the revision before
    repository: Repository | None = None


class Finding(Struct, frozen=True):
    rule: str
    severity: Severity
    message: str
    lines: tuple[int, ...]
    marks: dict[int, str] = {}  # by entry index: the reason to show beside it

    @property
    def line(self) -> int:
        return self.lines[0]


class Report(Struct, frozen=True):
    path: Path
    checkpoint: Checkpoint
    facts: Facts
    standings: tuple[Standing, ...]
    findings: tuple[Finding, ...]
    fate: Fate | None = None  # of the developer's step

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    @property
    def verdict(self) -> Verdict:
        return "blocked" if self.count("error") else "check" if self.count("warning") else "ready"

    @property
    def title(self) -> str:
        return self.checkpoint.title
