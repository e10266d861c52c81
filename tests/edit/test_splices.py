import json
from pathlib import Path

import pytest

from lastgood.edit.editable import body
from lastgood.edit.intents import Conflict, Intent, Op
from lastgood.edit.merge import merge
from lastgood.edit.splicer import Splicer
from lastgood.model.base import UserError
from lastgood.vocabulary.labels import vocabulary
from support.samples import parse

LIST = "## Next\n1. one\n   - detail\n2. two\n\n## Done\n* [x] old\n"


def edit(text, op, typed="", on="", name="a.md", **more):
    key = next((entry.key for entry in parse(text, name).entries if entry.text == on), "")
    return Splicer(text.encode(), Path(name), vocabulary()).apply(Intent(Op(op), typed, key, **more)).decode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (LIST, "## Next\n1. NEW\n2. two\n\n## Done\n* [x] old\n"),
        ("\ufeff## Next\r\n- [ ] old  \r\n<!-- c -->", "\ufeff## Next\r\n- [ ] NEW  \r\n<!-- c -->"),
        ("**Next:** old\n  wrapped\nDone: x\n", "**Next:** NEW\nDone: x\n"),
        ("<next>old</next>\n", "<next>NEW</next>\n"),
        ("## Next\n```sh\nmake\n```\n", "## Next\n```sh\nNEW\n```\n"),
        ("## Next\n| # | Task |\n|-|-|\n| 1 | old one |\n", "## Next\n| # | Task |\n|-|-|\n| | NEW |\n"),
        ('---\nnext: "old"\n---\n', '---\nnext: "NEW"\n---\n'),
        ("**Next: old**\n", "**Next: NEW**\n"),
        ("## Next\n### Keys\nIn Redis.\n- a day\n### Deploy\n", "## Next\n- NEW\n### Deploy\n"),
        ("## Next\nRun these:\n```\nmake\n```\n", "## Next\nNEW\n"),
        (
            "## Signal\nmilestones_pending: (none)\nm1_sha: f3\n",
            "## Signal\nmilestones_pending: NEW\nm1_sha: f3\n",
        ),
        ("## Pending todos\nNone yet.\n", "## Pending todos\nNEW\n"),
        (
            "# H\n## Next\n### Done\n- a\n### Suites\nOf two kinds.\n#### Hooks\n- b\n",
            "# H\n## Next\n### Done\n- a\n### Suites\n\n- NEW\n#### Hooks\n- b\n",
        ),
        ("## Plan\n1. [TODO] old\n", "## Plan\n1. [TODO] NEW\n"),
        ("## Tasks\n- ⬜ old\n", "## Tasks\n- [ ] NEW\n"),
        (
            "## 2026-03-01\n- a\n## 2026-03-02\n- b\n",
            "## 2026-03-01\n- a\n## 2026-03-02\n- b\n\nNext step: NEW\n",
        ),
        # Where there is none, one is added in the file's own style.
        ("# T\n\n### DONE\n\n* one\n", "# T\n\n### DONE\n\n* one\n\n### NEXT STEP\n\n* NEW\n"),
        ("Goal: g\r\nDone: one", "Goal: g\r\nDone: one\r\nNext step: NEW"),
        ("**Done:**\n- one\n", "**Done:**\n- one\n**Next step:**\n- NEW\n"),
        ("<done>\none\n</done>\n", "<done>\none\n</done>\n<next_step>\n- NEW\n</next_step>\n"),
        ("## 已完成\n- 一\n", "## 已完成\n- 一\n## 下一步\n- NEW\n"),
        ("## Next\n\n## Done\n- one\n", "## Next\n- NEW\n\n## Done\n- one\n"),
        ("## Next\n- [x] one\n", "## Next\n- [x] one\n- [ ] NEW\n"),
        (
            "## 2026-03-02\nDone: b\n\n## 2026-03-01\nNext: a\n",
            "## 2026-03-02\nDone: b\nNext step: NEW\n\n## 2026-03-01\nNext: a\n",
        ),
        ("", "## Next step\n\n- NEW\n"),
    ],
)
def test_setting_the_step_in_text(before, after):
    assert edit(before, "set_next", "NEW") == after


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.json", '{ "next" :["old",  "b"], "n": 1.50 }', '{ "next" :["NEW",  "b"], "n": 1.50 }'),
        ("a.json", '{"next": [{"id": 1, "title": "old"}]}', '{"next": [{"id": 1, "title": "NEW"}]}'),
        ("a.json", '{\n\t"goal": "g"\n}\n', '{\n\t"goal": "g",\n\t"next_step": "NEW"\n}\n'),
        ("a.json", '{"todo": {"in_progress": 0}}', '{"todo": {"in_progress": 0}, "next_step": "NEW"}'),
        ("a.json", '{"next": [], "a": 1}', '{"next": ["NEW"], "a": 1}'),
        ("a.json", '{"next_step": null}', '{"next_step": "NEW"}'),
        ("a.yaml", "# c\nnext: old  # why\nz: 1\n", "# c\nnext: NEW  # why\nz: 1\n"),
        ("a.yaml", "next: |\n  old\n  more\n\nz: 1\n", "next: NEW\n\nz: 1\n"),
        ("a.yaml", "next:\nz: 1\n", 'next: "NEW"\nz: 1\n'),
        ("a.yaml", "done:\n  - one # c\n", 'done:\n  - one # c\nnext_step: "NEW"\n'),
        (
            "a.toml",
            "next = 'old' # why\n[[a]]\nb=1\n[c]\n[[a]]\n",
            "next = 'NEW' # why\n[[a]]\nb=1\n[c]\n[[a]]\n",
        ),
        ("a.toml", 'goal = "g"\n[extra]\na = 1\n', 'goal = "g"\nnext_step = "NEW"\n[extra]\na = 1\n'),
    ],
)
def test_setting_the_step_in_records(name, before, after):
    assert edit(before, "set_next", "NEW", name=name) == after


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
            "## Next\n1. zero\n1. one\n   - detail\n2. two\n\n## Done\n* [x] old\n",
        ),
        ("promote", "", "two", "next", "## Next\n1. two\n1. one\n   - detail\n\n## Done\n* [x] old\n"),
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
        ("note", "(unverified)", "old", "done", LIST.replace("old", "old (unverified)")),
        ("back", "see a.py", "one", "next", LIST.replace("1. one", "1. one — see a.py")),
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
        "Done: it",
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
    assert [section.label for section in after.sections] == [
        section.label for section in parse(text).sections
    ]


