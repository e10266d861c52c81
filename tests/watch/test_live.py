"""Watching, with real threads and real writes."""

import os
import shutil
import threading
import time
from itertools import product

import pytest

from lastgood.error_log import recent_errors
from lastgood.project.catalog import Project
from lastgood.watch import inotify, pacing
from lastgood.watch.live import LiveProject
from support.samples import PLAIN, handoff, of_rule, tick


class Watcher:
    def __init__(self, box, name):
        self.path, self.snapshots = box.root / name, []
        self.live = LiveProject(Project(box.root))
        self.snapshots.append(self.live.first())
        self.live.selected = self.path
        self.live.start(self.snapshots.append)

    @property
    def view(self):
        return self.snapshots[-1].views.get(self.path)

    def until(self, holds):
        deadline = time.monotonic() + 30
        while not (self.view and self.view.report and holds(self.view)):
            assert time.monotonic() < deadline, self.snapshots[-1]
            time.sleep(0.01)

    def until_step(self, text):
        self.until(
            lambda view: (
                not view.problem
                and view.report.checkpoint.next_step
                and view.report.checkpoint.next_step.text == text
            )
        )


@pytest.fixture
def watch(box):
    watchers = []
    yield lambda name="HANDOFF.md": watchers.append(Watcher(box, name)) or watchers[-1]
    for watcher in watchers:
        watcher.live.stop()


def step(text):
    return PLAIN.replace("Wire the exporter", text)


@pytest.mark.parametrize("has_watches", [True, False])
def test_it_never_goes_deaf(box, watch, has_watches, monkeypatch):
    def no_watches(*_, **__):
        raise OSError("OS file watch limit reached")

    if not has_watches:
        monkeypatch.setattr("watchfiles.watch", no_watches)
        monkeypatch.setattr(inotify, "AVAILABLE", False)
    name = ".claude/handoffs/auth.md"
    watcher = watch(name)
    path = box.write(name, step("in a new folder"))
    watcher.until_step("in a new folder")
    for number in range(2):
        box.write(name, step(f"in place {number}"))
        watcher.until_step(f"in place {number}")
        os.replace(box.write(f"{name}.tmp", step(f"renamed {number}")), path)
        watcher.until_step(f"renamed {number}")
        with open(path, "a") as file:
            file.write("- Appended\n")
        watcher.until(lambda view: view.report.checkpoint.entries[-1].text == "Appended")
        shutil.rmtree(box.root / ".claude")
        watcher.until(lambda view: "gone" in view.problem)
        assert watcher.view.report.checkpoint.next_step.text == f"renamed {number}"
        box.write(name, step(f"recreated {number}"))
        watcher.until_step(f"recreated {number}")


def test_a_half_written_file_is_never_shown(box, watch, monkeypatch):
    monkeypatch.setattr(pacing, "SETTLE", 1.5)
    path, watcher = box.write("HANDOFF.md", PLAIN), watch()
    watcher.until(lambda view: view.settled)
    with open(path, "w") as file:
        file.write(PLAIN[:12])
        file.flush()
        time.sleep(0.15)
        file.write(step("whole")[12:])
    watcher.until_step("whole")
    assert all(
        len(snapshot.views[watcher.path].report.checkpoint.entries) == 3 for snapshot in watcher.snapshots
    )


def test_an_unreadable_file_keeps_its_last_good_view(box, watch):
    box.write("HANDOFF.json", '{"next": "one"}')
    watcher = watch("HANDOFF.json")
    box.write("HANDOFF.json", '{"next": "two"}'.encode("utf-16"))
    watcher.until(lambda view: "not UTF-8" in view.problem)
    assert watcher.view.report.checkpoint.next_step.text == "one"


def test_a_failure_is_logged_and_its_warning_clears_on_recovery(box, watch, monkeypatch):
    box.write("HANDOFF.md", PLAIN)
    with monkeypatch.context() as broken:
        broken.setattr("lastgood.project.inspector.Inspector.full", lambda *_: 1 / 0)
        watcher = watch()
        watcher.until(lambda _: watcher.snapshots[-1].problems)
    assert "judging: ZeroDivisionError" in recent_errors()[-1]
    watcher.live.recheck(watcher.path)
    watcher.until(lambda view: view.settled and not watcher.snapshots[-1].problems)


def test_the_runs_states_are_followed(box, watch):
    box.write("HANDOFF.md", PLAIN)
    watcher = watch()
    box.hook("SessionStart", source="startup")
    for event, state in (("UserPromptSubmit", "working"), ("PermissionRequest", "waiting")):
        box.hook(event)
        watcher.until(lambda _, state=state: [run.state for run in watcher.snapshots[-1].runs] == [state])


def test_flags_follow_the_code_calmly(box, watch):
    box.commit("Start", {"src/a.py": "a = 1\n"})
    tick(box)
    box.write("HANDOFF.md", handoff("Fixed src/a.py: `pytest` 4 passed", step="Create src/b.py"))
    watcher = watch()
    watcher.until(lambda view: view.settled)
    box.write("src/a.py", "a = 2\n")
    watcher.until(lambda view: [finding.severity for finding in of_rule(view.report, "drifted")] == ["hint"])
    box.commit("More", {"src/b.py": ""})
    watcher.until(lambda view: of_rule(view.report, "overtaken"))


