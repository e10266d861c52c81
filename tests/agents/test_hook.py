import json
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest

from lastgood.history.store import Store
from lastgood.model.base import DAY
from support.samples import PLAIN, handoff, inspect, tick

BRIEF, DOUBTS, STEP = "This is a brief", "lastgood has doubts", "The developer has set the next step"
FIRST = handoff("Added `parse()`")


def wrote(box, name, text, **fields):
    tick(box)
    path = box.write(name, text)
    return box.hook("PostToolUse", tool_name="Write", tool_input={"file_path": str(path)}, **fields)


def ran(box, command, **fields):
    return box.hook(
        "PostToolUse",
        tool_name="Bash",
        tool_input={"command": command},
        tool_response={"stdout": ""},
        **fields,
    )


@pytest.fixture
def run(box):
    box.commit("Start", {"src/a.py": ""})
    box.write("HANDOFF.md", FIRST)
    assert BRIEF in box.hook("SessionStart", source="startup")
    return box


@pytest.mark.parametrize("client", ["claude", "codex", "gemini"])
def test_a_real_clients_payloads_replay(box, client):
    """Recorded by tests/clients/run: start, prompt, a write, a passing check, another write, a failure, a pipe."""
    box.commit()
    box.write("HANDOFF.md", FIRST)
    recorded = (
        (Path(__file__).parent / "payloads" / f"{client}.jsonl")
        .read_text()
        .replace("/project", str(box.root))
    )
    said = []
    for number, line in enumerate(recorded.splitlines()):
        if number == 2:
            box.write("HANDOFF.md", FIRST + "- Login works\n")
        if number == 4:
            box.run("next", "--set", "Ask first")
        done = box.run("hook", stdin=line)
        reply = json.loads(done.stdout or "{}").get("hookSpecificOutput", {})
        assert done.returncode == 0 and reply.get("hookEventName") in (
            None,
            json.loads(line)["hook_event_name"],
        )
        said.append([kind for kind in (BRIEF, DOUBTS, STEP) if kind in reply.get("additionalContext", "")])
    assert said == [[BRIEF], [], [DOUBTS], [], [STEP], [], []]
    seen = {command: run.passed for command, run in Store().runs(box.root).items()}
    assert seen == ({} if client == "codex" else {"sh test_good.sh": True, "sh test_bad.sh": False})


def test_doubts_are_said_once_without_hints_and_even_after_a_shell_write(run):
    said = wrote(run, "HANDOFF.md", FIRST + "- Login page works\n- Tidied up\n")
    assert "Login page works" in said and "Tidied" not in said and "unverified" in said
    assert wrote(run, "HANDOFF.md", FIRST + "- Login page works now\n- More\n") == ""
    run.write("HANDOFF.md", FIRST + "- Login page works now\n- Added src/b.py\n")
    said = ran(run, "python update_notes.py")
    assert "src/b.py does not exist" in said and "Login" not in said
    assert len(run.json("history")) == 4


def test_the_step_reaches_the_main_run_once_and_again_after_compaction(run):
    run.run("next", "--set", "Ask Ana first")
    assert ran(run, "ls", agent_id="helper") == "" and inspect(run).fate == "pending"
    assert "Ask Ana first" in ran(run, "ls") and inspect(run).fate == "delivered"
    assert ran(run, "ls") == run.hook("UserPromptSubmit") == ""
    assert run.hook("SessionStart", source="compact").startswith(
        "Next step, set by the developer:\nAsk Ana first"
    )
    assert run.hook("UserPromptSubmit") == ""


def test_an_overwritten_step_is_still_delivered_for_a_day_but_never_written_back(run):
    run.run("next", "--set", "Ask Ana first")
    assert "it still stands" in wrote(run, "HANDOFF.md", FIRST) and run.read() == FIRST
    with sqlite3.connect(run.store) as store:
        store.execute(
            "UPDATE files SET memory = CAST(json_set(CAST(memory AS TEXT), '$.step.time', ?) AS BLOB)",
            (time.time() - 2 * DAY,),
        )
    assert "Ana" not in run.hook("SessionStart", session="later", source="startup")


@pytest.mark.parametrize(
    ("event", "fields"), [("SessionStart", {"source": "clear"}), ("PreCompress", {"trigger": "manual"})]
)
def test_gemini_is_briefed_at_its_next_prompt(run, event, fields):
    assert (
        run.hook("PreCompress", trigger="auto", timestamp="t") == run.hook("BeforeAgent", timestamp="t") == ""
    )
    assert run.hook(event, timestamp="t", **fields) == ""
    assert BRIEF in run.hook("BeforeAgent", timestamp="t")


