import json
import os

import pytest

from lastgood.clients.known import CLIENTS
from support.samples import PLAIN, inspect, of_rule

THEIRS = (
    json.dumps(
        {"model": "é", "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "mine"}]}]}},
        indent=4,
        ensure_ascii=False,
    )
    + "\n"
)


def files(box):
    return {path: path.read_bytes() for path in box.home.rglob("*") if path.is_file()}


@pytest.mark.parametrize("client", [*CLIENTS, "agents-md"])
def test_it_asks_is_idempotent_and_can_be_undone(box, client):
    refused = box.run("setup", client, stdin="n\n")
    assert refused.returncode == 2 and "create " in refused.stdout and files(box) == {}
    assert box.run("setup", client, stdin="y\n").returncode == 0
    installed = files(box)
    assert installed and box.run("setup", client).stdout == "Already set up.\n" and files(box) == installed
    assert box.run("setup", client, "--remove", "--yes").returncode == 0
    assert os.listdir(box.root) == [] and os.listdir(box.home) == ["shop"]


@pytest.mark.parametrize("client", CLIENTS)
def test_other_settings_are_kept(box, client):
    box.write(CLIENTS[client].settings, THEIRS)
    box.write("GEMINI.md", "# Mine\r\nBe brief.\r\n")
    before = files(box)
    assert CLIENTS[client].approval in box.run("setup", client, "--yes").stdout
    starts = json.loads(box.read(CLIENTS[client].settings))["hooks"]["SessionStart"]
    assert starts[0]["hooks"][0]["command"] == "mine" and "lastgood hook" in starts[1]["hooks"][0]["command"]
    box.run("setup", client, "--remove", "--yes")
    assert files(box) == before


@pytest.mark.parametrize("text", ['{"a": 1,}', "// note\n{}", "[]", '{"hooks": []}'])
def test_settings_it_cannot_parse_are_refused(box, text):
    box.write(".claude/settings.local.json", text)
    before = files(box)
    done = box.run("setup", "claude", "--yes")
    assert done.returncode == 2 and "settings.local.json" in done.stderr and files(box) == before


def test_a_skill_that_two_clients_share_stays_until_both_are_removed(box):
    for arguments in (("codex",), ("gemini",), ("codex", "--remove")):
        box.run("setup", *arguments, "--yes")
    assert (box.root / ".agents/skills/write-checkpoint/SKILL.md").exists()


def test_doctor_and_not_loaded(box):
    def doctor():
        return {row["client"]: (row["loads"], row["checkpoint"], row["fix"]) for row in box.json("doctor")}

    box.write("HANDOFF.md", PLAIN)
    assert doctor()["claude"] == (False, None, "lastgood setup claude") and of_rule(
        inspect(box), "not-loaded"
    )
    box.write("AGENTS.md", "Read HANDOFF.md first.\n")
    assert [loads for loads, _, _ in doctor().values()] == [True, True, False] and not of_rule(
        inspect(box), "not-loaded"
    )
    box.write("CLAUDE.md", "Be brief.\n")  # Claude Code now passes over AGENTS.md
    assert doctor()["claude"][0] is False
    for client in CLIENTS:
        box.run("setup", client, "--yes")
    assert doctor() == {
        "claude": (True, "HANDOFF.md", ""),
        "codex": (False, None, "start codex here, and approve them"),
        "gemini": (True, "HANDOFF.md", ""),
    }
