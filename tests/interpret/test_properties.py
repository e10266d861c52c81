"""Fuzzing. HYPOTHESIS_PROFILE=fuzz runs these far longer, with fresh seeds."""

import re
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from lastgood.base import UserError
from lastgood.interpret.reader import read
from lastgood.model.checkpoint import ReadingHints
from lastgood.parse.markdown import scan
from lastgood.parse.page import Page
from lastgood.parse.rescan import Scan, ScanCache, rescan
from lastgood.vocabulary.labels import vocabulary
from support.inputs import checkpoint
from support.samples import parse

OPENINGS = [
    *(
        "",
        "",
        "- ",
        "- ",
        "  - ",
        "    * ",
        "1. ",
        "- [ ] ",
        "- [x] ",
        "> ",
        "# ",
        "## ",
        "### ",
        "| ",
        "\t",
        "  ",
    ),
    *("Next: ", "- Done: ", "**Goal:** ", "Date: 2026-03-09 ", "✅ ", "<!-- ", "\\", "下一步："),
]
WHOLE = [
    *(
        "",
        "",
        "---",
        "===",
        "```",
        "~~~",
        "|---|---|",
        "-->",
        "## Next",
        "## Done",
        "Watch out",
        "Next:",
        "**Done**",
    ),
    *(
        "<next>",
        "</next>",
        "<details>",
        "=== Session 2 ===",
        "## 2026-03-09",
        "+++",
        "- Next:",
        "-",
        "#",
        "|",
    ),
]
ENDINGS = [
    "",
    "",
    "",
    ":",
    ".",
    " |",
    " | b |",
    "  ",
    "\r",
    " #",
    "**",
    " 2026-03-01",
    " src/a.py:3",
    ". Next: x",
]
line = st.one_of(st.sampled_from(WHOLE), st.tuples(st.sampled_from(OPENINGS), st.sampled_from(ENDINGS)))


@st.composite
def documents(draw):
    """Lines of every shape, each with a word of its own."""
    lines = draw(st.lists(line, max_size=14))
    return "\n".join(
        one if isinstance(one, str) else f"{one[0]}zq{at}x{one[1]}" for at, one in enumerate(lines)
    )


NAMES = st.sampled_from(["a.md", "a.json", "a.yaml", "a.toml"])


def examine(data, name):
    try:
        checkpoint = parse(data, name)
    except UserError as refusal:
        assert re.search(r"line \d+|limit", str(refusal))
        return
    for entry in checkpoint.entries:
        assert 0 <= entry.start <= entry.text_start <= entry.text_end <= entry.end <= len(data)
        assert 1 <= entry.line <= entry.end_line
    assert len({entry.key for entry in checkpoint.entries}) == len(checkpoint.entries)
    assert all(0 <= one.index < len(checkpoint.entries) for one in checkpoint.candidates)


@given(st.binary(max_size=60) | st.text(max_size=80).map(lambda text: text.encode(errors="replace")), NAMES)
def test_any_bytes_are_read_or_refused_clearly(data, name):
    examine(data, name)


@given(documents(), NAMES)
def test_any_arrangement_of_shapes_is_read_or_refused_clearly(text, name):
    examine(text.encode(), Path(name))


@given(
    st.lists(
        st.sampled_from([*"[]{}:,=\"' \n\n-#&*|>.?!", "next", "a", "1", "---", "  ", '"""', "é"]), max_size=20
    ),
    NAMES,
)
def test_any_structured_text_is_read_or_refused_clearly(parts, name):
    examine("".join(parts).encode(), name)


@given(documents())
def test_no_text_is_dropped(text):
    checkpoint = parse(text)
    kept = " ".join(
        [*(entry.full for entry in checkpoint.entries), *(section.label for section in checkpoint.sections)]
    )
    in_front = text.startswith(("---", "+++"))  # where a # opens a comment
    assert in_front or set(re.findall(r"zq\d+x", text)) <= set(re.findall(r"zq\d+x", kept))


@given(documents(), documents(), documents(), st.integers(0, 6), st.integers(0, 6))
def test_a_rescan_around_a_change_gives_what_a_whole_scan_does(before, after, change, cut, skip):
    head, tail = f"{before}\n- a\n## b\n- c d".encode(), f"- e\n  f\n- g: h\n{after}".encode()
    old, new = head + b"\n" + tail, head[: len(head) - cut] + change.encode() + (b"\n" + tail)[skip:]
    for one, other in ((old, new), (new, old), (before.encode(), after.encode())):
        page = Page(one, 0, vocabulary())
        last = Scan(data=one, start=0, words=vocabulary(), blocks=scan(page))
        if not page.unfenced:
            assert rescan(last, other) in (None, scan(Page(other, 0, vocabulary())))


def test_a_large_file_reads_the_same_whatever_was_read_before():
    text = checkpoint(30_000)
    changes = [
        text.replace("STEPMARK", "new\n- step é"),
        text + "- more\n",
        text.replace("## Done", "```"),
        text,
    ]
    scans = ScanCache()
    for one in changes:
        assert read(one.encode(), Path("HANDOFF.md"), scans=scans) == parse(one)


@given(documents(), st.sampled_from(["tasks.md", "a.yaml"]))
def test_any_text_can_be_read_as_a_plan(text, name):
    hints = ReadingHints(is_plan=True, step_labels=("next",), task_labels=("done",), order_key="a")
    plan = read(text.encode(), Path(name), hints=hints)
    assert plan.step is None or plan.candidates[0].index == plan.step
    assert len(plan.tasks) == (plan.progress.total if plan.progress else 0)
