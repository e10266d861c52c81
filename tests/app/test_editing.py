"""Every action that changes something, by keyboard."""

import asyncio
import os

import pytest
from textual import events

from support.driving import agent_writes, shop, still_app, type_in
from support.samples import CAREFUL, DOUBTFUL, PLAIN, inspect

TOKEN = "ghp_" + "a1B2c3D4" * 5
STEP = "Wire the exporter"


@pytest.fixture
def plain(box):
    box.write("HANDOFF.md", PLAIN)
    return still_app(box)


@pytest.mark.parametrize(
    ("keys", "after"),
    [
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
    ],
)
async def test_keys_edit_the_file(box, plain, keys, after):
    async with plain.run_test(size=(60, 24)) as pilot:
        await pilot.press(*keys.split())
        assert (box.read(), plain.stack) == (after, [plain.board])


async def test_a_paste_is_text_and_never_keys(box, plain):
    async with plain.run_test() as pilot:
        await plain.on_event(events.Paste("dd\r"))
        await pilot.press("e", "ctrl+u")
        await plain.on_event(events.Paste("one\r\n# two"))
        await pilot.press("enter")
        assert inspect(box).checkpoint.next_step.text == "one\n# two" and "Write the guide" in box.read()


async def test_a_write_that_arrives_while_typing_is_kept_and_so_is_the_typing(box, plain):
    async with plain.run_test(size=(60, 24)) as pilot:
        await type_in(pilot, "e to")
        await agent_writes(plain, box, PLAIN + "- Tuned the cache\n")
        assert "Tuned the cache" in plain.canvas.text
        await type_in(pilot, "day")
        await pilot.press("enter")
        assert box.read() == PLAIN.replace(STEP, f"{STEP} today") + "- Tuned the cache\n"
        assert "yours" in plain.canvas.text


@pytest.mark.parametrize(("key", "steps"), [("m", f"{STEP}!"), ("t", "Theirs"), ("b", f"{STEP}!\n- Theirs")])
async def test_a_conflict_shows_both_and_lets_the_developer_choose(box, plain, key, steps):
    async with plain.run_test(size=(60, 24)) as pilot:
        await pilot.press("e", "!")
        await agent_writes(plain, box, PLAIN.replace(STEP, "Theirs"))
        await pilot.press("enter")
        assert f"{STEP}!" in plain.canvas.text and "keep theirs" in plain.canvas.text
        await pilot.press("escape", "enter", key)
        assert (box.read(), plain.stack) == (PLAIN.replace(STEP, steps), [plain.board])


async def test_a_key_aimed_at_an_entry_that_just_changed_does_nothing(box, plain):
    async with plain.run_test() as pilot:
        box.write("HANDOFF.md", theirs := PLAIN.replace(STEP, f"{STEP} first"))
        await pilot.press("d")
        assert box.read() == theirs and "Not done" in plain.canvas.text


@pytest.mark.parametrize("key", ["R", "L"])
async def test_an_overwritten_step_is_announced_and_one_key_settles_it(box, plain, key):
    async with plain.run_test(size=(60, 24)) as pilot:
        await pilot.press("e", "ctrl+u", "G", "o", "enter")
        await agent_writes(plain, box, PLAIN)
        assert "Your step was overwritten" in plain.canvas.text and "BLOCKED" in plain.canvas.text
        await pilot.press(key)
        assert (
            box.read() == (PLAIN.replace(STEP, "Go") if key == "R" else PLAIN)
            and "BLOCKED" not in plain.canvas.text
        )


async def test_a_draft_survives_escape_and_quitting_and_goes_once_saved(box, plain):
    async with plain.run_test() as pilot:
        await pilot.press("e", "1", "escape", "e", "2")
    assert box.read() == PLAIN
    async with still_app(box).run_test() as pilot:
        await pilot.press("e", "3", "enter", "u", "e", "4", "enter")
        assert [row["author"] for row in box.json("history")].count("developer") == 3
    assert f"{STEP}4\n" in box.read()


async def test_a_read_only_file_keeps_the_editor_and_the_draft(box, plain):
    async with plain.run_test() as pilot:
        (box.root / "HANDOFF.md").chmod(0o444)
        await pilot.press("e", "!", "enter")
        assert "read-only" in plain.canvas.text and plain.editing and box.read() == PLAIN
    assert plain.project.store.drafts(plain.board.path) == {"next": f"{STEP}!"}


async def test_masked_secrets_and_controls_are_saved_as_they_were(box):
    box.write("HANDOFF.md", f"Next: use {TOKEN} \x1b[1m\u202e now\n")
    app = still_app(box)
    async with app.run_test() as pilot:
        await pilot.press("e", "!")
        assert TOKEN not in app.stack[-1].field.text and "\x1b" not in app.stack[-1].field.text
        await pilot.press("enter")
        assert box.read() == f"Next: use {TOKEN} \x1b[1m\u202e now!\n"
        await pilot.press("e", "home", *["right"] * 10, "backspace", "enter")
        assert "masked secret was partly changed" in app.canvas.text and TOKEN in box.read()


