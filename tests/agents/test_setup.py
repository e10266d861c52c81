import json
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lastgood.agents.doctor import diagnose
from lastgood.agents.setup import carry_out, plan
from lastgood.base import UserError
from lastgood.clients.json_text import without_comments
from lastgood.clients.known import CLIENTS
from lastgood.project.catalog import Project
from support.samples import PLAIN, inspect, of_rule
from support.sandbox import LASTGOOD

MINE = {"type": "command", "command": "mine"}
THEIRS = json.dumps(
    {"model": "é", "hooks": {"SessionStart": [{"hooks": [MINE]}]}}, indent=4, ensure_ascii=False
)
SKILL = ".claude/skills/write-checkpoint/SKILL.md"


def files(box):
    return {path: path.read_bytes() for path in box.home.rglob("*") if path.is_file()}


def set_up(box, client, root=None, **options):
    planned = plan(root or box.root, client, **options)
    carry_out(planned, options.get("remove", False))
    return planned


def doctor(box, client, here=None):
    return next(row for row in diagnose(Project(here or box.root), here or box.root) if row.client == client)


def test_it_says_what_the_hooks_do_and_asks(box):
    refused = box.run("setup", "claude", stdin="n\n")
    assert refused.returncode == 2 and "create " in refused.stdout and files(box) == {}
    assert "send a stopping run back once" in refused.stdout and "send_back = false" in refused.stdout
    assert CLIENTS["claude"].approval in box.run("setup", "claude", stdin="y\n").stdout
    assert box.run("setup", "claude").stdout == "Already set up.\n"
    assert box.run("setup", "claude", "--remove", "--yes").returncode == 0 and files(box) == {}


@pytest.mark.parametrize(
    ("client", "for_user"), [*((name, at) for name in CLIENTS for at in (False, True)), ("agents-md", False)]
)
def test_it_is_idempotent_and_can_be_undone(box, client, for_user):
    assert set_up(box, client, for_user=for_user).changes and bool(os.listdir(box.root)) != for_user
    assert not set_up(box, client, for_user=for_user).changes
    set_up(box, client, for_user=for_user, remove=True)
    assert os.listdir(box.root) == [] and os.listdir(box.home) == ["shop"]


@pytest.mark.parametrize("client", ["claude", "codex", "gemini"])
@pytest.mark.parametrize(
    "text", [THEIRS, "\ufeff" + THEIRS.replace("\n", "\r\n"), json.dumps(json.loads(THEIRS))]
)
def test_other_settings_are_kept(box, client, text):
    box.write(CLIENTS[client].settings, text)
    box.write("GEMINI.md", "# Mine\r\nBe brief.\r\n")
    before = files(box)
    set_up(box, client)
    starts = json.loads(box.read(CLIENTS[client].settings).lstrip("\ufeff"))["hooks"]["SessionStart"]
    assert starts[0]["hooks"] == [MINE] and "lastgood hook" in starts[1]["hooks"][0]["command"]
    set_up(box, client, remove=True)
    assert files(box) == before


