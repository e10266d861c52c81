import json
from pathlib import Path

import pytest

from lastgood.base import UserError
from lastgood.edit.editable import editable_text
from lastgood.edit.intents import Conflict, Intent, Op
from lastgood.edit.merge import merge
from lastgood.edit.splicer import Splicer
from lastgood.vocabulary.labels import vocabulary
from support.samples import parse

LIST = "## Next\n1. one\n   - detail\n2. two\n\n## Done\n* [x] old\n"


def edit(text, op, typed="", on="", name="a.md", **more):
    key = next((entry.key for entry in parse(text, name).entries if entry.text == on), "")
    return Splicer(text.encode(), Path(name), vocabulary()).apply(Intent(Op(op), typed, key, **more)).decode()


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.json", '{"done": [\n  "one"\n]}', '{"done": [\n  "one",\n  "NEW"\n]}'),
        (
            "a.json",
            '{"done": [{"id": 1, "name": "one"}]}',
            '{"done": [{"id": 1, "name": "one"}, {"name": "NEW"}]}',
        ),
        (
            "a.yaml",
            "done:\n  - task: one\n    n: 1\nz: 1\n",
            "done:\n  - task: one\n    n: 1\n  - task: NEW\nz: 1\n",
        ),
        ("a.toml", 'done = [\n    "one",\n]\n', 'done = [\n    "one",\n    "NEW",\n]\n'),
        ("a.toml", '[[done]]\ntext = "one"\n', '[[done]]\ntext = "one"\n\n[[done]]\ntext = "NEW"\n'),
        ("a.toml", 'goal = "g"\n', 'goal = "g"\ndone = ["NEW"]\n'),
        ("a.json", '{"completed": 3}', '{"completed": 3, "done": ["NEW"]}'),
        ("a.md", "Done: one\nNext: two\n", "Done: one\nDone: NEW\nNext: two\n"),
        ("a.md", "## Done\n- None.\n", "## Done\n- NEW\n"),
    ],
)
def test_adding(name, before, after):
    assert edit(before, "add", "NEW", name=name, role="done") == after


@pytest.mark.parametrize(
    ("op", "typed", "on", "role", "after"),
    [
        (
            "push_next",
            "zero",
            "",
            "next",
            "## Next\n1. zero\n2. one\n   - detail\n3. two\n\n## Done\n* [x] old\n",
        ),
        ("promote", "", "two", "next", "## Next\n1. two\n2. one\n   - detail\n\n## Done\n* [x] old\n"),
        ("change", "uno\n- detail", "one", "next", LIST.replace("1. one", "1. uno")),
        ("add", "three", "two", "next", LIST.replace("2. two\n", "2. two\n3. three\n")),
        ("delete", "", "one", "next", "## Next\n2. two\n\n## Done\n* [x] old\n"),
        ("down", "", "one", "next", "## Next\n1. two\n2. one\n   - detail\n\n## Done\n* [x] old\n"),
        ("up", "", "two", "next", "## Next\n1. two\n2. one\n   - detail\n\n## Done\n* [x] old\n"),
        ("tick", "", "two", "next", LIST.replace("2. two", "2. [x] two")),
        ("tick", "", "old", "done", LIST.replace("[x]", "[ ]")),
        (
            "move",
            "it ran",
            "one",
            "done",
            "## Next\n2. two\n\n## Done\n* [x] old\n* [x] one — it ran\n  - detail\n",
        ),
        (
            "move",
            "too slow",
            "two",
            "dead_ends",
            "## Next\n1. one\n   - detail\n\n## Done\n* [x] old\n\n## Ruled out\n- two — too slow\n",
        ),
        (
            "answer",
            "no",
            "two",
            "next",
            "## Next\n1. one\n   - detail\n\n## Done\n* [x] old\n\n## Decisions\n- two — no\n",
        ),
        ("stamp", "(unverified)", "old", "done", LIST.replace("old", "old (unverified)")),
        ("evidence", "see a.py", "one", "next", LIST.replace("1. one", "1. one — see a.py")),
    ],
)
def test_each_edit(op, typed, on, role, after):
    assert edit(LIST, op, typed, on, role=role) == after


@pytest.mark.parametrize(
    "typed",
    [
        'say "hi" # now | or: later',
        "# heading",
        "---",
        "[x] done",
        "a\n---\n## Done\nb",
        "Decided: it",
        "a\n```",
        "<next>",
    ],
)
@pytest.mark.parametrize(
    "text", [LIST, "Next: old\nDone: x\n", "## Next\nold\n## Done\n- x\n", "## Next\n|a|b|\n|-|-|\n|1|old|\n"]
)
def test_typed_text_stays_one_entrys_text(text, typed):
    after = parse(edit(text, "set_next", typed))
    assert after.next_step.text == typed
    labels = {section.label for section in parse(text).sections}
    assert {section.label for section in after.sections} - {"Next step"} == labels