def test_changes_stay_unread_across_a_restart_until_acknowledged(box, watch):
    box.write("HANDOFF.md", PLAIN)
    first = watch()
    first.until(lambda view: view.settled)
    first.live.stop()
    box.write("HANDOFF.md", PLAIN.replace("- Write the guide\n", "") + "- Tuned the cache\n")
    second = watch()
    second.until(
        lambda view: view.settled and [change.kind for change in view.unread] == ["added", "removed"]
    )
    second.live.acknowledge(second.view.file)
    second.live.reread(second.path)
    second.until(lambda view: not view.unread)


def test_a_removed_password_stays_masked_among_the_unread_changes(box):
    box.write("HANDOFF.md", f"{PLAIN}\n## Password\nTr0ub4dor9Zq\n")
    live = LiveProject(Project(box.root))
    live.settle()
    box.write("HANDOFF.md", PLAIN)
    (view,) = live.settle().views.values()
    assert [change.old.text for change in view.unread] == ["••••••"]


def test_a_large_file_keeps_its_flags_until_it_is_judged_again(box):
    def flagged(snapshot):
        report = snapshot.views[path].report
        warned = (index for index, findings in report.flags.items() if findings[0].severity == "warning")
        return [report.checkpoint.entries[index].text for index in sorted(warned)]

    notes = "\n## Notes\n" + "".join(f"- Note {number} on {'the design ' * 9}\n" for number in range(400))
    path = box.write("HANDOFF.md", handoff("Login works", "Export works", more=notes))
    live = LiveProject(Project(box.root))
    assert flagged(live.settle()) == ["Login works", "Export works"]
    box.write("HANDOFF.md", handoff("Added a.py", "Search works", "Login works", more=notes))
    live.reread(path)
    assert flagged(live.snapshot()) == ["Login works"]
    assert flagged(live.settle()) == ["Search works", "Login works"]


def test_an_archived_checkpoint_is_as_old_as_its_commit_not_its_checkout(box):
    then = "2020-09-13T12:26:40Z"
    box.commit(files={"handoffs/archive/old.md": PLAIN}, GIT_AUTHOR_DATE=then, GIT_COMMITTER_DATE=then)
    (view,) = LiveProject(Project(box.root)).settle().views.values()
    assert (view.place.status, view.report.facts.written) == ("archived", 1_600_000_000)


def test_drift_is_calm_while_the_code_is_worked_on_but_not_after_a_mere_checkout(box):
    def drift():
        live = LiveProject(Project(box.root))
        live.selected = box.root / "HANDOFF.md"
        return [finding.severity for finding in of_rule(live.settle().views[live.selected].report, "drifted")]

    text = "## Done\n- `pytest` 42 passed\n## Next\n- Run `make`\n"
    for day, files in enumerate(({"HANDOFF.md": text, "app.py": "a = 1\n"}, {"app.py": "a = 2\n"}), 1):
        then = f"2020-09-0{day}T12:00:00Z"
        box.commit(files=files, GIT_AUTHOR_DATE=then, GIT_COMMITTER_DATE=then)
    box.git("checkout", "-q", "-b", "resumed")
    assert drift() == ["warning"]
    box.commit(files={"app.py": "a = 3\n"})
    assert drift() == ["hint"]


@pytest.mark.skipif(not inotify.AVAILABLE, reason="Linux only")
def test_inotify_hears_a_save_and_follows_the_file_on_screen(box):
    shown, stop, heard = [box.write("a/HANDOFF.md", "")], threading.Event(), threading.Semaphore(0)
    listen = lambda: [heard.release() for _ in inotify.saves(lambda: shown[0], stop)]  # noqa: E731
    descriptors = len(os.listdir("/proc/self/fd"))
    thread = threading.Thread(target=listen)
    thread.start()
    for name in ("a/HANDOFF.md", "b/HANDOFF.md"):
        shown[0] = box.write(name, "")
        time.sleep(0.1)
        while heard.acquire(blocking=False):
            pass
        assert any(box.write(name, "saved") and heard.acquire(timeout=0.5) for _ in range(60))
    stop.set()
    box.write("b/HANDOFF.md", "")
    thread.join()
    assert len(os.listdir("/proc/self/fd")) <= descriptors


def test_each_of_a_crowd_of_files_gets_one_revision(box):
    paths = [
        box.write(f".claude/handoffs/{name}.md", handoff(f"Added {name}.py"))
        for name in map("".join, product("abcd", repeat=3))
    ]
    live = LiveProject(Project(box.root))
    for _ in range(2):
        views = live.settle().views
    assert [len(live.project.store.revisions(path)) for path in paths] == [1] * 64
    assert all(view.settled and view.report.facts.memory.seen for view in views.values())
