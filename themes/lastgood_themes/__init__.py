"""Themes: one TOML file each, here or in the `themes` folder beside the user's config.toml."""

import os

from lastgood.paths import config_folder
from lastgood.settings import read_toml

Theme = dict[str, str]
DEFAULT = "dark"


def _files() -> dict[str, str]:
    folders = (os.path.dirname(__file__), os.path.join(config_folder(), "themes"))
    return {
        name[:-5]: os.path.join(folder, name)
        for folder in folders
        if os.path.isdir(folder)
        for name in sorted(os.listdir(folder))
        if name.endswith(".toml")
    }


def names() -> list[str]:
    return list(_files())


def load(name: str) -> tuple[Theme, list[str]]:
    """A theme, and what is wrong with it. What it lacks or gets wrong is taken from the default."""
    from rich.color import Color, ColorParseError

    builtin = os.path.join(os.path.dirname(__file__), f"{DEFAULT}.toml")
    theme: Theme = read_toml(builtin)
    path = _files().get(name)
    if path is None:
        return theme, [f'theme: there is no "{name}"; there are {", ".join(names())}']
    try:
        given = {} if path == builtin else read_toml(path)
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
