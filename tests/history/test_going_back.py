import os
import random
import shutil
import stat

import pytest

from lastgood.base import UserError
from lastgood.history import worktree
from lastgood.history.store import Store
from lastgood.model.instructions import Kind
from lastgood.model.revision import CodeFile
from lastgood.project import going_back
from lastgood.project.catalog import Project
from lastgood.project.edits import Editor
from support.history import history, note, written
from support.sandbox import LASTGOOD
from support.terminal import Terminal

NAMES = [
    "a",
    "b.py",
    "build",
    "-rf",
    "with space",
    "new\nline",
    'q"uote',
    "日本語",
    "back\\slash",
    ":(top)*",
    "\udcff.c",
]


def tree(root):
    """Every file's type, permissions and bytes. Git does not know empty folders."""
    files = {}
    for folder, folders, names in root.walk():
        folders[:] = [name for name in folders if name != ".git"]
        for path in (folder / name for name in names if name != ".git"):
            content = os.readlink(path) if path.is_symlink() else path.read_bytes()
            files[path.relative_to(root)] = (path.lstat().st_mode, content)
    return files


def remove(path):
    if path.is_dir(follow_symlinks=False):
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def disturb(root, chance, modes):
    """Write, link or delete at a random path, whatever is in the way."""
    *folders, name = chance.choices(NAMES[:4] if chance.random() < 0.6 else NAMES, k=chance.randint(1, 3))
    path = root
    for folder in folders:
        path /= folder
        if not path.is_dir(follow_symlinks=False):
            remove(path)
            path.mkdir()
    path /= name
    remove(path)
    match chance.choice(["text", "binary", "link", "delete"]):
        case "text":
            path.write_bytes(chance.choice([b"", b"one\r\ntwo\r\n", b"no newline", b"x = 1\n"]))
            path.chmod(chance.choice(modes))
        case "binary":
            path.write_bytes(chance.randbytes(chance.randint(1, 3000)))
            path.chmod(chance.choice(modes))
        case "link":
            path.symlink_to(chance.choice(["..", ".", "../..", "a", "nowhere", str(root.parent / "outside")]))


@pytest.mark.parametrize("seed", range(10))
def test_a_random_dirty_tree_comes_back_byte_for_byte(box, seed):
    chance, outside = random.Random(seed), box.home / "outside"
    outside.mkdir()
    for _ in range(25):
        disturb(box.root, chance, [0o644, 0o755])
    if seed % 5:
        box.commit("Start")
    else:
        box.git("init", "-q")
    for step in range(25):
        disturb(box.root, chance, [0o644, 0o755])
        if step == 10:
            box.git("add", "-A")
    box.write("private.cfg", "mine\n").chmod(0o600)
    revision, then = written(box.root, note("Go on")), tree(box.root)
    for _ in range(15):
        disturb(box.root, chance, [0o644, 0o755])
    if seed % 3:
        box.commit("Wrong turn", {"HANDOFF.md": note("Open a PR")})
    now, index = tree(box.root), (box.root / ".git/index").read_bytes()

    restored = going_back.restore_code(history(box.root), revision, box.home / "back")

    assert tree(restored.folder) == then and restored.notices == ()
    assert box.git("branch", "--show-current", cwd=restored.folder) == restored.branch
    assert tree(box.root) == now and (box.root / ".git/index").read_bytes() == index
    assert not any(outside.iterdir())
    assert {path.name for path in box.home.iterdir()} == {"shop", "back", "outside", ".local"}


@pytest.fixture
def good(box):
    """A good revision, and a wrong turn after it."""
    box.commit("Start", {"app.py": "x = 1\n"})
    box.write("rates.py", "good\n")
    revision = written(box.root, note("Keep the rates in a table"))
    box.write("rates.py", "bad\n")
    written(box.root, note("Open a PR", "Moved the rates to SQLite"))
    return revision


def repository(box):
    return box.git("worktree", "list"), box.git("for-each-ref"), sorted(os.listdir(box.home))


def test_the_command_restores_rules_out_and_says_how_to_resume(box, good):
    before = tree(box.root)
    done = box.run("restore", good.id, "--code", "../back", "--reason", "too slow for one table", "--yes")
    assert done.returncode == 0 and "lastgood resume" in done.stdout and tree(box.root) == before
    back = box.home / "back"
    assert (back / "rates.py").read_text() == "good\n"
    ruled_out = [entry.text for entry in history(back).project.load(back / "HANDOFF.md").checkpoint.entries][
        -1
    ]
    assert ruled_out == "Moved the rates to SQLite — too slow for one table"
    told = box.hook("SessionStart", source="startup", cwd=str(back))
    assert "The developer went back" in told and "too slow for one table" in told
    [ruling] = [one for one in Store().memory(back / "HANDOFF.md").instructions if one.kind == Kind.ENTRY]
    assert (ruling.text, ruling.about) == ("too slow for one table", "Moved the rates to SQLite")


def test_a_running_agent_is_told_once_and_the_files_words_are_quoted(box, good):
    box.hook("SessionStart", source="startup")
    going_back.restore(history(box.root), good)
    told = box.hook("UserPromptSubmit", prompt="go on")
    assert "The developer went back" in told and "> Keep the rates in a table" in told
    assert "went back" not in box.hook("UserPromptSubmit", prompt="go on")
    assert box.read("rates.py") == "bad\n"


