import pytest

from agents.acting import FIRST, Agent


@pytest.fixture
def agent(box):
    """A run that has been briefed, in a repository with one checkpoint."""
    box.commit("Start", {"src/a.py": "def parse(): ...\n"}, GIT_COMMITTER_DATE="2026-01-01T00:00:00Z")
    box.write("HANDOFF.md", FIRST)
    run = Agent(box)
    assert "Next step:" in run.start()
    run.prompt()
    return run
