import json
import os
import shutil
import sqlite3
import time

import pytest

from agents.acting import BRIEF, DOUBTS, FIRST, STEP, Agent, add, set_step, unquoted
from lastgood.agents import hook
from lastgood.base import DAY
from lastgood.edit.intents import Intent, Op
from lastgood.error_log import recent_errors
from lastgood.model.checkpoint import Role
from lastgood.project.catalog import Project
from lastgood.project.edits import Editor
from support.samples import PLAIN, handoff, inspect

# Doubts


def test_doubts_are_said_once_without_hints_and_even_after_a_shell_write(agent, box):
    said = agent.write("HANDOFF.md", FIRST + "- Login page works\n- Tidied up\n")
    assert "Login page works" in said and "Tidied" not in said and "unverified" in said
    assert "Login" not in unquoted(said)
    assert agent.write("HANDOFF.md", FIRST + "- Login page works now\n- More\n") == ""
    said = agent.shell("echo '- Added src/b.py' | tee -a HAND*.md")
    assert "src/b.py" in said and "Login" not in said
    assert len(box.json("history")) == 4


def test_a_run_is_not_blamed_for_a_write_of_another(agent, box):
    other = Agent(box, "two")
    other.start()
    assert DOUBTS in other.write("HANDOFF.md", FIRST + "- Login page works\n")
    assert agent.report("python tidy.py") == ""
    box.write("HANDOFF.md", FIRST + "- Checkout works\n")  # in an editor
    assert agent.write("b.py") == agent.report("cat HANDOFF.md") == ""


def test_a_check_that_fails_after_the_write_is_told_to_the_writer(agent):
    assert agent.report("pytest", status=1) == ""
    assert agent.report("pytest") == agent.write("HANDOFF.md", FIRST + "- Tidied up\n") == ""
    assert "failing-check" in agent.report("pytest", status=1)
    assert agent.report("pytest", status=1) == ""


def test_a_result_that_was_never_run_is_told(agent):
    assert "not-run" in agent.write("HANDOFF.md", FIRST + "- `pytest`: 3 passed\n")


def test_the_writer_of_a_guessed_step_is_asked_once_to_state_it(agent):
    text = "# Handoff\n\n## Remaining work\n- Port the exporter\n\n## Pending\n- Ask for a sample\n"
    assert "does not state its next step" in agent.write("HANDOFF.md", text)
    assert "next step" not in agent.write("HANDOFF.md", text + "- Ask again\n")


# The developer's edits


def test_the_step_reaches_the_main_run_once_and_again_after_compaction(agent, box):
    set_step(box, "Ask Ana first")
    assert agent.report("ls", agent_id="helper") == "" and inspect(box).fate == "pending"
    assert f"{STEP} in HANDOFF.md:\nAsk Ana first" in agent.report("ls") and inspect(box).fate == "delivered"
    assert agent.report("ls") == agent.prompt() == ""
    assert agent.start("compact").startswith("Next step, set by the developer:\nAsk Ana first")
    assert agent.prompt() == ""


def test_every_edit_is_told_once_survives_a_clear_and_is_told_again_if_it_is_lost(agent, box):
    box.write("HANDOFF.md", FIRST + "\n## Open questions\n- Keep @types/node?\n")
    add(box, "Never touch prod.csv")
    add(box, "Use SQLite", Role.DECISIONS)
    project = Project(box.root)
    checkpoint = project.load(box.root / "HANDOFF.md").require()
    [index] = checkpoint.having(Role.OPEN)
    Editor(project).apply(
        box.root / "HANDOFF.md", Intent.on(checkpoint, index, Op.ANSWER, "Yes, keep @types/node")
    )
    words = ("Never touch prod.csv", "Use SQLite", "Yes, keep @types/node")
    said = agent.prompt()
    assert set(words) <= set(said.splitlines()) and "> Keep \\@types/node?" in said and agent.prompt() == ""
    assert set(words) <= set(Agent(box, "two").start("clear").splitlines())
    said = agent.write("HANDOFF.md", box.read().replace("- Use SQLite\n", ""))
    assert "Use SQLite\n(A later write removed" in said and "prod.csv" not in said and agent.prompt() == ""


def test_edits_that_do_not_fit_in_one_reply_wait_for_the_next(agent, box):
    texts = [f"Warning {number}: " + " ".join(f"w{number}x{at}" for at in range(600)) for number in range(3)]
    for text in texts:
        add(box, text)
    replies = [agent.prompt() for _ in range(3)]
    assert all(len(reply.encode()) < 9000 for reply in replies) and replies[-1] == ""
    assert all(sum(text in reply for reply in replies) == 1 for text in texts)


