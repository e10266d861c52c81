import pytest

from lastgood.model.base import UserError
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
    ("text", "step"),
    [
        ("## Next\n- [x] old\n- [ ] new\n", "new"),
        ("## Remaining\n- later\n## Recommended next step\n- now\n", "now"),
        ("## Next\nIn this order:\n1. first\n", "first"),
        ("## Next\n| # | Task |\n|---|---|\n| 1 | first |\n", "1 | first"),
        ("## Next task: port the lanes\n- detail\n", "port the lanes"),
        ("## State\nAll merged. Next: deploy it\n", "deploy it"),
        ("## Do NOT do next\n- merge\n## Remaining\n- fix\n", "fix"),
        ("## Next\n- **Backend**\n  - [x] route\n  - [ ] auth\n", "auth"),
        ("## Plan\n1. [DONE] list\n2. [IN PROGRESS] port\n", "port"),
        ("## Next\n1. Login - COMPLETED\n2. Billing\n", "Billing"),
        ("## Next\n> **Important:** mind the cache.\n\n1. sync\n", "sync"),
        ("## Previous session\n### Next\n- old\n## Now then\n### Next\n- new\n", "new"),
        ("## Next\n- old\n## Update, later\n### Next\n- new\n", "new"),
        ("7. Pending Tasks:\n   - docs\n\n9. Optional Next Step:\n   add the header\n", "add the header"),
        ("**Next: ship it**\n", "ship it"),
        ("### Pending Todos\nNone yet.\n", None),
        ("### Pending Todos\nNone yet.\n## Progress\n- [ ] port it\n", "port it"),
        ("## Next\n| Task | Status |\n|---|---|\n| port | ✅ Ready |\n", "port | ✅ Ready"),
        ("## Next\n**Goal:** a faster sync\n\n1. Profile it\n", "Profile it"),
        ("## Next\n### The problem\n- two formats\n### Work\n- merge them\n", "merge them"),
        ("# H\n## Next steps\n### Enhancements\n- tags\n### Manual\n- write it\n", "tags"),
        ("## Status\nNext action: tag it\n## Pending todos\n- docs\n", "tag it"),
        ("## Status\n- Remaining errors: 474\n", None),
        ("## Files\nNo changes needed to:\n- `a.py`\n", None),
        ("## Blockers / next steps\n- get the key\n", "get the key"),
        ("## Success criteria for next plan\n- it syncs\n", None),
        ("## Next step (set 05:47 JST)\n- tag it\n", "tag it"),
        ("# Phase 3 follow-ups\n## 1. Findings\n- slow\n## 2. Recommended next step\n- tag it\n", "tag it"),
        ("# H\n## Next steps\n### Sync\n- port it\n### Keys\n**Action required:** rotate\n", "port it"),
        ("Paste this:\n```\n## Done\n" + "- one\n" * 20 + "## Next\n- tag it\n```\n", "tag it"),
        ("Use this form:\n```\n## Done\n## Next\n- tag it\n```\n" + "- one\n" * 20, None),
        ("## Pending\n- the merge UI\n## Next session\n- [ ] Add a button\n", "Add a button"),
        ("## Remaining tasks, in the order agreed\n- review\n## Explicitly not next\n- shim\n", "review"),
        ("## Next\n(Ana sorted these.)\n\n1. Align the runner\n", "Align the runner"),
        ("# H\n## Remaining\n### Parser ✅\n- lexer\n### Printer\n- widths\n", "widths"),
        ("## Proximas acoes\n- configurar\n", "configurar"),
        ("## 剩余工作\n### 任务 1：发布\n这是前提。\n", "任务 1：发布"),
        ("# H\n## Done\n### Pending\n- the diff\n## What is left over\n- a TTL\n", "a TTL"),
        ("## Loose ends\n- tmux\n## Next session\n1. **T-9** comes first\n", "**T-9** comes first"),
        ("## Next\nTake these to the user.\n\n1. Pick a framework\n", "Pick a framework"),
        ("## Volgende stappen\n1. Maak een branch\n", "Maak een branch"),
        ("# H\n## Next task: stop it cleanly\n### Meanings\n- idle\n", "stop it cleanly"),
        ("## Tasks\n- Compare the two [completed]\n", None),
        ("## Remaining\n- docs\n## How to proceed\n- Tag it\n", "Tag it"),
        ("## Plan de acción\n1. Migrar\n", "Migrar"),
        ("## Next\nMigrate in order to unblock CI\n- it needs the VPN\n", "Migrate in order to unblock CI"),
        ("## Next\nKeep latency below 50 ms\n- see the graph\n", "Keep latency below 50 ms"),
        ("# H\n## Next task: 3 retries each\n- for uploads\n", "3 retries each"),
        ("# H\n## Components\n| A | S |\n|-|-|\n| API | ✅ Ready |\n| UI | ✅ Ready |\n", None),
        ("## Future ideas\n- one day\n", None),
        ("## Gotchas\n### next-intl\n- needs a locale\n", None),
    ],
)
def test_the_next_step_is_the_first_open_entry_of_the_most_specific_section(text, step):
    found = parse(text).next_step
    assert (found and found.text) == step


