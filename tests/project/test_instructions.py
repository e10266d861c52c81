"""The life of the developer's edits other than the step."""

import time

import pytest

from lastgood.base import DAY
from lastgood.edit.intents import Intent, Op
from lastgood.git import Git
from lastgood.model.checkpoint import Role
from lastgood.project.catalog import Project
from lastgood.project.edits import Editor
from lastgood.project.instructions import mark_delivered, note_went_back, standing
from support.samples import inspect, of_rule

NOTE = "# Export\n\n## Next\n- Add paging\n- Cache the list\n\n## Open questions\n- Which database?\n"
WARNING = "Never touch prod.csv in the export job"


class Developer:
    def __init__(self, box):
        self.box, self.path = box, box.write("HANDOFF.md", NOTE)
        self.project = Project(box.root)
        self.editor = Editor(self.project)

    @property
    def file(self):
        return self.project.load(self.path)

    def add(self, text=WARNING, role=Role.WATCH_OUT):
        return self.editor.apply(self.path, Intent(op=Op.ADD, text=text, role=role, date="2026-03-09"))

    def do(self, op, on, text="", role=None):
        checkpoint = self.file.checkpoint
        index = next(at for at, entry in enumerate(checkpoint.entries) if entry.text.startswith(on))
        return self.editor.apply(self.path, Intent.on(checkpoint, index, op, text, role))

    def standing(self):
        return [(one.text, fate) for one, fate in standing(self.project, self.file, Git(self.file.root))]

    def deliver(self):
        for one, _ in standing(self.project, self.file, Git(self.file.root)):
            mark_delivered(self.project, self.path, one)

    def sees_after(self, text):
        """What is flagged once the agent has written this."""
        self.box.write("HANDOFF.md", text)
        return [one.message for one in of_rule(inspect(self.box, seen=True), "edit-overwritten")]


@pytest.fixture
def developer(box):
    return Developer(box)


def test_each_kind_of_edit_is_stored_in_their_words_and_can_be_restored(developer, box):
    developer.add()
    developer.do(Op.MOVE, "Cache the list", "it goes stale", Role.DEAD_ENDS)
    developer.do(Op.ANSWER, "Which database?", "Postgres")
    stored = [
        (one.kind, one.role, one.about, one.text)
        for one, _ in standing(developer.project, developer.file, Git(box.root))
    ]
    assert stored == [
        ("entry", "watch_out", "", WARNING),
        ("entry", "dead_ends", "Cache the list", "it goes stale"),
        ("answer", "decisions", "Which database?", "Postgres"),
    ]
    developer.deliver()
    assert len(developer.sees_after(NOTE)) == 3
    restored = developer.editor.restore_lost(developer.file)
    assert all(
        text in box.read()
        for text in (WARNING, "Cache the list — it goes stale", "Which database? — Postgres")
    )
    assert [fate for _, fate in developer.standing()] == ["pending"] * 3
    developer.editor.reverse(restored)
    assert box.read() == NOTE and [fate for _, fate in developer.standing()] == ["overwritten"] * 3


def test_letting_go_drops_only_what_was_lost(developer, box):
    developer.add("Use UTC everywhere", Role.DECISIONS)
    kept = box.read()
    developer.add()
    assert "your watch-out" in developer.sees_after(kept)[0]
    developer.editor.let_go(developer.file)
    assert developer.standing() == [("Use UTC everywhere", "pending")]


def test_a_run_that_has_heard_it_may_reword_it_but_not_reverse_it(developer, box):
    developer.add()
    written = box.read()
    developer.deliver()
    assert not developer.sees_after(written.replace("touch prod.csv in", "modify prod.csv in"))
    assert developer.standing() == [(WARNING, "delivered")]
    assert developer.sees_after(written.replace("Never touch", "Touch"))


@pytest.mark.parametrize("changed", ["Cache the whole list", "Cache", "Cache the list\n- for an hour"])
def test_a_change_that_is_written_over_is_flagged_and_made_again(developer, box, changed):
    developer.do(Op.CHANGE, "Cache the list", changed)
    written = box.read()
    assert developer.sees_after(NOTE)
    developer.editor.restore_lost(developer.file)
    assert set(written.splitlines()) <= set(box.read().splitlines()) and developer.standing() == [
        (changed, "pending")
    ]


def test_a_question_of_theirs_may_be_dealt_with_once_it_is_heard(developer, box):
    developer.add("Is the vendor key valid?", Role.OPEN)
    written = box.read()
    assert developer.sees_after(NOTE)
    box.write("HANDOFF.md", written)
    developer.deliver()
    assert not developer.sees_after(NOTE) and not developer.standing()


def test_undoing_changing_or_deleting_it_withdraws_it(developer):
    undone = developer.editor.reverse(developer.add())
    assert not developer.standing()
    developer.editor.reverse(undone)
    assert developer.standing() == [(WARNING, "pending")]
    changed = developer.do(Op.CHANGE, "Never", f"{WARNING}, or its backup")
    assert developer.standing() == [(f"{WARNING}, or its backup", "pending")]
    developer.editor.reverse(changed)
    developer.do(Op.STAMP, "Never", "(unverified)")
    assert developer.standing() == [(WARNING, "pending")]
    developer.do(Op.DELETE, "Never")
    assert not developer.standing()


def test_the_store_changes_with_each_one_even_if_the_clock_does_not(developer):
    now = time.time()
    developer.editor.clock = lambda: now
    marks = {developer.add(f"Mind gap {number}") and developer.project.store.steps() for number in range(3)}
    assert len(marks) == 3


def test_they_do_not_pile_up(developer, monkeypatch):
    monkeypatch.setattr("lastgood.analysis.fate._MOST_GUARDED", 2)
    developer.editor.clock = lambda: time.time() - 15 * DAY
    developer.add("An old warning")
    assert not developer.standing() and not developer.sees_after(NOTE)
    developer.editor.clock = time.time
    for name in ("Ana", "Bo", "Cy"):
        developer.add(f"Ask {name}")
    assert [text for text, _ in developer.standing()] == ["Ask Bo", "Ask Cy"]


def test_going_back_is_told_though_it_is_not_in_the_file(developer):
    note_went_back(developer.project, developer.path, "first")
    note_went_back(developer.project, developer.path, "second")
    developer.deliver()
    assert not developer.sees_after(f"{NOTE}- Why?\n") and developer.standing() == [("second", "delivered")]


@pytest.mark.parametrize(
    ("entry", "op", "text", "rule"),
    [
        ("Migrated the session table", Op.EVIDENCE, "see commit {commit}", "no-evidence"),
        (
            "Migrated the session\n  table\n  - for all tenants",
            Op.EVIDENCE,
            "`pytest`, 42 passed",
            "no-evidence",
        ),
        ("Staging is running build 412", Op.STAMP, "{stamp}", "no-date"),
        ("Staging is running build 412 (2020-01-01)", Op.STAMP, "{stamp}", "expired"),
    ],
)
@pytest.mark.parametrize("form", ["## Done\n- {}\n", "## Done\n| What | Who |\n|-|-|\n| {} | Ana |\n"])
def test_evidence_and_a_stamp_clear_their_flags(developer, box, form, entry, op, text, rule):
    commit = box.commit(files={"a.py": ""})
    box.write("HANDOFF.md", NOTE + form.format(entry.partition("\n")[0] if "|" in form else entry))
    assert any(finding.marks for finding in of_rule(inspect(box), rule))
    developer.do(
        op, entry[:8], text.format(commit=commit, stamp=developer.editor.checked_now(developer.file))
    )
    assert not any(finding.marks for finding in of_rule(inspect(box), rule))
