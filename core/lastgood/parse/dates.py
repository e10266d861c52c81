"""Dates as people and agents spell them. Nothing is guessed, and nothing is read from loose prose."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from lastgood.model.base import DAY, HOUR
from lastgood.model.checkpoint import Stamp
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import cues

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
# Words before a date which say that it is not the day of writing.
ANOTHER_DAY = pattern(
    r"(?i)\b(?:due|deadline|expir|target|planned|scheduled|eta\b|release date|until|previous|prior\b"
    r"|l[ií]mite|entrega|livraison|prév|previst|échéance|vencim|frist|fällig|geplant|релиз|срок|планов)"
    r"|截止|计划|計[劃畫]|到期|预计|預計|次回|予定|期限|예정|마감"
)
_YEAR_FIRST = pattern(r"(20\d\d) ?(?:[-/.]|年|년) ?(\d\d?) ?(?:[-/.]|月|월) ?(\d\d?)(?!\d)[日일]?")
_YEAR_LAST = pattern(
    r"(?:(\d\d?)([./-])(\d\d?)\2"
    r"|(?:\d\d?[-–])?(\d\d?)(?:st|nd|rd|th|er|[.º°])?[ /-](?:de |of )?([^\W\d]{3,10})\.?,?[ /-](?:del? )?"
    r"|([^\W\d]{3,10})\.? (?:\d\d?[-–])?(\d\d?)(?:st|nd|rd|th)?,? )$"
)
_LAST_DAY = pattern(r"[/–](\d\d)(?![\w:/.-])")  # of a session that ran over midnight: 2026-08-16/17
_CHECKED = pattern(
    r"(?i)\W*(?:last )?(?:as of|(?:re-?)?(?:check|verifi|confirm|test|observ|fetch|measur)ed)(?: on| at)?\W*$"
)
# As date(1) prints it.
_UNIX = pattern(r"(?:[A-Z][a-z]{2},? )?([A-Z][a-z]{2}) +(\d\d?) \d\d:\d\d:\d\d (?:[AP]M )?(?:\S+ )?$")
_TIME = pattern(
    r"(?:[T_]|(?: ?[(（][月火水木金土日][)）])?,? (?:at |um |à |[-–—·@] )?~?)"
    r"(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?(?: ?([AaPp])\.?[Mm]\b\.?)?"
    r" ?\(?([A-Z]{1,4}(?![A-Za-z]))?(?:([+-])(\d\d?):?(\d\d)?(?![\d:]))?"
)


def _stamp(day: tuple[int, int, int], time: re.Match[str] | None, line: int) -> Stamp | None:
    try:
        midnight = datetime(*day, tzinfo=UTC)
    except ValueError:
        return None
    text, start = midnight.date().isoformat(), midnight.timestamp()
    if time is None or int(time[1]) > 23 or int(time[2]) > 59:
        return Stamp(text, start - _EAST, start + DAY + _WEST, line)
    hour, minute, second = int(time[1]), int(time[2]), min(59, int(time[3] or 0))
    if time[4]:
        hour = hour % 12 + 12 * (time[4] in "Pp")
    text += f"T{hour:02}:{minute:02}" + (f":{second:02}" if time[3] else "")
    start += hour * HOUR + minute * 60 + second
    if time[6] and int(time[7]) <= 14:
        offset = (int(time[7]) * 60 + int(time[8] or 0)) * (-1 if time[6] == "-" else 1)
    elif time[5] in _ZONES:
        offset = _ZONES[time[5]] * 60
    else:
        return Stamp(text, start - _EAST, start + 60 + _WEST, line)
    text += f"{'-' if offset < 0 else '+'}{abs(offset) // 60:02}:{abs(offset) % 60:02}"
    return Stamp(text, start - offset * 60, start - offset * 60 + (1 if time[3] else 60), line)


def find_dates(text: str, line: int) -> Iterator[tuple[int, int, Stamp | None]]:
    """The span of each date. The stamp is None where day and month could be either way round."""
    for year in YEAR.finditer(text, 0, 2000):
        start, end = year.span()
        if not text[start - 1 : start].isdigit() and (found := _YEAR_FIRST.match(text, start)):
            day, end = (int(found[1]), int(found[2]), int(found[3])), found.end()
            if (last := _LAST_DAY.match(text, end)) and 0 < int(last[1]) - day[2] < 7:
                day, end = (*day[:2], int(last[1])), last.end()
        elif found := _UNIX.search(text, max(0, start - 32), start):
            day = (int(year[0]), MONTHS.get(found[1].lower(), 0), int(found[2]))
            if stamp := _stamp(day, _TIME.match(text, found.end(2)), line):
                yield found.start(), end, stamp
            continue
        elif not text[end : end + 1].isdigit() and (
            found := _YEAR_LAST.search(text, max(0, start - 26), start)
        ):
            start = found.start()
            if found[2]:
                first, second = int(found[1]), int(found[3])
                if found[2] != "." and first != second and 0 < first <= 12 and 0 < second <= 12:
                    yield start, end, None
                    continue
                day = (int(year[0]), first, second) if second > 12 else (int(year[0]), second, first)
            else:
                month = MONTHS.get((found[5] or found[6]).lower(), 0)
                day = (int(year[0]), month, int(found[4] or found[7]))
        else:
            continue
        before, after = text[max(0, start - 1) : start], text[end : end + 2]
        if before in ("/", "-", "v", "=", ".") or re.match(r"[-_/.][A-Za-z]", after):
            continue  # part of a path, a version or an id
        time = _TIME.match(text, end)
        if stamp := _stamp(day, time, line):
            yield start, time.end() if time else end, stamp


def opens_with_date(text: str) -> bool:
    return bool(YEAR.match(text)) or any(not start for start, _, _ in find_dates(text, 0))


def epoch_date(text: str, line: int) -> Stamp | None:
    """Seconds or milliseconds since 1970."""
    text = text.partition(".")[0]
    if not (text.isascii() and text.isdigit() and len(text) in (10, 13) and text[0] in "12"):
        return None
    seconds = int(text[:10])
    return Stamp(datetime.fromtimestamp(seconds, UTC).isoformat(), seconds, seconds + 1, line)


def date_in_name(name: str) -> Stamp | None:
    found = re.search(r"(?<!\d)(20\d\d)([-_.]?)(\d\d)\2(\d\d)", name) if "20" in name else None
    return _stamp((int(found[1]), int(found[3]), int(found[4])), None, 0) if found else None


def own_date(text: str, line: int) -> tuple[Stamp | None, bool]:
    """The date an entry gives for itself, as opposed to one it mentions; and whether it leads the entry."""
    best, leads = None, False
    for start, end, stamp in find_dates(text, line):
        before, after = text[max(0, start - 40) : start], text[end : end + 2]
        near = cues(" ".join(before.split()[-2:]))
        if (
            stamp is None
            or "deadline" in near
            or text[end : end + 12].lstrip().lower().startswith(("expir", "deadline"))
        ):
            continue
        opens = start < 40 and not re.search(r"[^\W\d]", re.sub(r"^\W*[\w ]{1,12}[(\[]$", "", before))
        set_off = before.rstrip("*_` ").endswith(("(", "[", "|", "（", "【", "@")) or (
            end >= len(text.rstrip(" .)]*_`")) and before.rstrip().endswith((",", "—", "–", "-", "·", ";"))
        )
        says_so = "dated" in near or "dated" in cues(after) or before.endswith(" on ")
        # A later cell of a table may hold a date of expiry, so there the first counts.
        if (opens or set_off or says_so) and (
            best is None or (stamp.iso > best.iso and not before.endswith("| "))
        ):
            best, leads = stamp, opens
    return best, leads


def only_a_date(text: str, line: int) -> Stamp | None:
    """The date of a sub-item such as "checked 2026-03-09", which says nothing else and so dates its parent."""
    if len(text) < 60:
        for start, end, stamp in find_dates(text, line):
            before = text[:start]
            if len(before.split()) < 4 and not text[end:].strip(" .)*_") and _CHECKED.match(before):
                return stamp
    return None
