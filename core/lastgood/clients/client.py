"""The interface that each client's adapter implements."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
lazy import json
lazy from typing import Any

from msgspec import Struct

from lastgood.base import UserError
from lastgood.files import from_home, read_text
lazy from lastgood.clients import hook_settings
lazy from lastgood.clients.events import Event
lazy from lastgood.clients.json_text import read_settings, setting, without_comments
lazy from lastgood.git import main_worktree


class ShellResult(Struct, frozen=True, kw_only=True):
    """What a client reports of a shell command."""

    status: int | None  # None if it has not ended, or the client does not say
    output: str = ""
    folder: Path | None  # where it started, or None if that is not known
    ended_there: bool = False  # `folder` is where it ended instead


class Obstacle(Struct, frozen=True):
    """Why installed hooks would not run."""

    cause: str
    fix: str


def folder_from(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or default).expanduser()


def calls_lastgood(path: Path) -> bool:
    """Whether a settings file has a hook of ours."""
    text = read_text(path)
    return bool(text) and hook_settings.HOOK_MARK in text


def turned_off(
    paths: Iterable[Path], name: str, off: bool, read: Callable[[Path], object] | None = None
) -> Obstacle | None:
    """The obstacle, if the first of these files that has the dotted setting `name` gives it the value `off`."""
    for path in paths:
        value = setting((read or read_settings)(path), *name.split("."))
        if value is off:
            return Obstacle("its hooks are turned off", f"remove {name} from {from_home(path)}")
        if isinstance(value, bool):
            break
    return None


class Client:
    """The defaults are what most of the clients do."""

    name: str
    title: str
    launch: tuple[str, ...]  # the prompt follows
    approval: str  # what the developer has to do after setup

    settings: str  # the project's file that setup writes
    other_settings: tuple[str, ...] = ()  # further files in which the user may have put the hook
    events: tuple[str, ...]
    matchers: frozendict[str, str] = frozendict()
    shares_settings = False  # a linked worktree loads the main checkout's settings
    worktree_folder = ""  # it does so only if it has this folder
    allows_comments = False
    empty_settings = "{}\n"
    skills = ".agents/skills"
    instruction_files: tuple[str, ...] = ("AGENTS.md",)
    pointer_file = ""  # the instructions that must point to the brief, where hooks cannot always give it

    follows_shell = False  # a tool call's folder is the run's, not just that of the one command
    sandboxes_commands = False  # so `lastgood run` may be unable to write to the store

    # Hooks.

    def sent(self, event: Event) -> bool:
        """Whether this client sent the event. The clients are asked in the order of `known.DETECTION_ORDER`."""
        raise NotImplementedError

    def shell_result(self, event: Event, earlier_folder: str) -> ShellResult:
        """`earlier_folder` is the folder of the run's previous event."""
        raise NotImplementedError

    def hears(self, event: Event) -> bool:
        """Whether a reply to this start, prompt, tool call or stop reaches the model."""
        return True

    def context_reply(self, event: Event, text: str) -> dict[str, Any]:
        return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}}

    # Setup.

    def user_settings(self) -> Path:
        raise NotImplementedError

    def user_skills(self) -> Path:
        return Path.home() / self.skills

    def handler(self, program: str) -> dict[str, Any]:
        """What the settings hold for each event. It must not fail when lastgood is gone: some clients block."""
        return {"type": "command", "command": hook_settings.shell_command(program), "timeout": 10}

    def hook_item(self, event: str, handler: dict[str, Any]) -> dict[str, Any]:
        """What goes into an event's list of hooks."""
        matcher = {"matcher": self.matchers[event]} if event in self.matchers else {}
        return matcher | {"hooks": [handler]}

    def connected(self, text: str | None, program: str) -> str:
        """The text of its settings file, with the hooks in it."""
        handler = self.handler(program)
        items = {event: self.hook_item(event, handler) for event in self.events}
        text = self._valid(text) if text and text.strip() else self.empty_settings
        return hook_settings.add(text, items, handler["command"])

    def disconnected(self, text: str) -> str | None:
        """The text of its settings file without the hooks, or None if nothing else is in it."""
        rest = hook_settings.remove(self._valid(text)) if text.strip() else text
        is_empty = "".join(rest.split()) == "".join(self.empty_settings.split())
        return None if is_empty and rest != text else rest

    def hooks_in(self, text: str) -> dict[str, str]:
        """By event: the path or name by which this settings file calls lastgood, if that can be told."""
        return {handler.event: handler.program for handler in hook_settings.handlers(self._valid(text))}

    def _valid(self, text: str) -> str:
        """Refuses settings that the client could not load."""
        try:
            settings = json.loads(without_comments(text) if self.allows_comments else text)
        except json.JSONDecodeError as error:
            raise UserError(f"line {error.lineno}: not valid JSON: {error.msg.lower()}") from None
        except RecursionError:
            raise UserError("not valid JSON: nested too deeply") from None
        hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
        if isinstance(hooks, dict) and all(isinstance(hooks.get(event, []), list) for event in self.events):
            return text
        raise UserError(f"its hooks are not laid out as {self.title} expects")

    # Diagnosis.

    def settings_home(self, root: Path) -> Path:
        return main_worktree(root) if self.shares_settings else root

    def settings_files(self, root: Path) -> list[Path]:
        """The files that it takes hooks from, the most specific first."""
        own = [root / name for name in (self.settings, *self.other_settings)]
        return list(dict.fromkeys([*own, self.settings_home(root) / self.settings, self.user_settings()]))

    def hook_files(self, root: Path) -> list[Path]:
        """Those of its settings files that call lastgood."""
        return list(filter(calls_lastgood, self.settings_files(root)))

    def obstacle(self, path: Path, root: Path, here: Path) -> Obstacle | None:
        """What keeps the hooks in the settings file `path` from running, for a run that starts in `here`."""
        return None

    def instructions(self, root: Path) -> dict[str, str]:
        """By file name: the project's instructions that it loads."""
        return {name: text for name in self.instruction_files if (text := read_text(root / name))}
