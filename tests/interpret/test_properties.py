"""Fuzzing. HYPOTHESIS_PROFILE=fuzz runs these far longer, with fresh seeds."""

import json
import re
import tomllib
from pathlib import Path

import pytest
import tomli_w
import yaml
from hypothesis import given
from hypothesis import strategies as st

from lastgood.agents.brief import brief
from lastgood.edit.intents import Intent, Splicer, body
from lastgood.model.base import UserError
from lastgood.model.report import Facts
from lastgood.parse.markdown import Scanner
from lastgood.parse.rescan import Scan, rescan
from lastgood.rules.judge import judge
from lastgood.settings import Settings
from lastgood.vocabulary.labels import vocabulary
from support.inputs import checkpoint
from support.samples import NOW, parse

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


typed = st.lists(
    st.sampled_from([*"ab é字\"'#|:-*`\\<>[]{},=%&!@\n\n", "---", "- ", "1. ", "```", "Done: ", "true"]),
    max_size=8,
).map(lambda parts: "x" + "".join(parts)) | st.text(
    st.characters(codec="utf-8", exclude_categories=("Cc", "Zs", "Zl", "Zp")), min_size=1, max_size=8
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
    assert (
        len(brief(judge(Path("/p/a"), checkpoint, Facts(NOW, NOW), Settings()), Path("/p")).encode()) < 9000
    )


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
        scanner = Scanner(one, 0, vocabulary())
        last = Scan(one, 0, vocabulary(), scanner.scan())
        if not scanner.unfenced:
            assert rescan(last, other) in (None, Scanner(other, 0, vocabulary()).scan())


def test_a_large_file_reads_the_same_whatever_was_read_before():
    text = checkpoint(30_000)
    changes = [
        text.replace("STEPMARK", "new\n- step é"),
        text + "- more\n",
        text.replace("## Done", "```"),
        text,
    ]
    in_turn = [parse(one) for one in changes]
    for one, got in zip(changes, in_turn, strict=True):
        parse("---\na: b\n---\n" + text)  # leaves nothing to reuse
        assert parse(one) == got


def squash(text):
    return "".join(text.replace("\\", "").split())


def set_next(data, name, text):
    return Splicer(data, Path(name), vocabulary()).apply(Intent("set_next", text))


@given(documents(), typed)
def test_an_edit_reads_back_and_touches_only_its_span_or_is_refused(text, step):
    data, old = text.encode(), parse(text).next_step
    try:
        after = set_next(data, "a.md", step)
    except UserError:
        return
    new = parse(after)
    assert squash(body(new, new.step)) == squash(step)
    if old:
        assert after.startswith(data[: old.start]) and after.endswith(data[old.end :])
    else:
        at = next((at for at, (a, b) in enumerate(zip(data, after, strict=False)) if a != b), len(data))
        assert after.endswith(data[at:]) or text.startswith(("---", "+++"))


@pytest.mark.parametrize(
    "text",
    [
        "## Next\n- old\n- later\n## Done\n- one\n",
        "Next: old\nDone: one\n",
        "## Next\nold\n\n## Done\n- one",
        "## Done\n- one\n",
    ],
)
@given(step=typed)
def test_whatever_is_typed_fits_the_usual_files(text, step):
    new = parse(set_next(text.encode(), "a.md", step))
    assert squash(body(new, new.step)) == squash(step)
    assert [entry.text for entry in new.entries if entry.role == "done"] == ["one"]


FORMATS = {
    "a.json": (lambda value: json.dumps(value, indent=2), json.loads),
    "a.yaml": (yaml.safe_dump, yaml.safe_load),
    "a.toml": (tomli_w.dumps, tomllib.loads),
}


@pytest.mark.parametrize("name", FORMATS)
@given(old=typed, step=typed, listed=st.booleans())
def test_a_structured_edit_changes_one_value_as_the_real_parser_sees_it(name, old, step, listed):
    dump, load = FORMATS[name]
    wanted = "\n".join(part.rstrip() for part in step.strip().split("\n"))
    content = {"goal": "é", "next": [old, "later"] if listed else old, "done": [{"title": "one", "n": 1}]}
    after = load(set_next(dump(content).encode(), name, step).decode())
    assert after == content | {"next": [wanted, "later"] if listed else wanted} or wanted == old.strip()
