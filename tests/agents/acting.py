"""A stand-in for a Claude Code run. It calls the hook in this process."""

import subprocess
import time

from lastgood.agents.hook_fast_path import answer
from lastgood.edit.intents import Intent, Op
from lastgood.history.sessions import agent_runs
from lastgood.history.store import Store
from lastgood.model.checkpoint import Role
from lastgood.project.catalog import Project
from lastgood.project.edits import Editor
from support.samples import handoff, tick

FIRST = handoff("Added `parse()` in src/a.py")
BRIEF, DOUBTS, STEP = "This is a brief", "lastgood has doubts", "The developer has set the next step"
SENT_BACK = "SENT BACK: "


class Agent:
    def __init__(self, box, session="one", **fields):
        """`fields` go into every payload."""
        self.box, self.session, self.folder, self.fields = box, session, box.root, fields

    def hook(self, event, **fields):
        payload = {"hook_event_name": event, "session_id": self.session, "cwd": str(self.folder)}
        reply = answer(payload | self.fields | fields)
        if reply.get("decision") == "block":
            return SENT_BACK + reply["reason"]
        return reply["hookSpecificOutput"]["additionalContext"] if reply else ""

    def start(self, source="startup"):
        return self.hook("SessionStart", source=source)

    def prompt(self):
        return self.hook("UserPromptSubmit")

    def stop(self, **fields):
        return self.hook("Stop", **fields)

    def write(self, name, text="x = 1\n", **fields):
        tick(self.box)
        path = self.box.write(self.folder / name, text)
        given = {"file_path": str(path), "content": text}
        return self.hook("PostToolUse", tool_name="Write", tool_input=given, **fields)

    def report(self, command, status=0, output="", **fields):
        """Tell the hook of a command, without running it."""
        call = {"tool_name": "Bash", "tool_input": {"command": command}} | fields
        if status:
            return self.hook("PostToolUseFailure", error=f"Exit code {status}\n{output}", **call)
        return self.hook("PostToolUse", tool_response={"stdout": output, "stderr": ""}, **call)

    def shell(self, command):
        tick(self.box)
        done = subprocess.run(command, shell=True, cwd=self.folder, capture_output=True, text=True)
        return self.report(command, done.returncode, done.stdout)

    def work(self, files=3, prefix="part"):
        return [self.write(f"{prefix}{number}.py") for number in range(files)]

    def seen(self, later=0):
        runs = agent_runs(Store(), [self.folder], time.time() + later)
        return next(run for run in runs if run.session == self.session)


def set_step(box, text, name="HANDOFF.md"):
    Editor(Project(box.root)).apply(box.root / name, Intent(op=Op.SET_NEXT, text=text))


def add(box, text, role=Role.WATCH_OUT, name="HANDOFF.md"):
    Editor(Project(box.root)).apply(box.root / name, Intent(op=Op.ADD, text=text, role=role))


def unquoted(text):
    return "\n".join(line for line in text.splitlines() if not line.startswith(">"))
