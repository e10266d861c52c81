"""JSON, YAML and TOML as agents and their harnesses write them."""

import json
from pathlib import Path

import pytest

from lastgood.model.report import Facts
from lastgood.rules.judge import judge
from lastgood.settings import Settings
from support.samples import parse, roles, serious


def tasks(*statuses):
    listed = [{"id": f"T{at}", "title": f"Task {at}", "status": one} for at, one in enumerate(statuses)]
    return json.dumps({"tasks": listed})


@pytest.mark.parametrize("status", ["cancelled", "won't fix", "merged", "✅ done", "blocked", "deferred"])
def test_a_task_that_is_closed_or_held_up_is_passed_over(status):
    assert parse(tasks(status, "pending"), "a.json").next_step.text == "Task 1"


def test_a_blocked_task_is_the_step_where_no_other_is_left():
    assert parse(tasks("done", "blocked"), "a.json").next_step.text == "Task 1"


@pytest.mark.parametrize(
    ("name", "text", "step"),
    [
        ("a.json", '{"next_task": "T1", ' + tasks("pending", "pending")[1:], "Task 1"),
        ("a.json", '{"next": {"agent": "backend", "instruction": "Fix it"}}', "Fix it"),
        ("a.json", '{"next_phase": "review", "pending_tasks": ["Fix it"]}', "Fix it"),
        ("a.json", '{"next": "- [x] Port it\\r\\n- [ ] Tag \\"é\\"\\n  twice\\n"}', 'Tag "é"\n  twice'),
        ("a.json", '{"checklist": ["[x] Port it", "[ ] Tag it"]}', "Tag it"),
        ("a.json", '{"next": "1. Open C:\\\\new\\n2. Tag it"}', "Open C:\\new"),
        ("a.json", '[{"ts": 1773000000.5, "next": "old"}, {"ts": 1773090000.5, "next": "new"}]', "new"),
        ("a.yaml", "next: old\n---\nnext: new\n", "new"),
        ("a.yaml", "session: 5\nnext: new\n---\nsession: 4\nnext: old\n", "new"),
        ("a.yaml", "task: Cart\nnext: Port it\n---\ntask: Login\nnext: none\n", "Port it"),
        (
            "a.json",
            '{"next": [{"task": "Get the key", "status": "blocked"}, {"task": "Deploy"}]}',
            "Get the key",
        ),
        ("a.yaml", "task: &now Ship it\nnext_step: *now\n", "Ship it"),
        ("a.yaml", "next:\n  - Review PR #42 and merge it  # soon\n", "Review PR #42 and merge it"),
        ("a.toml", '[log.2026-03-09]\nnext = "new"\n[log.2026-03-01]\nnext = "old"\n', "new"),
    ],
)
def test_the_step(name, text, step):
    assert parse(text, name).next_step.text == step


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"next": "1. one\\n2. two"}'),
        ("a.yaml", "next: >\n  1. one\n  2. two\n"),
        ("a.toml", 'next = """\n- one\n- two"""\n'),
        ("a.toml", 'next = """\r\n- one\r\n\r\n- tw\\u006f\r\n"""\r\n'),
        ("a.toml", "next = '''\r\n- one\r\n- two\r\n'''\r\n"),
    ],
)
def test_a_list_in_one_string_is_a_list(name, text):
    assert roles(text, name) == [("next", "one"), ("next", "two")]


@pytest.mark.parametrize(
    ("name", "text", "finished"),
    [
        ("a.json", '{"done": ["Added a.py"], "complete": true, "next_step": null}', True),
        ("a.json", '{"done": ["Added a.py"], "build": {"complete": true}}', False),
        ("a.yaml", "next: Port it\ndecisions:\n- title: Memcached\n  status: superseded\n", False),
        ("a.json", '{"old_plan": {"name": "x", "status": "obsolete"}, "next": "Port it"}', False),
        ("a.md", "## Next\n| Task | Owner |\n|-|-|\n| None, all work is complete | Ana |\n", True),
        ("a.md", "---\nstatus: superseded\n---\n## Next\n- Add tests\n", True),
        ("a.json", '{"last_run": {"status": "cancelled"}, "next": "Run it again"}', False),
        ("a.md", "# Plan\n## Old idea\nStatus: abandoned\n## Next\n- Add tests\n", False),
    ],
)
def test_only_the_whole_task_finishes_it(name, text, finished):
    assert parse(text, name).finished is finished


@pytest.mark.parametrize(
    ("evidence", "findings"),
    [
        ({"tests": {"command": "pytest", "passed": 39, "failed": 3}}, [("contradicted", "error")]),
        ({"verification": [{"command": "pytest", "exit_code": 1}]}, [("contradicted", "error")]),
        ({"verification": [{"command": "pytest", "result": "failed"}]}, [("contradicted", "error")]),
        ({"verification": [{"command": "pytest", "exit_code": 0}]}, []),
        ({"tests": {"passed": 42, "failed": 0}}, []),
        ({"tests": {"passed": 39, "failed": 3, "note": "pre-existing"}}, []),
        ({"tests": {"first_run": {"failed": 3}, "final_run": {"passed": 42}}}, []),
        ({"tests": [{"name": "unit", "status": "passed"}, {"name": "lint", "status": "failed"}]}, []),
        (
            {
                "tests": [
                    {"command": "pytest", "passed": 4, "date": "2026-03-09"},
                    {"command": "pytest", "failed": 3, "date": "2026-03-02"},
                ]
            },
            [],
        ),
        ({"tests": {"now": {"passed": 42, "failed": 0}, "baseline": {"passed": 39, "failed": 3}}}, []),
    ],
)
def test_a_result_in_fields_backs_or_denies_a_claim(evidence, findings):
    text = json.dumps({"date": "2026-03-09", "done": ["All tests pass"], **evidence, "next": "Tag a.py"})
    assert serious(judge(Path("a.json"), parse(text, "a.json"), Facts(), Settings())) == findings
