"""The real clients, set up by `lastgood setup`, against a scripted model. Start it with tests/clients/run."""

import json
import os
import socket
import subprocess
from pathlib import Path

import pytest

from clients.mock import Call, Model
from lastgood.clients.known import CLIENTS
from lastgood.history.store import Store
from support.samples import handoff

RECORD = os.environ.get("LASTGOOD_RECORD")  # a folder for the payloads that the default tests replay
UNUSED = ("transcript_path", "model", "effort", "context_window")
FIRST = handoff("Added `parse()`", step="Wire the PELICAN exporter")
SECOND = FIRST + "- Login works\n"
HEADLESS = {
    "claude": "claude -p hello --permission-mode acceptEdits --allowedTools Bash",
    "codex": "codex exec --dangerously-bypass-hook-trust -s danger-full-access hello",
    "gemini": "gemini -p hello -m gemini-2.5-flash --approval-mode yolo",
}


def point_at(box, client, url):
    """The environment and user settings that send a client to the mock."""
    (scratch := box.home.parent / "tmp").mkdir()
    env = box.env | {"TMPDIR": str(scratch)}
    if client == "claude":
        quiet = dict.fromkeys(
            ("DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"), "1"
        )
        return (
            env
            | quiet
            | {
                "ANTHROPIC_BASE_URL": url,
                "ANTHROPIC_API_KEY": "mock",
                "CLAUDE_CODE_TMPDIR": str(scratch),
                "XDG_RUNTIME_DIR": str(scratch),
            }
        )
    if client == "codex":
        provider = f'name = "mock"\nbase_url = "{url}/v1"\nenv_key = "MOCK_KEY"\nwire_api = "responses"\n'
        top = 'model_provider = "mock"\ncheck_for_update_on_startup = false\nanalytics.enabled = false\n'
        box.write(
            "../.codex/config.toml",
            f'{top}[model_providers.mock]\n{provider}[projects."{box.root}"]\ntrust_level = "trusted"\n',
        )
        return env | {"MOCK_KEY": "mock"}
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "general": {"enableAutoUpdate": False},
        "privacy": {"usageStatisticsEnabled": False},
    }
    box.write("../.gemini/settings.json", json.dumps(settings))
    return env | {
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_API_KEY": "mock",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }


def write(box, client, name, text):
    if client == "codex":
        added = "".join(f"+{line}" for line in text.splitlines(True))
        return Call(
            "apply_patch",
            f"*** Begin Patch\n*** Add File: {name}\n{added}*** End Patch\n",
        )
    return Call(
        "Write" if client == "claude" else "write_file", {"file_path": str(box.root / name), "content": text}
    )


def shell(client, command):
    if client == "codex":
        return Call("exec", f"text(await tools.exec_command({json.dumps({'cmd': command})}));")
    return Call("Bash" if client == "claude" else "run_shell_command", {"command": command})


def tap(box, client):
    """Record each payload beside lastgood's own hook."""
    path = box.root / CLIENTS[client].settings
    settings = json.loads(path.read_text())
    for groups in settings["hooks"].values():
        groups.append({"hooks": [{"type": "command", "command": f"(cat; echo) >> {box.home}/payloads"}]})
    path.write_text(json.dumps(settings))


def keep_payloads(box, client):
    lines = (
        (box.home / "payloads")
        .read_text()
        .replace(str(box.root), "/project")
        .replace(str(box.home.parent), "/scratch")
    )
    payloads = [json.loads(line) for line in lines.splitlines() if line.strip()]
    kept = [
        {key: value for key, value in payload.items() if key not in UNUSED}
        for payload in payloads
        if payload.get("trigger") != "auto"
    ]
    Path(RECORD, f"{client}.jsonl").write_text("".join(json.dumps(payload) + "\n" for payload in kept))


@pytest.mark.parametrize("connected", [True, False], ids=["set-up", "control"])
@pytest.mark.parametrize("client", CLIENTS)
def test_the_loop(box, client, connected):
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == [], (
        "use tests/clients/run"
    )
    box.commit("Start", {"test_good.sh": "echo fine\n", "test_bad.sh": "echo broken; exit 1\n"})
    box.write("HANDOFF.md", FIRST)
    assert box.run("setup", client, "--yes").returncode == 0
    if not connected:
        assert box.run("setup", client, "--remove", "--yes").returncode == 0
    elif RECORD:
        tap(box, client)

    def script():
        yield write(box, client, "HANDOFF.md", SECOND)
        yield shell(client, "sh test_good.sh")
        assert box.run("next", "--set", "Ask the WALRUS first").returncode == 0
        yield write(box, client, "notes.txt", "one\n")
        yield shell(client, "sh test_bad.sh")
        yield shell(client, "sh test_bad.sh | cat")

    model = Model()
    model.script = script()
    done = subprocess.run(
        HEADLESS[client].split(),
        cwd=box.root,
        env=point_at(box, client, model.url),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    model.shutdown()
    assert len(model.heard) == 6 and "Login works" in box.read(), done.stdout + done.stderr
    if connected and RECORD:
        keep_payloads(box, client)

    def times(text):
        return [request.count(text) for request in model.heard]

    assert (
        times("This is a brief of the checkpoint") == [connected] * 6
        and model.heard[0].count("PELICAN") == connected
    )
    assert times("lastgood has doubts") == [0, *[connected] * 5]
    assert times(r"next step in HANDOFF.md:\nAsk the WALRUS first") == [0, 0, 0, *[connected] * 3]
    seen = {command: run.passed for command, run in Store().runs(box.root).items()}
    assert seen == (
        {"sh test_good.sh": True, "sh test_bad.sh": False} if connected and client != "codex" else {}
    )
