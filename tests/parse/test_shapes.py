import pytest

from lastgood.base import UserError
from support.samples import CAREFUL, parse, roles

SHAPES = {
    "headings": "## Done\n- one\n## Next\n- two\n",
    "numbered and emoji": "## 1. ✅ Done\n- one\n### 2️⃣ 🚀 Next Steps\n- two\n",
    "underlined": "Done\n----\n- one\n\nNext\n----\n- two\n",
    "bare lines": "Done\n- one\nNext\n- two\n",
    "plain lines": "DONE\none\n\nNEXT STEPS\ntwo\n",
    "colons": "Done:\n- one\nNext:\n- two\n",
    "bold": "**Done**\n- one\n\n**Next:**\n- two\n",
    "brackets": "[DONE]\n- one\n[NEXT]\n- two\n",
    "fields": "Done: one\nNext: two\n",
    "field after a bullet": "## Done\n- one\nNext: two\n",
    "bold fields": "**Done:** one\n**Next**: two\n",
    "field bullets": "- Done: one\n- Next: two\n",
    "nested labels": "## State\n- Done:\n  - one\n- Next:\n  - two\n",
    "dashed labels": "— Done:\n- one\n— Next:\n- two\n",
    "tags": "<work_completed>\n- one\n</work_completed>\n<next_action>\ntwo\n</next_action>\n",
    "inline tags": "<done>one</done>\n<next>two</next>\n",
    "details": "<details>\n<summary>Done</summary>\n- one\n</details>\n\n## Next\n- two\n",
    "banners": "=== DONE ===\n- one\n=== NEXT ===\n- two\n",
    "checkboxes": "## Tasks\n- [x] one\n- [ ] two\n",
    "quoted": "> Done: one\n> Next: two\n",
    "fenced whole": "```markdown\n## Done\n- one\n## Next\n- two\n```\n",
    "front matter": "---\ndone: one\nnext: two\n---\n",
    "full-width colons": "已完成：one\n下一步：two\n",
    "Japanese": "## 完了したこと\n・one\n## 次のステップ\n・two\n",
    "Korean": "## 완료된 작업\n- one\n## 다음 단계\n- two\n",
    "Spanish": "## Completado\n- one\n## Próximos pasos\n- two\n",
    "Portuguese": "## Concluído\n- one\n## Próximos passos\n- two\n",
    "German": "## Erledigt\n- one\n## Nächste Schritte\n- two\n",
    "French": "Terminé : one\nProchaine étape : two\n",
    "Russian": "## Сделано\n- one\n## Следующие шаги\n- two\n",
}
RECORDS = {
    "a.json": '{"done": ["one"], "nextStep": "two"}',
    "b.json": '{"completed_tasks": [{"name": "one"}], "remaining_tasks": [{"name": "two"}]}',
    "a.yaml": "# note\ndone:\n  - one\nnext: >\n  two\n",
    "b.yml": "---\ndone: [one]\n---\nnext_step: 'two'\n",
    "a.toml": 'done = ["one"]  # note\n[next]\nstep = """two"""\n',
    "b.toml": '[[done]]\ntext = "one"\n[[next]]\ntext = "two"\n',
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_entries(shape):
    assert roles(SHAPES[shape]) == [("done", "one"), ("next", "two")]
    assert parse(SHAPES[shape]).next_step.text == "two"


@pytest.mark.parametrize("name", RECORDS)
def test_structured_formats_give_the_same_entries(name):
    assert roles(RECORDS[name], name) == [("done", "one"), ("next", "two")]


@pytest.mark.parametrize(
    ("name", "text", "span"),
    [
        ("a.md", "# Café ☕\r\n## Next\r\n- [ ] tâche 🚀\r\n", "tâche 🚀"),
        ("a.json", '\ufeff{"goal": "☕", "next": "tâche"}', '"tâche"'),
        ("a.yaml", "\ufeffgoal: ☕🚀\r\nnext: tâche  # why\r\n", "tâche"),
        ("a.toml", "goal = '☕'\nnext = 'tâche' # why\n", "'tâche'"),
    ],
)
def test_spans_are_bytes(name, text, span):
    step = parse(text, name).next_step
    assert text.encode()[step.text_start : step.text_end].decode() == span


SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "mixed line ends": lambda text: text.replace("\n#", "\r\n#"),
    "BOM": lambda text: "\ufeff" + text,
    "no final newline": str.rstrip,
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "bullets": lambda text: text.replace("\n- ", "\n• "),
    "tabs after markers": lambda text: text.replace("\n- ", "\n-\t"),
    "label case": lambda text: text.replace("## Done", "## DONE").replace("## Watch out", "## watch out"),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(way):
    def gist(checkpoint):
        entries = [(entry.role, entry.text, entry.line, entry.key) for entry in checkpoint.entries]
        return checkpoint.title, checkpoint.stamp, checkpoint.step, entries

    assert gist(parse(SAVED_AS[way](CAREFUL), "HANDOFF.MD")) == gist(parse(CAREFUL))


def test_code_holds_no_structure():
    text = "## Done\n```sh\n# Next\n- not an item\n```\n- one\n"
    assert roles(text) == [("done", "# Next\n- not an item"), ("done", "one")]


def test_an_emphasised_statement_is_no_label():
    assert roles("**Do not deploy on Friday**\n## Next\n- go\n")[0] == (
        "watch_out",
        "**Do not deploy on Friday**",
    )


def test_an_unclosed_fence_hides_nothing():
    assert parse("## Done\n```\nlog\n## Next\n- two\n").next_step.text == "two"


def test_sub_items_go_with_their_parent():
    step = parse("## Next\n1. first\n   wrapped\n   - detail\n2. second\n").next_step
    assert (step.text, step.line, step.end_line) == ("first\nwrapped", 2, 4)


def test_a_topic_inside_a_section_keeps_its_role():
    text = "## Completed\n### Error handling\n- one\n## Next steps\n### Fix the tests\n- two\n"
    assert roles(text) == [("done", "one"), ("next", "Fix the tests"), ("next", "two")]


def test_an_unknown_label_among_bare_ones_ends_the_list_above():
    assert roles("Next\n- two\n\nOdds and sods\n- three\n")[-1] == ("notes", "three")


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.md", b"## Next\n- caf\xe9\n", "line 2: not UTF-8 text: byte 0xe9"),
        ("a.md", b"## Next\r- go\r", "CR alone"),
        ("a.md", "## Next".encode("utf-16"), "line 1: not UTF-8"),
    ],
)
def test_broken_input_names_the_place_and_the_cause(name, data, message):
    with pytest.raises(UserError, match=message):
        parse(data, name)


