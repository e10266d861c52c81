"""For every operation, on files of every shape: no text outside the chosen entry is lost."""

import json
import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest
import tomli_w
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from lastgood.base import UserError
from lastgood.edit.editable import body, editable_text
from lastgood.edit.intents import Intent, Op, Outcome
from lastgood.edit.merge import only_inserts
from lastgood.edit.splicer import Splicer
from lastgood.model.checkpoint import Role
from lastgood.vocabulary.labels import vocabulary
from lastgood.vocabulary.states import marked_state

# Each @ becomes a word of its own, so that any loss shows.
BLOCKS = [
    *(
        "## Next",
        "## Done",
        "## Open questions",
        "## Backlog",
        "## 2026-03-09",
        "Next:",
        "### @",
        "---",
        "",
        "",
    ),
    *("- @", "1. @", "- [ ] @", "- [x] @", "  - @", "- @\n  @", "- @. @ @.", "- **@**: @", "> @", "@", "@:"),
    *("Next: @", "**Goal:** @", "Done: @. Next: @", "It works @. The next step is to fix @. Keep @."),
    *("| @ | @ |\n|-|-|\n| @ | @ \\| @ |\n| @ | @ |", "| @ | @ |", "```@\n@\n@\n```", "```", "<!-- @ -->"),
    *("- @ <!-- @ -->", "<next>@</next>", "## Next step: @", "- None. @", "- [@](@)", "[@]: @"),
]
FORMATS = {
    "a.json": (lambda value: json.dumps(value, indent=2), json.loads),
    "a.yaml": (yaml.safe_dump, yaml.safe_load),
    "a.toml": (tomli_w.dumps, tomllib.loads),
}
MEMBERS = st.sampled_from(
    ["@", "@. @ @.", {"title": "@", "run": "@"}, {"id": "@", "task": "@", "status": "todo"}]
)
VALUES = MEMBERS | st.lists(MEMBERS, max_size=3) | st.just("1. @\n2. @")
KEYS = st.sampled_from(["next", "next_step", "tasks", "done", "open", "decisions", "other"])

prose = st.tuples(
    st.lists(st.sampled_from(BLOCKS), min_size=1, max_size=8), st.sampled_from(["\n", "\r\n"])
).map(lambda drawn: ("a.md", "\n".join(drawn[0]).replace("\n", drawn[1])))
records = st.tuples(
    st.sampled_from(list(FORMATS)), st.dictionaries(KEYS, VALUES, min_size=1, max_size=4)
).map(lambda drawn: (drawn[0], FORMATS[drawn[0]][0](json.loads(numbered(json.dumps(drawn[1]))))))
files = st.one_of(prose, prose, records).map(lambda file: (file[0], numbered(file[1]).encode()))
typed = st.lists(
    st.sampled_from([*"ab é字\"'#|:-*`\\<>[]{},=%&!\n\n", "---", "- ", "1. ", "```", "Done: ", "true"]),
    max_size=8,
).map(lambda parts: "x" + "".join(parts))
steps = typed.filter(lambda text: marked_state(text) is None)  # one that reads as done is refused


def numbered(text):
    numbers = iter(range(1000))
    return re.sub("@", lambda _: f"zq{next(numbers)}x", text)


def unnumbered(data):
    return re.sub(rb"\d+(?=[.)] )", b"", data)


def words(data):
    return Counter(re.findall(rb"zq\d+x", data))


def squashed(text):
    return "".join(text.replace("\\", "").split())


def edited(name, data, intent):
    """None if it is refused."""
    try:
        edit = Splicer(data, Path(name), vocabulary()).edit(intent)
    except UserError:
        return None
    if name in FORMATS:
        FORMATS[name][1](edit.after.data.decode())
    return edit


def read(name, data):
    return Splicer(data, Path(name), vocabulary()).checkpoint


