"""Edits that turn out not to be the developer's wish."""

from agents.acting import Agent, set_step
from lastgood.edit.intents import Intent, Op
from lastgood.model.checkpoint import Role
from lastgood.project.catalog import Project
from lastgood.project.edits import Editor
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
