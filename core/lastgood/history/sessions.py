"""What the store keeps of each agent run."""

from collections.abc import Iterable
from pathlib import Path
lazy import json
lazy import shutil

import msgspec
from msgspec import Struct

from lastgood.base import DAY, HOUR
from lastgood.files import mtime
from lastgood.history.activity import Activity, runs_folder
from lastgood.history.store import Store
from lastgood.model.agent_run import AgentRun, RunState
from lastgood.paths import store_key

_KEPT = 30 * DAY
_LISTED = 7 * DAY
# Some clients give no sign of an interruption, of a refusal or of being killed.
_RELIABLE_FOR = frozendict(
    {RunState.WORKING: HOUR / 4, RunState.WAITING: HOUR / 2, RunState.IDLE: 12 * HOUR, RunState.ENDED: _KEPT}
)
_RECENT = """SELECT id, time, json_remove(state, '$.files', '$.folders', '$.told') FROM sessions
    WHERE root = ? AND time > ?"""


class Session(Struct, kw_only=True):
    """Stored as JSON: add fields with defaults, and rename none."""

    client: str = ""
    bound: str = ""  # the path of its checkpoint
    started: float = 0.0

    # The hook's fast path reads these.
    sees_checks: bool = False
    worktree: str = ""
    briefed: bool = False
    steps: float = 0.0  # `Store.steps` when the run had been told all of the developer's edits
    files: dict[str, str] = {}  # the signatures of the files that may be checkpoints
    folders: dict[str, int] = {}  # the listings of the folders that may gain one
    subagents: int = 0  # that are running, and whose events look like the main run's
    review_at: int = 0  # the number of edits at which to look how far behind its checkpoint is; 0 for never
    has_errors: bool = False  # in its checkpoint, that it has not been sent back for
    sent_back: bool = False  # at its last stop

    earlier: list[str] = []  # other checkpoints that it has been bound to
    wrote: str = ""  # the signature of the checkpoint as it last wrote it
    delivered: list[str] = []  # the developer's edits that are in its context
    told: list[str] = []  # what it is told only once
    asked_to_record: bool = False  # at a stop, since it last wrote a checkpoint
    last_mark: int = 0  # of its last brief or stop, by which a second copy of the hook knows to keep quiet
    last_mark_time: float = 0.0
    git_slow_until: float = 0.0


def _decode(stored: str) -> Session:
    return msgspec.convert(json.loads(stored), Session)


def load_session(store: Store, name: str) -> Session | None:
    rows = store.rows("SELECT state FROM sessions WHERE id = ?", name)
    return _decode(rows[0][0]) if rows else None


def save_session(store: Store, name: str, worktree: Path, now: float, session: Session) -> None:
    state = json.dumps(msgspec.to_builtins(session))  # msgspec's JSON refuses a name that is not UTF-8
    store.write("INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?)", name, store_key(worktree), now, state)


def written_by_another(store: Store, name: str, signature: str) -> bool:
    """Whether another run is known to have written the file that has this signature."""
    sql = "SELECT 1 FROM sessions WHERE id != ? AND json_extract(state, '$.wrote') = ?"
    return bool(store.rows(sql, name, signature))


def prune_sessions(store: Store, now: float) -> None:
    """Drop the sessions that have been silent for a month."""
    store.write("DELETE FROM sessions WHERE time < ?", now - _KEPT)
    for folder in Path(runs_folder()).glob("*"):
        if max(mtime(folder), mtime(folder / "state")) < now - _KEPT:
            shutil.rmtree(folder, ignore_errors=True)


def _state(name: str, saved: float, now: float) -> tuple[RunState, float]:
    text, _, time = Activity(name).last()
    if text not in _RELIABLE_FOR:
        return RunState.UNKNOWN, saved
    state = RunState(text)
    return (state if now - time < _RELIABLE_FOR[state] else RunState.UNKNOWN), time


def agent_runs(store: Store, worktrees: Iterable[Path], now: float) -> list[AgentRun]:
    """The runs of the last week in these worktrees, the most recently active first.

    A run's state changes without a write to the store, so a watcher has to ask again from time to time.
    """
    runs = []
    for worktree in dict.fromkeys(worktrees):
        for name, saved, stored in store.rows(_RECENT, store_key(worktree), now - _LISTED):
            session = _decode(stored)
            state, time = _state(name, saved, now)
            runs.append(
                AgentRun(
                    session=name,
                    client=session.client,
                    worktree=worktree,
                    checkpoint=Path(session.bound) if session.bound else None,
                    state=state,
                    time=time,
                    started=session.started or saved,
                    sees_checks=session.sees_checks and not Activity(name).has_missed(),
                )
            )
    return sorted(runs, key=lambda run: -run.time)
