"""Every action that changes something, by keyboard."""

import os
import re
import time

import pytest
from textual import events

from lastgood.project.instructions import mark_delivered
from support.driving import shop, using
from support.samples import DOUBTFUL, PLAIN, inspect

TOKEN = "ghp_" + "a1B2c3D4" * 5
STEP = "Wire the exporter"


@pytest.fixture
def plain(box):
    box.write("HANDOFF.md", PLAIN)


EDITS = (
    ("3 e space x enter", PLAIN.replace(STEP, f"{STEP} x")),
    ("e ctrl+u G o ctrl+n o n enter", PLAIN.replace(STEP, "Go\n  on")),
    ("e backspace left X enter", PLAIN.replace("exporter", "exportXe")),
    ("E G o enter", PLAIN.replace(f"- {STEP}", f"- Go\n- {STEP}")),
    ("j p", PLAIN.replace(f"{STEP}\n- Write the guide", f"Write the guide\n- {STEP}")),
    ("J", PLAIN.replace(f"{STEP}\n- Write the guide", f"Write the guide\n- {STEP}")),
    ("j K K J", PLAIN),
    ("j c s enter", PLAIN.replace("guide", "guides")),
    ("a G o enter", PLAIN.replace(STEP, f"{STEP}\n- Go")),
    ("2 a H o t enter", PLAIN + "\n## Watch out\n- Hot\n"),
    ("d", PLAIN.replace(f"- {STEP}\n", "")),
    ("x", PLAIN.replace(STEP, f"[x] {STEP}")),
    ("D a . p y enter", PLAIN.replace(f"- {STEP}\n", "") + f"- {STEP} — a.py\n"),
    ("X n o enter", PLAIN.replace(f"- {STEP}\n", "") + f"\n## Ruled out\n- {STEP} — no\n"),
    ("3 A o k enter", PLAIN.replace("py`", "py` — ok")),
    ("3 t", PLAIN.replace("py`", "py` (checked 2026-03-09T15:00+00:00)")),
    ("3 w", PLAIN.replace("py`", "py` (unverified)")),
    ("d d u u", PLAIN),
    ("d u U", PLAIN.replace(f"- {STEP}\n", "")),
    ("ctrl+p t i c k enter", PLAIN.replace(STEP, f"[x] {STEP}")),
    ("? e s enter", PLAIN.replace(STEP, f"{STEP}s")),
)


async def test_keys_edit_the_file_and_each_edit_can_be_undone(box, plain):
    async with using(box) as user:
        for keys, after in EDITS:
            await user.press(f"1 g {keys}")
            assert (box.read(), user.app.screen) == (after, user.app.board), keys
            if after != PLAIN:
                await user.press("u")
                assert box.read() == PLAIN, keys


async def test_a_paste_is_text_and_never_keys(box, plain):
    async with using(box) as user:
        user.app.post_message(events.Paste("dd\r"))
        await user.press("e ctrl+u")
        user.app.post_message(events.Paste("one\r\n# two"))
        await user.press("enter")
        assert inspect(box).checkpoint.next_step.text == "one\n# two" and "Write the guide" in box.read()


async def test_a_write_that_arrives_while_typing_is_kept_and_so_is_the_typing(box, plain):
    async with using(box) as user:
        await user.type("e to")
        await user.agent_writes(PLAIN + "- Tuned the cache\n")
        assert "Tuned the cache" in user.text
        await user.type("day")
        await user.press("enter")
        assert box.read() == PLAIN.replace(STEP, f"{STEP} today") + "- Tuned the cache\n"
        assert "yours" in user.text


@pytest.mark.parametrize(("key", "steps"), [("m", f"{STEP}!"), ("t", "Theirs"), ("b", f"{STEP}!\n- Theirs")])
async def test_a_conflict_shows_both_and_lets_the_developer_choose(box, plain, key, steps):
    async with using(box) as user:
        await user.press("e !")
        await user.agent_writes(PLAIN.replace(STEP, "Theirs"))
        await user.press("enter")
        assert f"{STEP}!" in user.text and "keep theirs" in user.text
        await user.press(f"escape enter {key}")
        assert (box.read(), user.app.screen_stack) == (PLAIN.replace(STEP, steps), [user.app.board])


async def test_a_key_aimed_at_an_entry_that_just_changed_does_nothing(box, plain):
    async with using(box) as user:
        box.write("HANDOFF.md", theirs := PLAIN.replace(STEP, f"{STEP} first"))
        await user.press("d")
        assert box.read() == theirs and "Not done" in user.text


