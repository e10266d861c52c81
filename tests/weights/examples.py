"""The labelled entries that the weights are fitted to."""

import subprocess
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from lastgood.analysis.backing import Backing
from lastgood.analysis.standing import statements
from lastgood.interpret.reader import read
from lastgood.model.base import UserError

HERE = Path(__file__).parent


class Example(NamedTuple):
    owner: str  # empty for a made-up entry
    is_random: bool  # and not chosen for being hard
    signs: object
    labels: dict  # by table: True, False, or None where it could go either way
    asked: dict  # by table: whether the weights have a say
    by_cues: dict  # by table: the answer without them


def _examples(owner, data, name, marks):
    """`marks` gives, by line, the two letters of the label and whether the line was drawn at random."""
    checkpoint = read(data, Path(name))
    entries = checkpoint.entries
    everything = list(range(len(entries)))
    backing, seen = Backing(checkpoint, everything), set()
    for index, statement in statements(checkpoint, everything, backing):
        entry = entries[index]
        if entry.line not in marks or entry.line in seen:
            continue
        seen.add(entry.line)
        (support, perishable), is_random = marks[entry.line]
        first = statement.by_cues()
        stands_alone = backing.of(index) is None and not (entry.depth and entry.syntax != "text")
        yield Example(
            owner,
            is_random,
            statement.signs(first),
            {
                "bare": None if support == "?" else support == "b",
                "perishable": {"p": True, "-": False}.get(perishable),
            },
            {
                "bare": statement.can_be_bare(first) and stands_alone,
                "perishable": statement.can_perish(first),
            },
            {"bare": first.support == "bare" and stands_alone, "perishable": bool(first.perishable)},
        )


def _rows(name):
    return [
        line for line in (HERE / name).read_text("utf-8").splitlines() if line and not line.startswith("# ")
    ]


def repositories():
    found = defaultdict(list)
    for row in _rows("labels.txt"):
        if "/" in row:
            files = found[row]
        else:
            files.append(row)
    return found


def real(clones):
    for repository, rows in repositories().items():
        clone = clones / repository.replace("/", "+")
        for row in rows:
            name, _, labels = row.partition(" ")
            shown = subprocess.run(
                ["git", "-C", clone, "cat-file", "blob", Path(name).stem], capture_output=True
            )
            if shown.returncode:
                print(f"{repository}: {name} is left out, since {clone} lacks it")
                continue
            drawn, _, chosen = labels.partition("|")
            marks = {int(one[:-2]): (one[-2:], one in drawn.split()) for one in f"{drawn} {chosen}".split()}
            try:
                yield from _examples(repository.partition("/")[0].lower(), shown.stdout, name, marks)
            except UserError as refusal:
                print(f"{repository}: {name} is left out: {refusal}")


def made_up():
    """Each entry stands alone under its heading."""
    for row in _rows("made_up.txt"):
        if row.startswith("## "):
            heading = row
        else:
            yield from _examples(
                "", f"# Handoff\n{heading}\n- {row[3:]}\n".encode(), "a.md", {3: (row[:2], False)}
            )
