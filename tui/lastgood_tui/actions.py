"""Every action, once. Keys, help, the palette and the documentation all come from this table."""

from typing import NamedTuple

from lastgood_tui.widgets.rows import PANES


class Action(NamedTuple):
    name: str
    keys: str
    title: str


# By the module in `handlers` that has a function for each.
GROUPS: dict[tuple[str, str], tuple[Action, ...]] = {
    ("The next step", "editing"): (
        Action("edit_next", "e", "Edit the next step"),
        Action("push_next", "E", "Put a new step first"),
        Action("promote", "p", "Make this entry the next step"),
        Action("restore_step", "R", "Restore your overwritten step"),
        Action("release_step", "L", "Let your step go"),
    ),
    ("Look", "looking"): (
        Action("next_flag", "n", "Next flag"),
        Action("previous_flag", "N", "Previous flag"),
        Action("details", "enter", "Explain this entry"),
        Action("findings", "!", "List all findings"),
        Action("flagged_only", "f", "Show flagged entries only"),
        Action("search", "/", "Search"),
        Action("mark_seen", "m", "Mark the changes as seen"),
        Action("zoom", "z +", "Zoom this pane"),
        Action("raw", "v", "View the file as written"),
        Action("history", "H", "History"),
        Action("overview", "o", "Overview of all checkpoints"),
        Action("brief", "r", "Resume: preview, copy or launch the brief"),
    ),
    ("Answer a flag", "answering"): (
        Action("attach_evidence", "A", "Attach evidence"),
        Action("checked_now", "t", "Stamp as checked now"),
        Action("unverified", "w", "Mark as unverified"),
        Action("rerun", "C", "Run this entry's check again"),
        Action("dismiss", "i", "Dismiss this flag until the entry changes"),
        Action("dismiss_rule", "I", "Dismiss this rule for this file"),
        Action("undismiss", "", "Bring dismissed flags back"),
        Action("status", "s", "Set the status: active, finished, archived"),
    ),
    ("Edit", "editing"): (
        Action("change", "c", "Change this entry"),
        Action("add", "a", "Add an entry"),
        Action("delete", "d", "Delete this entry"),
        Action("tick", "x", "Tick off, or untick"),
        Action("to_done", "D", "Move to Done"),
        Action("rule_out", "X", "Move to Ruled out"),
        Action("move_up", "K", "Move this entry up"),
        Action("move_down", "J", "Move this entry down"),
        Action("undo", "u", "Undo your last edit"),
        Action("redo", "U ctrl+r", "Redo"),
        Action("open_editor", "O", "Open in $VISUAL or $EDITOR"),
        Action("copy", "y", "Copy this entry"),
    ),
    ("Move", "moving"): (
        Action("down", "j down", "Down"),
        Action("up", "k up", "Up"),
        Action("page_down", "pagedown ctrl+d", "Page down"),
        Action("page_up", "pageup ctrl+u", "Page up"),
        Action("top", "g home", "First entry"),
        Action("bottom", "G end", "Last entry"),
        Action("next_pane", "tab l right", "Next pane"),
        Action("previous_pane", "shift+tab h left", "Previous pane"),
        *(
            Action(f"pane_{number}", str(number), f"Pane: {title}")
            for number, (title, _) in enumerate(PANES, 1)
        ),
        Action("back", "escape", "Leave the search, filter or zoom"),
    ),
    ("App", "general"): (
        Action("palette", "ctrl+p :", "Palette"),
        Action("theme", "T", "Choose a theme"),
        Action("help", "? f1", "Help"),
        Action("suspend", "ctrl+z", "Suspend"),
        Action("quit", "q ctrl+c", "Quit"),
    ),
}
ACTIONS = {action.name: action for actions in GROUPS.values() for action in actions}
MODULES = {action.name: module for (_, module), actions in GROUPS.items() for action in actions}


class Keymap:
    def __init__(self, chosen: dict[str, str], source: str = "") -> None:
        """A chosen key is taken from whichever action had it."""
        from textual.keys import Keys

        self.problems = []
        self.actions = {key: action.name for action in ACTIONS.values() for key in action.keys.split()}
        named = {key.value for key in Keys} | {"space"}
        for name, keys in chosen.items():
            odd = [
                key
                for key in keys.split()
                if len(key) > 1 and key not in named and not key.startswith("alt+")
            ]
            if name not in ACTIONS or odd:
                self.problems.append(
                    f"{source}: keys.{name}: "
                    + (f'there is no key "{odd[0]}"' if odd else "there is no such action")
                )
                continue
            self.actions = {
                key: action for key, action in self.actions.items() if action != name
            } | dict.fromkeys(keys.split(), name)
        self.keys = {
            name: [key for key, action in self.actions.items() if action == name] for name in ACTIONS
        }
        self.first = {name: keys[0] if keys else "ctrl+p" for name, keys in self.keys.items()}
