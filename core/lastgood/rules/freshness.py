"""Dates, and statements that go out of date."""

from collections.abc import Iterator

from lastgood.analysis.comparing import checks_in
from lastgood.analysis.results import check_kinds
from lastgood.analysis.staleness import is_history, is_pointer
from lastgood.analysis.statement import STORY
from lastgood.base import HOUR
from lastgood.formatting import moment
from lastgood.model.checkpoint import Entry, Role, Shape, Stamp
from lastgood.model.standing import Perishable, Standing, Support
from lastgood.rules.rule import HINT, WARNING, Case, Flag, age_of, rule, written_at
from lastgood.vocabulary.cues import cues

_KINDS = frozendict(
    {
        Perishable.TEST: "test result",
        Perishable.BRANCH: "branch state",
        Perishable.CI: "CI or pull request state",
        Perishable.SERVICE: "service state",
        Perishable.APPROVAL: "approval",
        Perishable.VALUE: "fetched value",
        Perishable.STATUS: "reported status",
    }
)
_JUDGED_BY_GIT = (Perishable.TEST, Perishable.BRANCH)
_RECEIPTS = (Perishable.TEST, Perishable.CI)
_CLOCK_SLACK = HOUR
_WIDEST_ZONE = 14 * HOUR  # from UTC


def _ageing(case: Case) -> Iterator[tuple[int, Entry, Perishable]]:
    """The entries whose age matters."""
    for index, entry, standing in case.perishables:
        if standing.perishable and not _needs_no_check(entry, standing):
            yield index, entry, standing.perishable


def _needs_no_check(entry: Entry, standing: Standing) -> bool:
    if standing.perishable == Perishable.BRANCH:
        return is_pointer(entry.full)
    if standing.perishable == Perishable.CI and is_history(entry.full):
        return True
    return standing.support == Support.CONFIRMED


def _is_within_shelf_life(case: Case, entry: Entry, kind: Perishable) -> bool | None:
    """None where its age is not known."""
    if kind in _JUDGED_BY_GIT and entry.key in case.repository.baselines:
        return True  # until the code changes, which `drifted` reports
    time, _ = written_at(entry, case.facts)
    if time is None or case.facts.now is None:
        return None
    return case.facts.now - time <= case.settings.life(kind)


def _misleads_nobody(entry: Entry, kind: Perishable) -> bool:
    """Whether its going stale does little harm: a general status, an admission such as "not pushed", or a state
    that is mentioned in passing, in a story or in the background."""
    if len(entry.full) > STORY or (entry.role == Role.NOTES and entry.shape != Shape.ITEM):
        return True
    return kind == Perishable.STATUS or (kind == Perishable.BRANCH and "unsaved" in cues(entry.full))


@rule(
    WARNING,
    HINT,
    bad="## State\n- Staging is running build 412",
    good="Updated: 2026-03-09 14:00 UTC\n\n## State\n- Staging is running build 412",
)
def no_date(case: Case) -> Iterator[Flag]:
    """Nothing says when this was so. For something that can change (a test result, a branch, a service, an
    approval) it is a hint while the time of writing is known and within its shelf life, and otherwise a warning.
    An entry inherits the date of its section, the header or the file's name."""
    checkpoint = case.checkpoint
    undated = {
        index: HINT if _is_within_shelf_life(case, entry, kind) or _misleads_nobody(entry, kind) else WARNING
        for index, entry, kind in _ageing(case)
        if not entry.stamp and kind != Perishable.STATUS
    }
    if checkpoint.unclear_date and (undated or not checkpoint.stamp):
        line, text = checkpoint.unclear_date
        severity = WARNING if WARNING in undated.values() else HINT
        problem = f"the date {text} can be read day first or month first"
        yield Flag(severity, None, problem=problem, advice="write it as YYYY-MM-DD", line=line)
    elif undated:
        for index, severity in undated.items():
            yield Flag(severity, index, problem="no date", advice="say when this was checked")
    elif checkpoint.entries and not (checkpoint.stamp or checkpoint.is_plan or case.facts.follows):
        yield Flag(HINT, None, problem="the checkpoint has no date", advice="add `Updated: YYYY-MM-DD`")