@pytest.mark.parametrize(
    ("text", "finished"),
    [
        ("## Next\nNothing pending.\n", True),
        ("## Next\nSession completed. No pending work.\n", True),
        ("Status: complete\n## Done\n- one\n", True),
        ("## Next\n- [x] all of it\n", True),
        ("## Next\nPort the lanes. Nothing else.\n", False),
        ("## Next\nNothing until the user replies\n", False),
        ("## Status\nCompleted the parser\n", False),
        ("### Pending Todos\nNone yet.\n", False),
        ("Status: planning phase 3\n### Pending Todos\nNone.\n", False),
        ("Status: complete\n### Pending Todos\nNone.\n", True),
        ("### Pending Todos\nNone.\n", True),
        ("Status: ALL PHASES COMPLETE\n", True),
        ("Estado: COMPLETO\n", True),
        ("**Status:** ✅ Complete\n", True),
        ("Status: Complete and merged\n", True),
        ("Status: 100% complete\n", True),
        ("Status: superseded by a later one\n", True),
        ("# H\nAll work is done.\n", True),
        ("Status: 80% complete\n", False),
        ("Status: 3/5 done\n", False),
        ("Status: Task 3 complete\n", False),
        ("Status: Complete - 3 of 5 phases\n", False),
        ("Status: Done - tests still to write\n", False),
        ("# H\n## Parser\nStatus: Done\n## Lexer\nWorking on it\n", False),
        ("Status: resolved\n## In progress\n- Porting the cart\n", False),
        ("## Next\nNo further changes; deploy to prod\n", False),
        ("## Next\nNone\n## In progress\n- Splitting a.py\n", False),
        ("## Next\nNone\n## Blockers\n- The API key\n", False),
        ("## Next\nNone\n## Blockers\n- None\n## Known issues\n- Slow start\n", True),
        ("## Next\n- None. Blocked on the API keys.\n", False),
        ("## Next\n- Nothing else, but the migration still has to be run\n", False),
        ("## Next\n- Nothing pending\n- Run the migration\n", False),
        ("Status: **Complete** - proxy and audit log\n", True),
        ("Status: complete - review pending\n", False),
        ("# H\n## Phase 1\n- **Status:** complete\n## Phase 2\n- **Status:** in_progress\n", False),
        ("Status: complete\nNext: start phase two\n", False),
    ],
)
def test_finished(text, finished):
    assert parse(text).finished is finished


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


@pytest.mark.parametrize("numbers", [(25, 26), (26, 25)])
def test_the_steps_of_the_latest_session_count(numbers):
    text = "".join(f"## Done (session {n})\n- a\n## Next steps (session {n})\n- Go to {n}\n" for n in numbers)
    assert parse(f"# Handoff\n{text}").next_step.text == "Go to 26"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Billing log\n\nQuality targets\n- All tests pass\n\nNext\n- Fix them\n", "Billing log"),
        ("---\nphase: 04-gain-offset\n---\n## Next\n- Run it\n", "04-gain-offset"),
        ("Goal:\n- 2026-03-09T14:00Z [USER] Ship the export\n", "Ship the export"),
    ],
)
def test_a_file_with_no_heading_for_a_title(text, title):
    assert parse(text).title == title


def test_a_cell_that_says_none_finishes_nothing():
    assert not parse(
        "## 次のステップ\n| ID | 内容 | 依存 |\n|-|-|-|\n| 04 | CSV出力を追加 | なし |\n"
    ).finished


def test_a_version_is_no_step():
    assert (
        parse("# What's next\n## Current version: 1.4.0\n## Decisions\n- Keep it small\n").next_step is None
    )


def test_a_blank_row_makes_no_header_of_the_row_above():
    entries = parse("## Done\n| a | b |\n|-|-|\n| c | d |\n| | |\n| e | f |\n").entries
    assert [entry.shape for entry in entries] == ["header", "row", "row"]
