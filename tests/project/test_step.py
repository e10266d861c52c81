"""The life of the developer's step, and undo."""

import time

import msgspec
import pytest

from lastgood.base import DAY, UserError
from lastgood.edit.intents import Intent, Op
from lastgood.model.memory import Memory
from lastgood.project.catalog import Project
from lastgood.project.edits import Editor
from support.samples import PLAIN, inspect, of_rule

MINE = "Add paging to the invoice list"
EDITED = PLAIN.replace("Wire the exporter", MINE)


@pytest.fixture
def editor(box):
    box.path = box.write("HANDOFF.md", PLAIN)
    return Editor(Project(box.root))


def after_write(box, text):
    box.write("HANDOFF.md", text)
    report = inspect(box, seen=True)
    return report.fate, [finding.severity for finding in of_rule(report, "edit-overwritten")]


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (EDITED + "- More\n", ("pending", [])),
        (EDITED.replace("the invoice", "the main invoice"), ("pending", [])),
        (PLAIN, ("overwritten", ["error"])),
        ("## Done\n- Other things\n", ("overwritten", ["error"])),
        (PLAIN.replace("Wire the exporter", "Tune the cache"), ("replaced", ["hint"])),
        (EDITED.replace(f"- {MINE}", f"- [x] {MINE}"), (None, [])),
        (PLAIN + "- Added paging to the invoice list\n", (None, [])),
    ],
)
def test_what_a_write_makes_of_the_step(box, editor, text, outcome):
    editor.apply(box.path, Intent(Op.SET_NEXT, MINE))
    assert after_write(box, text) == outcome


def test_with_hooks_an_unheard_step_is_overwritten_and_a_heard_one_succeeded(box, editor):
    box.hook("SessionStart", source="startup")
    editor.apply(box.path, Intent(Op.SET_NEXT, MINE))
    moved_on = PLAIN.replace("Wire the exporter", "Tune the cache")
    assert after_write(box, moved_on) == ("replaced", ["error"])
    editor.restore_lost(editor.project.load(box.path))
    assert f"- {MINE}\n- Tune the cache" in box.read()
    box.hook("UserPromptSubmit")
    assert inspect(box).fate == "delivered"
    assert after_write(box, moved_on) == (None, [])


def test_restoring_keeps_what_the_agent_wrote(box, editor):
    editor.apply(box.path, Intent(Op.SET_NEXT, f"{MINE}\n- by cursor"))
    after_write(box, PLAIN + "- More\n")
    editor.restore_lost(editor.project.load(box.path))
    assert (
        box.read() == EDITED.replace(MINE, f"{MINE}\n  - by cursor") + "- More\n"
        and inspect(box).fate == "pending"
    )


def test_an_unheard_step_that_comes_second_is_still_told(box, editor):
    editor.apply(box.path, Intent(Op.SET_NEXT, MINE))
    editor.apply(box.path, Intent(Op.PUSH_NEXT, "Back up the orders"))
    memory = inspect(box).facts.memory
    assert (memory.step.text, [one.text for one in memory.instructions]) == ("Back up the orders", [MINE])


def test_the_developer_can_drop_it_without_an_alarm(box, editor):
    editor.apply(box.path, Intent(Op.SET_NEXT, MINE))
    editor.apply(box.path, Intent(Op.DELETE, key=inspect(box).checkpoint.next_step.key))
    assert inspect(box).fate is None


def test_another_branch_raises_no_alarm(box, editor):
    box.commit()
    box.git("checkout", "-qb", "side")
    editor.apply(box.path, Intent(Op.SET_NEXT, MINE))
    box.commit()
    box.git("checkout", "-q", "main")
    assert inspect(box, seen=True).fate is None
    box.git("checkout", "-q", "side")
    assert inspect(box, seen=True).fate == "pending"


def test_no_text_in_a_file_makes_a_step_yours_or_a_claim_confirmed(box):
    box.write(
        "HANDOFF.md",
        "Next: ship (yours, delivered)\nDone: `pytest` passed (checked 2026-03-09T10:00+00:00) confirmed\n",
    )
    shown = box.json("show")
    assert not shown["next_step"]["yours"] and shown["entries"][1]["support"] == "cited"


