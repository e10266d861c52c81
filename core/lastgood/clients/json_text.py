"""Change a JSON settings file in place, keeping its comments and its layout."""

import json
import re
from typing import Any, NamedTuple
lazy from pathlib import Path

from lastgood.files import read_text
from lastgood.patterns import pattern

type Route = tuple[str | int, ...]  # the keys and indexes that lead to a value

_STRING_OR_COMMENT = pattern(r'("(?:[^"\\]|\\.)*")|(//[^\r\n]*|/\*[\s\S]*?\*/)')
_GAP = pattern(r"[\s,:]*")


class _Member(NamedTuple):
    start: int  # of its key, if it has one
    value: int
    end: int


def without_comments(text: str) -> str:
    """The text with spaces in place of its comments, so that offsets and lines stay the same."""
    return _STRING_OR_COMMENT.sub(lambda match: match[1] or re.sub(r"[^\r\n]", " ", match[0]), text)


def read_settings(path: Path) -> dict[str, Any]:
    """A file's settings, or none if it is missing or broken."""
    try:
        settings = json.loads(without_comments(read_text(path)))
    except ValueError, RecursionError:
        return {}
    return settings if isinstance(settings, dict) else {}


def setting(settings: Any, *keys: str) -> Any:
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings


def _skip_gap(code: str, at: int) -> int:
    gap = _GAP.match(code, at)
    return gap.end() if gap else at


def _members(code: str, opening: int) -> dict[str | int, _Member]:
    """What the object or array at this offset holds."""
    decode, members = json.JSONDecoder().raw_decode, dict[str | int, _Member]()
    at = _skip_gap(code, opening + 1)
    while code[at] not in "]}":
        key, after = decode(code, at) if code[opening] == "{" else (len(members), at)
        value = _skip_gap(code, after)
        members[key] = _Member(start=at, value=value, end=decode(code, value)[1])
        at = _skip_gap(code, members[key].end)
    return members


def _find(code: str, route: Route) -> _Member:
    start = code.index("{")
    member = _Member(start=start, value=start, end=len(code.rstrip()))
    for key in route:
        member = _members(code, member.value)[key]
    return member


def _indent_at(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]


def replace(text: str, route: Route, value: object) -> str:
    member = _find(without_comments(text), route)
    return text[: member.value] + json.dumps(value, ensure_ascii=False) + text[member.end :]


def append(text: str, route: Route, value: object, key: str | None = None) -> str:
    """Add a last item to an array, or with `key` a last member to an object."""
    code = without_comments(text)
    container = _find(code, route)
    newline = "\r\n" if "\r\n" in text else "\n"
    indented = re.search(r"\n([ \t]+)\S", code)
    step, outer = indented[1] if indented else "  ", _indent_at(text, container.value)
    last = len(code[: container.end - 1].rstrip())  # where the comma goes
    after = len(text[: container.end - 1].rstrip())  # past any comment there
    comma = "" if last == container.value + 1 else ","
    label = "" if key is None else f"{json.dumps(key)}: "
    is_one_line = "\n" not in text[after : container.end]
    if comma and is_one_line:
        added = f" {label}{json.dumps(value, ensure_ascii=False)}"
    else:
        lines = f"\n{label}{json.dumps(value, indent=step, ensure_ascii=False)}"
        added = lines.replace("\n", newline + outer + step) + (newline + outer if is_one_line else "")
    return text[:last] + comma + text[last:after] + added + text[after:]


def delete(text: str, route: Route) -> str:
    """Remove a value, with its key and its comma. Comments in it stay."""
    code = without_comments(text)
    member = _find(code, route)
    start = len(text[: member.start].rstrip())
    before, after = len(code[: member.start].rstrip()) - 1, len(code) - len(code[member.end :].lstrip())
    comments = [
        match[2] for match in _STRING_OR_COMMENT.finditer(text[member.start : member.end]) if match[2]
    ]
    kept = "".join(text[start : member.start] + comment for comment in comments)
    follows_comment = bool(comments) or start > before + 1
    if follows_comment and not text[member.end :].lstrip(", \t").startswith(("\n", "\r")):
        kept += "\n"  # or the comment would swallow the rest of the line
    if code[after] == ",":
        return text[:start] + kept + text[member.end : after] + text[after + 1 :]
    if code[before] == ",":
        return text[:before] + text[before + 1 : start] + kept + text[member.end :]
    return text[:start] + kept + text[member.end :]
