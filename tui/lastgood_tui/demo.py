"""The demo: a scripted writer works through a task in a scratch repository while the real app watches."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from lastgood.agents.hook import respond
from lastgood.formatting import iso
from lastgood.model.base import HOUR, UserError
from lastgood.project.catalog import Project
from lastgood.project.check_runs import witness
from lastgood_tui.app import LastGood

_STORE = """SESSIONS = {}


def read(session_id):
    return SESSIONS.get(session_id)
"""
_WRITE = """

def write(session_id, user):
    SESSIONS[session_id] = user
"""
_TESTS = """import unittest

from auth import store


class Reading(unittest.TestCase):
    def test_unknown_session(self):
        self.assertIsNone(store.read("nobody"))

    def test_known_session(self):
        store.SESSIONS["s1"] = "ada"
        self.assertEqual(store.read("s1"), "ada")
"""
_CHECK = "python3 -m unittest"
_WARNING = "Two admin routes still use the legacy cookie handler"

Cue = tuple[str, Callable[[], bool] | None]  # what to say, and what to wait for if not just a while


class Writer:
    """The agent. It really writes the code, commits it and runs the tests."""

    def __init__(self, root: Path) -> None:
        self.root, self.path = root, root / "HANDOFF.md"
        self.steps = ["Switch the read path to the session store", "Delete the legacy cookie handler"]
        self.done: list[str] = []
        self.warnings = [_WARNING]
        self.git("init", "-q")
        self.git("checkout", "-qb", "session-store")
        self.put("auth/__init__.py", "")
        self.put("auth/cookies.py", "def legacy_handler(request):\n    return request.cookies.get('user')\n")
        self.put(".gitignore", "__pycache__/\n")
        self.commit("Start")
        self.write()

    def git(self, *arguments: str) -> str:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", "-c", "user.name=Demo", "-c", "user.email=demo@example.invalid", *arguments]
        return subprocess.run(
            command, cwd=self.root, env=environment, check=True, capture_output=True, text=True
        ).stdout.strip()

    def put(self, name: str, text: str) -> None:
        path = os.path.join(self.root, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(f"{path}.tmp", "w", encoding="utf-8") as file:
            file.write(text)
        os.replace(f"{path}.tmp", path)

    def commit(self, message: str) -> str:
        self.git("add", "-A", "--", ".", ":!HANDOFF.md")
        self.git("commit", "-qm", message)
        return self.git("rev-parse", "--short=7", "HEAD")

    def test(self, project: Project) -> None:
        passed = (
            subprocess.run(
                [sys.executable, "-m", "unittest"], cwd=self.root, capture_output=True, check=False
            ).returncode
            == 0
        )
        witness(project, self.root, self.root, _CHECK, passed)

    def write(self) -> None:
        sections = {
            "Goal": ["Keep sessions on the server, without logging anyone out"],
            "Next steps": self.steps,
            "Done": self.done,
            "Watch out": self.warnings,
            "Decisions": ["SQLite for the store, because there is one server"],
            "Ruled out": ["Signed cookies: they cannot be revoked"],
        }
        body = "".join(
            f"\n## {name}\n" + "".join(f"- {line}\n" for line in lines) for name, lines in sections.items()
        )
        self.put("HANDOFF.md", f"# Migrate auth to the session store\n\nUpdated: {iso(time.time())}\n{body}")

    def hook(self, event: str) -> None:
        respond({"hook_event_name": event, "session_id": "demo", "cwd": self.root, "source": "startup"})

    def script(self, project: Project) -> Iterator[Cue]:
        def step_is_in_file() -> bool:
            step, checkpoint = project.store.memory(self.path).step, project.load(self.path).checkpoint
            return bool(
                step and checkpoint and checkpoint.next_step and checkpoint.next_step.text == step.text
            )

        self.hook("SessionStart")
        yield "A scripted agent is at work. The panes follow its checkpoint.", None
        self.put("auth/store.py", _STORE)
        self.put("test_store.py", _TESTS)
        self.commit("Read sessions from the store")
        self.test(project)
        self.steps[0] = "Switch the write path in `auth/store.py`"
        self.done.append(f"Read path switched: `{_CHECK}` 2 passed")
        self.write()
        yield "+ is new. ✔ means that lastgood saw that check pass on this code.", None
        self.done += ["Session table migrated", "Cookie shim removed in 9be01d2"]
        self.warnings.append(f"Staging is running the old build (checked {iso(time.time() - 30 * HOUR)})")
        self.write()
        yield "Doubts are flagged where they stand. Press n, then Enter for why.", None
        yield "That commit was made up, so the verdict is BLOCKED.", None
        self.put("auth/cookies.py", "def legacy_handler(request):\n    raise NotImplementedError\n")
        self.done[-1] = f"Cookie shim removed in {self.commit('Remove the cookie shim')}"
        self.warnings.remove(_WARNING)
        self.write()
        yield "It mended the commit, but dropped a warning. m marks that as seen.", None
        yield "Your turn: press e, change the next step, and press Enter.", step_is_in_file
        yield "Saved, and nothing else in the file changed. But watch…", None
        self.put("auth/store.py", _STORE + _WRITE)
        self.write()
        yield (
            "The agent wrote from memory, over your step. Press R.",
            lambda: step_is_in_file() or not project.store.memory(self.path).step,
        )
        self.hook("UserPromptSubmit")
        yield (
            "Its hook has told it your step. Try H for history, r to resume, ? for all keys; q ends the demo.",
            None,
        )


def _play(app: LastGood, writer: Writer, pace: float, stop: threading.Event) -> None:
    while not (app.is_running and app.canvas.lines) and not stop.wait(0.05):
        pass
    for tip, until in writer.script(app.project):
        app.tip = tip
        app.monitor.emit(app.monitor.snapshot())
        while until and not until() and not stop.wait(0.2):
            pass
        if stop.wait(0 if until else pace):
            return


def run_demo(pace: float) -> int:
    if not shutil.which("git"):
        raise UserError("the demo needs git")
    with tempfile.TemporaryDirectory(prefix="lastgood-demo-", ignore_cleanup_errors=True) as folder:
        root = Path(folder).resolve() / "shop"
        os.mkdir(root)
        os.environ["XDG_STATE_HOME"] = os.path.join(folder, "state")  # its history goes with it
        writer, stop = Writer(root), threading.Event()
        app = LastGood(Project(root))
        thread = threading.Thread(target=_play, args=(app, writer, pace, stop), daemon=True)
        thread.start()
        try:
            app.run()
        finally:
            stop.set()
            thread.join(3)
    return app.return_code or 0
