"""The real clients, set up by `lastgood setup`, against a scripted model. Start it with tests/clients/run."""

import os
import socket
import time

import pytest

from clients.drivers import DRIVERS
from clients.mock import Call
from lastgood.error_log import recent_errors
from lastgood.history.store import Store
from support.samples import handoff
from support.sandbox import LASTGOOD

FIRST = handoff("Added `parse()`", step="Wire the PELICAN exporter, as in @private.txt")
BRIEF, DOUBTS, BEHIND = "This is a brief of the checkpoint", "lastgood has doubts", "is behind the code"
EDIT = r"a watch-out in HANDOFF.md:\nMind the WALRUS"


@pytest.fixture(params=DRIVERS)
def client(request, box):
    outside = [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))]
    assert not outside, "use tests/clients/run"
    code = {"app.py": "def parse(): ...\n", "sub/a.txt": "", "private.txt": "OSTRICH\n"}
    box.commit("Start", code | {"test_good.sh": "echo fine\n", "test_bad.sh": "echo broken; exit 1\n"})
    box.write("HANDOFF.md", FIRST)
    driver = DRIVERS[request.param](box)
    yield driver
    driver.close()
    assert recent_errors() == []


def set_up(client, *options, name=None, cwd=None):
    done = client.box.run("setup", name or client.name, "--yes", *options, cwd=cwd)
    assert done.returncode == 0, done.stderr


def add_edit(box):
    assert box.run("add", "watch_out", "Mind the WALRUS").returncode == 0


def times(text, requests):
    return [request.count(text) for request in requests]


def states(box):
    return [(run["client"], run["state"]) for run in box.json("runs")]


def loads(client, cwd=None):
    return next(row["loads"] for row in client.box.json("doctor", cwd=cwd) if row["client"] == client.name)


def real_work(client):
    for number in range(3):
        yield client.write(f"part{number}.py", "x = 1\n")


def test_the_brief_the_doubts_an_edit_and_the_checks(client, box):
    set_up(client)
    seen = []

    def script():
        seen.extend(states(box))
        yield client.write("HANDOFF.md", FIRST + "- Login works\n")
        yield client.shell("sh test_bad.sh | cat")
        add_edit(box)
        yield client.shell("cd sub && sh ../test_bad.sh")
        yield client.shell("sh test_good.sh")
        yield client.shell(f"{LASTGOOD} add decisions 'An agent wrote the HERON'")

    heard = client.run(script())
    assert times(BRIEF, heard) == [1] * 6 and "PELICAN" in heard[0] and "OSTRICH" not in heard[-1]
    assert times("Login works", heard)[0] == 0 and times(DOUBTS, heard)[:2] == [0, 1]
    assert times(EDIT, heard) == [0, 0, 0, 1, 1, 1] and r":\nAn agent wrote" not in heard[-1]
    checks = {check.command: check.passed for check in Store().runs(box.root).values()}
    assert checks == {"sh test_bad.sh": None, "cd sub && sh ../test_bad.sh": False, "sh test_good.sh": True}
    assert seen == [(client.name, "working")] and states(box) == [(client.name, "ended")]


def test_nothing_arrives_once_it_is_removed(client, box):
    set_up(client)
    set_up(client, "--remove")
    heard = client.run(real_work(client))
    assert len(heard) == 4 and "PELICAN" not in heard[-1] and states(box) == []


def test_it_is_sent_back_once_even_with_two_copies_of_the_hook(client, box):
    set_up(client)
    set_up(client, "--user")

    def script():
        yield from real_work(client)
        for number in range(5):
            yield "I am done."
            yield client.write(f"more{number}.py", "x = 1\n")

    heard = client.run(script())
    sent_back = [] if client.name == "opencode" else [True, True]  # `opencode run` cannot be continued
    assert [BEHIND in request for request in heard] == [False] * 4 + sent_back
    assert set(times(BRIEF, heard)) == {1}


def test_one_setup_for_the_user_serves_a_subfolder(client, box):
    set_up(client, "--user")
    assert times(BRIEF, client.run(cwd=box.root / "sub")) == [1]
    assert loads(client, box.root / "sub") == (client.name != "codex")  # its approval was bypassed


@pytest.mark.parametrize("client", ["claude", "codex"], indirect=True)
def test_one_setup_serves_every_worktree(client, box):
    for name in ("one", "two"):
        box.git("worktree", "add", "-q", f"../{name}")
    box.write("../two/HANDOFF.md", FIRST)
    set_up(client, cwd=box.home / "one")
    assert times(BRIEF, client.run(cwd=box.home / "two")) == [1]


@pytest.mark.parametrize("client", ["claude"], indirect=True)
def test_a_run_is_followed_into_a_worktree_and_out_of_a_subfolder(client, box):
    box.commit("Hand off")
    set_up(client)
    moves = [
        client.shell("cd sub"),
        client.shell("cd .. && sh test_good.sh"),
        Call("EnterWorktree", {"name": "fix"}),
    ]
    assert times(BRIEF, client.run(moves)) == [1, 1, 1, 2]
    assert [run["checkpoint"] for run in box.json("runs")] == [".claude/worktrees/fix/HANDOFF.md"]
    assert Store().runs(box.root)["sh test_good.sh"].passed


