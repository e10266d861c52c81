"""`lastgood runs`"""

import time
from argparse import Namespace

from lastgood.files import shown_path
from lastgood.formatting import iso, span
from lastgood.history.sessions import agent_runs
from lastgood.model.agent_run import AgentRun, RunState
from lastgood_tui.cli.arguments import JSON, Command
from lastgood_tui.cli.choosing import open_project, report_store
from lastgood_tui.cli.output import note, print_json, print_table

_STYLES = frozendict({RunState.WORKING: "ok", RunState.WAITING: "warning", RunState.IDLE: ""})
_SHORT_ID = 13  # Codex's ids begin with the time, so fewer characters would not tell two runs apart


def _fields(agent: AgentRun) -> dict[str, str | None]:
    return {
        "session": agent.session,
        "client": agent.client or None,
        "worktree": str(agent.worktree),
        "checkpoint": shown_path(agent.checkpoint) if agent.checkpoint else None,
        "state": agent.state,
        "time": iso(agent.time, "seconds"),
    }


def _row(agent: AgentRun, now: float) -> list[tuple[str, str]]:
    return [
        (agent.client or "agent", "bold"),
        (agent.state, _STYLES.get(agent.state, "muted")),
        (f"{span(now - agent.time)} ago", "muted"),
        (shown_path(agent.checkpoint), "") if agent.checkpoint else ("no checkpoint", "muted"),
        (f"in {agent.worktree.name}", "muted"),
        (agent.session[:_SHORT_ID], "muted"),
    ]


def run(options: Namespace) -> None:
    project, now = open_project(), time.time()
    runs = agent_runs(project.store, project.tops(worktrees=True), now)
    if options.json:
        print_json([_fields(agent) for agent in runs])
    elif runs:
        print_table(_row(agent, now) for agent in runs)
    else:
        note("No agent run in the last week. `lastgood doctor` says which clients are connected.")
    report_store(project)


COMMAND = Command(summary="list the agent runs in this project and its worktrees", arguments=[JSON], run=run)
