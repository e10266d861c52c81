"""A new checkpoint."""

import os
import re

from lastgood.model import Refusal
from lastgood.words.spelling import iso


def new_path(root: str, title: str, suffix: str) -> str:
    """CHECKPOINT.md for the first, and a name from the title after that."""
    first = os.path.join(root, f"CHECKPOINT{suffix}")
    slug = "-".join(re.findall(r"\w+", title.lower()))[:50].strip("-")
    return os.path.join(root, f"checkpoint-{slug}{suffix}") if os.path.lexists(first) and slug else first


def new_content(title: str, path: str, now: float) -> bytes:
    title = " ".join(title.split())
    if not title:
        raise Refusal("the title is empty")
    if path.lower().endswith(".toml"):
        import tomli_w

        lists = ("next", "done", "evidence", "watch_out", "decisions", "dead_ends", "open")
        return tomli_w.dumps(
            {"title": title, "created": iso(now), "goal": title} | {key: [] for key in lists}
        ).encode()
    if not path.lower().endswith((".md", ".markdown", ".txt")):
        raise Refusal("a new checkpoint is Markdown (.md) or TOML (.toml)")
    headings = ("Next steps", "Done", "Evidence", "Watch out", "Decisions", "Ruled out", "Open questions")
    sections = "".join(f"\n## {heading}\n" for heading in headings)
    return f"# {title}\n\nCreated: {iso(now)}\n\n## Goal\n- {title}\n{sections}".encode()