@pytest.mark.parametrize("client", ["codex"], indirect=True)
def test_the_hook_records_what_lastgood_run_cannot_in_a_sandbox(client, box):
    set_up(client)
    client.headless = client.headless.replace(
        "danger-full-access", "workspace-write -c sandbox_workspace_write.exclude_slash_tmp=true"
    )
    client.run([client.shell(f"{LASTGOOD} run -- sh test_bad.sh")])
    assert Store().runs(box.root)["sh test_bad.sh"].passed is False


@pytest.mark.parametrize("client", ["copilot"], indirect=True)
def test_copilot_hears_the_hooks_of_claude_code(client, box):
    set_up(client, name="claude")
    assert times(BRIEF, client.run()) == [1] and loads(client) and states(box) == [("copilot", "ended")]


@pytest.mark.parametrize("client", ["copilot", "gemini"], indirect=True)
def test_doctor_is_right_about_a_folder_that_is_not_trusted(client, box):
    set_up(client)
    assert loads(client)
    (
        box.home / {"copilot": ".copilot/config.json", "gemini": ".gemini/trustedFolders.json"}[client.name]
    ).unlink()
    client.headless += " --skip-trust" if client.name == "gemini" else ""
    assert not loads(client) and times(BRIEF, client.run()) == [0]


@pytest.mark.parametrize("client", ["claude", "gemini", "copilot", "opencode"], indirect=True)
def test_a_subagent_does_not_use_up_an_edit(client, box):
    set_up(client)

    def script():
        moves = client.subagent(client.shell("sh test_good.sh"))
        yield next(moves)
        add_edit(box)
        yield from moves

    heard = client.run(script())
    assert times(EDIT, heard) == [0, 0, 0, 1] and times(BRIEF, heard) == [1, 0, 0, 1]
    assert Store().runs(box.root)["sh test_good.sh"].passed and len(states(box)) == 1


@pytest.mark.parametrize("client", ["codex"], indirect=True)
def test_a_subagent_that_runs_beside_the_main_run_does_not_use_up_an_edit(client, box):
    set_up(client)

    def script():
        heard = client.model.heard
        yield Call(
            "collaboration.spawn_agent", {"task_name": "look", "message": "SUBTASK", "fork_turns": "none"}
        )
        has_asked = False
        while len(heard) < 8:
            if '"call_id": "n0"' not in heard[-1] and not has_asked:
                has_asked = True
                time.sleep(2)
                add_edit(box)
                yield client.shell("sh test_good.sh")
            elif '"call_id": "n0"' not in heard[-1]:
                yield "Looked."
            elif len(heard) < 4:
                yield Call("collaboration.wait_agent", {"timeout_ms": 30_000})
            else:
                yield "I am done."

    heard = client.run(script())
    main = [request for request in heard if '"call_id": "n0"' in request]
    subagents = [request for request in heard[1:] if request not in main]
    assert times(EDIT, subagents) == [0, 0] and times(EDIT, main)[-1] == 1
    assert Store().runs(box.root)["sh test_good.sh"].passed and len(states(box)) == 1


def test_in_a_terminal_its_states_a_send_back_a_compaction_and_a_clear(client, box):
    set_up(client)
    heard = client.model.heard

    def script():
        yield client.asking()
        add_edit(box)
        yield os.urandom(3000).hex(" ", 4)  # a history that is worth compacting
        yield os.urandom(3000).hex(" ", 4)

    client.model.script = script()
    client.open()
    client.wait(lambda: states(box) == [(client.name, "waiting")])
    assert len(heard) == 1 and not (box.root / "asked.txt").exists() and loads(client)
    client.press("Enter")
    client.wait(lambda: len(heard) >= 3 and states(box) == [(client.name, "idle")])
    assert [EDIT in request for request in heard] == [False, False, True] and (
        box.root / "asked.txt"
    ).exists()

    for command, old, new in ((client.compact, "PELICAN", "FLAMINGO"), (client.clear, "FLAMINGO", "TOUCAN")):
        box.write("HANDOFF.md", box.read().replace(old, new))
        client.type(command)
        time.sleep(8)
        client.type(prompt := f"carry on without {old.lower()}")
        client.wait(lambda: prompt in heard[-1] and (client.name, "idle") in states(box))
        assert f"Wire the {new}" in heard[-1] and EDIT in heard[-1]


def test_resume_sends_one_brief_and_no_file_that_the_checkpoint_names(client, box):
    set_up(client)
    client.open(LASTGOOD, "resume", client.name)
    client.wait(lambda: states(box) == [(client.name, "idle")])
    assert "PELICAN" in client.model.heard[0] and "OSTRICH" not in client.model.heard[-1]
    assert times(BRIEF, client.model.heard[-1:]) == [1]


@pytest.mark.parametrize("client", ["codex"], indirect=True)
def test_doctor_is_right_about_the_approval_of_codex(client, box):
    set_up(client)
    client.headless = client.headless.replace(" --dangerously-bypass-hook-trust", "")
    client.open()
    client.tmux("kill-server")
    box.git("worktree", "add", "-q", "../two")
    box.write("../two/HANDOFF.md", FIRST)
    set_up(client)
    for folder in (box.root, box.home / "two"):
        assert loads(client, folder) and times(BRIEF, client.run(cwd=folder)) == [1]
    box.write(".codex/hooks.json", box.read(".codex/hooks.json").replace(" || true", ""))
    assert not loads(client) and times(BRIEF, client.run()) == [0]
