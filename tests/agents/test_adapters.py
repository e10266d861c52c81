import json
import os
from pathlib import Path

import pytest

from agents.acting import BRIEF, DOUBTS, FIRST, STEP, Agent, set_step
from lastgood.agents.hook_fast_path import answer
from lastgood.clients.environment import inside_agent
from lastgood.history.store import Store
from support.samples import inspect, tick


def outcomes(box):
    return {command: check.passed for command, check in Store().runs(box.root).items()}


@pytest.mark.parametrize("client", ["claude", "codex", "gemini"])
def test_a_real_clients_payloads_replay(box, client):
    """As it sent them: start, prompt, a write, a passing check, another write, a failure, a pipe."""
    box.commit("Start", {"src/a.py": "def parse(): ...\n"})
    box.write("HANDOFF.md", FIRST)
    lines = (Path(__file__).parent / "payloads" / f"{client}.jsonl").read_text()
    said = []
    for number, line in enumerate(lines.replace("/project", str(box.root)).splitlines()):
        if number == 2:
            tick(box)
            box.write("HANDOFF.md", FIRST + "- Login works\n")
        if number == 4:
            set_step(box, "Ask first")
        reply = answer(json.loads(line)).get("hookSpecificOutput", {})
        assert reply.get("hookEventName") in (None, json.loads(line)["hook_event_name"])
        said.append([kind for kind in (BRIEF, STEP) if kind in reply.get("additionalContext", "")])
        assert number != 2 or DOUBTS in reply["additionalContext"]
    assert said == [[BRIEF], [], [], [], [STEP], [], []]
    seen = (None, None) if client == "codex" else (True, False)  # there is no transcript
    assert outcomes(box) == dict(zip(("sh test_good.sh", "sh test_bad.sh"), seen, strict=True))
    assert [run["client"] for run in box.json("runs")] == [client]


@pytest.mark.parametrize(("code", "passed"), [(0, True), (1, False), (-1, None), ("what?", None)])
def test_the_exit_status_of_codex_is_in_its_transcript(agent, box, code, passed):
    item = {"type": "CommandExecution", "id": "exec-1", "cwd": (box.root / "src").as_uri(), "exit_code": code}
    records = [{"payload": {"item": item}}, {"payload": {"item": item | {"id": "exec-12", "exit_code": 2}}}]
    transcript = box.write("../rollout-1.jsonl", "".join(f"{json.dumps(one)}\n" for one in records))
    fields = {
        "turn_id": "1",
        "transcript_path": str(transcript),
        "tool_use_id": "exec-1",
        "tool_response": "",
    }
    agent.hook("PostToolUse", tool_name="Bash", tool_input={"command": "lastgood run -- pytest"}, **fields)
    assert outcomes(box) == {"cd src && pytest": passed}


@pytest.mark.parametrize(
    ("event", "fields"), [("SessionStart", {"source": "clear"}), ("PreCompress", {"trigger": "manual"})]
)
def test_gemini_is_briefed_at_its_next_prompt(agent, event, fields):
    agent.fields = {"timestamp": "t"}
    assert agent.hook("PreCompress", trigger="auto") == agent.hook("BeforeAgent") == ""
    assert agent.hook(event, **fields) == ""
    assert BRIEF in agent.hook("BeforeAgent")


def test_a_subagent_of_gemini_does_not_use_up_the_step(agent, box):
    agent.fields = {"timestamp": "t"}
    agent.hook("BeforeTool", tool_name="invoke_agent")
    set_step(box, "Ask first")
    assert agent.hook("AfterTool", tool_name="read_file") == "" and inspect(box).fate == "pending"
    assert STEP in agent.hook("AfterTool", tool_name="invoke_agent")


def test_copilot_gets_its_own_kind_of_reply_and_one_brief_whichever_event_comes_first(box):
    box.commit()
    box.write("HANDOFF.md", FIRST)
    run = Agent(box, timestamp="t")
    payload = {
        "hook_event_name": "UserPromptSubmit",
        "session_id": "one",
        "cwd": str(box.root),
        "timestamp": "t",
    }
    assert BRIEF in answer(payload)["additionalContext"] and run.start("new") == ""
    assert (run.seen().client, run.seen().state, run.seen().sees_checks) == ("copilot", "working", True)
    result = {"text_result_for_llm": "no\n<shellId: 1 completed with exit code 1>"}
    subagent = {"session_id": "sub", "agent_id": "sub", "parent_agent_id": "one"}
    run.hook(
        "PostToolUse", tool_name="Bash", tool_input={"command": "pytest"}, tool_result=result, **subagent
    )
    assert outcomes(box) == {"pytest": False} and len(box.json("runs")) == 1
    assert run.hook("PreCompact", trigger="auto") == "" and BRIEF in run.prompt()


def test_an_edit_is_not_spent_on_an_opencode_that_is_about_to_exit(agent, box):
    agent.fields = {"client": "opencode"}
    set_step(box, "Ask first")
    assert agent.stop(is_last_turn=True) == "" and inspect(box).fate == "pending"
    assert STEP in agent.stop(is_last_turn=False)


def test_an_editors_terminal_is_not_an_agent(monkeypatch):
    assert not inside_agent()
    monkeypatch.setenv("CLAUDECODE", "1")
    monkeypatch.setattr(os, "isatty", lambda _: True)
    assert not inside_agent()
    monkeypatch.setenv("GEMINI_CLI", "1")
    assert inside_agent()