def test_an_overwritten_step_is_still_delivered_for_a_day_but_never_written_back(agent, box):
    set_step(box, "Ask Ana first")
    assert "It still stands" in agent.write("HANDOFF.md", FIRST) and box.read() == FIRST
    with sqlite3.connect(box.store) as store:
        store.execute(
            "UPDATE files SET memory = CAST(json_set(CAST(memory AS TEXT), '$.step.time', ?) AS BLOB)",
            (time.time() - 2 * DAY,),
        )
    store.close()
    assert "Ana" not in Agent(box, "later").start()


def test_a_run_is_told_that_the_developer_went_back(agent, box):
    agent.write("HANDOFF.md", handoff(step="Open a PR"))
    assert box.run("restore", "1", "--yes").returncode == 0
    said = agent.prompt()
    assert "The developer went back" in said and "> Write the guide" in said and agent.prompt() == ""


# Which task


def two_tasks(box):
    for name in ("auth", "billing"):
        box.write(f"handoff-{name}.md", FIRST.replace("Task", f"Do {name}"))
    runs = Agent(box, "a"), Agent(box, "b")
    assert all("2 active checkpoints" in run.start() for run in runs)
    return runs


def test_with_several_tasks_a_run_hears_only_of_its_own(box, monkeypatch):
    auth, billing = two_tasks(box)
    auth.write("handoff-auth.md", box.read("handoff-auth.md") + "- `x` too\n")
    assert DOUBTS in billing.write("handoff-billing.md", box.read("handoff-billing.md") + "- It works\n")
    assert auth.report("ls") == ""
    set_step(box, "Send the invoices", "handoff-billing.md")
    assert auth.prompt() == "" and "invoices" in billing.prompt()
    billing.hook("SessionEnd", reason="clear")
    assert "invoices" in Agent(box, "cleared").start("clear")
    monkeypatch.setenv("LASTGOOD_CHECKPOINT", str(box.root / "handoff-auth.md"))
    assert "checkpoint handoff-auth.md" in Agent(box, "resumed").start()


def test_a_run_chooses_its_task_by_printing_the_brief(box):
    run, _ = two_tasks(box)
    set_step(box, "Send the invoices", "handoff-billing.md")
    assert run.prompt() == "" and "invoices" in run.report("lastgood brief handoff-billing.md")


def test_a_long_list_of_tasks_is_cut_short(box):
    for name in "auth billing cart search export mail tax stock".split():
        box.write(f"handoff-{name}.md", f"# {name}\n\n## Next\n- Finish {name}\n")
    said = Agent(box).start()
    assert said.count("\n- handoff-") == 5 and "8 active" in said


def test_a_variable_from_another_project_is_ignored(agent, box, monkeypatch):
    monkeypatch.setenv(
        "LASTGOOD_CHECKPOINT", str(box.write("../other/HANDOFF.md", handoff(step="Elsewhere")))
    )
    said = Agent(box, "two").start()
    assert "Write the guide" in said and "Elsewhere" not in said


@pytest.mark.parametrize(
    ("text", "age"),
    [("Next: nothing pending\n", 0), (PLAIN, 20 * DAY), (PLAIN.replace("\n", "\nStatus: cancelled\n", 1), 0)],
)
def test_finished_forgotten_and_cancelled_tasks_are_not_briefed(box, text, age):
    box.write("HANDOFF.md", text, when=time.time() - age)
    assert Agent(box).start() == ""


def test_an_inherited_checkpoint_is_offered_but_a_run_that_moves_there_keeps_its_task(agent, box):
    box.commit("Hand off")
    box.git("worktree", "add", "-q", "../fix")
    fresh = Agent(box, "two")
    fresh.folder = agent.folder = box.home / "fix"
    said = fresh.start()
    assert "inherited" in said and "HANDOFF.md" in said and "Next step" not in said
    assert BRIEF in agent.hook("PostToolUse", tool_name="EnterWorktree")
    assert agent.seen().checkpoint == box.home / "fix/HANDOFF.md"
    set_step(box, "Only in the main checkout")
    assert agent.prompt() == ""


def test_a_plan_written_outside_the_project_is_adopted_and_other_files_are_not(box):
    box.commit()
    run = Agent(box)
    run.start()
    run.write("../notes/shopping.md", "# Shopping\n\n- Milk\n")
    run.write("../.claude/plans/calm-otter.md", "# Plan: cache\n\n## Steps\n1. Add a client\n2. Test it\n")
    assert [row["title"] for row in box.json("list")] == [
        inspect(box, "../.claude/plans/calm-otter.md").title
    ]
    assert "Add a client" in Agent(box, "two").start("clear")


