"""lastgood's handlers in the `hooks` of a client's JSON settings. Whatever else is there stays as it is."""

import json
import re
import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from lastgood.clients import json_text
from lastgood.clients.events import HOOK_MARK
from lastgood.clients.json_text import Route
from lastgood.model.base import UserError

if TYPE_CHECKING:
    from lastgood.clients.client import Client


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


def _parse(text: str, client: Client) -> dict[str, Any]:
    try:
        settings = json.loads(json_text.without_comments(text) if client.allows_comments else text)
    except json.JSONDecodeError as error:
        raise UserError(f"line {error.lineno}: not valid JSON: {error.msg.lower()}") from None
    except RecursionError:
        raise UserError("not valid JSON: nested too deeply") from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not all(
        isinstance(hooks.get(event, []), list) for event in client.events
    ):
        raise UserError(f"its hooks are not laid out as {client.title} expects")
    return dict(settings)


def _objects(items: object) -> Iterator[tuple[int, dict[str, Any]]]:
    listed = items if isinstance(items, list) else []
    return ((index, item) for index, item in enumerate(listed) if isinstance(item, dict))


def handlers(text: str, client: Client) -> list[Handler]:
    listed = []
    for event, groups in _parse(text, client).get("hooks", {}).items():
        for position, group in _objects(groups):
            route = ("hooks", event, position)
            listed.append(Handler(event, route, group))  # Copilot CLI has no groups
            listed += [Handler(event, (*route, "hooks", at), one) for at, one in _objects(group.get("hooks"))]
    calling = (one for one in listed if isinstance(one.fields.get("command"), str))
    return [one for one in calling if HOOK_MARK in one.fields["command"]]


def programs(text: str, client: Client) -> dict[str, str]:
    return {handler.event: handler.program for handler in handlers(text, client)}


def add(text: str | None, client: Client, handler: dict[str, Any], in_groups: bool = True) -> str:
    text = text if text and text.strip() else "{}\n"
    present = handlers(text, client)
    for one in present:
        if one.program and one.fields["command"] != handler["command"]:
            text = json_text.replace(text, (*one.route, "command"), handler["command"])
    if "hooks" not in _parse(text, client):
        text = json_text.append(text, (), {}, "hooks")
    listed = _parse(text, client)["hooks"]
    for event in client.events:
        if any(one.event == event for one in present):
            continue
        matcher = {"matcher": client.matchers[event]} if event in client.matchers else {}
        item = matcher | ({"hooks": [handler]} if in_groups else handler)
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


def remove(text: str, client: Client) -> str | None:
    if not text.strip():
        return text
    original = text
    while ours := [one for one in handlers(text, client) if one.program]:
        text = json_text.delete(text, _outermost(_parse(text, client), ours[-1].route))
    return None if text != original and re.fullmatch(r"\s*\{\s*\}\s*", text) else text
