"""What an undo or a restore brings back is no fresher than it was."""

import pytest

from lastgood.edit.intents import Intent, Op
from lastgood.project.catalog import Project
from lastgood.project.edits import Editor
from support.samples import handoff, inspect, of_rule, tick

RESULT = "`pytest` 42 passed"


def write(box, *done):
    box.write("HANDOFF.md", handoff(*done))
    report = inspect(box, seen=True)
    tick(box)
    return report


@pytest.fixture
def drifted(box):
    """A result, a change to the code, and a later write that only carries the result over."""
    box.commit("Start", {"app.py": "a = 1\n"})
    write(box, RESULT)
    box.write("app.py", "a = 2\n")
    report = write(box, RESULT, "Wrote docs/guide.md")
    assert of_rule(report, "drifted")
    return report


def test_undoing_a_new_count_brings_the_drift_back_and_redoing_it_clears_it(box, drifted):
    editor, (index,) = Editor(Project(box.root)), of_rule(drifted, "drifted")[0].marks
    saved = editor.apply(drifted.path, Intent.on(drifted.checkpoint, index, Op.CHANGE, "`pytest` 43 passed"))
    assert not of_rule(inspect(box), "drifted")
    undone = editor.reverse(saved)
    assert of_rule(inspect(box), "drifted")
    editor.reverse(undone)
    assert not of_rule(inspect(box), "drifted")


def test_a_restored_result_is_compared_with_the_code_that_it_was_written_on(box, drifted):
    assert not of_rule(write(box, "Wrote docs/guide.md"), "drifted")
    assert box.run("restore", "2", "--yes").returncode == 0
    assert of_rule(inspect(box), "drifted")
    box.write("app.py", "a = 1\n")
    assert not of_rule(inspect(box), "drifted")


def test_a_result_restored_from_git_is_as_old_as_its_commit(box):
    then = "@1700000000 +0000"
    box.commit("Start", {"app.py": "a = 1\n", "HANDOFF.md": handoff(RESULT)}, GIT_COMMITTER_DATE=then)
    commit = box.git("rev-parse", "--short=10", "HEAD")
    box.commit("Rework", {"app.py": "a = 2\n", "HANDOFF.md": handoff("Wrote docs/guide.md")})
    assert box.run("restore", commit, "--yes").returncode == 0
    assert of_rule(inspect(box), "drifted")
