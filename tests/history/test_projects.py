"""The store follows a project that moves, and lends nothing to another one at its path."""

import json
import shutil
import time

import pytest

from lastgood.edit.intents import Intent, Op
from lastgood.history import identity
from lastgood.history.store import Store
from lastgood.project.catalog import Project
from lastgood.project.edits import Editor
from support.history import checked, history, note, written

STEP = "Empty the staging bucket"


def give_step(root):
    Editor(Project(root)).apply(root / "HANDOFF.md", Intent(op=Op.SET_NEXT, text=STEP))


def step_at(root):
    step = Project(root).store.memory(root / "HANDOFF.md").step
    return step and step.text


def stranger(box, with_git):
    box.write("HANDOFF.md", "# Garden\n\n## Next\n- Draw the logo\n")
    if with_git:
        box.commit("Another project")


@pytest.fixture(params=[True, False], ids=["git", "no-git"])
def with_git(request, box, monkeypatch):
    monkeypatch.chdir(box.home)
    box.write("HANDOFF.md", note("Fix the parser"))
    if request.param:
        box.commit("Start")
    give_step(box.root)
    return request.param


def test_a_move_is_followed_even_if_the_checkpoint_changed_since(box, with_git):
    checked(box.root, True)
    store, old = Store(), box.root / "HANDOFF.md"
    store.set_draft(old, "next", "half a thought")
    state = json.dumps({"bound": str(old), "near": f"{box.root}-two/HANDOFF.md"})
    store.write("INSERT INTO sessions VALUES ('one', ?, ?, ?)", bytes(box.root), time.time(), state)
    revisions = store.revisions(old)
    moved = box.root.rename(box.home / "förråd")
    (moved / "HANDOFF.md").write_text(note("Something else"))

    assert step_at(moved) == STEP
    assert store.revisions(moved / "HANDOFF.md") == revisions and store.revisions(old) == []
    assert store.drafts(moved / "HANDOFF.md") == {"next": "half a thought"}
    assert list(store.runs(moved)) == ["pytest"]
    [(root, state)] = store.rows("SELECT root, state FROM sessions")
    assert root == bytes(moved)
    assert json.loads(state) == {"bound": str(moved / "HANDOFF.md"), "near": f"{box.root}-two/HANDOFF.md"}


def test_a_move_to_another_disk_is_followed(box, with_git):
    moved = shutil.copytree(box.root, box.home / "disk/shop")
    shutil.rmtree(box.root)
    assert step_at(moved) == STEP


def test_a_copy_is_not_a_move(box, with_git):
    assert step_at(shutil.copytree(box.root, box.home / "copy")) is None
    assert step_at(box.root) == STEP


def test_a_project_that_replaces_a_deleted_one_gets_nothing(box, with_git):
    checked(box.root, True)
    shutil.rmtree(box.root)
    stranger(box, with_git)
    assert step_at(box.root) is None
    assert Store().runs(box.root) == {} and Store().revisions(box.root / "HANDOFF.md") == []


def test_a_moved_project_is_found_after_a_stranger_took_its_path(box, with_git):
    moved = box.root.rename(box.home / "moved")
    stranger(box, with_git)
    written(box.root, "# Garden\n\n## Next\n- Plant the beans\n")
    assert step_at(box.root) is None
    assert step_at(moved) == STEP
    assert len(Store().revisions(box.root / "HANDOFF.md")) == 1


def test_without_creation_times_a_reused_inode_is_not_taken_for_a_move(box, monkeypatch):
    monkeypatch.chdir(box.home)
    monkeypatch.setattr(identity, "_file_identity", lambda path: "77:" if path.exists() else "")
    box.write("HANDOFF.md", note("Fix the parser"))
    give_step(box.root)
    shutil.rmtree(box.root)
    (box.home / "garden").mkdir()
    (box.home / "garden/HANDOFF.md").write_text(note("Draw the logo"))
    assert step_at(box.home / "garden") is None


def test_a_backup_put_back_in_place_is_the_same_project(box, with_git):
    backup = shutil.copytree(box.root, box.home / "backup", copy_function=shutil.copy)
    shutil.rmtree(box.root)
    backup.rename(box.root)
    assert step_at(box.root) == STEP