@pytest.mark.parametrize("key", ["R", "L"])
async def test_an_overwritten_step_is_announced_and_one_key_settles_it(box, plain, key):
    async with using(box) as user:
        await user.press("e ctrl+u G o enter")
        await user.agent_writes(PLAIN)
        assert "your step “Go” was overwritten" in user.words and "BLOCKED" in user.text
        await user.press(key)
        assert (
            box.read() == (PLAIN.replace(STEP, "Go") if key == "R" else PLAIN) and "BLOCKED" not in user.text
        )


async def test_a_draft_survives_escape_and_quitting_and_goes_once_saved(box, plain):
    async with using(box) as user:
        await user.press("e 1 escape e 2")
    assert box.read() == PLAIN
    async with using(box) as user:
        await user.press("e 3 enter u e 4 enter")
        assert [row["author"] for row in box.json("history")].count("developer") == 3
    assert f"{STEP}4\n" in box.read()


async def test_a_read_only_file_keeps_the_editor_and_the_draft(box, plain):
    async with using(box) as user:
        (box.root / "HANDOFF.md").chmod(0o444)
        await user.press("e ! enter")
        assert "read-only" in user.text and user.is_editing and box.read() == PLAIN
    assert f"{STEP}!" in user.app.project.store.drafts(user.app.board.path)["next"]


async def test_masked_secrets_and_controls_are_saved_as_they_were(box):
    box.write("HANDOFF.md", f"Next: use {TOKEN} \x1b[1m\u202e now\n")
    async with using(box) as user:
        await user.press("e !")
        assert TOKEN not in user.app.screen.field.text and "\x1b" not in user.app.screen.field.text
        await user.press("enter")
        assert box.read() == f"Next: use {TOKEN} \x1b[1m\u202e now!\n"
        await user.press("e home " + "right " * 10 + "backspace enter")
        assert "dots hide a secret" in user.words and TOKEN in box.read()


async def test_dismissing_lasts_until_the_entry_changes_or_for_the_file(box):
    shop(box, DOUBTFUL)

    def rules():
        return {finding.rule for finding in user.app.board.report.findings}

    async with using(box, size=(100, 30)) as user:
        await user.press("3 g j i")
        assert "no-evidence" not in rules()
        await user.agent_writes(DOUBTFUL.replace("table migrated", "tables migrated"))
        assert "no-evidence" in rules()
        await user.press("I")
        await user.agent_writes(DOUBTFUL.replace("table migrated", "rows migrated"))
        assert "no-evidence" not in rules()
        await user.press("ctrl+p b r i n g enter")
        assert "no-evidence" in rules()


async def test_one_key_overrides_the_status(box, plain):
    async with using(box) as user:
        await user.press("s x")
        assert "ARCHIVED" in user.text and box.json("list")[0]["status"] == "archived"
        await user.press("s s")
        assert "READY" in user.text


async def test_copying_gives_masked_text(box):
    box.write("HANDOFF.md", f"Next: use {TOKEN}\n")
    async with using(box) as user:
        await user.press("y")
        assert user.app.clipboard == "use ghp_••••••"
        await user.press("r y")
        assert "> use ghp_••••••" in user.app.clipboard and TOKEN not in user.app.clipboard


async def test_the_step_is_edited_in_the_file_that_the_tool_resumes_from(box):
    box.write(".planning/HANDOFF.json", '{"next_action": "Run the plan"}')
    async with using(box, str(box.write(".planning/.continue-here.md", PLAIN))) as user:
        await user.press("e !")
        assert "Next step, in .planning/HANDOFF.json" in user.text
        await user.press("enter")
        assert box.read(".planning/HANDOFF.json") == '{"next_action": "Run the plan!"}'


async def test_a_resumed_draft_writes_no_mask_and_asks_when_the_step_has_changed(box):
    box.write("HANDOFF.md", "## Next\n- Use STAGING_PASSWORD=Tr0ub4dor9Zq on staging\n")
    async with using(box) as user:
        await user.press("e ! escape")
        await user.agent_writes(theirs := "## Next\n- Rotate PROD_PASSWORD=Xk29vLm4Qw7z\n")
        await user.press("e enter")
        assert "keep theirs" in user.footer and box.read() == theirs
        assert "Tr0ub4dor9Zq" not in user.text and "Xk29" not in user.text
        await user.press("m")
        assert box.read() == "## Next\n- Use STAGING_PASSWORD=Tr0ub4dor9Zq on staging!\n"


async def test_a_hard_wrapped_step_is_edited_as_flowing_text(box):
    box.write("HANDOFF.md", text := "## Next\n- Wire the exporter\n  to the queue\n  - first `a.py`\n")
    async with using(box) as user:
        await user.type("e now")
        assert "│ Wire the exporter to the queue now " in user.text
        await user.press("enter")
        assert box.read() == text.replace("queue", "queue now")


GUESSED = "# Task\n\n## Remaining work\n- Port the cache\n\n## Ideas for later\n- [ ] Drop the shim\n"