async def test_dismissing_lasts_until_the_entry_changes_or_for_the_file(box):
    shop(box, DOUBTFUL)
    app = still_app(box)

    def rules():
        return {finding.rule for finding in app.board.report.findings}

    async with app.run_test(size=(100, 30)) as pilot:
        await pilot.press("3", "g", "n", "i")
        assert "no-evidence" not in rules()
        await agent_writes(app, box, DOUBTFUL.replace("table migrated", "tables migrated"))
        assert "no-evidence" in rules()
        await pilot.press("I")
        await agent_writes(app, box, DOUBTFUL.replace("table migrated", "rows migrated"))
        assert "no-evidence" not in rules()
        await pilot.press("ctrl+p", *"dismissed", "enter")
        assert "no-evidence" in rules()


async def test_one_key_overrides_the_status(box, plain):
    async with plain.run_test() as pilot:
        await pilot.press("s", "x")
        assert "ARCHIVED" in plain.canvas.text and box.json("list")[0]["status"] == "archived"
        await pilot.press("s", "s")
        assert "READY" in plain.canvas.text


async def test_copying_gives_masked_text(box):
    box.write("HANDOFF.md", f"Next: use {TOKEN}\n")
    app = still_app(box)
    async with app.run_test() as pilot:
        await pilot.press("y")
        assert app.clipboard == "use ghp_••••••"
        await pilot.press("r", "y")
        assert app.clipboard.startswith("Next step:\nuse ghp_••••••")


async def test_gsd_gets_the_step_where_it_looks(box):
    box.write(".planning/HANDOFF.json", '{"next_action": "old"}')
    app = still_app(box, str(box.write(".planning/.continue-here.md", PLAIN)))
    async with app.run_test() as pilot:
        await pilot.press("e", "!", "enter")
        assert "GSD resumes from" in app.canvas.text
        await pilot.press("y")
        assert box.read(".planning/HANDOFF.json") == f'{{"next_action": "{STEP}!"}}'


async def until(holds):
    async with asyncio.timeout(30):
        while not holds():
            await asyncio.sleep(0.02)


async def test_a_check_runs_only_once_confirmed_and_then_confirms_its_claim(box):
    box.commit("Start", {"check.sh": "echo all-good; touch ../ran\n"})
    box.write("HANDOFF.md", PLAIN + "- `sh check.sh` passes\n")
    app = still_app(box)
    async with app.run_test() as pilot:
        await pilot.press("3", "G", "C")
        assert "$ sh check.sh" in app.canvas.text
        await pilot.press("enter", "C", "n")
        assert not (box.home / "ran").exists()
        await pilot.press("C", "y")
        await until(lambda: "Passed" in app.canvas.text and app.stack[-1].task.done())
        assert "all-good" in app.canvas.text
        assert [standing.support for standing in app.board.report.standings][-2:] == [
            "confirmed",
            "confirmed",
        ]


async def test_a_running_check_can_be_cancelled(box):
    box.write("HANDOFF.md", "## Done\n- `echo pid=$$; exec sleep 60` passes\n")
    app = still_app(box)
    async with app.run_test() as pilot:
        await pilot.press("3", "C", "y")
        await until(lambda: "│ pid=" in app.canvas.text)
        pid, running = int(app.canvas.text.partition("│ pid=")[2].split()[0]), app.stack[-1]
        await pilot.press("escape")
        await until(running.task.done)
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)
        assert app.project.store.runs(box.root) == {}


async def test_history_compares_marks_and_restores_undoably(box):
    shop(box, CAREFUL)
    app = still_app(box)
    async with app.run_test(size=(120, 30)) as pilot:
        await agent_writes(app, box, second := CAREFUL.replace("- Logout", "- Tuned the cache\n- Logout"))
        await agent_writes(app, box, third := second.replace("Two admin", "Three admin"))
        await pilot.press("H")
        assert "Three admin" in app.canvas.text and "Tuned" not in app.canvas.text
        await pilot.press("space", "G")
        assert "Three admin" in app.canvas.text and "+ Tuned the cache" in app.canvas.text
        await pilot.press("*", "r")
        assert "revision 1 of HANDOFF.md" in app.canvas.text
        await pilot.press("escape")
        assert "last good" in app.canvas.text.splitlines()[3]
        await pilot.press("R", "n")
        assert box.read() == third
        await pilot.press("R", "y")
        assert box.read() == CAREFUL
        await pilot.press("u")
        assert box.read() == third


async def test_history_has_a_logs_earlier_checkpoints(box):
    box.write(
        "HANDOFF.md",
        "## 2026-03-01\nNext: plan it\n## 2026-03-02\nNext: build it\n## 2026-03-03\nNext: ship it\n",
    )
    app = still_app(box)
    async with app.run_test() as pilot:
        assert "build it" not in app.canvas.text
        await pilot.press("H", "j")
        assert "log  2026-03-02" in app.canvas.text and "build it" in app.canvas.text