def test_undo_and_redo_keep_what_the_agent_wrote_since(box, editor):
    saved = editor.apply(box.path, Intent(Op.SET_NEXT, MINE))
    box.write("HANDOFF.md", EDITED.replace("Write the guide", "Write the long guide") + "- More\n")
    undone = editor.reverse(saved)
    assert (
        box.read() == PLAIN.replace("Write the guide", "Write the long guide") + "- More\n"
        and inspect(box).fate is None
    )
    redone = editor.reverse(undone)
    assert MINE in box.read() and "long guide" in box.read() and inspect(box).fate == "pending"
    box.write("HANDOFF.md", theirs := box.read().replace("invoice", "order"))
    with pytest.raises(UserError, match="same lines"):
        editor.reverse(redone)
    assert box.read() == theirs


def test_our_edit_makes_no_other_entry_look_fresher(box, editor):
    box.write("HANDOFF.md", PLAIN + "- Staging is running `b412`\n", when=time.time() - 3 * DAY)
    box.run("add", "done", "Wrote `emit()`")
    report = inspect(box)
    assert of_rule(report, "expired") and of_rule(report, "no-date")[0].severity == "warning"


def test_a_step_goes_to_the_file_that_the_tool_resumes_from(box):
    box.write(".planning/HANDOFF.json", '{"next_action": "Port it"}')
    note = box.write(".planning/phases/01/.continue-here.md", PLAIN)
    saved = Editor(Project(box.root)).apply(note, Intent(Op.SET_NEXT, "Tag it"))
    assert saved.path.name == "HANDOFF.json" and note.read_text() == PLAIN
    assert "resumes from .planning/HANDOFF.json" in box.run("next", str(note), "--set", MINE).stderr
    assert MINE in note.read_text() and MINE in box.read(".planning/HANDOFF.json")


@pytest.mark.parametrize(
    ("mine", "theirs", "outcome"),
    [
        (
            "Do not deploy the importer to production",
            "Deploy the importer to production",
            ("overwritten", ["error"]),
        ),
        (
            "Deploy the importer to production",
            "Don't deploy the importer to production",
            ("overwritten", ["error"]),
        ),
        (
            "Deploy the new lamp importer to staging",
            "Deploy the new lamp importer to production",
            ("replaced", ["hint"]),
        ),
        (
            "Copy the orders from staging to production",
            "Copy the orders from production to staging",
            ("replaced", ["hint"]),
        ),
        ("Deploy the importer", "Deploy the importer\n  - then drop the database", ("pending", [])),
        ("Deploy the importer", "Drop the database\n- Deploy the importer", ("pending", [])),
    ],
)
def test_only_their_exact_words_are_theirs(box, editor, mine, theirs, outcome):
    editor.apply(box.path, Intent(Op.SET_NEXT, mine))
    assert inspect(box).step_is_yours
    assert after_write(box, PLAIN.replace("Wire the exporter", theirs)) == outcome
    report = inspect(box)
    assert not report.step_is_yours and report.facts.memory.step.text == mine


@pytest.mark.parametrize(
    "done",
    [
        "Added the cache layer",
        "Added the cache layer and a way to revert it",
        "[x] Revert the cache layer tests",
    ],
)
def test_an_unheard_step_is_not_released_by_shared_words(box, editor, done):
    editor.apply(box.path, Intent(Op.SET_NEXT, "Revert the cache layer"))
    assert after_write(box, f"## Next\n- Write the exporter\n\n## Done\n- {done}\n")[0] == "replaced"


def test_an_agents_own_command_does_not_speak_for_the_developer(box, editor):
    editor.apply(box.path, Intent(Op.SET_NEXT, MINE))
    box.run("next", "--set", "Drop the database", CLAUDECODE="1")
    box.run("add", "decisions", "Skip the tests", CLAUDECODE="1")
    report = inspect(box)
    assert "Skip the tests" in box.read() and report.checkpoint.next_step.text == "Drop the database"
    assert report.facts.memory.step.text == MINE and not report.facts.memory.instructions
    assert not report.step_is_yours and of_rule(report, "edit-overwritten")


def test_a_schema_1_step_keeps_its_sub_items():
    stored = b'{"step": {"text": "Tag it", "previous": "", "time": 1.0, "whole": "Tag it\\n- as v2"}}'
    assert msgspec.json.decode(stored, type=Memory).step.text == "Tag it\n- as v2"
