import os
import re
import subprocess
import sys
import time
import tomllib

import pytest

from lastgood.secrets.redact import has_stand_ins
from lastgood_tui.cli.parser import COMMANDS
from support import inputs
from support.samples import CAREFUL, PLAIN, handoff
from support.sandbox import LASTGOOD
from support.terminal import Terminal


def test_the_json_has_the_promised_fields(box):
    box.write(
        "HANDOFF.md",
        "# Task\nDate: 2026-03-09\n## Next\n- [ ] Run `make`\n  - twice\n## Done\nDone: **CI** is green\n",
    )
    assert box.json("list") == [
        {
            "path": "HANDOFF.md",
            "title": "Task",
            "date": "2026-03-09",
            "status": "active",
            "verdict": "check",
            "progress": {"done": 0, "total": 1},
            "other_files": [],
        }
    ]
    shown = box.json("show")
    assert shown["next_step"] == {
        "text": "Run `make`",
        "line": 4,
        "end_line": 5,
        "sure": True,
        "yours": False,
    }
    assert shown["since"] is None
    wanted = {
        "role": "done",
        "text": "**CI** is green",
        "line": 7,
        "end_line": 7,
        "current": True,
        "support": "bare",
        "perishable": True,
    }
    assert wanted.items() <= shown["entries"][-1].items() and shown["entries"][1]["support"] is None
    assert shown["findings"] == box.json("check")
    message = "no evidence: give the command, file or commit"
    assert shown["findings"][0] == {
        "path": "HANDOFF.md",
        "rule": "no-evidence",
        "severity": "warning",
        "line": 7,
        "lines": [7],
        "message": message,
    }


@pytest.mark.parametrize(("content", "status"), [(PLAIN, 0), (PLAIN + "- It works\n", 1), (b"\xff", 2)])
def test_checks_exit_status(box, content, status):
    box.write("HANDOFF.md", content)
    done = box.run("check")
    assert done.returncode == status
    assert all(re.match(r"HANDOFF\.md:\d+: [a-z-]+ \S", line) for line in done.stdout.splitlines())


def test_one_bad_file_does_not_hide_the_others(box):
    box.write("HANDOFF.json", b"{\xff}")
    box.write("HANDOFF.md", PLAIN + "- It works\n")
    done = box.run("check")
    assert (
        done.returncode == 2
        and "no-evidence" in done.stdout
        and "HANDOFF.json: line 1: not UTF-8" in done.stderr
    )
    assert box.run("next", "HANDOFF.json", "--set", "x").returncode == 2
    assert (box.root / "HANDOFF.json").read_bytes() == b"{\xff}"
    assert re.search(r"(?m)^unreadable .*HANDOFF.json +line 1: not UTF-8", box.run("list").stdout)


def test_file_only_uses_no_clock_git_or_store(box):
    box.commit("Start", {"src/a.py": ""})
    box.write("HANDOFF.md", CAREFUL.replace("2026", "2020"))
    assert box.run("check").returncode == 1
    done = box.run("check", "--file-only", "HANDOFF.md")
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(
    "arguments",
    [
        ("show",),
        ("show", "absent.md"),
        ("check", "absent.md"),
        ("chek",),
        (),
        ("rule", "nope"),
        ("run",),
        ("list", "--nope"),
    ],
)
def test_what_cannot_run_says_why(box, arguments):
    done = box.run(*arguments)
    assert (
        done.returncode == 2
        and done.stderr.startswith(("lastgood: ", "usage: "))
        and "Traceback" not in done.stderr
    )


def test_help_and_version(box):
    assert re.fullmatch(r"lastgood \d+\.\d+\.\d+\n", box.spawn("--version").stdout)
    listed = box.run("--help").stdout
    for name in COMMANDS:
        assert f"\n  {name} " in listed and box.output(f"{name} --help").startswith(f"usage: lastgood {name}")


@pytest.mark.parametrize(
    "arguments", ["list", "show", "check", "next", "next --set x", "brief", "history", "doctor", "rule"]
)
def test_no_command_imports_the_screen_or_the_watcher(box, arguments):
    box.write("HANDOFF.md", PLAIN)
    imported = box.spawn(*arguments.split(), PYTHONPROFILEIMPORTTIME="1").stderr
    assert "lastgood.model" in imported and not re.search(r"\| +(textual|rich|watchfiles)\b", imported)


