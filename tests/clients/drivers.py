"""Each real client, pointed at the scripted model: how to start it, and how to call its tools."""

import json
import shlex
import subprocess
import time

from clients.mock import Call, Model

KEY = "dummy-key-for-the-loopback-mock"


class Driver:
    name: str
    headless: str
    interactive: str
    compact = "/compact"
    clear = "/clear"

    def __init__(self, box):
        self.box, self.model = box, Model()
        scratch = box.home.parent / "tmp"
        scratch.mkdir()
        self.env = box.env | {"TMPDIR": str(scratch), "XDG_RUNTIME_DIR": str(scratch)}
        self.configure(self.model.url)

    def put(self, name, content):
        self.box.write(f"../{name}", content if isinstance(content, str) else json.dumps(content))

    def run(self, script=(), cwd=None):
        """One headless run. Returns the requests that the model got."""
        self.model.script, self.model.heard = iter(script), []
        folder = cwd or self.box.root
        done = subprocess.run(
            self.headless.split(),
            cwd=folder,
            env=self.env | {"PWD": str(folder)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert self.model.heard, done.stdout + done.stderr
        return self.model.heard

    def tmux(self, *arguments):
        command = ["tmux", "-S", str(self.box.home.parent / "tmux"), "-f", "/dev/null", *arguments]
        return subprocess.run(command, cwd=self.box.root, env=self.env, capture_output=True, text=True).stdout

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def wait(self, condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, self.screen()
            time.sleep(0.3)

    def press(self, *keys):
        for key in keys:
            time.sleep(1)
            self.tmux("send-keys", key)

    def open(self, *command):
        """Start it in a terminal, and wait for its first request."""
        self.tmux("new-session", "-d", "-x", "150", "-y", "50", shlex.join(command) or self.interactive)
        self.first_start()
        self.wait(lambda: self.model.heard)

    def first_start(self):
        """Answer what it asks when it first starts."""

    def type(self, text):
        time.sleep(1)
        self.tmux("send-keys", "-l", text)
        self.wait(lambda: text in self.screen())
        time.sleep(2)  # or it takes the key for part of a paste
        self.press("Enter")

    def close(self):
        self.tmux("kill-server")
        self.model.shutdown()

    def asking(self):
        """A tool call that needs the developer's permission."""
        return self.shell("touch asked.txt")


class Claude(Driver):
    name = "claude"
    headless = "claude -p hello --permission-mode acceptEdits --allowedTools Bash"
    interactive = "claude --permission-mode default hello"

    def configure(self, url):
        quiet = ("DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC")
        self.env |= dict.fromkeys(quiet, "1")
        self.env |= {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_TMPDIR": self.env["TMPDIR"],
        }
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY[-20:]]},
            "projects": {str(self.box.root): {"hasTrustDialogAccepted": True}},
        }
        self.put(".claude.json", state)

    def write(self, name, text):
        return Call("Write", {"file_path": str(self.box.root / name), "content": text})

    def shell(self, command):
        return Call("Bash", {"command": command})

    def subagent(self, *moves):
        yield Call("Agent", {"description": "Look", "prompt": "SUBTASK", "run_in_background": False})
        yield from moves
        yield "Looked."


class Codex(Driver):
    name = "codex"
    headless = "codex exec --dangerously-bypass-hook-trust -s danger-full-access hello"
    interactive = "codex --no-daemon -s read-only -a on-request hello"

    def configure(self, url):
        self.env["MOCK_KEY"] = KEY
        self.put(
            ".codex/config.toml",
            'model_provider = "mock"\ncheck_for_update_on_startup = false\nanalytics.enabled = false\n'
            f'[model_providers.mock]\nname = "mock"\nbase_url = "{url}/v1"\nenv_key = "MOCK_KEY"\n'
            f'wire_api = "responses"\n[projects."{self.box.root}"]\ntrust_level = "trusted"\n',
        )

    def first_start(self):
        self.wait(lambda: "Trust all" in self.screen())
        self.press("Down", "Enter")

    def write(self, name, text):
        added = "".join(f"+{line}" for line in text.splitlines(True))
        return Call("apply_patch", f"*** Begin Patch\n*** Add File: {name}\n{added}*** End Patch\n")

    def shell(self, command, **more):
        return Call("exec", f"text(await tools.exec_command({json.dumps({'cmd': command, **more})}));")

    def asking(self):
        return self.shell("touch asked.txt", sandbox_permissions="require_escalated", justification="May I?")


class Gemini(Driver):
    name = "gemini"
    headless = "gemini -p hello -m gemini-2.5-flash --approval-mode yolo"
    interactive = "gemini -i hello"
    compact = "/compress"

    def configure(self, url):
        self.env |= {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY, "GEMINI_MODEL": "gemini-2.5-flash"}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        self.put(".gemini/settings.json", f"// a comment\n{json.dumps(settings)}")
        self.put(".gemini/trustedFolders.json", {str(self.box.home): "TRUST_FOLDER"})
        self.model.tokens = 30_000  # it drops a summary that is longer than the usage reported

    def write(self, name, text):
        return Call("write_file", {"file_path": str(self.box.root / name), "content": text})

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def subagent(self, *moves):
        yield Call("invoke_agent", {"agent_name": "generalist", "prompt": "SUBTASK"})
        yield from moves
        yield Call("complete_task", {"result": {"response": "Looked."}})


class Copilot(Driver):
    name = "copilot"
    headless = "copilot -p hello --allow-all"
    interactive = "copilot -i hello"

    def configure(self, url):
        self.env |= {
            "COPILOT_PROVIDER_BASE_URL": url,
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_API_KEY": KEY,
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "COPILOT_OFFLINE": "true",
        }
        self.put(".copilot/config.json", {"trustedFolders": [str(self.box.home)]})

    def write(self, name, text):
        (self.box.root / name).unlink(missing_ok=True)  # this tool only creates
        return Call("create", {"path": str(self.box.root / name), "file_text": text})

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it"})

    def subagent(self, *moves):
        given = {"description": "Look", "name": "look", "agent_type": "general-purpose", "mode": "sync"}
        yield Call("task", given | {"prompt": "SUBTASK"})
        yield from moves
        yield "Looked."


class OpenCode(Driver):
    name = "opencode"
    headless = "opencode run hello"
    interactive = "opencode --prompt hello"
    clear = "/new"

    def configure(self, url):
        self.env |= {
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "npm_config_offline": "true",
        }
        models = {"mock": {"name": "mock", "limit": {"context": 200_000, "output": 8000}}}
        settings = {
            "model": "anthropic/mock",
            "small_model": "anthropic/mock",
            "autoupdate": False,
            "share": "disabled",
            "enabled_providers": ["anthropic"],
            "provider": {"anthropic": {"options": {"baseURL": f"{url}/v1", "apiKey": KEY}, "models": models}},
            "permission": {"bash": {"touch *": "ask"}},
        }
        self.put(".config/opencode/opencode.json", settings)

    def write(self, name, text):
        return Call("write", {"filePath": str(self.box.root / name), "content": text})

    def shell(self, command):
        return Call("bash", {"command": command})

    def subagent(self, *moves):
        yield Call("task", {"description": "Look", "prompt": "SUBTASK", "subagent_type": "general"})
        yield from moves
        yield "Looked."


DRIVERS = {driver.name: driver for driver in (Claude, Codex, Gemini, Copilot, OpenCode)}
