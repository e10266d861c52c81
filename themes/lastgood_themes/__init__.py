"""Themes: one TOML file each, here or in the `themes` folder beside the user's config.toml."""

from pathlib import Path

lazy from rich.color import Color, ColorParseError

from lastgood.paths import config_folder
from lastgood.settings import read_toml

_DEFAULT = Path(__file__).with_name("dark.toml")


def _files() -> dict[str, Path]:
    folders = (_DEFAULT.parent, Path(config_folder(), "themes"))
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}


def names() -> list[str]:
    return list(_files())


def load(name: str, origin: str = "") -> tuple[dict[str, str], list[str]]:
    """A theme's colours, and what is wrong with it. What it lacks or gets wrong is taken from the default.

    `origin` is the settings file that names it.
    """
    theme: dict[str, str] = read_toml(str(_DEFAULT))
    path = _files().get(name)
    if path is None:
        return theme, [f'{origin}: theme: there is no "{name}"; there are {", ".join(names())}']
    try:
        given = {} if path == _DEFAULT else read_toml(str(path))
    except ValueError as error:
        return theme, [str(error)]
    problems = []
    for key, value in given.items():
        try:
            if key not in theme:
                raise ColorParseError(f"not a theme's key; there are {', '.join(theme)}")
            if (key, value) != ("selection", ""):
                Color.parse(str(value))
            theme[key] = str(value)
        except ColorParseError as error:
            problems.append(f"{path}: {key}: {error}")
    return theme, problems