@pytest.mark.parametrize(("keys", "step"), [("e enter", "Port the cache"), ("e e G o enter", "Go")])
async def test_a_guess_is_settled_by_choosing_or_typing(box, keys, step):
    box.write("HANDOFF.md", GUESSED)
    async with using(box) as user:
        assert "≈ Port the cache" in user.text and "a guess" in user.text
        await user.press(keys)
        checkpoint = inspect(box).checkpoint
        assert (checkpoint.sure, checkpoint.next_step.text) == (True, step) and "a guess" not in user.text
        assert "Port the cache" in box.read() and "Drop the shim" in box.read()


async def test_a_file_with_a_syntax_error_is_read_only(box):
    box.write("checkpoint.json", text := '{"next_step": "Wire it",\n "done": ["Parser"\n')
    async with using(box, "checkpoint.json") as user:
        for key in "eEa":
            await user.press(key)
            assert "read-only until line" in user.words and not user.is_editing
        await user.press("d x")
        assert box.read("checkpoint.json") == text


async def test_one_key_answers_the_waiting_question(box):
    box.write("HANDOFF.md", PLAIN + "\n## Open\n- Which index?\n")
    async with using(box) as user:
        assert "? Which index?" in user.text.splitlines()[2]
        await user.type("QThe btree")
        await user.press("enter")
        assert "Q answer" not in user.text and "The btree" in box.read()
        assert [one.text for one in user.app.board.report.facts.memory.instructions] == ["The btree"]
        await user.press("0 enter")
        assert "answer · yours The btree" in user.words


async def test_each_edit_of_the_developers_shows_whether_it_was_delivered(box, plain):
    async with using(box) as user:
        await user.press("2 a H o t enter e space * * x * * enter")
        assert f"{STEP} **x**" in user.text and "1 edit of yours · 0 delivered" in user.text
        project, path = user.app.project, user.app.board.path
        mark_delivered(project, path, project.store.memory(path).instructions[0])
        await user.agent_writes(box.read())
        assert re.search(r"Hot +yours · delivered \d\d:\d\d", user.text) and "· 1 delivered" in user.text


@pytest.mark.parametrize(
    ("entry", "rule", "offered"),
    [
        ("Session table migrated", "no-evidence", "A w i"),
        ("Raised the timeout in src/store.py, should work now", "only-attempted", "w i"),
    ],
)
async def test_the_keys_offered_for_a_flag_clear_it(box, entry, rule, offered):
    shop(box, f"# Task\n\n## Next\n- Wire src/store.py\n\n## Done\n- {entry}\n")
    async with using(box, size=(100, 24)) as user:
        board = user.app.board
        for key in offered.split():
            await user.press("3 g")
            assert list(board.hints())[: len(offered.split())] == offered.split()
            assert board.report.flags[board.index][0].rule == rule and f" {key} " in user.footer
            await user.press("A s r c / s t o r e . p y enter" if key == "A" else key)
            assert rule not in [finding.rule for finding in board.report.flags.get(board.index, ())], key
            await user.press("u")


async def test_evidence_that_was_found_is_attached_by_one_key(box):
    box.commit("Start", {"a.py": ""})
    box.write("HANDOFF.md", PLAIN + "- Migrated the session table\n")
    commit = box.commit("Migrate the session table", {"session_table.py": "x = 1\n"})
    async with using(box, size=(80, 24), clock=time.time) as user:
        assert "evidence found" in user.text
        await user.press("/ s e s s i o n enter A")
        assert commit[:7] in box.read() and not user.is_editing


async def test_a_check_runs_only_once_confirmed_and_then_confirms_its_claim(box):
    box.commit("Start", {"check.sh": "echo all-good; touch ../ran\n"})
    box.write("HANDOFF.md", PLAIN + "- `sh check.sh` passes\n")
    async with using(box) as user:
        await user.press("3 G C")
        assert "$ sh check.sh" in user.text
        await user.press("enter C n")
        assert not (box.home / "ran").exists()
        await user.press("C y")
        await user.until("passed; recorded")
        assert "all-good" in user.text
        assert [standing.support for standing in user.app.board.report.standings][-2:] == [
            "confirmed",
            "confirmed",
        ]


async def test_a_running_check_can_be_cancelled(box):
    box.write("HANDOFF.md", "## Done\n- `echo pid=$$; exec sleep 60` passes\n")
    async with using(box) as user:
        await user.press("3 C y")
        await user.until("│ pid=")
        pid = int(user.text.partition("│ pid=")[2].split()[0])
        await user.press("escape")
        await user.until(lambda: len(user.app.workers) == 1)
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)
        assert user.app.project.store.runs(box.root) == {}