def test_a_new_repository_in_the_same_folder_is_a_stranger(box):
    box.commit("Start", {"HANDOFF.md": note("Fix the parser")})
    give_step(box.root)
    shutil.rmtree(box.root / ".git")
    stranger(box, with_git=True)
    assert step_at(box.root) is None


def test_starting_to_use_git_keeps_everything(box):
    box.write("HANDOFF.md", note("Fix the parser"))
    give_step(box.root)
    box.commit("Start", {"HANDOFF.md": note(STEP, "Wrote the parser")})
    assert step_at(box.root) == STEP


def test_a_second_clone_is_not_a_move_and_the_original_keeps_its_step(box, monkeypatch):
    monkeypatch.chdir(box.home)
    box.commit("Start", {"HANDOFF.md": note("Fix the parser")})
    give_step(box.root)
    box.commit("Set the step")
    moved = box.root.rename(box.home / "moved")
    for clone in (box.home / "clone", box.root):
        box.git("clone", "-q", str(moved), str(clone), cwd=box.home)
    assert step_at(box.home / "clone") is None
    Project(box.root)
    assert step_at(moved) == STEP and step_at(box.root) is None


def test_an_old_copy_cannot_take_the_history_once_its_successor_is_in_use(box, with_git):
    old = box.root.rename(box.home / "old")
    shutil.copytree(old, box.root)
    assert step_at(box.root) == STEP
    Store().write("UPDATE projects SET replaced = replaced - 2 * 86400")
    assert step_at(old) is None and step_at(box.root) == STEP


def test_worktrees_are_followed_inside_and_beside_the_project(box, monkeypatch):
    monkeypatch.chdir(box.home)
    box.commit("Start", {"HANDOFF.md": note("Fix the parser"), ".gitignore": "trees\n"})
    for tree in (box.root / "trees/inner", box.home / "beside"):
        box.git("worktree", "add", "-q", str(tree))
        give_step(tree)
    box.git("worktree", "move", str(box.home / "beside"), str(box.home / "further"))
    moved = box.root.rename(box.home / "moved")
    box.git("worktree", "repair", str(moved / "trees/inner"), str(box.home / "further"), cwd=moved)
    assert step_at(moved / "trees/inner") == step_at(box.home / "further") == STEP
    assert history(moved / "trees/inner").rows[0].code == "whole"


def test_a_stranger_gets_no_step_through_the_clients_memory_folder(box, monkeypatch):
    monkeypatch.chdir(box.home)
    box.commit("Start", {"app.py": "x = 1\n"})
    path = Project(box.root).memory_folder / "checkpoint.md"
    path.parent.mkdir(parents=True)
    path.write_text(note("Fix the parser"))
    Editor(Project(box.root)).apply(path, Intent(op=Op.SET_NEXT, text=STEP))
    shutil.rmtree(box.root)
    stranger(box, with_git=True)
    assert Project(box.root).store.memory(path).step is None


def test_forget_gone_purges_deleted_and_replaced_projects_only(box, monkeypatch):
    monkeypatch.chdir(box.home)
    for name in ("deleted", "replaced", "replaced-not", "shop"):
        (box.home / name).mkdir(exist_ok=True)
        (box.home / name / "HANDOFF.md").write_text(note(f"Look after {name}"))
        give_step(box.home / name)
    plan = box.home / "plan-of-deleted.md"
    Store().adopt(box.home / "deleted", plan)
    for outside in (plan, Project(box.home / "deleted").memory_folder / "checkpoint.md"):
        Store().set_draft(outside, "next", "half a thought")
    shutil.rmtree(box.home / "deleted")
    shutil.rmtree(box.home / "replaced")
    (box.home / "replaced").mkdir()
    refused = box.run("forget", "--gone")
    assert refused.returncode == 2 and "~/deleted" in refused.stdout and "~/replaced " in refused.stdout
    assert "Deleted the history of 2 projects" in box.run("forget", "--gone", "--yes").stdout
    assert sorted(path.parent.name for path in Store().paths()) == ["replaced-not", "shop"]
    assert b"deleted" not in box.store.read_bytes().replace(bytes(box.home), b"")
