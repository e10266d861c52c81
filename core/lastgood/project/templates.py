"""A new checkpoint."""

import re
from pathlib import Path

lazy import tomli_w

from lastgood.base import UserError
from lastgood.formatting import iso

_LONGEST_SLUG = 50


def new_path(root: Path, title: str, suffix: str) -> Path:
    """CHECKPOINT.md for the first, and a name from the title after that."""
    first = root / f"CHECKPOINT{suffix}"
    slug = "-".join(re.findall(r"\w+", title.lower()))[:_LONGEST_SLUG].strip("-")
    return root / f"checkpoint-{slug}{suffix}" if first.exists(follow_symlinks=False) and slug else first


def new_content(title: str, path: Path, now: float) -> bytes:
    title = " ".join(title.split())
    if not title:
        raise UserError("the title is empty: say what the task is")
    if path.name.lower().endswith(".toml"):
        lists = ("next", "done", "evidence", "watch_out", "decisions", "dead_ends", "open")
        return tomli_w.dumps(
            {"title": title, "created": iso(now), "goal": title} | {key: [] for key in lists}
        ).encode()
    if not path.name.lower().endswith((".md", ".markdown", ".txt")):
        raise UserError("a new checkpoint is Markdown or TOML: give it a name that ends in .md or .toml")
    headings = ("Next steps", "Done", "Evidence", "Watch out", "Decisions", "Ruled out", "Open questions")
    sections = "".join(f"\n## {heading}\n" for heading in headings)
    return f"# {title}\n\nCreated: {iso(now)}\n\n## Goal\n- {title}\n{sections}".encode()
