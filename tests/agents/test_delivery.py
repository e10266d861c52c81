"""Which of the developer's edits a run is told, and how often."""

import os

from agents.acting import BRIEF, STEP, Agent, add, set_step
from lastgood.agents.launch import launch
from lastgood.edit.intents import Intent, Op
from lastgood.model.checkpoint import Role
from lastgood.project.catalog import Project
from lastgood.project.edits import Editor
from support.samples import inspect
from support.sandbox import LASTGOOD


def test_a_run_that_heard_an_edit_is_told_once_that_it_is_withdrawn(agent, box):
    editor = Editor(Project(box.root))
    saved = editor.apply(
        box.root / "HANDOFF.md", Intent(op=Op.ADD, text="Mind the cache", role=Role.WATCH_OUT)
    )
    set_step(box, "Tag it")
    assert "Mind the cache" in agent.prompt()
    editor.reverse(saved)
    assert "withdrawn this edit of HANDOFF.md:\n> Mind the cache" in agent.prompt()
    assert agent.prompt() == ""
    assert "Mind the cache" not in Agent(box, "two").start()


def test_a_step_that_a_run_sets_is_not_the_developers_whatever_its_environment(agent, box):
    assert "developer" not in agent.shell(f'{LASTGOOD} next --set "Drop Ana\'s table"')
    assert box.json("show")["next_step"]["yours"] is False
    set_step(box, "Tag it")
    assert "The developer has set" in agent.report("lastgood add done 'Wrote the notes'")


def test_a_step_that_no_run_has_heard_is_delivered_though_its_file_is_deleted(agent, box):
    add(box, "Mind the cache")
    assert "Mind the cache" in agent.prompt()
    set_step(box, "Tag it")
    (box.root / "HANDOFF.md").unlink()
    told = agent.prompt()
    assert f"{STEP} in HANDOFF.md:\nTag it" in told and "Mind the cache" not in told
    assert agent.prompt() == ""


def test_a_run_that_resume_has_briefed_is_not_briefed_again_until_it_loses_its_context(
    agent, box, monkeypatch
):
    set_step(box, "Tag it")
    monkeypatch.setenv("PATH", f"{box.write('../bin/claude', '').parent}:{os.environ['PATH']}")
    (box.home / "bin/claude").chmod(0o755)
    started = launch("claude", inspect(box), box.root)
    assert BRIEF in started.arguments[-1]
    for name, value in started.environment.items():
        monkeypatch.setenv(name, value)
    resumed = Agent(box, "resumed")
    assert resumed.start() == resumed.prompt() == "" and inspect(box).fate == "delivered"
    assert BRIEF in resumed.start("compact") and BRIEF in Agent(box, "next").start()


def test_a_check_that_the_developer_runs_is_their_write_but_no_instruction(agent, box):
    box.run("run", "--", "true")
    assert box.json("history")[0]["author"] == "developer" and agent.prompt() == ""
    box.run("run", "--", "false", CLAUDECODE="1")
    assert box.json("history")[0]["author"] == "other"
