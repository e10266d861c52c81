"""The demo's scripted agent. It really writes code, commits it, runs the tests and calls the hook."""

import os
import subprocess
import sys
import time
from pathlib import Path

from lastgood.agents.hook_fast_path import answer
from lastgood.formatting import iso

_STORE = """SESSIONS = {}


def read(session_id):
    return SESSIONS.get(session_id)
"""
_CACHED_STORE = """from functools import cache

SESSIONS = {}


@cache
def read(session_id):
    return SESSIONS.get(session_id)


def write(session_id, user):
    SESSIONS[session_id] = user
"""
_TESTS = """import unittest

from auth import store


class Reading(unittest.TestCase):
    def test_known_session(self):
        store.SESSIONS["s1"] = "ada"
        self.assertEqual(store.read("s1"), "ada")

    def test_session_that_was_revoked(self):
        store.SESSIONS.pop("s1", None)
        self.assertIsNone(store.read("s1"))
"""
_CHECK = "python3 -m unittest"


class ScriptedAgent:
    def __init__(self, root: Path) -> None:
        self.root, self.path = root, root / "HANDOFF.md"
        self._steps = ["Switch the read path to the session store", "Delete the legacy cookie handler"]
        self._done: list[str] = []
        self._git("init", "-q", "-b", "session-store")
        self._put("auth/__init__.py", "")
        self._put("auth/cookies.py", "def legacy_handler(request):\n    return request.cookies.get('user')\n")
        self._put(".gitignore", "__pycache__/\n")
        self._commit("Start")
        self._hook("SessionStart", source="startup")
        self.take_prompt()
        self._write_checkpoint()

    def take_prompt(self) -> None:
        self._hook("UserPromptSubmit", prompt="Go on")

    def do_good_work(self) -> None:
        """It is left uncommitted, as an agent's work mostly is."""
        self._put("auth/store.py", _STORE)
        self._put("test_store.py", _TESTS)
        self._run_tests()
        self._steps[0] = "Switch the write path in `auth/store.py`"
        self._done.append(f"Read path switched: `{_CHECK}` 2 passed")
        self._write_checkpoint()

    def invent_a_claim(self) -> None:
        self._done.append("Added `revoke_all()` to `auth/store.py` in 9be01d2")
        self._write_checkpoint()

    def withdraw_the_claim(self) -> None:
        self._done.pop()
        self._write_checkpoint()
        self._hook("Stop")

    def take_a_wrong_turn(self) -> None:
        self._put("auth/store.py", _CACHED_STORE)
        commit = self._commit("Switch the write path, and cache every read")
        self._run_tests()
        self._steps = ["Open a pull request"]
        self._done.append(f"Put a cache in front of every read in {commit}")
        self._write_checkpoint()

    def _git(self, *arguments: str) -> str:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", "-c", "user.name=Demo", "-c", "user.email=demo@example.invalid", *arguments]
        done = subprocess.run(
            command, cwd=self.root, env=environment, check=True, capture_output=True, text=True
        )
        return done.stdout.strip()

    def _commit(self, message: str) -> str:
        self._git("add", "-A", "--", ".", f":!{self.path.name}")
        self._git("commit", "-qm", message)
        return self._git("rev-parse", "--short=9", "HEAD")

    def _put(self, name: str, text: str) -> None:
        path, partial = self.root / name, self.root.parent / "partial"
        path.parent.mkdir(exist_ok=True)
        partial.write_text(text, encoding="utf-8")
        partial.replace(path)

    def _hook(self, event: str, **fields: object) -> None:
        answer({"hook_event_name": event, "session_id": "demo", "cwd": str(self.root), **fields})

    def _run_tests(self) -> None:
        command = [sys.executable, "-B", "-m", "unittest"]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True, check=False)
        call = {"tool_name": "Bash", "tool_input": {"command": _CHECK}}
        if done.returncode == 0:
            self._hook("PostToolUse", **call, tool_response={"stdout": done.stderr, "interrupted": False})
        else:
            self._hook("PostToolUseFailure", **call, error=f"Exit code {done.returncode}\n{done.stderr}")

    def _write_checkpoint(self) -> None:
        sections = {
            "Goal": ["Keep sessions on the server, without logging anyone out"],
            "Next steps": self._steps,
            "Done": self._done,
            "Watch out": ["Two admin routes still use the legacy cookie handler"],
            "Ruled out": ["Signed cookies: they cannot be revoked"],
        }
        lines = ["# Migrate auth to the session store", "", f"Updated: {iso(time.time())}"]
        for name, entries in sections.items():
            lines += ["", f"## {name}", *(f"- {entry}" for entry in entries)]
        self._put(self.path.name, "\n".join(lines) + "\n")
        self._hook("PostToolUse", tool_name="Write", tool_input={"file_path": str(self.path)})
