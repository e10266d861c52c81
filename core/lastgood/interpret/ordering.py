"""Which checkpoint of a log is the newest."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from lastgood.model.checkpoint import Stamp
from lastgood.parse.dates import MONTHS
from lastgood.patterns import pattern
from lastgood.vocabulary.lexicon import tokens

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
NEWEST_FIRST = pattern(
    r"(?i)(?<![a-z])(?:newest|latest|most recent|new)(?: entr(?:y|ies)| sessions?)?(?: is| are| goes| go)?"
    r"[ -](?:first|(?:at|on) (?:the )?top)|reverse.chron|\bprepend|倒序|最新在[上前]"
)
_MONTH = 31  # days, near enough to order them
_HALF_DAY = 720  # minutes


def _day_of_year(label: str) -> int | None:
    found = _NO_YEAR.match(label)
    month = found and MONTHS.get((found[1] or found[4]).lower())
    return month * _MONTH + int(found[2] or found[3]) if found and month else None


def _minutes(label: str) -> int | None:
    clock = _CLOCK.match(label)
    if clock is None:
        return None
    minutes = int(clock[1]) * 60 + int(clock[2])
    if clock[3]:
        return minutes % _HALF_DAY + (_HALF_DAY if clock[3] in "Pp" else 0)
    return minutes


def session_number(label: str) -> int:
    """Of a heading such as "Next steps (session 26)"; else 0."""
    found = _COUNTED.search(label) if any(map(str.isdigit, label)) else None
    return int(found[1] or found[2]) if found else 0


def tells_when(label: str, among_dates: bool) -> bool:
    """Whether a heading that gives no sure date still says when: "04/01/2027", or "Jan 4" among its like."""
    is_relative = _CLOCK.match(label) or _NTH.match(label) or _day_of_year(label)
    return bool(_SLASHED.match(label) or (is_relative and not among_dates))


# Each of these says whether a log's first heading is newer than its last, or None if it cannot tell.


def _by_day_of_year(first: str, last: str) -> bool | None:
    start, end = _day_of_year(first), _day_of_year(last)
    return (end - start) % (12 * _MONTH) > 6 * _MONTH if start and end else None  # the shorter way round


def _by_clock(first: str, last: str) -> bool | None:
    start, end = _minutes(first), _minutes(last)
    if start is None or end is None:
        return None
    dial = 2 * _HALF_DAY if max(start, end) >= _HALF_DAY + 60 else _HALF_DAY
    return (end - start) % dial > dial / 2  # the shorter way round


def _by_session(first: str, last: str) -> bool | None:
    start, end = session_number(first), session_number(last)
    return start > end if start and end and start != end else None


def _by_daytime(first: str, last: str) -> bool | None:
    start, end = (next(filter(_DAYTIMES.__contains__, tokens(label)), "") for label in (first, last))
    return _DAYTIMES.index(start) > _DAYTIMES.index(end) if start and end else None


def _by_number(first: str, last: str) -> bool | None:
    start, end = (int(found[1]) if (found := _NUMBER.match(label)) else 0 for label in (first, last))
    return start > end if start != end else None


_BY_HEADINGS = (_by_day_of_year, _by_clock, _by_session, _by_daytime, _by_number)


def _slashed_days(labels: Sequence[str]) -> list[str] | None:
    """Dates such as 04/01/2027 as sortable days, where the log allows only one reading or both agree."""
    dates = [tuple(map(int, found.groups())) for label in labels if (found := _SLASHED.match(label))]
    readings = [
        [f"{year}-{month:02}-{day:02}" for day, month, year in reading]
        for reading in (dates, [(second, first, year) for first, second, year in dates])
        if len(dates) == len(labels) and all(month <= 12 for _, month, _ in reading)
    ]
    return readings[0] if len({days.index(max(days)) for days in readings}) == 1 else None


def _moments(labels: Sequence[str], stamps: Sequence[Stamp | None]) -> list[str]:
    """A sortable date and time for each checkpoint; empty where it has none."""
    if not all(stamps) and (days := _slashed_days(labels)):
        return days
    if all(stamp.is_zoned for stamp in stamps if stamp):
        return [datetime.fromtimestamp(stamp.earliest, UTC).isoformat() if stamp else "" for stamp in stamps]
    return [stamp.iso if stamp else "" for stamp in stamps]


def newest_of(
    labels: Sequence[str], stamps: Sequence[Stamp | None], is_later: Callable[[int, int], bool]
) -> int:
    """Dates decide which way a log runs, then its headings, then `is_later`."""
    moments = _moments(labels, stamps)
    dated = [at for at, moment in enumerate(moments) if moment]
    if len(dated) < 2:
        dated, moments = [0, len(labels) - 1], [""] * len(labels)
    first, last = dated[0], dated[-1]
    shared = min(len(moments[first]), len(moments[last]))  # a time on one side only orders nothing
    backwards = moments[first] > moments[last]
    if moments[first][:shared] == moments[last][:shared]:
        answers = [test(labels[first], labels[last]) for test in _BY_HEADINGS]
        told = next((answer for answer in answers if answer is not None), None)
        backwards = is_later(first, last) if told is None else told
    newest_day = max(moments)[:10]
    newest_first = range(len(labels)) if backwards else reversed(range(len(labels)))
    return next(at for at in newest_first if moments[at][:10] in (newest_day, ""))