# Trouble


def test_an_unreadable_checkpoint_is_named_with_the_cause(box):
    box.write("HANDOFF.md", PLAIN.encode("utf-16"))
    said = Agent(box).start()
    assert "HANDOFF.md" in said and "UTF" in said


@pytest.mark.parametrize("git", ["", '#!/bin/sh\necho asked >> "$HOME/calls"\nexec /bin/sleep 30\n'])
def test_without_a_working_git_the_step_and_the_brief_still_arrive(agent, box, monkeypatch, git):
    set_step(box, "Ask Ana first")
    box.write("../bin/git" if git else "../bin/other", git).chmod(0o755)
    monkeypatch.setenv("PATH", str(box.home / "bin"))
    monkeypatch.setattr(hook, "_GIT_SECONDS", 0.3)
    run = Agent(box, "two")
    said = run.start()
    assert (
        "developer:\nAsk Ana first" in said and "Git could not be used" in said and "Added `parse()`" in said
    )
    (box.home / "calls").unlink(missing_ok=True)
    assert run.report("ls") == "" and not (box.home / "calls").exists()


def test_with_nothing_to_say_it_loads_nothing_more_and_leaves_the_store_alone(agent, box):
    payload = {
        "hook_event_name": "PostToolUse",
        "session_id": "one",
        "cwd": str(box.root),
        "tool_name": "Write",
    }
    payload["tool_input"] = {"file_path": str(box.write("b.py", ""))}
    before = box.store.read_bytes()
    done = box.run("hook", stdin=json.dumps(payload), PYTHONPROFILEIMPORTTIME="1")
    assert done.stdout == "" and "lastgood.agents.hook_fast_path" in done.stderr
    assert not any(name in done.stderr for name in ("msgspec", "argparse", "pathlib", "typing"))
    assert box.store.read_bytes() == before


@pytest.mark.parametrize("given", ["", "nonsense", "[]", "{}", "[" * 100_000], ids=lambda text: text[:9])
def test_bad_input_never_blocks_and_is_logged(box, given):
    done = box.run("hook", "--unknown", stdin=given)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "") and len(recent_errors()) == 1


def test_doctor_shows_what_a_hook_swallowed(box):
    box.run("hook", stdin="nonsense")
    assert "hook: JSONDecodeError" in box.run("doctor").stdout


@pytest.mark.parametrize("trouble", ["damaged", "locked", "unwritable"])
def test_a_bad_store_neither_blocks_nor_makes_it_repeat_itself(agent, box, trouble):
    holder = sqlite3.connect(box.store, isolation_level=None)
    if trouble == "damaged":
        box.store.write_bytes(b"junk" * 500)
    elif trouble == "locked":
        holder.execute("BEGIN EXCLUSIVE")
    else:
        shutil.rmtree(box.store.parent)
        box.store.parent.write_text("")
    assert BRIEF in agent.start("compact")
    assert agent.report("ls") == "" and agent.stop() == ""
    holder.close()


def test_a_session_that_the_released_version_stored_goes_on(agent, box):
    old = {"bound": str(box.root / "HANDOFF.md"), "briefed": True, "heard": 0.0, "steps": 0.0, "files": {}}
    with sqlite3.connect(box.store) as store:
        store.execute("UPDATE sessions SET state = ?", (json.dumps(old | {"folders": {}, "told": []}),))
    store.close()
    assert agent.prompt() == "" and not agent.seen().sees_checks
    set_step(box, "Ask Ana first")
    assert STEP in agent.prompt()


def test_a_checkpoint_with_an_odd_name_is_briefed(box):
    box.write(os.fsdecode(b"handoff-\xff.md"), PLAIN)
    run = Agent(box)
    assert "Wire the exporter" in run.start() and run.prompt() == "" and recent_errors() == []


def test_a_write_is_doubted_even_if_another_call_saw_the_file_first(agent, box):
    box.write("HANDOFF.md", text := FIRST + "- Login page works\n")
    assert agent.report("ls") == ""
    given = {"file_path": str(box.root / "HANDOFF.md"), "content": text}
    assert DOUBTS in agent.hook("PostToolUse", tool_name="Write", tool_input=given)


def test_a_run_that_also_ticks_off_a_plan_still_hears_of_its_handoff(agent, box):
    agent.write("PLAN.md", "# Paging\n\n- [x] Add the cursor\n- [ ] Add the links\n- [ ] Test them\n")
    add(box, "Never touch prod.csv")
    assert "Never touch prod.csv" in agent.prompt()
