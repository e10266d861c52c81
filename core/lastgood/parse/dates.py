"""Dates as people and agents spell them. Nothing is guessed, and nothing is read from loose prose."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from msgspec import Struct

from lastgood.base import DAY, HOUR
from lastgood.model.checkpoint import Stamp
from lastgood.patterns import pattern

_MONTH_NAMES = (
    "january jan enero ene janeiro januar jänner janvier janv января январь янв gennaio",
    "february feb febrero fevereiro fev februar février févr февраля февраль фев февр febbraio",
    "march mar marzo março märz mrz mars марта март мар",
    "april apr abril abr avril avr апреля апрель апр aprile",
    "may mayo maio mai мая май maggio",
    "june jun junio junho juni juin июня июнь июн giugno",
    "july jul julio julho juli juillet juil июля июль июл luglio",
    "august aug agosto ago août августа август авг",
    "september sep sept septiembre setembro set septembre сентября сентябрь сен сент settembre",
    "october oct octubre outubro out oktober okt octobre октября октябрь окт ottobre",
    "november nov noviembre novembro novembre ноября ноябрь ноя нояб",
    "december dec diciembre dic dezembro dez dezember décembre déc декабря декабрь дек dicembre",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
# Abbreviations that mean several zones (CST, IST, BST) are left out, and so count as no zone.
_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "KST": 9}
_ZONES |= {"SGT": 8, "HKT": 8, "AEST": 10, "EST": -5, "EDT": -4, "CDT": -5, "MDT": -6, "PST": -8, "PDT": -7}
_EAST, _WEST = 14 * HOUR, 12 * HOUR  # the furthest that any zone lies from UTC

YEAR = pattern(r"20\d\d")
_YEAR_FIRST = pattern(r"(20\d\d) ?(?:[-/.]|年|년) ?(\d\d?) ?(?:[-/.]|月|월) ?(\d\d?)(?!\d)[日일]?")
_YEAR_LAST = pattern(
    r"(?:(\d\d?)([./-])(\d\d?)\2"
    r"|(?:\d\d?[-–])?(\d\d?)(?:st|nd|rd|th|er|[.º°])?[ /-](?:de |of )?([^\W\d]{3,10})\.?,?[ /-](?:del? )?"
    r"|([^\W\d]{3,10})\.? (?:\d\d?[-–])?(\d\d?)(?:st|nd|rd|th)?,? )$"
)
_LAST_DAY = pattern(r"[/–](\d\d)(?![\w:/.-])")  # of a session that ran over midnight: 2026-08-16/17
# As date(1) prints it.
_UNIX = pattern(r"(?:[A-Z][a-z]{2},? )?([A-Z][a-z]{2}) +(\d\d?) \d\d:\d\d:\d\d (?:[AP]M )?(?:\S+ )?$")
_TIME = pattern(
    r"(?:[T_]|(?: ?[(（][月火水木金土日][)）])?,? (?:at |um |à |[-–—·@] )?~?)"
    r"(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?(?: ?([AaPp])\.?[Mm]\b\.?)?"
    r" ?\(?([A-Z]{1,4}(?![A-Za-z]))?(?:([+-])(\d\d?):?(\d\d)?(?![\d:]))?"
)
_NAME_GOES_ON = pattern(r"[-_/.][A-Za-z]")
_SEARCHED = 2000  # characters of a text
_BEFORE_YEAR = 32  # characters that the rest of a date can take
_WEEK = 7


class _Found(Struct, frozen=True, kw_only=True):
    start: int
    end: int
    day: tuple[int, int, int] | None  # None where day and month could be either way round
    time_at: int


def _stamp(day: tuple[int, int, int], time: re.Match[str] | None, line: int) -> Stamp | None:
    try:
        midnight = datetime(*day, tzinfo=UTC)
    except ValueError:
        return None
    text, start = midnight.date().isoformat(), midnight.timestamp()
    if time is None or int(time[1]) > 23 or int(time[2]) > 59:
        return Stamp(iso=text, earliest=start - _EAST, latest=start + DAY + _WEST, line=line)
    hour, minute, second = int(time[1]), int(time[2]), min(59, int(time[3] or 0))
    if time[4]:
        hour = hour % 12 + (12 if time[4] in "Pp" else 0)
    text += f"T{hour:02}:{minute:02}" + (f":{second:02}" if time[3] else "")
    start += hour * HOUR + minute * 60 + second
    if time[6] and int(time[7]) <= 14:
        offset = (int(time[7]) * 60 + int(time[8] or 0)) * (-1 if time[6] == "-" else 1)
    elif time[5] in _ZONES:
        offset = _ZONES[time[5]] * 60
    else:
        return Stamp(iso=text, earliest=start - _EAST, latest=start + 60 + _WEST, line=line)
    text += f"{'-' if offset < 0 else '+'}{abs(offset) // 60:02}:{abs(offset) % 60:02}"
    start -= offset * 60
    return Stamp(iso=text, earliest=start, latest=start + (1 if time[3] else 60), line=line)


def _year_first(text: str, year: re.Match[str]) -> _Found | None:
    """2026-03-09, 2026年3月9日, and the last day of 2026-03-08/09."""
    found = _YEAR_FIRST.match(text, year.start())
    if found is None or text[year.start() - 1 : year.start()].isdigit():
        return None
    day, end = int(found[3]), found.end()
    if (last := _LAST_DAY.match(text, end)) and 0 < int(last[1]) - day < _WEEK:
        day, end = int(last[1]), last.end()
    return _Found(start=year.start(), end=end, day=(int(year[0]), int(found[2]), day), time_at=end)


def _as_date_prints(text: str, year: re.Match[str]) -> _Found | None:
    """Mon Mar  9 14:05:00 UTC 2026."""
    found = _UNIX.search(text, max(0, year.start() - _BEFORE_YEAR), year.start())
    if found is None:
        return None
    day = int(year[0]), MONTHS.get(found[1].lower(), 0), int(found[2])
    return _Found(start=found.start(), end=year.end(), day=day, time_at=found.end(2))


def _year_last(text: str, year: re.Match[str]) -> _Found | None:
    """9 March 2026, March 9th, 2026, 09.03.2026 and 25/03/2026."""
    found = _YEAR_LAST.search(text, max(0, year.start() - _BEFORE_YEAR), year.start())
    if found is None or text[year.end() : year.end() + 1].isdigit():
        return None
    if found[2]:
        day, month = int(found[1]), int(found[3])
        if found[2] != "." and day != month and 0 < day <= 12 and 0 < month <= 12:
            return _Found(start=found.start(), end=year.end(), day=None, time_at=year.end())
        if month > 12:
            day, month = month, day
    else:
        day, month = int(found[4] or found[7]), MONTHS.get((found[5] or found[6]).lower(), 0)
    return _Found(start=found.start(), end=year.end(), day=(int(year[0]), month, day), time_at=year.end())


def find_dates(text: str, line: int) -> Iterator[tuple[int, int, Stamp | None]]:
    """The span of each date. The stamp is None where day and month could be either way round."""
    for year in YEAR.finditer(text, 0, _SEARCHED):
        found = _year_first(text, year) or _as_date_prints(text, year) or _year_last(text, year)
        if found is None:
            continue
        start, end, day = found.start, found.end, found.day
        if day is None:
            yield start, end, None
            continue
        if text[max(0, start - 1) : start] in ("/", "-", "v", "=", ".") or _NAME_GOES_ON.match(text, end):
            continue  # part of a path, a version or an id
        time = _TIME.match(text, found.time_at) if ":" in text[found.time_at :] else None
        if stamp := _stamp(day, time, line):
            yield start, max(end, time.end()) if time else end, stamp


def opens_with_date(text: str) -> bool:
    return bool(YEAR.match(text)) or any(not start for start, _, _ in find_dates(text, 0))


def epoch_date(text: str, line: int) -> Stamp | None:
    """Seconds or milliseconds since 1970."""
    text = text.partition(".")[0]
    if not (text.isascii() and text.isdigit() and len(text) in (10, 13) and text[0] in "12"):
        return None
    seconds = int(text[:10])
    iso = datetime.fromtimestamp(seconds, UTC).isoformat()
    return Stamp(iso=iso, earliest=seconds, latest=seconds + 1, line=line)


def date_in_name(name: str) -> Stamp | None:
    found = re.search(r"(?<!\d)(20\d\d)([-_.]?)(\d\d)\2(\d\d)", name) if "20" in name else None
    return _stamp((int(found[1]), int(found[3]), int(found[4])), None, 0) if found else None
