"""A scratch project with a home of its own."""

import io
import json
import os
import subprocess
import sys
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest.mock import patch

from lastgood.agents.hook_fast_path import answer
from lastgood_tui.cli import parser

LASTGOOD = str(Path(sys.executable).with_name("lastgood"))


def clean_environment(home):
    """Nothing of the developer's: no home, settings, store or client variables."""
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "TERM": "xterm-256color",
        "COLORTERM": "truecolor",
        "GIT_CONFIG_NOSYSTEM": "1",
    }


class Sandbox:
    def __init__(self, folder):
        self.home = Path(folder).resolve() / "home"
        self.root = self.home / "shop"
        self.root.mkdir(parents=True)
        self.env = clean_environment(self.home)
        self.store = self.home / ".local/state/lastgood/store.sqlite"

    def write(self, name, content, when=None):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if when:
            os.utime(path, (when, when))
        return path

    def read(self, name="HANDOFF.md"):
        return (self.root / name).read_bytes().decode()

    def git(self, *arguments, cwd=None, **env):
        settings = [
            "-c",
            "user.name=Dev",
            "-c",
            "user.email=dev@example.invalid",
            "-c",
            "maintenance.auto=false",
        ]
        done = subprocess.run(
            ["git", *settings, *arguments],
            cwd=cwd or self.root,
            env=self.env | env,
            capture_output=True,
            text=True,
            check=True,
        )
        return done.stdout.strip()

    def commit(self, message="Work", files=None, **env):
        """Commit everything, starting a repository if need be. Returns the short id."""
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main", "--template=")
        for name, content in (files or {}).items():
            self.write(name, content)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, **env)
        whole = self.git("rev-parse", "HEAD")
        return whole if whole[:9].isdigit() else whole[:9]  # digits alone read as a number

    def spawn(self, *arguments, cwd=None, stdin="", **env):
        """Run the installed command as a process."""
        return subprocess.run(
            [LASTGOOD, *arguments],
            cwd=cwd or self.root,
            env=self.env | env,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    @contextmanager
    def _entered(self, cwd=None, **env):
        with patch.dict(os.environ, self.env | env, clear=True), chdir(cwd or self.root):
            yield

    def run(self, *arguments, cwd=None, stdin="", **env):
        """As `spawn`, but many times quicker: it runs in this process, unless the command takes its process over."""
        if arguments[:1] in (("run",), ("resume",), ("hook",)):
            return self.spawn(*arguments, cwd=cwd, stdin=stdin, **env)
        given, out, err = (io.TextIOWrapper(io.BytesIO(data)) for data in (stdin.encode(), b"", b""))
        with self._entered(cwd, **env), patch.multiple(sys, stdin=given, stdout=out, stderr=err):
            try:
                status = parser.run(list(map(str, arguments)))
            except SystemExit as ended:
                status = ended.code
        printed = (stream.detach().getvalue().decode() for stream in (out, err))
        return subprocess.CompletedProcess(arguments, status, *printed)

    def output(self, command):
        """All that a command prints."""
        done = self.run(*command.split())
        return done.stdout + done.stderr

    def json(self, *arguments, **options):
        done = self.run(*arguments, "--json", **options)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def hook(self, event, session="one", **fields):
        """What the hook tells the agent."""
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.root), **fields}
        with self._entered():
            reply = answer(payload)
        return reply["hookSpecificOutput"]["additionalContext"] if reply else ""
