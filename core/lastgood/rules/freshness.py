"""Dates, and statements that go out of date."""

from collections.abc import Iterator

from lastgood.analysis.staleness import is_history, is_pointer
from lastgood.formatting import moment
from lastgood.model.base import HOUR
from lastgood.model.report import Severity
from lastgood.model.standing import Perishable
from lastgood.rules.rule import Case, Flag, age_of, rule, written_at

KINDS: dict[Perishable, str] = {
    "test": "test result",
    "branch": "branch state",
    "ci": "CI or pull request state",
    "service": "service state",
    "approval": "approval",
    "value": "fetched value",
    "status": "reported status",
}


def _needs_no_check(text: str, kind: Perishable | None) -> bool:
    return (kind == "branch" and is_pointer(text)) or (kind == "ci" and is_history(text))


@rule(
    "warning, hint",
    bad="## State\n- Staging is running build 412",
    good="Updated: 2026-03-09 14:00 UTC\n\n## State\n- Staging is running build 412",
)
def no_date(case: Case) -> Iterator[Flag]:
    """Nothing says when this was so. It is a warning where the file holds something that can change
    (a test result, a branch, a service, an approval), and otherwise a hint. An entry inherits the date of its
    section, the header or the file's name."""
    checkpoint = case.checkpoint
    undated = [
        index
        for index, entry, standing in case.perishables
        if not entry.stamp
        and standing.support != "confirmed"
        and standing.perishable != "status"
        and not _needs_no_check(entry.full, standing.perishable)
    ]
    if checkpoint.unclear_date and (undated or not checkpoint.stamp):
        line, text = checkpoint.unclear_date
        problem = f"the date {text} is ambiguous between day and month"
        yield Flag("warning" if undated else "hint", None, problem, "write it as YYYY-MM-DD", line=line)
        return
    for index in undated:
        yield Flag(
            "warning",
            index,
            "no date",
            "say when this was checked",
            "{n} entries that can go stale have no date",
        )
    if not undated and not checkpoint.stamp and checkpoint.entries and not case.facts.follows:
        yield Flag("hint", None, "no date", "say when this checkpoint was written")


@rule(
    "warning, hint",
    bad="Updated: 2020-01-06\n\n## State\n- Staging is running build 412",
    good="## State\n- Staging is running build 412 (checked 2026-03-09 14:00 UTC)",
)
def expired(case: Case) -> Iterator[Flag]:
    """It was last checked longer ago than its shelf life. That goes for what lies outside the repository: a service,
    an approval, a fetched value, CI. Test results and branch state age by time only where git cannot say whether
    the code has changed. A general status, such as "ready", gets only a hint."""
    facts = case.facts
    if facts.now is None or not case.active:
        return
    stale = sorted(_past_their_life(case, facts.now))
    oldest: dict[Severity, str] = {}
    for _, index, kind in stale:
        severity: Severity = "hint" if kind == "status" else "warning"
        age = age_of(case.checkpoint.entries[index], facts, facts.now)
        many = f"{{n}} entries are up to {oldest.setdefault(severity, age.lstrip('~'))} old ({{names}})"
        problem = f"{KINDS[kind]} is {age.replace('~', 'about ')} old"
        yield Flag(severity, index, problem, "check again", many, KINDS[kind])


def _past_their_life(case: Case, now: float) -> Iterator[tuple[float, int, Perishable]]:
    """When each such entry was written, its index and its kind."""
    facts = case.facts
    for index, entry, standing in case.perishables:
        kind = standing.perishable or "value"
        if standing.support == "confirmed" or (
            kind in ("test", "branch") and facts.repository and entry.key in facts.repository.baselines
        ):
            continue
        if _needs_no_check(entry.full, kind):
            continue
        time, _ = written_at(entry, facts)
        if time is not None and now - time > case.settings.life(kind):
            yield time, index, kind


@rule(
    "warning",
    bad="Updated: 2099-03-09\n\n## Done\n- Added src/auth.py",
    good="Updated: 2026-03-09\n\n## Done\n- Added src/auth.py",
)
def wrong_date(case: Case) -> Iterator[Flag]:
    """A stated date is later than the file was written, in every time zone. Models guess dates, and a date
    in the future makes stale entries look fresh."""
    written = case.facts.written
    if written is None:
        return
    starts = {entry.line: index for index, entry, _ in reversed(case.current)}
    stamps = {entry.stamp for _, entry, _ in case.current if entry.role in ("done", "evidence")} | {
        case.checkpoint.stamp
    }
    for stamp in sorted(filter(None, stamps), key=lambda stamp: stamp.line):
        if stamp.earliest > written + HOUR:
            # Where it can be, it is given in the reader's zone, as the write time is.
            stated = moment(stamp.earliest) if stamp.is_zoned else stamp.iso[:16].replace("T", " ")
            problem = f"dated {stated}, but written on {moment(written)}"
            yield Flag(
                "warning",
                starts.get(stamp.line),
                problem,
                "correct the date",
                "{n} dates are later than the file was written",
                line=stamp.line or 1,
            )


@rule(
    "warning",
    bad="Monday's \"42 tests pass\" stands unchanged under Friday's date, after changes to the code.",
    good="The tests are run again on Friday, or the entry keeps Monday's date.",
)
def carried_over(case: Case) -> Iterator[Flag]:
    """A result was copied forward word for word under a newer date while the code moved, so it looks
    fresher than it is."""
    for index, _, standing in case.perishables if case.active else ():
        if standing.support in ("bare", "cited") and (first := carried_from(case, index)):
            yield Flag(
                "warning",
                index,
                f"copied unchanged from {first} while the code moved",
                "check again",
                "{n} results were copied forward under a newer date while the code moved",
            )


def carried_from(case: Case, index: int) -> str:
    entry, repository = case.checkpoint.entries[index], case.facts.repository
    sighting = case.facts.memory.sightings.get(entry.key)
    baseline = repository.baselines.get(entry.key) if repository else None
    moved = baseline is not None and bool(baseline.changed) and case.standings[index].perishable == "test"
    return (
        sighting.date
        if moved and sighting and entry.stamp and "" < sighting.date < entry.stamp.iso[:10]
        else ""
    )
