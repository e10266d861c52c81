"""Every action, once. Bindings, help, the palette and the documentation all come from this table."""

from collections.abc import Iterable
from typing import NamedTuple

from textual.binding import Binding
from textual.keys import Keys

from lastgood_tui.content.rows import PANES


class Action(NamedTuple):
    name: str  # the id of its binding, and its key in the settings
    keys: str
    title: str
    call: str = ""  # the Textual action, where that is not its name


GROUPS: dict[str, tuple[Action, ...]] = {
    "The next step": (
        Action("edit_next", "e", "Edit the next step"),
        Action("push_next", "E", "Put a new step first"),
        Action("promote", "p", "Make this entry the next step"),
        Action("restore_step", "R", "Restore your overwritten edit"),
        Action("release_step", "L", "Let your step or overwritten edit go"),
    ),
    "Look": (
        Action("next_flag", "n", "Next flag", "flag(1)"),
        Action("previous_flag", "N", "Previous flag", "flag(-1)"),
        Action("details", "enter", "Explain this entry and show its receipts"),
        Action("findings", "!", "List all findings"),
        Action("flagged_only", "f", "Show flagged entries only"),
        Action("search", "/", "Search"),
        Action("mark_seen", "m", "Mark the changes as seen"),
        Action("zoom", "z +", "Zoom this pane"),
        Action("raw", "v", "View the file as written"),
        Action("open_cited", "b", "Open the cited file at its line"),
        Action("history", "H", "History, and the way back"),
        Action("overview", "o", "Overview of all tasks and runs"),
        Action("other_files", "F", "The task's other files"),
        Action("brief", "r", "Resume: preview, copy or launch the brief"),
    ),
    "Answer a flag": (
        Action("attach_evidence", "A", "Attach evidence"),
        Action("checked_now", "t", "Stamp as checked now"),
        Action("unverified", "w", "Mark as unverified"),
        Action("rerun", "C", "Run this entry's check again"),
        Action("answer", "Q", "Answer the open question"),
        Action("dismiss", "i", "Dismiss this flag until the entry changes", "dismiss_flag"),
        Action("dismiss_rule", "I", "Dismiss this rule for this file"),
        Action("undismiss", "", "Bring dismissed flags back"),
        Action("status", "s", "Set the status: active, finished, archived"),
    ),
    "Edit": (
        Action("change", "c", "Change this entry"),
        Action("add", "a", "Add an entry"),
        Action("delete", "d", "Delete this entry"),
        Action("tick", "x", "Tick off, or untick"),
        Action("to_done", "D", "Move to Done"),
        Action("rule_out", "X", "Move to Ruled out"),
        Action("move_up", "K", "Move this entry up", "shift(-1)"),
        Action("move_down", "J", "Move this entry down", "shift(1)"),
        Action("undo", "u", "Undo your last edit"),
        Action("redo", "U ctrl+r", "Redo"),
        Action("open_editor", "O", "Open in $VISUAL or $EDITOR"),
        Action("copy", "y", "Copy this entry"),
    ),
    "Move": (
        Action("down", "j down", "Down", "focused.move(1)"),
        Action("up", "k up", "Up", "focused.move(-1)"),
        Action("page_down", "pagedown ctrl+d", "Page down", "focused.page(1)"),
        Action("page_up", "pageup ctrl+u", "Page up", "focused.page(-1)"),
        Action("top", "g home", "First entry", "focused.jump(-1)"),
        Action("bottom", "G end", "Last entry", "focused.jump(1)"),
        Action("next_pane", "tab l right", "Next pane", "cycle(1)"),
        Action("previous_pane", "shift+tab h left", "Previous pane", "cycle(-1)"),
        *(Action(f"pane_{key}", str(key), f"Pane: {PANES[key][0]}", f"pane({key})") for key in PANES),
        Action("back", "escape", "Leave the search, filter or zoom"),
    ),
    "App": (
        Action("palette", "ctrl+p :", "Palette", "app.command_palette"),
        Action("theme", "T", "Choose a theme"),
        Action("help", "? f1", "Help"),
        Action("suspend", "ctrl+z", "Suspend", "app.suspend_process"),
        Action("quit", "q ctrl+c", "Quit", "app.quit"),
    ),
}
ACTIONS = {action.name: action for actions in GROUPS.values() for action in actions}


def key_name(key: str) -> str:
    """Textual's name for a key, such as `question_mark`."""
    return "comma" if key == "," else next(iter(Binding.make_bindings([(key or "unbound", "")]))).key


def _key_list(name: str, keys: Iterable[str]) -> str:
    """Keys as Textual writes them. A binding must have a key, so an action with none gets one that no keyboard has."""
    return ",".join(map(key_name, keys)) or f"unbound_{name}"


def binding(name: str, call: str = "") -> Binding:
    """The binding of an action. A screen can give the same keys another `call`."""
    action = ACTIONS[name]
    return Binding(_key_list(name, action.keys.split()), call or action.call or name, action.title, id=name)


class Keymap:
    """The keys of each action under the `[keys]` setting. A chosen key is taken from whichever action had it."""

    def __init__(self, chosen: dict[str, str], source: str = "") -> None:
        self.problems: list[str] = []
        self.keys = {name: action.keys.split() for name, action in ACTIONS.items()}
        named = {key.value for key in Keys} | {"space"}
        for name, text in chosen.items():
            keys = text.split()
            unknown = [key for key in keys if not (len(key) == 1 or key in named or key.startswith("alt+"))]
            if name not in ACTIONS:
                self.problems.append(f"{source}: keys.{name}: there is no such action")
            elif unknown:
                self.problems.append(f'{source}: keys.{name}: there is no key "{unknown[0]}"')
            else:
                for had in self.keys.values():
                    had[:] = [key for key in had if key not in keys]
                self.keys[name] = keys

    def __getitem__(self, name: str) -> str:
        """The key to name in a message. The palette reaches an action that has none."""
        return next(iter(self.keys[name] or self.keys["palette"]), "")

    def hints(self, **meanings: str) -> dict[str, str]:
        """For a footer: the meanings of actions, by their keys. An action with no key is left out."""
        return {self[name]: meaning for name, meaning in meanings.items() if self.keys[name]}

    def overrides(self) -> dict[str, str]:
        """For `App.set_keymap`."""
        moved = (name for name, keys in self.keys.items() if keys != ACTIONS[name].keys.split())
        return {name: _key_list(name, self.keys[name]) for name in moved}
