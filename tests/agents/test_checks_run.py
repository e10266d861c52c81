import pytest

from agents.acting import Agent
from lastgood.agents.commands import may_write
from lastgood.history.store import Store
from support.samples import handoff, inspect


def recorded(box):
    return {check.command: check.passed for check in Store().runs(box.root).values()}


@pytest.mark.parametrize(
    ("command", "status", "checks"),
    [
        ("uv run pytest -q 2>&1", 0, {"uv run pytest -q 2>&1": True}),
        ("ruff check && pytest", 0, {"ruff check": True, "pytest": True}),
        ("ruff check && pytest", 1, {"ruff check": None, "pytest": None}),
        ("pytest -k 'a|b; c'", 1, {"pytest -k 'a|b; c'": False}),
        ("pytest | tail -3", 0, {"pytest": None}),
        ("pytest || true", 0, {"pytest": None}),
        ("pytest; echo", 0, {"pytest": None}),
        ("pytest &", 0, {"pytest": None}),
        ("pytest && make clean", 0, {"pytest": None}),
        ("cat > notes <<'END'\npytest\nEND\nmypy", 0, {"mypy": None}),
        ("echo 'then; pytest'", 0, {}),
        ("pytest", 127, {}),
        ("./test.sh", 126, {}),
        ("pytest", 124, {"pytest": None}),
        ("pytest", 139, {"pytest": None}),
        ("cd src && pytest", 1, {"cd src && pytest": False}),
        ("cd missing && pytest", 1, {}),
        ("cd ~/other && pytest", 0, {}),
        ("cd ../other && pytest", 0, {}),
        ('cd "$THERE" && pytest', 0, {}),
        ("(cd ../other && pytest -q)", 0, {}),
        ("pushd ../other && pytest", 0, {}),
        ("builtin cd ../other && pytest", 0, {}),
        ("make -C ../other test", 0, {}),
    ],
)
def test_only_a_plain_outcome_in_a_known_folder_counts(agent, box, command, status, checks):
    (box.home / "other").mkdir()
    agent.report(command, status)
    assert recorded(box) == checks


def test_claude_code_reports_the_folder_that_a_command_ended_in(agent, box):
    agent.folder = box.root / "src"
    agent.report("cd src && mypy")
    agent.folder = box.root
    agent.report("cd .. && pytest")
    agent.report("cd .. && ruff check", output="Shell cwd was reset to here")
    assert recorded(box) == {"cd src && mypy": True, "pytest": True}


def test_a_check_confirms_its_claim_and_its_count_is_kept(agent, box):
    agent.report("uv run pytest -q tests/auth", output="== 4 passed in 0.1s ==")
    agent.write("HANDOFF.md", handoff("`pytest tests/auth` 4 passed"))
    assert inspect(box).standings[-1].support == "confirmed"
    assert "contradicted" in agent.write("HANDOFF.md", handoff("`pytest tests/auth` 9 passed"))


def test_a_run_whose_outcome_is_hidden_supersedes_one_on_older_code(agent, box):
    agent.report("pytest")
    agent.report("pytest | tail -5")
    agent.write("HANDOFF.md", handoff("`pytest` 4 passed"))
    assert inspect(box).standings[-1].support == "confirmed"
    box.write("a.py", "changed = True\n")
    agent.report("pytest 2>&1 | tail -5")
    agent.write("HANDOFF.md", handoff("`pytest` 5 passed"))
    assert (inspect(box).standings[-1].support, inspect(box).verdict) == ("cited", "ready")


def test_a_general_claim_is_doubted_while_the_last_such_run_failed(agent, box):
    agent.report("pytest", status=1)
    assert "`pytest` failed on this code" in agent.write("HANDOFF.md", handoff("All 42 tests pass"))
    agent.report("pytest -x")
    assert inspect(box).verdict == "ready"


@pytest.mark.parametrize(
    ("command", "sees"),
    [
        ("git commit -m 'One; two' && grep 'a|b' x | tee y", True),
        ("python run_all.py", False),
        ("for n in 1 2; do pytest; done", False),
        ("pytest | tail", True),
        ("./ci.sh", False),
        ("make all", False),
        ("bash -c 'pytest'", False),
        ("ssh builder pytest", False),
        ("cd $THERE && pytest", False),
    ],
)
def test_a_run_is_watched_until_it_may_have_hidden_a_check(agent, command, sees):
    agent.report(command)
    assert agent.seen().sees_checks == sees


def test_a_run_that_was_joined_late_is_not_watched(box):
    resumed, joined = Agent(box, "a"), Agent(box, "b")
    resumed.start("resume")
    joined.prompt()
    joined.start("compact")
    assert not (resumed.seen().sees_checks or joined.seen().sees_checks)


def test_which_commands_may_write():
    reading = ("ls -l | head", "git log 2>&1", "sed -n 1,5p a.py", "pytest >/dev/null", "cd src && rg x")
    writing = ("echo x > a.py", "sed -i s/a/b/ a.py", "ruff check --fix", "git commit -am x", "python gen.py")
    assert not any(map(may_write, reading)) and all(map(may_write, writing))
