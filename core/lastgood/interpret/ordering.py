"""Which checkpoint of a log is the newest. The file's order decides, unless a heading plainly says otherwise."""

from collections.abc import Sequence
from datetime import UTC, datetime

from lastgood.model.checkpoint import Stamp
from lastgood.parse.dates import MONTHS
from lastgood.patterns import pattern

_NUMBER = pattern(r"\D{1,20}?(?<![(#] )(?<!\()\b(\d{1,3})\b(?![-/.:]\d)")
_SLASHED = pattern(r"\W*(\d\d?)[/-](\d\d?)[/-](20\d\d)\b")
_NO_YEAR = pattern(r"\W*(?:([A-Za-z]{3,9})\.? (\d\d?)|(\d\d?) ([A-Za-z]{3,9}))(?:$|[:,]| [-—–(])")
_CLOCK = pattern(r"\W*(\d\d?):(\d\d)(?: ?([AaPp])[Mm]\b|$|[:\]]| [-—–(A-Z])")
_COUNTED = pattern(
    r"(?i)(?:\b(?:session|round|iteration|run|part) #?|セッション ?|第)(\d{1,3})(?![-/.:]?\d)"
    r"|\b(\d\d?)(?:st|nd|rd|th) session"
)
_NTH = pattern(r"(?i)\W*(?:第\d+[次轮輪回]|\d+(?:st|nd|rd|th) session)")
_DAYTIMES = ("morning", "midday", "afternoon", "evening", "night")
_DAYTIME = pattern(rf"(?i)\b({'|'.join(_DAYTIMES)})\b")


def _day_of_year(label: str) -> int | None:
    """Roughly, for a heading such as "Jan 4"."""
    found = _NO_YEAR.match(label)
    month = found and MONTHS.get((found[1] or found[4]).lower())
    return month * 31 + int(found[2] or found[3]) if found and month else None


def tells_when(label: str, among_dates: bool) -> bool:
    """Whether a heading that gives no sure date still says when: "04/01/2027", or "Jan 4" among its like."""
    is_relative = _CLOCK.match(label) or _NTH.match(label) or _day_of_year(label)
    return bool(_SLASHED.match(label) or (is_relative and not among_dates))


def _by_slashed_dates(labels: Sequence[str]) -> int | None:
    """The newest, where it is the same whether the day or the month comes first."""
    dates = [tuple(map(int, found.groups())) for label in labels if (found := _SLASHED.match(label))]
    if len(dates) < len(labels):
        return None
    readings = (
        [(year, two, one) for one, two, year in dates],
        [(year, one, two) for one, two, year in dates],
    )
    latest = {
        max(range(len(days)), key=lambda at: (days[at], at if days[0] <= days[-1] else -at))
        for days in readings
        if all(month <= 12 for _, month, _ in days)
    }
    return latest.pop() if len(latest) == 1 else None


def _minutes(label: str) -> int | None:
    clock = _CLOCK.match(label)
    if clock is None:
        return None
    return (int(clock[1]) % 12 + 12 * (clock[3] in "Pp") if clock[3] else int(clock[1])) * 60 + int(clock[2])


def session_number(label: str) -> int:
    """Of a heading such as "Next steps (session 26)"; else 0."""
    found = _COUNTED.search(label) if any(map(str.isdigit, label)) else None
    return int(found[1] or found[2]) if found else 0


def _number(label: str) -> int:
    number = _NUMBER.match(label)
    return int(number[1]) if number else 0


def _runs_backwards(first: str, last: str) -> bool:
    """Whether the headings at the ends of one day's log put its newest part first. Only like is compared with like."""
    if (start := _minutes(first)) is not None and (end := _minutes(last)) is not None:
        dial = 1440 if max(start, end) >= 780 else 720
        return (end - start) % dial > dial / 2  # the shorter way round the clock
    if (start := session_number(first)) and (end := session_number(last)):
        return start > end
    if (one := _DAYTIME.search(first)) and (other := _DAYTIME.search(last)):
        return _DAYTIMES.index(one[1].lower()) > _DAYTIMES.index(other[1].lower())
    return _number(first) > _number(last)


def newest_of(labels: Sequence[str], stamps: Sequence[Stamp | None]) -> int:
    if not all(stamps) and (found := _by_slashed_dates(labels)) is not None:
        return found
    last = len(labels) - 1
    if not any(stamps) and (start := _day_of_year(labels[0])) and (end := _day_of_year(labels[last])):
        return last if (end - start) % 372 <= 186 else 0  # the shorter way round the year
    zoned = all(stamp.is_zoned for stamp in stamps if stamp)
    dates = [
        "" if not stamp else datetime.fromtimestamp(stamp.earliest, UTC).isoformat() if zoned else stamp.iso
        for stamp in stamps
    ]
    dated = [at for at, date in enumerate(dates) if date]
    if len(dated) < 2:
        dated, dates = [0, last], [""] * len(dates)
    first, final = dated[0], dated[-1]
    # A time on one side only orders nothing.
    is_tie = dates[first] == dates[final] or (
        dates[first][:10] == dates[final][:10] and len(dates[first]) != len(dates[final])
    )
    backwards = _runs_backwards(labels[first], labels[final]) if is_tie else dates[first] > dates[final]
    newest_first = range(last + 1) if backwards else range(last, -1, -1)
    latest = max(date[:10] for date in dates)
    return next(at for at in newest_first if dates[at][:10] in (latest, ""))