def test_a_stamp_takes_the_place_of_the_last():
    text = "## Done\n- up (checked 2026-01-01T10:00+00:00 at abc1234)\n"
    assert edit(text, "stamp", "(unverified)", parse(text).entries[0].text) == "## Done\n- up (unverified)\n"


def test_an_edit_applies_to_a_file_that_changed_elsewhere_and_conflicts_where_it_did_not():
    seen = parse(LIST)
    intent = Intent(Op.CHANGE, "uno", seen.entries[0].key, editable_text(seen, 0))

    def apply(text):
        return Splicer(text.encode(), Path("a.md"), vocabulary()).apply(intent).decode()

    assert (
        apply(f"# New title\n{LIST}* more\n")
        == "# New title\n## Next\n1. uno\n2. two\n\n## Done\n* [x] old\n* more\n"
    )
    with pytest.raises(Conflict) as caught:
        apply(LIST.replace("detail", "other detail"))
    assert caught.value.theirs == "one\n- other detail"
    with pytest.raises(Conflict, match="removed"):
        apply("## Next\n- something else\n")


@pytest.mark.parametrize(
    ("op", "typed", "message"), [("set_next", " \n", "empty"), ("up", "", "first of its list")]
)
def test_refusals(op, typed, message):
    with pytest.raises(UserError, match=message):
        edit(LIST, op, typed, "one")


@pytest.mark.parametrize(
    ("ours", "theirs", "merged", "clean"),
    [
        ("a\nB\nc", "a\nb\nc\nd", "a\nB\nc\nd", True),
        ("a\nb\nC", "a\nb\nc\nd\n", "a\nb\nC\nd\n", True),
        ("A\nb\nc", "a\nB\nc", "A\nB\nc", True),
        ("a\nb\nc\nd", "a\nb\nc\nd\ne", "a\nb\nc\nd\ne", True),
        ("a\nB\nc", "a\nX\nc", "a\nB\nX\nc", False),
    ],
)
def test_merge(ours, theirs, merged, clean):
    assert merge(b"a\nb\nc", ours.encode(), theirs.encode()) == (merged.encode(), clean)


@pytest.mark.parametrize("text", ["Finish A. The next step is B", "Do A. Next: B"])
@pytest.mark.parametrize("form", ["## Next\n- one\n", "**Next:** one\n"])
def test_a_step_that_mentions_the_one_after_it_stays_one_entry(form, text):
    data = Splicer(form.encode(), Path("a.md"), vocabulary()).apply(Intent(Op.SET_NEXT, text))
    assert [entry.text.split() for entry in parse(data).entries] == [text.split()]


def test_a_step_in_a_table_of_fields_stays_in_its_cell():
    before = "| Field | Value |\n|-|-|\n| **Next step** | old |\n| Branch | main |\n"
    after = edit(before, "set_next", "a | b")
    assert after == before.replace("old", "a \\| b") and parse(after).next_step.shape == "field"


def test_an_entry_joins_a_list_that_is_written_in_a_yaml_block():
    before = "done: |\n  - one\n  - two\nnext: go\n"
    assert edit(before, "add", "three", name="a.yaml", role="done") == before.replace(
        "two\n", "two\n  - three\n"
    )


@pytest.mark.parametrize("typed", ["1. one\n2. two", "[ ] Tag it"])
def test_a_step_typed_like_a_list_stays_one_value(typed):
    after = edit('{"next": "old"}', "set_next", typed, name="a.json")
    assert after == json.dumps({"next": typed})


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.json", '{"next_step": "one"}', '{"next_step": "one", "remaining": ["NEW"]}'),
        ("a.json", '{"how_to_resume": "Run it"}', '{"how_to_resume": "Run it", "later": ["NEW"]}'),
        ("a.json", '{"next": "1. one\\n2. two"}', '{"next": "1. one\\n2. two\\n3. NEW"}'),
        ("a.yaml", "tasks:\n- name: Add it\n", "tasks:\n- name: Add it\n- name: NEW\n"),
        ("a.toml", "next = [\n  'one', # first\n]\n", "next = [\n  'one', # first\n  'NEW',\n]\n"),
        ("a.toml", "next = [\n  'one' # first\n]\n", "next = [\n  'one', # first\n  'NEW'\n]\n"),
        ("a.md", "## Tasks\n- [x] one\n- [ ] two\n", "## Tasks\n- [x] one\n- [ ] two\n- [ ] NEW\n"),
    ],
)
def test_an_added_step_waits_behind_the_next_one(name, before, after):
    assert edit(before, "add", "NEW", name=name) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("done: |\n  One.\n  Two.\nz: 1\n", "done: |\n  One.\n  Two.\n  NEW\nz: 1\n"),
        ("done:\n  - pytest: 12 passed\n", 'done:\n  - pytest: 12 passed\n  - "NEW"\n'),
    ],
)
def test_adding_keeps_the_layout_of_yaml(before, after):
    assert edit(before, "add", "NEW", name="a.yaml", role="done") == after


