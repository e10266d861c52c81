"""What a hook tells the agent: the brief at a start, the doubts after a write, and the developer's step."""

import json
import os
import time
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from lastgood.agents import hook_fast_path
from lastgood.agents.brief import MAX_BYTES, brief
from lastgood.agents.outcomes import checks_run
from lastgood.agents.quoting import describe, fit
from lastgood.files import inside, relative
from lastgood.formatting import clip
from lastgood.history.store import Store
from lastgood.model.base import DAY
from lastgood.model.instructions import Step
from lastgood.model.memory import Memory
from lastgood.model.report import Report
from lastgood.model.task import LoadedFile
from lastgood.paths import signature
from lastgood.project.catalog import Project
from lastgood.project.check_runs import supersede, witness
from lastgood.project.inspector import Inspector
from lastgood.project.recording import record
from lastgood.rules.instructions import fate_of
from lastgood.secrets.redact import redact

BOUND = "LASTGOOD_CHECKPOINT"  # `resume` passes the checkpoint to the client's hooks in this variable
RECENT = 14 * DAY
_READERS = ("Read", "Grep", "Glob", "read_file", "read_many_files", "glob", "grep_search", "list_directory")
_NOT_THE_WRITERS = ("edit-overwritten", "drifted", "expired", "overtaken", "carried-over")


class Session(Struct):
    """What is kept of one agent run. The quiet path reads `briefed`, `steps`, `files` and `folders`."""

    bound: str = ""
    briefed: bool = False
    heard: float = 0.0  # the time of the last step it was told
    steps: float = 0.0
    files: dict[str, str] = {}
    folders: dict[str, int] = {}
    told: list[str] = []


def in_play(inspector: Inspector, founds: list[LoadedFile]) -> list[LoadedFile]:
    """The tasks that a new run may be about, newest first."""
    places = inspector.places(founds)
    recent = [
        found
        for found in founds
        if found.checkpoint and places[found.path].status == "active" and not places[found.path].follows
        if inspector.clock() - places[found.path].time < RECENT
    ]
    return sorted(recent, key=lambda found: places[found.path].order())


