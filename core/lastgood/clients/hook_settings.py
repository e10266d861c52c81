"""lastgood's handlers in the `hooks` of a client's JSON settings. Whatever else is there stays as it is."""

import json
import shlex
from collections.abc import Iterator
from typing import Any, NamedTuple

from lastgood.clients import json_text
from lastgood.clients.json_text import Route

HOOK_MARK = "lastgood hook"  # tells our hooks from the user's in a client's settings


class Handler(NamedTuple):
    """One that calls lastgood."""

    event: str
    route: Route
    fields: dict[str, Any]

    @property
    def program(self) -> str:
        """How it names lastgood. Empty if the command does anything else too, and so is the user's own."""
        command: str = self.fields["command"].strip()
        try:
            first, second, *_ = shlex.split(command)
        except ValueError:
            return ""
        if command == powershell_command(second):
            return second
        return first if command in (shell_command(first), shlex.join([first, "hook"])) else ""


def shell_command(program: str) -> str:
    folder = program.removesuffix(".exe").removesuffix("lastgood")
    return f"{shlex.quote(folder) if folder else ''}{HOOK_MARK} 2>/dev/null || true"


def powershell_command(program: str) -> str:
    quoted = program.replace("'", "''")
    return f"& '{quoted}' hook 2>$null; exit 0 # {HOOK_MARK}"


def _parse(text: str) -> Any:
    return json.loads(json_text.without_comments(text))


def _objects(items: object) -> Iterator[tuple[int, dict[str, Any]]]:
    listed = items if isinstance(items, list) else []
    return ((index, item) for index, item in enumerate(listed) if isinstance(item, dict))


def handlers(text: str) -> list[Handler]:
    listed = []
    for event, groups in _parse(text).get("hooks", {}).items():
        for position, group in _objects(groups):
            route = ("hooks", event, position)
            listed.append(Handler(event, route, group))  # Copilot CLI has no groups
            listed += [Handler(event, (*route, "hooks", at), one) for at, one in _objects(group.get("hooks"))]
    calling = (one for one in listed if isinstance(one.fields.get("command"), str))
    return [one for one in calling if HOOK_MARK in one.fields["command"]]


def add(text: str, items: dict[str, dict[str, Any]], command: str) -> str:
    """Give each event its item, unless it calls lastgood already. Our own handlers get the present command."""
    present = handlers(text)
    for one in present:
        if one.program and one.fields["command"] != command:
            text = json_text.replace(text, (*one.route, "command"), command)
    if "hooks" not in _parse(text):
        text = json_text.append(text, (), {}, "hooks")
    listed = _parse(text)["hooks"]
    for event, item in items.items():
        if any(one.event == event for one in present):
            continue
        if event in listed:  # last, because Codex knows approved hooks by their position
            text = json_text.append(text, ("hooks", event), item)
        else:
            text = json_text.append(text, ("hooks",), [item], event)
    return text


def _outermost(settings: dict[str, Any], route: Route) -> Route:
    """The largest part of the settings that is there only for the handler at `route`."""
    while len(route) > 1:
        container: Any = settings
        for key in route[:-1]:
            container = container[key]
        is_group = isinstance(container, dict) and container.keys() <= {"matcher", "hooks"}
        if len(container) > 1 and not is_group:
            break
        route = route[:-1]
    return route


def remove(text: str) -> str:
    while ours := [one for one in handlers(text) if one.program]:
        text = json_text.delete(text, _outermost(_parse(text), ours[-1].route))
    return text