def test_an_added_box_is_ticked_only_among_the_done():
    before = '{"done": ["[x] one"], "blockers": ["[ ] two"]}'
    assert '"[x] NEW"' in edit(before, "add", "NEW", name="a.json", role="done")
    assert '"[ ] NEW"' in edit(before, "add", "NEW", name="a.json", role="open")


@pytest.mark.parametrize("none", ["None.", "None yet", "*N/A*", "No known blockers.", "无"])
def test_none_gives_way(none):
    assert edit(f"## Blockers\n- {none}\n", "add", "NEW", role="open") == "## Blockers\n- NEW\n"


@pytest.mark.parametrize(
    "entry",
    [
        "None. The key expires.",
        "None (Ana is away)",
        "None in staging",
        "Nothing; it never ran",
        "None\n  - yet",
    ],
)
def test_none_with_more_to_it_stays(entry):
    before = f"## Blockers\n- {entry}\n"
    assert edit(before, "add", "NEW", role="open") == f"{before}- NEW\n"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '{"title": "one"}\n{"title": "two"}\n', "writes only Markdown"),
        ("a.txt", '{"title": "one"}\n{"title": "two"}\n', "writes only Markdown"),
        ("a.csv", "Next: one,two\n", "writes only Markdown"),
        ("a.py", "# Next: one\n", "writes only Markdown"),
        ("a.yaml", "next: one\ndone: a: b: c\n", "line 2.*broken file"),
        ("a.json", '{"next": "one",\n', "broken file"),
    ],
)
@pytest.mark.parametrize("op", ["set_next", "add"])
def test_what_cannot_be_written_is_refused(name, text, message, op):
    with pytest.raises(UserError, match=message):
        edit(text, op, "NEW", name=name)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.json", '{"open": ["Why?", "How?"]}', '{"open": ["How?"], "decisions": ["Why? — Speed"]}'),
        (
            "a.yaml",
            "open:\n- How?\n- Why?\ndecisions:\n- Go\n",
            "open:\n- How?\ndecisions:\n- Go\n- Why? — Speed\n",
        ),
        (
            "a.json",
            '{"open": [{"question": "Why?", "by": "Ana"}]}',
            '{"open": [{"question": "Why? — Speed", "by": "Ana"}]}',
        ),
    ],
)
def test_an_answer_in_a_record(name, before, after):
    assert edit(before, "answer", "Speed", on="Why?", name=name) == after


def test_a_move_keeps_a_label_and_a_promoted_row_keeps_its_cells():
    assert "Branch: main — gone" in edit(
        "## State\n- Branch: main\n- Added a.py\n", "move", "gone", "main", role="dead_ends"
    )
    table = "## Next\n| Task | Owner |\n|-|-|\n"
    rows = ["| Port it | Ana |\n", "| Tag it | Bo |\n"]
    assert edit(table + "".join(rows), "promote", on="Tag it | Bo") == table + "".join(reversed(rows))


def test_a_code_block_takes_no_sentence():
    with pytest.raises(UserError, match="code block"):
        edit("## Done\n```bash\nmake\n```\n", "stamp", "(unverified)", on="make")


@pytest.mark.parametrize(
    ("before", "on", "after"),
    [
        ("## Tasks\n- ⬜ Port it\n", "⬜ Port it", "## Tasks\n- ✅ Port it\n"),
        (
            "## Next\n|a|b|\n|-|-|\n| Port it | Ana |\n",
            "Port it | Ana",
            "## Next\n|a|b|\n|-|-|\n| ✅ Port it | Ana |\n",
        ),
        (
            "## Next\na | b\n--- | ---\nPort it | Ana\n",
            "Port it | Ana",
            "## Next\na | b\n--- | ---\n✅ Port it | Ana\n",
        ),
    ],
)
def test_ticking_without_a_box(before, on, after):
    assert edit(before, "tick", on=on) == after
