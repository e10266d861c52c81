"""Which checkpoint of a log is the newest. The file's order decides, unless a heading plainly says otherwise."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from lastgood.model import Stamp
from lastgood.patterns import pattern
from lastgood.reading.dates import MONTHS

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


def _day_of_year(label: str) -> int | None:
    """Roughly, for a heading such as "Jan 4"."""
    found = _NO_YEAR.match(label)
    month = found and MONTHS.get((found[1] or found[4]).lower())
    return month * 31 + int(found[2] or found[3]) if found and month else None


def tells_when(label: str) -> bool:
    """Whether a heading that gives no sure date still says when: "04/01/2027", "Jan 4" or "09:00"."""
    return bool(_SLASHED.match(label) or _CLOCK.match(label) or _NTH.match(label) or _day_of_year(label))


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


def _in_turn(label: str) -> tuple[int, ...]:
    """What orders the checkpoints of one day: a time of day, else a number."""
    if clock := _CLOCK.match(label):
        hour = int(clock[1]) % 12 + 12 * (clock[3] in "Pp") if clock[3] else int(clock[1])
        return hour, int(clock[2])
    daytime = next((at for at, word in enumerate(_DAYTIMES, 1) if re.search(rf"(?i)\b{word}\b", label)), 0)
    number = _COUNTED.search(label) or _NUMBER.match(label)
    return int(number[number.lastindex or 1]) if number else 0, daytime


def newest_of(labels: Sequence[str], stamps: Sequence[Stamp | None]) -> int:
    if not all(stamps) and (found := _by_slashed_dates(labels)) is not None:
        return found
    last = len(labels) - 1
    if not any(stamps) and (start := _day_of_year(labels[0])) and (end := _day_of_year(labels[last])):
        return last if (end - start) % 372 <= 186 else 0  # the shorter way round the year
    zoned = all(stamp.latest - stamp.earliest <= 60 for stamp in stamps if stamp)
    dates = [
        "" if not stamp else datetime.fromtimestamp(stamp.earliest, UTC).isoformat() if zoned else stamp.iso
        for stamp in stamps
    ]
    dated = [at for at, date in enumerate(dates) if date]
    if len(dated) < 2:
        dated, dates = [0, last], [""] * len(dates)
    (first_date, first_turn), (last_date, last_turn) = (
        (dates[at], _in_turn(labels[at])) for at in (dated[0], dated[-1])
    )
    if first_date[:10] == last_date[:10] and len(first_date) != len(last_date):
        first_date = last_date = ""  # a time on one side only orders nothing
    newest_first = (
        range(last + 1) if (first_date, first_turn) > (last_date, last_turn) else range(last, -1, -1)
    )
    latest = max(date[:10] for date in dates)
    return next(at for at in newest_first if dates[at][:10] in (latest, ""))