@rule(
    WARNING,
    HINT,
    bad="Updated: 2020-01-06\n\n## State\n- Staging is running build 412",
    good="## State\n- Staging is running build 412 (checked 2026-03-09 14:00 UTC)",
)
def expired(case: Case) -> Iterator[Flag]:
    """It was last checked longer ago than its shelf life. That goes for what lies outside the repository: a service,
    an approval, a fetched value, CI. Test results and branch state age by time only where git cannot say whether
    the code has changed. It is a hint for a general status, for an admission such as "not pushed", for a
    state mentioned in passing, and for a result that has a later one for the same check."""
    now = case.facts.now
    if now is None or not case.active:
        return
    stale = [one for one in _ageing(case) if _is_within_shelf_life(case, one[1], one[2]) is False]
    stale.sort(key=lambda one: written_at(one[1], case.facts)[0] or now)
    last_runs = _last_runs(case) if stale else {}
    for index, entry, kind in stale:
        is_minor = _misleads_nobody(entry, kind) or (kind in _RECEIPTS and _was_rerun(case, entry, last_runs))
        problem = f"{_KINDS[kind]} is {age_of(entry, case.facts, now).replace('~', 'about ')} old"
        yield Flag(HINT if is_minor else WARNING, index, problem=problem, advice="check again")


def _last_runs(case: Case) -> dict[str, float]:
    """By command and by kind of check: when the file's newest result for it was written."""
    newest: dict[str, float] = {}
    for _, entry, standing in case.perishables:
        time, _ = written_at(entry, case.facts)
        if time is not None and standing.perishable in _RECEIPTS:
            for check in checks_in(entry.full) | check_kinds(entry.full):
                newest[check] = max(time, newest.get(check, time))
    return newest


def _was_rerun(case: Case, entry: Entry, last_runs: dict[str, float]) -> bool:
    checks, (time, _) = checks_in(entry.full), written_at(entry, case.facts)
    return bool(checks) and time is not None and all(last_runs.get(check, time) > time for check in checks)


@rule(
    WARNING,
    HINT,
    bad="Updated: 2099-03-09\n\n## Done\n- Added src/auth.py",
    good="Updated: 2026-03-09\n\n## Done\n- Added src/auth.py",
)
def wrong_date(case: Case) -> Iterator[Flag]:
    """A stated date is later than the file was written. Models guess dates, and a date in the future makes stale
    entries look fresh. It is a hint where a wrong time zone would explain it, as when local time is marked UTC."""
    written = case.facts.written
    if written is None:
        return
    stamps = {entry.stamp for _, entry, _ in case.current if entry.role in (Role.DONE, Role.EVIDENCE)}
    future = [
        one for one in stamps | {case.checkpoint.stamp} if one and one.earliest > written + _CLOCK_SLACK
    ]
    first_on_line = {entry.line: index for index, entry, _ in reversed(case.current)} if future else {}
    for stamp in sorted(future, key=lambda stamp: stamp.line):
        is_slip = stamp.is_zoned and stamp.earliest <= written + _WIDEST_ZONE + _CLOCK_SLACK
        yield Flag(
            HINT if is_slip else WARNING,
            first_on_line.get(stamp.line),
            problem=f"dated {_as_shown(stamp)}, but written on {moment(written)}",
            advice="check the time zone" if is_slip else "correct the date",
            line=stamp.line or 1,
        )


def _as_shown(stamp: Stamp) -> str:
    """In the reader's zone, as the write time is, where the date has a zone."""
    return moment(stamp.earliest) if stamp.is_zoned else stamp.iso[:16].replace("T", " ")


@rule(
    WARNING,
    bad="Monday's \"42 tests pass\" stands unchanged under Friday's date, after changes to the code.",
    good="The tests are run again on Friday, or the entry keeps Monday's date.",
)
def carried_over(case: Case) -> Iterator[Flag]:
    """A result was copied forward word for word under a newer date while the code moved, so it looks
    fresher than it is."""
    if not case.active:
        return
    for index, _, standing in case.perishables:
        if standing.support in (Support.BARE, Support.CITED) and (first := carried_from(case, index)):
            problem = f"copied from {first}, and the code has changed since"
            yield Flag(WARNING, index, problem=problem, advice="run the check again")


def carried_from(case: Case, index: int) -> str:
    """The earlier date that a test result first stood under, if the code has changed since; otherwise empty."""
    entry = case.checkpoint.entries[index]
    if not entry.stamp or case.standings[index].perishable != Perishable.TEST:
        return ""
    sighting, baseline = case.facts.memory.sightings.get(entry.key), case.repository.baselines.get(entry.key)
    if not (sighting and baseline and baseline.changed):
        return ""
    return sighting.date if sighting.date < entry.stamp.iso[:10] else ""