def test_nothing_is_told_after_an_undo_or_of_an_agents_own_restore(box, good):
    path = box.root / "HANDOFF.md"
    Editor(Project(box.root)).reverse(going_back.restore(history(box.root), good))
    assert Store().memory(path).instructions == () and "SQLite" in box.read()
    assert box.run("restore", good.id, "--reason", "slow", "--yes", CLAUDECODE="1").returncode == 0
    assert Store().memory(path).instructions == () and "SQLite — slow" in box.read()


def test_a_secret_is_not_copied_into_the_abandoned_path(box, good):
    written(
        box.root, note("Open a PR", "Logged in with password=hunter2hunter2", "Moved the rates to SQLite")
    )
    assert going_back.abandoned_path(history(box.root), good) == "Moved the rates to SQLite"


def test_a_commit_is_its_own_code_and_each_restore_has_its_own_branch(box, good):
    commit = box.commit("All of it")
    box.write("rates.py", "worse\n")
    history(box.root).mark_last_good(history(box.root).find(commit))
    revision = history(box.root).find("last-good")
    one, two = (
        going_back.restore_code(history(box.root), revision, box.home / name) for name in ("one", "two")
    )
    assert one.branch != two.branch and (two.folder / "rates.py").read_text() == "bad\n"
    assert box.git("status", "--porcelain", cwd=two.folder) == ""


def test_no_hook_runs_and_a_filter_only_with_consent(box):
    box.commit("Start", {".gitattributes": "*.txt filter=shout\n", "words.txt": "hello\n"})
    revision, ran = written(box.root, note("Go on")), box.home / "ran"
    for name in ("post-checkout", "reference-transaction", "post-index-change"):
        box.write(f".git/hooks/{name}", f"#!/bin/sh\necho {name} >> {ran}\n").chmod(0o755)
    box.git("config", "filter.shout.smudge", f"echo smudge >> {ran}; tr a-z A-Z")
    box.git("config", "filter.shout.clean", f"echo clean >> {ran}; tr A-Z a-z")
    box.git("config", "filter.shout.required", "true")
    assert going_back.filters_in_use(history(box.root)) == ["shout"]
    done = box.run("restore", revision.id, "--code", "../plain", "--yes")
    assert "shout was not run" in done.stderr and not ran.exists()
    assert (box.home / "plain/words.txt").read_text() == "hello\n"
    going_back.restore_code(history(box.root), revision, box.home / "filtered", run_filters=True)
    assert (box.home / "filtered/words.txt").read_text() == "HELLO\n"
    assert set(ran.read_text().split()) <= {"smudge", "clean"}


@pytest.mark.parametrize("name", ["../escaped", "/escaped", "a/../../escaped", ".git", "sub/.GIT/config", ""])
def test_a_damaged_stored_path_is_refused_and_leaves_nothing(box, good, name):
    name = str(box.home) + name if name.startswith("/") else name
    Store().write("UPDATE snapshot_files SET name = ? WHERE revision = ?", name.encode(), int(good.id))
    before = repository(box)
    with pytest.raises(UserError, match="would leave the worktree"):
        going_back.restore_code(history(box.root), good, box.home / "deep/er/back")
    assert repository(box) == before


def test_a_file_is_never_written_through_a_link(box):
    outside = box.home / "outside"
    outside.mkdir()
    (box.root / "docs").symlink_to(outside)
    worktree.write_file(box.root, "docs/HANDOFF.md", CodeFile(mode=stat.S_IFREG | 0o644, content=b"text"))
    assert box.read("docs/HANDOFF.md") == "text" and not any(outside.iterdir())


def test_a_failed_checkout_leaves_the_empty_folder_that_was_named(box, good):
    blob = box.git("rev-parse", "HEAD:app.py")
    (box.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    (box.home / "back").mkdir()
    before = repository(box)
    with pytest.raises(UserError, match="git failed"):
        going_back.restore_code(history(box.root), good, box.home / "back")
    assert repository(box) == before and not any((box.home / "back").iterdir())


@pytest.mark.parametrize(
    ("folder", "cause"),
    [(".", "exists already"), ("app.py", "exists already"), ("back", "inside"), (".git/back", "inside")],
)
def test_a_folder_that_is_in_use_is_refused(box, good, folder, cause):
    with pytest.raises(UserError, match=cause):
        going_back.restore_code(history(box.root), good, box.root / folder)


def test_an_ignored_folder_in_the_project_will_do(box, good):
    box.write(".git/info/exclude", "trees/\n")
    going_back.restore_code(history(box.root), good, box.root / "trees/back")
    assert box.read("trees/back/rates.py") == "good\n"


def test_at_a_terminal_it_asks_why_and_offers_to_resume_there(box, good):
    client = box.write(
        "../bin/codex", '#!/bin/sh\necho "resumed in $(basename "$PWD") with $(cat rates.py) code"\n'
    )
    client.chmod(0o755)
    (client.parent / "git").symlink_to(shutil.which("git"))
    environment = box.env | {"PATH": f"{client.parent}:/usr/bin:/bin"}
    with Terminal(
        [LASTGOOD, "restore", good.id, "--code", "../back"], box.root, environment, (200, 24)
    ) as terminal:
        for question, answer in (
            ("Make a new worktree", "y"),
            ("Why?", "Too slow"),
            ("Resume an agent", "codex"),
        ):
            terminal.until(question)
            terminal.send(f"{answer}\n")
        terminal.until("resumed in back with good code")
    assert "SQLite — Too slow" in box.read("../back/HANDOFF.md")
