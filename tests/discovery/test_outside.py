"""Files outside the project, and files that cannot be read."""

import os

import pytest

from lastgood.base import MAX_BYTES
from lastgood.project.catalog import Project
from support.listing import listed
from support.samples import PLAIN


def outside(box, name, text=PLAIN):
    path = box.home / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize("name", [".claude/plans/calm-blue-heron.md", "tmp/handoff-x1.md"])
def test_an_adopted_file_belongs_to_the_project_until_it_is_deleted(box, name):
    box.commit()
    path = outside(box, name)
    assert listed(box.root) == {}
    assert Project(box.root).adopt(path) == path
    assert listed(box.root) == {str(path): "active"}
    project = Project(box.root, [path])
    assert project.root == project.load(path).root == box.root
    path.unlink()
    assert listed(box.root) == {}


def test_memory_files_scratch_files_and_other_projects_are_not_adopted(box):
    box.commit()
    theirs = outside(box, "other/HANDOFF.md")
    box.git("init", "-q", cwd=theirs.parent)
    others = [outside(box, ".claude/CLAUDE.md"), outside(box, "tmp/session.json", '{"id": 4}'), theirs]
    assert [Project(box.root).adopt(path) for path in others] == [None] * 3
    assert listed(box.root) == {}


@pytest.mark.parametrize(
    ("link", "target", "name"),
    [
        ("thoughts/shared", "kept", "thoughts/shared/handoffs/a.md"),
        (".handoffs", "kept/handoffs", ".handoffs/a.md"),
        ("HANDOFF.md", "kept/handoffs/a.md", "HANDOFF.md"),
    ],
)
def test_a_link_out_is_followed_only_while_git_does_not_track_it(box, link, target, name):
    real = outside(box, "kept/handoffs/a.md")
    (box.root / link).parent.mkdir(exist_ok=True)
    (box.root / link).symlink_to(box.home / target)
    assert listed(box.root) == {}  # without git, nothing says who made it
    box.git("init", "-q")
    assert listed(box.root) == {name: "active"}
    assert Project(box.root).adopt(real) == box.root / name
    assert Project(box.root, [name]).named == [box.root / name]
    box.commit()
    assert listed(box.root) == {}


def test_a_link_to_data_is_not_searched_and_a_link_inside_makes_no_second_row(box):
    box.commit("Start", {"HANDOFF.md": PLAIN})
    outside(box, "disk/HANDOFF.md")
    (box.root / "data").symlink_to(box.home / "disk")
    (box.root / "progress.md").symlink_to("HANDOFF.md")
    (box.root / "docs").symlink_to(".")
    assert list(listed(box.root)) == ["HANDOFF.md"]


@pytest.mark.parametrize(
    "name", ["HANDOFF.md", "progress.md", "STATUS.md", "TODO.md", "specs/001-a/tasks.md", "ralph/prd.json"]
)
def test_a_file_with_a_checkpoints_name_that_is_not_utf8_is_listed_with_the_cause(box, name):
    box.write(name, PLAIN.encode("utf-16"))
    (file,) = Project(box.root).survey()
    assert "UTF-8" in file.problem and listed(box.root) == {name: "active"}


def test_other_causes_are_named_too(box):
    box.write("a/progress.md", b"x" * (MAX_BYTES + 1))
    os.mkfifo(box.write("b/x", "").with_name("HANDOFF.md"))
    problems = sorted(file.problem for file in Project(box.root).survey())
    assert "larger than" in problems[0] and problems[1] == "not a regular file"


@pytest.mark.skipif(os.geteuid() == 0, reason="root may read any file")
def test_a_file_without_permission_is_named(box):
    box.write("progress.md", PLAIN).chmod(0)
    assert [file.problem for file in Project(box.root).survey()] == ["permission denied"]


def test_an_unreadable_companion_has_a_row_of_its_own(box):
    box.write("memory-bank/activeContext.md", PLAIN)
    box.write("memory-bank/progress.md", PLAIN.encode("utf-16"))
    assert sorted(listed(box.root)) == ["memory-bank/activeContext.md", "memory-bank/progress.md"]


@pytest.mark.parametrize(
    "name", ["data/session.json", "docs/session-cookie-design-notes.md", "docs/plans/a.txt"]
)
def test_an_unreadable_file_whose_name_says_little_is_skipped(box, name):
    box.write(name, b"\xff\x00")
    assert listed(box.root) == {}