def test_a_stamp_takes_the_place_of_the_last():
    text = "## Done\n- up (checked 2026-01-01T10:00+00:00 at abc1234)\n"
    assert edit(text, "note", "(unverified)", parse(text).entries[0].text) == "## Done\n- up (unverified)\n"


def test_an_edit_applies_to_a_file_that_changed_elsewhere_and_conflicts_where_it_did_not():
    seen = parse(LIST)
    intent = Intent(Op.CHANGE, "uno", seen.entries[0].key, body(seen, 0))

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


def test_a_long_step_is_set_apart_from_a_line_that_would_join_it():
    step = "Run the whole of the check again on the new branch, and then stop"
    after = edit("## Signal\nmilestones_pending: (none)\nm1_sha: f3\n", "set_next", step)
    assert after == f"## Signal\nmilestones_pending: {step}\n\nm1_sha: f3\n"


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.json", '{"next":[{"step":1,"description":"old"}]}', '{"next":[{"step":1,"description":"NEW"}]}'),
        ("a.json", '{"next":"dead","next":"old"}', '{"next":"dead","next":"NEW"}'),
        ("a.yaml", "next:\n  - Fix parser: handle blanks\n  - two\n", "next:\n  - NEW\n  - two\n"),
        ("a.yaml", "next: |\n  1. old\n  2. two\ngoal: x\n", "next: |\n  1. NEW\n  2. two\ngoal: x\n"),
        (
            "a.toml",
            '[[next]]\ntask = "old"\n[[next]]\ntask = "two"\n',
            '[[next]]\ntask = "NEW"\n[[next]]\ntask = "two"\n',
        ),
        (
            "a.json",
            '{"next":[{"task":"a","completed":true},"old"]}',
            '{"next":[{"task":"a","completed":true},"NEW"]}',
        ),
        (
            "a.json",
            '[{"session":1,"next":"a"},{"session":2,"next":"old"}]',
            '[{"session":1,"next":"a"},{"session":2,"next":"NEW"}]',
        ),
        ("a.yaml", "next: |  # soon\n  old\n  one\ngoal: x\n", "next: NEW  # soon\ngoal: x\n"),
    ],
)
def test_a_step_in_data_is_replaced_as_its_writer_meant_it(name, before, after):
    assert edit(before, "set_next", "NEW", name=name) == after


def test_a_step_in_a_table_of_fields_stays_in_its_cell():
    before = "| Field | Value |\n|-|-|\n| **Next step** | old |\n| Branch | main |\n"
    after = edit(before, "set_next", "a | b")
    assert after == before.replace("old", "a \\| b") and parse(after).next_step.shape == "field"


def test_an_entry_joins_a_list_that_is_written_in_a_yaml_block():
    before = "done: |\n  - one\n  - two\nnext: go\n"
    assert edit(before, "add", "three", name="a.yaml", role="done") == before.replace(
        "two\n", "two\n  - three\n"
    )


def test_a_step_that_is_marked_done_gets_a_label_or_is_refused():
    assert edit("## Done\n- one\n", "set_next", "Port it — done").endswith("Next step: Port it — done\n")
    with pytest.raises(UserError, match="would read as done already; reword it"):
        edit(LIST, "set_next", "Port it — done")


def test_a_table_without_outer_bars_stays_so():
    table = "## Next\nTask | Owner\n--- | ---\n{} | Ana\n"
    assert edit(table.format("Port it"), "set_next", "Tag it | Ana") == table.format("Tag it")
    assert edit(table.format("Port it"), "tick", on="Port it | Ana") == table.format("✅ Port it")


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.json", '{"next": "1. old\\n2. two"}', '{"next": "1. Say \\"é\\"\\n2. two"}'),
        ("a.json", '{"steps": ["[x] one", "[ ] old"]}', '{"steps": ["[x] one", "[ ] Say \\"é\\""]}'),
        ("a.toml", 'next = """\n- old\n- two"""\n', 'next = """\n- Say \\"é\\"\n- two"""\n'),
        ("a.yaml", "next:\n- Review PR #4 now\n", 'next:\n- Say "é"\n'),
    ],
)
def test_a_step_inside_a_string_is_replaced_alone(name, before, after):
    assert edit(before, "set_next", 'Say "é"', name=name) == after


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


def test_a_ticked_step_is_refused_in_a_record_too():
    with pytest.raises(UserError, match="would read as done already"):
        edit('{"next": ["old", "later"]}', "set_next", "[x] Tag it", name="a.json")
