import json

import pytest

from agents.acting import FIRST, SENT_BACK, Agent, add, set_step
from lastgood.base import HOUR
from support.samples import handoff, inspect

BEHIND = f"{SENT_BACK}The checkpoint HANDOFF.md is behind the code"


def test_it_is_sent_back_once_and_again_only_after_it_has_updated_the_checkpoint(agent, box):
    agent.work()
    box.commit("Add the parts")
    said = agent.stop()
    assert said.startswith(BEHIND) and "> part0.py, part1.py, part2.py" in said and "> Add the parts" in said
    assert agent.seen().state == "working"
    for turn in range(3):
        agent.prompt()
        agent.work(prefix=f"turn{turn}_")
        assert agent.stop(stop_hook_active=False) == "" and agent.seen().state == "idle"
    agent.write("HANDOFF.md", FIRST + "- Added part0.py\n")
    assert agent.stop() == ""
    agent.work(prefix="later")
    assert agent.stop().startswith(BEHIND)


@pytest.mark.parametrize(
    "work",
    [
        lambda agent: agent.shell("for n in 1 2 3; do echo x > made$n.py; done"),
        lambda agent: agent.write("big.py", "x = 1\n" * 300),
        lambda agent: [agent.write(f"{name}.py", agent_id="helper") for name in "bcd"],
        lambda agent: [(agent.write("b.py", str(number)), agent.box.commit()) for number in range(3)],
    ],
    ids=["by a command", "one large file", "by a subagent", "three commits"],
)
def test_any_real_work_counts(agent, work):
    work(agent)
    assert agent.stop().startswith(BEHIND)


def test_a_run_that_talked_changed_little_or_is_up_to_date_stops_freely(agent, box):
    assert agent.stop() == ""
    agent.write(".gitignore", "build\n")
    agent.work(prefix="build/out")
    agent.work(prefix="../scratch/try")
    assert agent.stop() == ""
    agent.work()
    agent.write("HANDOFF.md", FIRST + "- Added part0.py\n")
    box.commit()
    agent.report("git commit -am Work")
    assert agent.stop() == ""


def test_the_work_of_others_does_not_count(agent, box):
    box.commit("By hand", {f"theirs{number}.py": "" for number in range(4)})
    agent.report("git status && ls")
    other = Agent(box, "two")
    other.start()
    agent.prompt()
    other.work(4)
    agent.shell("touch mine.py")
    assert agent.stop() == "" and other.stop().startswith(BEHIND)


def test_an_edit_by_the_developer_does_not_make_the_checkpoint_current(agent, box):
    agent.work()
    add(box, "Mind the cache")
    said = agent.stop()
    assert "Mind the cache" in said and "is behind the code" in said


@pytest.mark.parametrize("has_git", [True, False])
def test_real_work_with_no_checkpoint_is_asked_for_one_once(box, has_git):
    if has_git:
        box.commit()
    run = Agent(box)
    assert run.start() == "" and not any(run.work(9))
    assert "No checkpoint records" in run.stop() and run.stop() == ""
    run.work(prefix="more")
    assert run.stop() == "" and run.seen().checkpoint is None


def test_an_unanswered_error_sends_it_back_and_new_errors_cannot_make_a_loop(agent):
    agent.write("HANDOFF.md", FIRST + "- Added src/nowhere.py\n")
    said = agent.stop()
    assert "still has errors" in said and "src/nowhere.py" in said
    agent.write("HANDOFF.md", FIRST + "- Added src/nowhere.py\n- Rewrote the cache in lib/invented.py\n")
    assert agent.stop(stop_hook_active=False) == ""


def test_an_error_that_was_corrected_or_was_there_before_does_not(agent, box):
    agent.write("HANDOFF.md", FIRST + "- Added src/nowhere.py\n")
    later = Agent(box, "two")
    later.start()
    later.write("b.py")
    assert later.stop() == ""
    agent.write("HANDOFF.md", FIRST)
    assert agent.stop() == ""


def test_a_waiting_edit_is_delivered_at_a_stop_but_not_at_a_subagents(agent, box):
    set_step(box, "Back up the orders")
    assert agent.stop(agent_id="helper") == "" and inspect(box).fate == "pending"
    assert "Back up the orders" in agent.stop() and inspect(box).fate == "delivered" and agent.stop() == ""


def test_one_reminder_in_a_long_run(agent):
    reminders = [said for said in agent.work(20) if said]
    assert len(reminders) == 1 and "HANDOFF.md is behind the code" in reminders[0]
    assert agent.stop().startswith(BEHIND)


def test_one_setting_turns_it_all_off(agent, box):
    box.write("../.config/lastgood/config.toml", "send_back = false\n")
    assert not any(agent.work(10))
    set_step(box, "Back up the orders")
    assert agent.stop() == "" and "Back up the orders" in agent.prompt()


def test_the_states_of_a_run(agent, box):
    assert (agent.seen().state, agent.seen().client) == ("working", "claude")
    assert agent.hook("PermissionRequest", tool_name="Bash") == "" and agent.seen().state == "waiting"
    agent.report("ls")
    assert agent.seen().state == "working" and agent.seen(later=HOUR).state == "unknown"
    agent.start("compact")
    assert agent.seen().state == "working"
    agent.stop()
    agent.report("ls", agent_id="in the background")
    assert agent.seen(later=HOUR).state == "idle" and agent.seen(later=24 * HOUR).state == "unknown"
    agent.hook("SessionEnd")
    [row] = box.json("runs")
    assert row.pop("time") and row == {
        "session": "one",
        "client": "claude",
        "worktree": str(box.root),
        "checkpoint": "HANDOFF.md",
        "state": "ended",
    }
    assert box.run("runs").stdout.split()[:2] == ["claude", "ended"]


def test_two_copies_of_the_hook_give_one_brief_and_one_send_back(box):
    box.commit()
    box.write("HANDOFF.md", handoff())
    run = Agent(box, turn_id="1")
    assert [bool(run.start()), bool(run.start())] == [True, False]
    run.work()
    assert [bool(run.stop()), bool(run.stop())] == [True, False]
    run.write("HANDOFF.md", handoff("Added src/nowhere.py"))
    assert run.stop(last_assistant_message=json.dumps("Done")) == ""