def test_with_several_tasks_a_run_hears_only_of_its_own(box):
    for name in ("auth", "billing"):
        box.write(f"handoff-{name}.md", FIRST.replace("Task", f"Do {name}"))
    for session in ("a", "b"):
        assert "2 active checkpoints" in box.hook("SessionStart", session=session, source="startup")
    wrote(box, "handoff-auth.md", FIRST + "- `x` too\n", session="a")
    assert DOUBTS in wrote(box, "handoff-billing.md", FIRST + "- It works\n", session="b")
    assert ran(box, "ls", session="a") == ""
    box.run("next", "handoff-billing.md", "--set", "Send the invoices")
    assert box.hook("UserPromptSubmit", session="a") == "" and "invoices" in box.hook(
        "UserPromptSubmit", session="b"
    )
    box.env["LASTGOOD_CHECKPOINT"] = str(box.root / "handoff-auth.md")
    assert "(handoff-auth.md" in box.hook("SessionStart", session="resumed", source="startup")


@pytest.mark.parametrize(("text", "age"), [("Next: nothing pending\n", 0), (PLAIN, 20 * DAY)])
def test_finished_and_forgotten_tasks_are_not_briefed(box, text, age):
    box.write("HANDOFF.md", text, when=time.time() - age)
    assert box.hook("SessionStart", source="startup") == ""


@pytest.mark.parametrize(
    ("command", "support"),
    [
        ("uv run pytest -q tests/auth 2>&1", "confirmed"),
        ("ruff check && pytest tests/auth", "confirmed"),
        ("pytest tests/auth | tail -3", "cited"),
        ("pytest tests/auth || true", "cited"),
        ("pytest tests/auth; echo", "cited"),
        ("pytest tests/auth &", "cited"),
        ("pytest tests/auth <<< y && make clean", "cited"),
        ("cd src && pytest tests/auth", "cited"),
        ("pytest tests/auth/test_one.py", "cited"),
    ],
)
def test_only_a_plain_outcome_of_the_same_check_confirms(run, command, support):
    ran(run, command)
    wrote(run, "HANDOFF.md", handoff("`pytest tests/auth` 4 passed"))
    assert inspect(run).standings[-1].support == support


def test_a_run_whose_outcome_is_hidden_supersedes_one_on_older_code(run):
    ran(run, "pytest")
    ran(run, "pytest | tail -5")
    wrote(run, "HANDOFF.md", handoff("`pytest` 4 passed"))
    assert inspect(run).standings[-1].support == "confirmed"
    run.write("a.py", "changed = True\n")
    ran(run, "pytest 2>&1 | tail -5")
    wrote(run, "HANDOFF.md", handoff("`pytest` 5 passed"))
    assert (inspect(run).standings[-1].support, inspect(run).verdict) == ("cited", "ready")


def test_a_general_claim_is_doubted_while_the_last_such_run_failed(run):
    run.hook("PostToolUseFailure", tool_name="Bash", tool_input={"command": "pytest"}, error="Exit code 1")
    assert "`pytest` failed on this code" in wrote(run, "HANDOFF.md", handoff("All 42 tests pass"))
    ran(run, "pytest -x")
    assert inspect(run).verdict == "ready"


def test_with_nothing_to_say_it_loads_nothing_more(run):
    payload = {
        "hook_event_name": "PostToolUse",
        "session_id": "one",
        "cwd": str(run.root),
        "tool_input": {"file_path": str(run.write("b.py", ""))},
    }
    done = run.run("hook", stdin=json.dumps(payload), PYTHONPROFILEIMPORTTIME="1")
    assert (
        done.stdout == ""
        and "lastgood.agents.hook_fast_path" in done.stderr
        and "msgspec" not in done.stderr
        and "argparse" not in done.stderr
    )


@pytest.mark.parametrize(
    "given",
    [
        "",
        "nonsense",
        "[]",
        "{}",
        '{"hook_event_name": "SessionStart", "session_id": 1, "cwd": "/nowhere"}',
        "[" * 100_000,
    ],
)
def test_bad_input_never_blocks(box, given):
    done = box.run("hook", "--unknown", stdin=given)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("trouble", ["damaged", "locked"])
def test_a_bad_store_neither_blocks_nor_makes_it_repeat_itself(run, trouble):
    if trouble == "damaged":
        run.store.write_bytes(b"junk" * 500)
    else:
        holder = sqlite3.connect(run.store, isolation_level=None)
        holder.execute("BEGIN EXCLUSIVE")
    assert BRIEF in run.hook("SessionStart", source="startup")
    assert ran(run, "ls") == ""


def test_an_uninstalled_lastgood_never_blocks(box):
    box.run("setup", "gemini", "--yes")
    command = json.loads(box.read(".gemini/settings.json"))["hooks"]["BeforeAgent"][0]["hooks"][0]["command"]
    done = subprocess.run(
        command.replace("lastgood hook", "gone hook"), shell=True, capture_output=True, env=box.env
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