@pytest.mark.parametrize("mark", ["-", "—", "§", "é"])
def test_a_wrapped_step_is_whole_whatever_its_characters(mark):
    first = f"Move the retry loop {mark} the one in the worker, that is, into"
    assert parse(f"## Next\n{first}\nthe queue module.\n").next_step.text == f"{first}\nthe queue module."


def test_a_no_break_space_after_a_key_is_a_space():
    text = "---\nbranch: feat/é\nnext:\n  - go\n---\n"
    assert roles(text.replace(": ", ":\xa0").replace("- ", "-\xa0")) == roles(text)


def test_a_table_reads_the_same_without_its_outer_bars():
    rows = ["# | Task | Status", "--|:--|--", "1 | Port a.py | done", "2 | Port b.py | todo"]
    bare, barred = ("## Next\n" + "\n".join(form.format(row) for row in rows) for form in ("{}", "|{}|"))
    assert roles(bare + "\n- a | b") == roles(barred + "\n- a | b")
    assert parse(bare).next_step.text == "2 | Port b.py | todo"


def test_a_blank_row_makes_no_header_of_the_row_above():
    entries = parse("## Done\n| a | b |\n|-|-|\n| c | d |\n| | |\n| e | f |\n").entries
    assert [entry.shape for entry in entries] == ["header", "row", "row"]