@settings(max_examples=settings().max_examples // 3)
@given(st.data())
def test_comments_anywhere_in_the_settings_of_gemini_are_kept(data):
    gemini, comments = CLIENTS["gemini"], []

    def commented(text):
        for _ in range(3):
            ends = [at + 1 for at, letter in enumerate(without_comments(text)) if letter in "{}[],"]
            at = data.draw(st.sampled_from(ends))
            comments.append(
                data.draw(st.sampled_from(['// note %d "x", }', "/* note %d ] */"])) % len(comments)
            )
            text = f"{text[:at]} {comments[-1]}{'\n' if comments[-1].startswith('//') else ''}{text[at:]}"
        return text

    original = data.draw(st.sampled_from(["{}", '{"url": "a//b"}', THEIRS]))
    connected = gemini.connected(commented(original), "lastgood")
    assert set(gemini.hooks_in(connected)) == set(gemini.events)
    left = gemini.disconnected(commented(connected))
    assert all(comment in left for comment in comments)
    assert json.loads(without_comments(left)) == json.loads(original)


@pytest.mark.parametrize("text", ['{"a": 1,}', "// note\n{}", "[]", '{"hooks": []}', b"\xff{}"])
def test_settings_that_it_cannot_parse_are_refused(box, text):
    box.write(".claude/settings.local.json", text)
    with pytest.raises(UserError, match=r"settings.local.json: .*nothing was changed"):
        set_up(box, "claude")


@pytest.mark.parametrize(
    "command", ["./warm.sh && lastgood hook", "lastgood hook | tee log", "X=1 lastgood hook"]
)
def test_a_command_of_the_users_that_calls_the_hook_is_kept(box, command):
    text = THEIRS.replace("mine", command)
    path = box.write(".claude/settings.local.json", text)
    set_up(box, "claude")
    assert json.loads(path.read_text())["hooks"]["SessionStart"] == json.loads(text)["hooks"]["SessionStart"]
    assert "command of your own" in set_up(box, "claude", remove=True).notes[0] and path.read_text() == text


def test_an_edited_skill_or_plugin_is_kept(box):
    for client, name in (("claude", SKILL), ("opencode", CLIENTS["opencode"].settings)):
        set_up(box, client)
        box.write(name, box.read(name) + "// Ours too.\n")
        assert set_up(box, client, remove=True).notes and "Ours too" in box.read(name)
    set_up(box, "claude")
    assert "Ours too" in box.read(SKILL)


@pytest.mark.parametrize("ending", ["", "<!-- lastgood:end -->\n"])
def test_lines_of_the_users_in_or_after_the_block_are_kept(box, ending):
    set_up(box, "agents-md")
    box.write("AGENTS.md", box.read("AGENTS.md").replace("<!-- lastgood:end -->\n", f"Never push.\n{ending}"))
    set_up(box, "agents-md")
    set_up(box, "agents-md", remove=True)
    assert box.read("AGENTS.md") == "Never push.\n"


def test_a_skill_that_two_clients_share_stays_until_both_are_removed(box):
    set_up(box, "codex")
    set_up(box, "gemini")
    set_up(box, "codex", remove=True)
    assert (box.root / ".agents/skills/write-checkpoint/SKILL.md").exists()


def test_the_hook_and_the_skill_work_off_path_and_the_hook_never_fails(box, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    set_up(box, "claude")
    assert f"`{LASTGOOD} run -- COMMAND`" in box.read(SKILL)
    command = json.loads(box.read(CLIENTS["claude"].settings))["hooks"]["Stop"][0]["hooks"][0]["command"]
    done = subprocess.run(command.replace("lastgood hook", "gone hook"), shell=True, capture_output=True)
    assert command.startswith(LASTGOOD) and (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize(
    ("platform", "program"), [("win32", r"C:\My tools\lastgood.exe"), ("linux", "/it's here/lastgood")]
)
def test_an_odd_path_is_quoted_for_the_shell_of_gemini(monkeypatch, platform, program):
    monkeypatch.setattr(sys, "platform", platform)
    text = CLIENTS["gemini"].connected(None, program)
    assert ("/dev/null" in text) == (platform == "linux")
    assert (
        CLIENTS["gemini"].hooks_in(text)["AfterTool"] == program
        and CLIENTS["gemini"].disconnected(text) is None
    )


def test_a_setup_in_one_worktree_serves_the_others(box):
    box.commit("Start", {"HANDOFF.md": PLAIN})
    for name in ("one", "two"):
        box.git("worktree", "add", "-q", f"../{name}")
    for client in ("claude", "codex"):
        set_up(box, client, box.home / "one")
        assert CLIENTS[client].hook_files(box.home / "two") == [box.root / CLIENTS[client].settings]
    set_up(box, "codex", remove=True)
    assert not (box.home / "two/.codex").exists()


def test_doctor_and_not_loaded(box):
    box.write("HANDOFF.md", PLAIN)
    assert doctor(box, "claude")[1:] == (
        False,
        None,
        "nothing tells it to read HANDOFF.md",
        "lastgood setup claude",
    )
    assert of_rule(inspect(box), "not-loaded")
    box.write("AGENTS.md", "Read HANDOFF.md first.\n")
    assert [row["loads"] for row in box.json("doctor")] == [True, True, False, True, True]
    assert not of_rule(inspect(box), "not-loaded")
    box.write("CLAUDE.md", "Be brief.\n")  # Claude Code now skips AGENTS.md
    assert not doctor(box, "claude").loads
    set_up(box, "claude", for_user=True)
    assert doctor(box, "claude")[1:] == (True, "HANDOFF.md", "its hook gives a brief of HANDOFF.md", "")


def test_doctor_notices_an_old_setup_and_setup_renews_it(box):
    box.write("HANDOFF.md", PLAIN)
    group = [{"hooks": [{"type": "command", "command": f"{LASTGOOD} hook 2>/dev/null || true"}]}]
    box.write(
        CLIENTS["claude"].settings, json.dumps({"hooks": {"SessionStart": group, "PostToolUse": group}})
    )
    old = doctor(box, "claude")
    assert old.loads and "out of date" in old.detail and old.fix == "lastgood setup claude"
    set_up(box, "claude")
    assert (
        doctor(box, "claude").fix == "" and box.read(CLIENTS["claude"].settings).count("lastgood hook") == 8
    )


@pytest.mark.parametrize(
    ("client", "name", "text", "cause"),
    [
        ("claude", "../.claude/settings.json", '{"disableAllHooks": true}', "turned off"),
        ("claude", ".claude/settings.local.json", "// note\n{}", "not valid JSON"),
        ("codex", "../.codex/config.toml", "[features]\nhooks = false\n", "turned off"),
        ("codex", "../.codex/config.toml", "", "not approved"),
        ("gemini", "../.gemini/settings.json", '// mine\n{"hooksConfig": {"enabled": false}}', "turned off"),
        ("gemini", "../.gemini/trustedFolders.json", "{}", "does not trust"),
        ("copilot", "../.copilot/config.json", "{}", "does not trust"),
    ],
)
def test_doctor_says_no_where_no_brief_would_arrive(box, client, name, text, cause):
    box.write("HANDOFF.md", PLAIN)
    set_up(box, client)
    box.write(name, text.replace("{}", box.read(name)) if (box.root / name).exists() else text)
    result = doctor(box, client)
    assert not result.loads and cause in result.detail and result.fix
