"""Settings: the user's config.toml, then the project's .lastgood.toml."""

import re
from collections.abc import Callable, Iterator
from enum import StrEnum, auto
from pathlib import Path
from typing import Any
lazy import tomllib

import msgspec
from msgspec import Struct

from lastgood.base import DAY, HOUR
from lastgood.model.checkpoint import Role
from lastgood.model.standing import Perishable
from lastgood.paths import config_folder

PROJECT_FILE = ".lastgood.toml"
_PROJECT_KEYS = ("places", "labels", "shelf_life", "rules_off", "send_back")
_USER_KEYS = (*_PROJECT_KEYS, "theme", "alert", "keys")
_TABLE_KEYS: dict[str, type[StrEnum]] = {"labels": Role, "shelf_life": Perishable}
_UNITS = {"m": 60.0, "h": HOUR, "d": DAY, "w": 7 * DAY}
SHELF_LIVES: dict[Perishable, float] = {
    Perishable.TEST: 2 * DAY,
    Perishable.BRANCH: 2 * DAY,
    Perishable.CI: DAY,
    Perishable.SERVICE: DAY,
    Perishable.APPROVAL: 7 * DAY,
    Perishable.VALUE: DAY,
    Perishable.STATUS: 14 * DAY,
}


class Alert(StrEnum):
    BELL = auto()
    NOTIFY = auto()
    OFF = auto()


class Settings(Struct, frozen=True):
    places: tuple[str, ...] = ()
    labels: dict[Role, tuple[str, ...]] = {}
    shelf_life: dict[Perishable, str] = {}
    rules_off: tuple[str, ...] = ()
    send_back: bool = True
    theme: str = "dark"
    alert: Alert = Alert.BELL
    keys: dict[str, str] = {}
    # Not read from a file:
    problems: tuple[str, ...] = ()
    origins: dict[str, str] = {}  # by key: the file that set it last

    def life(self, kind: Perishable) -> float:
        text = self.shelf_life.get(kind)
        return SHELF_LIVES[kind] if text is None else float(text[:-1]) * _UNITS[text[-1]]


def read_toml(path: str | Path) -> dict[str, Any]:
    """A small TOML file's content. Raises ValueError, naming the file."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            return tomllib.loads(file.read(1_000_000))
    except (OSError, ValueError, RecursionError) as error:
        raise ValueError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def _checked(key: str, value: Any, allowed: tuple[str, ...], in_project: bool) -> Any:
    if key not in allowed:
        raise ValueError(f"not a setting here; there are {', '.join(allowed)}")
    names = list(_TABLE_KEYS.get(key, ()))
    if names and isinstance(value, dict) and not value.keys() <= set(names):
        raise ValueError(f"not known; there are {', '.join(names)}")
    try:
        value = msgspec.convert(value, Settings.__annotations__[key])
    except msgspec.ValidationError as error:
        raise ValueError(str(error).partition(" - at ")[0]) from None
    if key == "shelf_life":
        for text in value.values():
            if not re.fullmatch(r"\d+(\.\d+)?[mhdw]", text):
                raise ValueError(f'"{text}" is not a duration such as "30m", "12h", "2d" or "1w"')
    if key == "places" and in_project:
        for place in value:
            if Path(place).anchor or place.startswith("~") or ".." in re.split(r"[/\\]", place):
                raise ValueError(f'"{place}" is outside the project')
    return value


def _each_setting(content: dict[str, Any]) -> Iterator[tuple[str, str, Any]]:
    """A table's members one by one, so that a bad one takes no other with it. With each, its full name."""
    for key, value in content.items():
        if isinstance(value, dict):
            yield from ((key, f"{key}.{name}", {name: member}) for name, member in value.items())
        else:
            yield key, key, value


def _merged(key: str, earlier: Any, value: Any) -> Any:
    """Lists and tables add to what the user's file has set. A single value replaces it."""
    if key == "labels" and earlier:
        return {role: earlier.get(role, ()) + value.get(role, ()) for role in earlier | value}
    if isinstance(earlier, dict):
        return earlier | value
    return earlier + value if isinstance(earlier, tuple) else value


def load_settings(root: Path, is_rule: Callable[[str], bool]) -> Settings:
    """A bad file or key is skipped and named in `problems`; the rest still applies."""
    values: dict[str, Any] = {}
    problems, origins = [], {}
    user_file = Path(config_folder(), "config.toml")
    for path, allowed in ((user_file, _USER_KEYS), (root / PROJECT_FILE, _PROJECT_KEYS)):
        try:
            content = read_toml(path) if path.is_file() else {}
        except ValueError as error:
            problems.append(str(error))
            continue
        for key, name, value in _each_setting(content):
            try:
                value = _checked(key, value, allowed, in_project=path != user_file)
            except ValueError as error:
                problems.append(f"{path}: {name}: {error}")
                continue
            unknown = [rule for rule in value if not is_rule(rule)] if key == "rules_off" else []
            problems += [
                f'{path}: {name}: there is no rule "{rule}"; see `lastgood rule`' for rule in unknown
            ]
            origins[key], values[key] = str(path), _merged(key, values.get(key), value)
    return Settings(**values, problems=tuple(problems), origins=origins)
