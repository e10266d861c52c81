"""What a rule is, and what it is given."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from msgspec import Struct

from lastgood.analysis.seen_checks import is_passed_suite, offered_evidence
from lastgood.formatting import span
from lastgood.model.checkpoint import Checkpoint, Entry
from lastgood.model.report import Facts, Severity
from lastgood.model.repository import Repository
from lastgood.model.standing import Standing, Support
from lastgood.model.task import Status
from lastgood.settings import Settings

ERROR, WARNING, HINT = Severity


class Flag(Struct, frozen=True, gc=False):
    """One entry's share of a finding. Flags on entries that have the same advice make one finding."""

    severity: Severity
    at: int | None  # the entry, or None for the whole file
    problem: str
    advice: str
    line: int = 1  # where there is no entry


class Case:
    """A checkpoint and all that is known about it."""

    def __init__(
        self, checkpoint: Checkpoint, facts: Facts, standings: tuple[Standing, ...], settings: Settings
    ) -> None:
        self.checkpoint, self.facts, self.standings, self.settings = checkpoint, facts, standings, settings
        self.active = facts.status == Status.ACTIVE
        self.repository = facts.repository or Repository()  # empty where git was not asked

    @cached_property
    def current(self) -> list[tuple[int, Entry, Standing]]:
        pairs = enumerate(zip(self.checkpoint.entries, self.standings, strict=True))
        return [(index, entry, standing) for index, (entry, standing) in pairs if entry.current]

    @cached_property
    def claims(self) -> list[tuple[int, Entry, Standing]]:
        return [one for one in self.current if one[2].support]

    @cached_property
    def perishables(self) -> list[tuple[int, Entry, Standing]]:
        return [one for one in self.current if one[2].perishable and not one[2].gap]

    @cached_property
    def test_run(self) -> Entry | None:
        """The first entry that reports a pass of the whole test suite, with its command or its count."""
        return next((entry for _, entry, _ in self.perishables if is_passed_suite(entry.full)), None)

    @cached_property
    def step(self) -> tuple[int, Entry] | None:
        """The next step of a task that is still going."""
        index = self.checkpoint.step
        return (index, self.checkpoint.entries[index]) if index is not None and self.active else None

    @cached_property
    def offers(self) -> dict[int, str]:
        """By the index of a bare claim: the check or the commit that backs it, as text to attach."""
        if not (self.repository.runs or self.repository.covering):
            return {}
        bare = ((index, entry) for index, entry, standing in self.claims if standing.support == Support.BARE)
        return {index: text for index, entry in bare if (text := offered_evidence(entry, self.repository))}

    def keyed[T](self, by_key: Mapping[str, T]) -> list[tuple[int, Entry, T]]:
        """The current entries that the repository has something on, each with its value."""
        current = self.current if by_key else ()
        return [(index, entry, by_key[entry.key]) for index, entry, _ in current if entry.key in by_key]


type Check = Callable[[Case], Iterable[Flag]]


class Rule(Struct, frozen=True, kw_only=True):
    name: str
    severities: str
    why: str
    bad: str
    good: str
    check: Check


def rule(*severities: Severity, bad: str, good: str) -> Callable[[Check], Rule]:
    """Make a function a rule. Its name is the function's and its reason is the docstring."""

    def define(check: Check) -> Rule:
        return Rule(
            name=check.__name__.replace("_", "-"),
            severities=", ".join(severities),
            why=" ".join((check.__doc__ or "").split()),
            bad=bad,
            good=good,
            check=check,
        )

    return define


def age_of(entry: Entry, facts: Facts, now: float) -> str:
    """How long ago an entry was most likely written, with ~ where no stated date says. Empty if unknown."""
    time, stated = written_at(entry, facts)
    if time is None:
        return ""
    if entry.stamp and time == entry.stamp.latest:
        time = (entry.stamp.earliest + entry.stamp.latest - 1) // 2
    age = span(now - time) if now - time >= 60 else "now"
    return age if stated else f"~{age}"


def written_at(entry: Entry, facts: Facts) -> tuple[float | None, bool]:
    """The latest moment at which an entry can have been written, and whether a stated date gives it."""
    sighting = facts.memory.sightings.get(entry.key)
    if entry.stamp:
        return min(entry.stamp.latest, facts.written or entry.stamp.latest), True
    baseline = facts.repository.baselines.get(entry.key) if facts.repository else None
    known = (sighting.worded if sighting else None, baseline.time if baseline else None, facts.written)
    return min(filter(None, known), default=None), False