def test_a_command_that_writes_asks_which_where_several_are_in_use(box):
    box.write("handoff-a.md", PLAIN, when=1e9)
    box.write("handoff-b.md", PLAIN.replace("exporter", "importer"))
    assert box.run("next").stdout == "Wire the importer\n"
    done = box.run("next", "--set", "Go")
    assert done.returncode == 2 and "handoff-a.md" in done.stderr
    with Terminal([LASTGOOD, "next", "--set", "Go"], box.root, box.env) as terminal:
        terminal.until("Which checkpoint?")
        terminal.send("2\r")
        assert terminal.ended() == 0 and "- Go\n" in box.read("handoff-a.md")


def test_an_ascii_locale_changes_nothing(box):
    box.write("HANDOFF.md", "下一步：old\n")
    ascii_only = {"LANG": "C", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert box.spawn("next", "--set", "café", **ascii_only).returncode == 0
    assert box.spawn("next", **ascii_only).stdout == "café\n" and box.read() == "下一步：café\n"


def test_colour_on_a_terminal_only_and_quiet_on_a_closed_pipe(box):
    box.write("HANDOFF.md", inputs.checkpoint(100_000))  # more than a pipe holds
    assert "\x1b" not in box.run("show").stdout
    for extra, coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
        with Terminal([LASTGOOD, "list"], box.root, box.env | extra) as terminal:
            assert terminal.ended() == 0 and (b"\x1b[" in terminal.output) is coloured
    done = subprocess.run(
        f"'{LASTGOOD}' show | head -1", shell=True, cwd=box.root, env=box.env, capture_output=True
    )
    assert done.stdout.startswith(b"Rework") and done.stderr == b""


@pytest.mark.parametrize(("options", "name"), [((), "CHECKPOINT.md"), (("--toml",), "CHECKPOINT.toml")])
def test_new_then_add_makes_a_sound_checkpoint(box, options, name):
    assert box.run("new", 'Ship "it"', *options).stdout == f"{name}\n"
    before = box.read(name)
    assert (
        box.run("new", "Other", "--file", name).returncode
        == box.run("new", 'Ship "it"', *options).returncode
        == 2
    )
    assert box.read(name) == before
    for role, text in (
        ("next", "Wire `emit()`"),
        ("watch-out", "The cache is shared"),
        ("dead_ends", "Polling: too slow"),
    ):
        assert box.run("add", role, text).returncode == 0
    shown = box.json("show")
    assert (shown["title"], shown["verdict"]) == ('Ship "it"', "ready")
    assert all(
        entry["date"] in entry["text"]
        for entry in shown["entries"]
        if entry["role"] in ("watch_out", "dead_ends")
    )
    assert not options or len(tomllib.loads(box.read(name))["watch_out"]) == 1
    assert box.run("new", "Second task", *options).stdout.startswith("checkpoint-second-task.")


def test_run_passes_output_and_status_through_and_its_result_decides_the_claim(box):
    def state():
        shown = box.json("show")
        claim = next(entry for entry in shown["entries"] if entry["text"].startswith("Parser fixed"))
        return claim["support"], [
            finding["rule"] for finding in shown["findings"] if finding["severity"] != "hint"
        ]

    box.commit("Start", {"check.sh": "echo out; echo err >&2; exit 0\n"})
    box.write("HANDOFF.md", handoff("Parser fixed: `sh check.sh` passes"))
    assert state() == ("cited", [])
    done = box.run("run", "--", "sh", "check.sh")
    assert (done.returncode, done.stdout) == (0, "out\n") and done.stderr.startswith("err\n")
    assert state() == ("confirmed", [])
    box.commit("Hand off")
    assert state() == ("confirmed", [])
    box.write("check.sh", "exit 3\n")
    assert state() == ("cited", ["drifted"])
    assert box.run("run", "--", "sh", "check.sh").returncode == 3
    assert state() == ("cited", ["contradicted"])
    assert re.findall(r"- `sh check.sh` (.*) \(checked", box.read()) == ["failed with exit status 3"]
    assert box.run("run", "--", "no-such-program").returncode == 127


def test_outside_git_a_run_confirms_nothing(box):
    box.write("HANDOFF.md", handoff("`true` passes"))
    assert box.run("run", "--", "true").returncode == 0
    assert {entry["support"] for entry in box.json("show")["entries"]} == {None, "cited"}


@pytest.mark.parametrize("platform", ["darwin", "freebsd14"])
def test_no_linux_only_call_is_reached_elsewhere(box, platform):
    box.write("HANDOFF.md", PLAIN)
    script = f"""
import ctypes, fcntl, subprocess, sys
del fcntl.F_SETLEASE, fcntl.F_SETSIG
ctypes.CDLL = lambda *_, **__: object()
sys.platform, sys.argv = {platform!r}, ["lastgood", "next", "--set", "Go"]
import lastgood_tui.__main__
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=box.root, env=box.env, capture_output=True, text=True
    )
    assert (
        (done.returncode, done.stderr) == (0, "")
        and "- Go\n" in box.read()
        and os.listdir(box.root) == ["HANDOFF.md"]
    )


def test_a_bad_setting_is_named_and_takes_no_other_with_it(box):
    settings = (
        'rules_off = ["no_reason"]\n[labels]\nnext = ["Zork"]\nwatchout = ["x"]\n[shelf_life]\nci = 4\n'
    )
    box.write(".lastgood.toml", settings)
    box.write("HANDOFF.md", "## Zork\n- Ship a.py\n")
    done = box.run("next")
    assert done.stdout == "Ship a.py\n"
    for said in (
        'no rule "no_reason"',
        "labels.watchout: not known; there are goal",
        "shelf_life.ci: Expected `str`",
    ):
        assert said in done.stderr


@pytest.mark.parametrize(("name", "warned"), [("notes.md", True), ("handoff-tax.md", False)])
def test_new_says_when_its_file_will_not_be_found(box, name, warned):
    assert ("`places`" in box.run("new", "Tax", "--file", name).stderr) is warned


def test_a_command_of_several_lines_is_not_recorded_as_another(box):
    box.write("HANDOFF.md", PLAIN)
    box.run("run", "--", "sh", "-c", "echo  one\nexit 1")
    assert "`sh -c 'echo  one␊exit 1'` failed" in box.read() and has_stand_ins("sh -c 'echo  one␊exit 1'")


def test_next_fails_where_there_is_only_a_blank_for_the_step(box):
    box.write("HANDOFF.md", "# State\n## Done\n- Added `a.py`\n## Pending todos\nNone yet.\n")
    assert box.run("next").returncode == 1


def test_check_says_when_a_named_file_is_out_of_play(box):
    box.write("archive/HANDOFF.md", PLAIN)
    assert "archive/HANDOFF.md is archived" in box.run("check", "archive/HANDOFF.md").stderr


def test_a_failure_gets_no_tick(box):
    box.write(
        "HANDOFF.md",
        f"Date: {time.strftime('%F')}\n## Evidence\n- `ruff check`: 0 errors\n- `pytest`: 3 failed\n",
    )
    shown = box.run("show").stdout
    assert "› `ruff check`" in shown and "- `pytest`: 3 failed" in shown


def test_show_keeps_cited_found_and_passed_apart_and_says_what_happened_since(box):
    box.commit("Start", {"a.py": "def total(): ...\n", "test.sh": "true\n"})
    done = ("Added `total()` in a.py", "Answered https://example.invalid/7", "`sh test.sh` passes")
    box.commit("Notes", {"HANDOFF.md": handoff(*done)})
    later = box.commit("Tidy the imports", {"b.py": ""})
    box.write("c.py", "")
    box.run("run", "--file", box.write("../shop/.claude/other.md", PLAIN), "--", "sh", "test.sh")
    shown = box.run("show", "HANDOFF.md").stdout
    for line in (
        "◆ Added",
        "› Answered",
        "✓ `sh test.sh`",
        f"{later[:7]} Tidy the imports",
        "not committed: c.py",
    ):
        assert line in shown
    as_json = box.json("show", "HANDOFF.md")
    assert [entry["proof"] for entry in as_json["entries"][-3:]] == ["found", "cited", "passed"]
    assert {"kind": "symbol", "name": "total", "found": True} in as_json["entries"][-3]["checked"]
    assert (as_json["since"]["files"], as_json["since"]["checks"][0]["passed"]) == (["c.py"], True)


def test_a_plan_shows_its_progress_in_all_and_by_phase(box):
    box.write("PLAN.md", inputs.plan(50))
    assert " 25/50  PLAN.md" in box.run("list").stdout
    assert re.search(r"25/25  Phase 1.*\n +0/25  Phase 2", box.run("show").stdout)


def test_in_a_finished_file_only_a_secret_is_more_than_a_hint(box):
    finished = "# Task\nStatus: complete\n## Done\n- It works\n"
    box.write("HANDOFF.md", finished)
    assert box.run("check", "HANDOFF.md").returncode == 0
    box.write("HANDOFF.md", f"{finished}- Set DB_PASSWORD=Tr0ub4dor9Zq\n")
    assert [finding["rule"] for finding in box.json("check")] == ["secret"]


def test_next_names_the_syntax_error_that_hides_the_step(box):
    box.write("handoff.json", '{"title": "Export", "next_step": "Write the exporter",}')
    done = box.run("next", "handoff.json")
    assert done.returncode == 1
    assert "handoff.json:1: not valid JSON: a comma before the closing bracket" in done.stderr