class Hook:
    def __init__(self, payload: dict[str, Any]) -> None:
        self.payload, self.event, self.name = payload, payload["hook_event_name"], str(payload["session_id"])
        self.project = Project(Path(payload["cwd"]), store=Store(patience=1.0))
        self.store, self.inspector = self.project.store, Inspector(self.project)
        self.is_main = not payload.get("agent_id")
        stored = self.store.session(self.name)
        self.session = msgspec.convert(json.loads(stored), Session) if stored else Session()
        self.is_new = stored is None

    def respond(self) -> str:
        session, steps = self.session, self.store.steps()
        starts = self.event == "SessionStart"
        files, folders = self.project.candidates(deep=False)
        named = [
            path
            for path in map(Path, hook_fast_path.mentioned(self.payload))
            if inside(path, self.project.root) and os.path.isfile(path)
        ]
        further = (
            self.project.candidates()[0]
            if starts or self.is_new
            else [Path(path) for path in session.files if os.path.exists(path)]
        )
        session.bound = session.bound or os.environ.get(BOUND, "")
        marks = {
            path: signature(path)
            for path in (*files, *named, *further, *map(Path, filter(None, [session.bound])))
        }
        said = self._after_tool(marks, named) if self.event in hook_fast_path.TOOL_EVENTS else []
        if starts or self.event == "PreCompress":
            session.briefed, session.heard = False, 0.0
        # Gemini CLI drops what is said after /clear and before /compress; it hears at its next prompt.
        unheard = self.event == "PreCompress" or (
            starts and "timestamp" in self.payload and self.payload.get("source") == "clear"
        )
        if self.is_main and not unheard:
            # Without a store every call looks like the first; then only a start is briefed.
            if not session.briefed and (starts or not self.store.problem):
                said = said or self._brief(list(marks))
            session.briefed, session.steps = True, steps
            said = [*self._step(list(marks)), *said]
        session.files, session.folders = (
            {str(path): mark for path, mark in marks.items()},
            {str(folder): hook_fast_path.listing(str(folder)) for folder in folders},
        )
        self.store.set_session(
            self.name, self.project.root, time.time(), json.dumps(msgspec.to_builtins(session))
        )
        return fit("\n\n".join(said), MAX_BYTES) if starts or not self.store.problem else ""

    def _bound(self, paths: list[Path]) -> tuple[LoadedFile | None, list[LoadedFile]]:
        """The run's checkpoint, or else the ones that it might be about."""
        if self.session.bound and (found := self.project.load(Path(self.session.bound))).checkpoint:
            return found, []
        tasks = in_play(self.inspector, self.project.recognised(paths))
        return (tasks[0], []) if len(tasks) == 1 else (None, tasks)

    def _brief(self, paths: list[Path]) -> list[str]:
        found, tasks = self._bound(paths)
        if found is None:
            listed = [
                f"- {relative(task.path, task.root)}: {clip(redact(task.require().title), 80)}"
                for task in tasks[:10]
            ]
            ending = "`lastgood brief FILE` prints the one that this run is about, if any."
            return (
                [
                    "\n".join(
                        [f"This project has {len(tasks)} active checkpoints, newest first:", *listed, ending]
                    )
                ]
                if tasks
                else []
            )
        record(self.inspector, found)
        report = self.inspector.full(found)
        if report.facts.status != "active" and str(found.path) != os.environ.get(BOUND):
            return []
        self.session.bound = str(found.path)
        step = self._due_step(found)
        self._news(report)
        if step:
            self._delivered(found, step)
        return [brief(report, self.project.root, with_yours=step is not None)]

    def _due_step(self, found: LoadedFile) -> Step | None:
        step = self.inspector.memory(found).step
        fate = fate_of(step, found.require())
        lapsed = step is not None and fate in ("overwritten", "replaced") and time.time() - step.time > DAY
        return None if fate == "released" or lapsed else step

    def _delivered(self, found: LoadedFile, step: Step) -> None:
        def mark(memory: Memory) -> Memory:
            if memory.step is None or memory.step.time != step.time:
                return memory
            return replace(memory, step=replace(memory.step, delivered=time.time()))

        self.session.heard = step.time
        # A step that is out of the file stays undelivered: its place being taken says nothing about it.
        if fate_of(step, found.require()) in ("pending", "delivered"):
            self.store.remember(found.path, mark)

    def _step(self, paths: list[Path]) -> list[str]:
        found = self._bound(paths)[0] if self.session.steps else None
        step = self._due_step(found) if found else None
        if found is None or step is None or step.time == self.session.heard:
            return []
        self._delivered(found, step)
        name = relative(found.path, self.project.root)
        held = fate_of(step, found.require()) in ("pending", "delivered")
        closing = (
            "The file has changed since it was last read."
            if held
            else "A later write removed it from the file; it still stands."
        )
        return [
            f"The developer has set the next step in {name}:\n{fit(redact(step.whole or step.text), 3000)}\n"
            f"{closing} The step belongs in the checkpoint until it is done."
        ]

    def _after_tool(self, marks: dict[Path, str], named: list[Path]) -> list[str]:
        for folder, command, passed in checks_run(self.payload):
            if not inside(folder, self.project.root):
                continue
            if passed is None:
                supersede(self.project, self.project.root, folder, command)
            else:
                witness(self.project, self.project.root, folder, command, passed)
        said = []
        changed = [path for path, mark in marks.items() if mark != self.session.files.get(str(path))]
        for found in self.project.recognised(
            [path for path in changed if not self.is_new or path in named][:20]
        ):
            record(self.inspector, found)
            if not self._wrote(found, named):
                continue
            if self.is_main and not os.environ.get(BOUND) and found.checkpoint:
                self.session.bound = self._leader(found, list(marks))
            name = relative(found.path, self.project.root)
            if found.checkpoint is None:
                said += (
                    [f"lastgood cannot read {name}: {found.problem}"]
                    if self._is_news(f"{found.path} {found.problem}")
                    else []
                )
            elif news := self._news(self.inspector.full(found)):
                advice = (
                    "Each of these needs checking again now, with what was observed written down, "
                    "or else marking as unverified. "
                    "A date or a path added without a check does not settle it. This is said once."
                )
                said.append(
                    "\n".join([f"lastgood has doubts about the checkpoint {name}:", *news[:8], advice])
                )
        return said

    def _leader(self, found: LoadedFile, paths: list[Path]) -> str:
        """A run that writes a companion file stays with the task's leading one."""
        places = self.inspector.places(self.project.recognised(paths))
        return self.session.bound if places[found.path].follows and self.session.bound else str(found.path)

    def _wrote(self, found: LoadedFile, named: list[Path]) -> bool:
        """Whether this tool call is what changed the file, rather than the developer or another run."""
        latest = self.store.revisions(found.path, latest=1)
        if self.payload.get("tool_name") in _READERS or (
            found.checkpoint and latest and latest[0].author == "developer"
        ):
            return False
        if found.path.resolve() in named or str(found.path) == self.session.bound:
            return True
        by_shell = (
            bool(hook_fast_path.tool_text(self.payload, "command"))
            and self.payload.get("tool_name") != "apply_patch"
        )
        return (
            by_shell
            and time.time() - found.written < 5
            and not self.store.is_bound(found.path, time.time() - DAY)
        )

    def _is_news(self, name: str) -> bool:
        known = name in self.session.told
        self.session.told = self.session.told[-2000:] + [name] * (not known)
        return not known

    def _news(self, report: Report) -> list[str]:
        """The errors and warnings not yet said to this run. Rewording an entry does not make its flag new."""
        news, sightings = [], report.facts.memory.sightings
        for finding in report.findings:
            if finding.severity == "hint" or finding.rule in _NOT_THE_WRITERS:
                continue
            marks = {}
            for index, mark in finding.marks.items():
                seen = sightings.get(report.checkpoint.entries[index].key)
                if self._is_news(
                    f"{report.path} {finding.rule} {seen.identity if seen else report.checkpoint.entries[index].key}"
                ):
                    marks[index] = mark
            if marks or (not finding.marks and self._is_news(f"{report.path} {finding.rule}")):
                message = (
                    next(iter(marks.values())) if 0 < len(marks) < len(finding.marks) else finding.message
                )
                urgent = " (remove it, and tell the developer)" if finding.rule == "secret" else ""
                news.append(describe(replace(finding, marks=marks, message=message), report) + urgent)
        return news


def respond(payload: dict[str, Any]) -> str:
    return Hook(payload).respond()
