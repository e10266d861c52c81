"""python -m docs.generate, from tests/: the pages and pictures that are made from the product itself."""

import asyncio
import os
import re
import tempfile
import time
from pathlib import Path

from lastgood_tui.actions import GROUPS
from lastgood_tui.cli.commands.rule import page
from lastgood_tui.marks import LEGEND
from support.driving import shop, using
from support.samples import DOUBTFUL
from support.sandbox import Sandbox

DOCS = Path(__file__).parents[2] / "docs"
_KEYS = """# Keys

<!-- Made by `python -m docs.generate` in tests/. -->

`?` shows this list in the app, and Ctrl+P finds any action by name. The footer offers the keys that answer the
selected flag. To move a key, use the action's name in the [settings](settings.md#keys).

- **Panes.** Errors and warnings come first in their pane, then new changes in Done. Long entries fold until selected,
  and Enter opens a finished phase. Panes with no room become tabs. From 110 columns there are two columns, and
  Details follows the cursor. Enter shows the whole of an entry that is taller than its pane.
- **Mouse.** A click selects, a double click explains, the wheel scrolls, and dragging copies text. The footer's keys
  and the tabs can be clicked.
- **Editor.** Enter saves, Ctrl+N starts a new line, Ctrl+U clears, and Esc leaves and keeps the draft. A line that
  starts with `- ` becomes a sub-item.
- **A guessed step.** `e` lists the candidates. Enter writes one to the file as the stated step, and `e` again types a
  new one.
- **Search.** `/` narrows the panes, or the overview, as you type. Enter keeps the matches, and Esc clears them.
- **History.** It opens on the suggested revision, if there is one. `W` makes a [worktree](history.md) with the
  selected revision's code, and `R` restores only the checkpoint. After either, `X` records the abandoned path. `*`
  marks the last good one, Space picks a revision to compare others with, `r` makes a brief, `v` shows the file as it
  was, and `J` and `K` scroll the changes.

The app follows whichever checkpoint is written last until you press a key. After that, `o` switches.
"""


def pages():
    tables = [
        f"## {title}\n\n| Keys | Action | Name |\n|---|---|---|\n"
        + "".join(
            f"| {' '.join(f'`{key}`' for key in action.keys.split())} | {action.title} | `{action.name}` |\n"
            for action in actions
        )
        for title, actions in GROUPS.items()
    ]
    marks = "## Marks\n\n| Mark | Meaning |\n|---|---|\n" + "".join(
        f"| {mark} | {meaning} |\n" for (mark, _), meaning in LEGEND.items()
    )
    return {"rules.md": page(), "keys.md": "\n".join([_KEYS, *tables, marks])}


async def picture(box, size):
    async with using(box, size=size) as user:
        await user.press("3 g j")
        await user.rest()
        assert "missing-symbol" in user.text, user.text
        svg = user.app.export_screenshot(title="lastgood").replace("<svg ", '<svg xml:space="preserve" ', 1)
        return re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)


def main():
    for name, text in pages().items():
        (DOCS / name).write_text(text, encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        box = Sandbox(folder)
        os.environ.clear()
        os.environ.update(box.env)
        time.tzset()
        shop(
            box, DOUBTFUL.replace("Cookie shim removed in 9be01d2", "Added `revoke_all()` to `src/store.py`")
        )
        (DOCS / "screen.svg").write_text(asyncio.run(picture(box, (120, 28))), encoding="utf-8")


if __name__ == "__main__":
    main()
