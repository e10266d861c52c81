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
from support.driving import shop, still_app
from support.samples import DOUBTFUL
from support.sandbox import Sandbox

DOCS = Path(__file__).parents[2] / "docs"
_KEYS = """# Keys

<!-- Made by `python -m docs.generate` in tests/. -->

`?` shows this list in the app, and Ctrl+P finds any action by name. The mouse selects, scrolls, and presses the
keys on the last line; a double click explains an entry. To move a key, use the action's name in the
[settings](settings.md#keys).

In the editor, Enter saves, Ctrl+N starts a new line, Ctrl+U clears, and Esc leaves and keeps the draft. A line
that starts with `- ` becomes a sub-item.

In the history, Space picks a revision to compare others with, `*` marks the last good one, `R` restores, `r`
makes a brief, `v` shows the file as it was, and `J` and `K` scroll the changes.
"""


def pages():
    tables = [
        f"## {title}\n\n| Keys | Action | Name |\n|---|---|---|\n"
        + "".join(
            f"| {' '.join(f'`{key}`' for key in action.keys.split())} | {action.title} | `{action.name}` |\n"
            for action in actions
        )
        for (title, _), actions in GROUPS.items()
    ]
    marks = "## Marks\n\n| Mark | Meaning |\n|---|---|\n" + "".join(
        f"| {mark} | {meaning} |\n" for mark, _, meaning in LEGEND
    )
    marks += "| `+` `~` `>` `-` | added, reworded, moved or removed since you last pressed `m` |\n"
    marks += "| 3h, ~3h | its age, by its stated date or by when it was written |\n"
    return {"rules.md": page(), "keys.md": "\n".join([_KEYS, *tables, marks])}


async def picture(box, size):
    app = still_app(box)
    async with app.run_test(size=size) as pilot:
        await pilot.pause()
        svg = app.export_screenshot(title="lastgood").replace("<svg ", '<svg xml:space="preserve" ', 1)
        return re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)


def main():
    for name, text in pages().items():
        (DOCS / name).write_text(text, encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        box = Sandbox(folder)
        os.environ.clear()
        os.environ.update(box.env)
        time.tzset()
        shop(box, DOUBTFUL)
        (DOCS / "screen.svg").write_text(asyncio.run(picture(box, (110, 22))), encoding="utf-8")


if __name__ == "__main__":
    main()