@pytest.mark.parametrize("op", [op for op in Op if op not in (Op.SET_NEXT, Op.PUSH_NEXT)])
@settings(max_examples=settings().max_examples // 3)
@given(file=files, choice=st.integers(0, 20), text=typed, role=st.sampled_from(Role))
def test_an_operation_on_an_entry(op, file, choice, text, role):
    name, data = file
    checkpoint = read(name, data)
    if not checkpoint.entries:
        return
    index = choice % len(checkpoint.entries)
    if edit := edited(name, data, Intent.on(checkpoint, index, op, text, role)):
        entry = checkpoint.entries[index]
        chosen = {
            Op.DELETE: data[entry.start : entry.end],
            Op.CHANGE: editable_text(checkpoint, index).encode(),
        }
        assert words(data) - words(edit.after.data) <= words(chosen.get(op, b""))


@given(file=files, choice=st.integers(0, 20))
def test_typing_a_word_changes_the_file_by_that_word(file, choice):
    name, data = file
    checkpoint = read(name, data)
    if not checkpoint.entries:
        return
    index = choice % len(checkpoint.entries)
    text = re.sub(r"zq\d+x", r"\g<0>now", editable_text(checkpoint, index), count=1)
    edit = edited(name, data, Intent.on(checkpoint, index, Op.CHANGE, text))
    assert edit.after.data.replace(b"xnow", b"x") == data and (b"xnow" in edit.after.data) == ("xnow" in text)


@pytest.mark.parametrize("op", [Op.SET_NEXT, Op.PUSH_NEXT])
@given(file=files, text=typed)
def test_a_new_step_reads_back_and_removes_at_most_the_text_of_a_sure_one(op, file, text):
    name, data = file
    if edit := edited(name, data, Intent(op=op, text=text)):
        old, new = edit.before, edit.after
        assert squashed(body(new, new.step)) == squashed(text)
        if edit.outcome == Outcome.REPLACED:
            assert op == Op.SET_NEXT and old.sure and len(old.family(old.step)) == 1
            assert words(data) - words(new.data) == words(old.next_step.text.encode())
        else:
            assert only_inserts(unnumbered(data), unnumbered(new.data))


@given(file=files, text=typed, role=st.sampled_from(Role))
def test_adding_only_adds(file, text, role):
    name, data = file
    if edit := edited(name, data, Intent(op=Op.ADD, text=text, role=role)):
        assert words(edit.after.data) == words(data)
        assert name in FORMATS or only_inserts(unnumbered(data), unnumbered(edit.after.data))


@given(file=files)
def test_an_ordinary_step_fits_any_file_and_is_then_sure(file):
    after = edited(*file, Intent(op=Op.SET_NEXT, text="Tag the release")).after
    assert after.sure and after.next_step.text == "Tag the release"


@pytest.mark.parametrize(
    "text", [b"## Next\n- old\n- later\n## Done\n- one\n", b"Next: old\nDone: one\n", b"## Done\n- one\n"]
)
@given(step=steps)
def test_whatever_is_typed_fits_the_usual_files(text, step):
    new = edited("a.md", text, Intent(op=Op.SET_NEXT, text=step)).after
    assert squashed(body(new, new.step)) == squashed(step)
    assert [entry.text for entry in new.entries if entry.role == Role.DONE] == ["one"]


@pytest.mark.parametrize("name", FORMATS)
@given(step=steps, is_listed=st.booleans())
def test_the_real_parser_sees_one_value_changed(name, step, is_listed):
    dump, load = FORMATS[name]
    intent = Intent(op=Op.SET_NEXT, text=step)
    content = {
        "goal": "é",
        "next": ["old", "later"] if is_listed else "old",
        "done": [{"title": "one", "n": 1}],
    }
    after = load(edited(name, dump(content).encode(), intent).after.data.decode())
    assert after == content | {"next": [intent.cleaned_text, "later"] if is_listed else intent.cleaned_text}
