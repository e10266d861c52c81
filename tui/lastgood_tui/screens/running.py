"""Run a check that the developer has seen and confirmed, with its output as it comes."""

import asyncio
import contextlib
import os
import re
import signal
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

from textual import work

from lastgood.model.base import UserError
from lastgood.model.task import LoadedFile
from lastgood.project.check_runs import NEVER_STARTED, code_state, record_check, write_evidence
from lastgood_tui.screens.dialog import Dialog
from lastgood_tui.widgets.paragraphs import BLANK, prose

_KEPT = 60_000  # bytes of output
_PAUSE = 0.05  # seconds between updates
_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Running(Dialog):
    """Closing it cancels its worker, which ends the command."""

    def __init__(self, file: LoadedFile, command: str) -> None:
        super().__init__(f"$ {command}", prose("Running…", "muted"), leave="cancel")
        self._file, self._command, self._output = file, command, b""

    def on_mount(self) -> None:
        self._check()

    def _show(self, ending: str = "Running…", style: str = "muted") -> None:
        text = re.sub(r"\r\n?", "\n", _COLOURS.sub("", self._output.decode(errors="replace"))).rstrip()
        self.pager.show([*prose(text), BLANK, *prose(ending, style)] if text else prose(ending, style))
        self.pager.action_jump(1)

    async def _exit_status(self, root: Path) -> int:
        process = await asyncio.create_subprocess_shell(
            self._command, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, cwd=root, start_new_session=True
        )
        try:
            while process.stdout and (chunk := await process.stdout.read(_KEPT)):
                self._output = (self._output + chunk)[-_KEPT:]
                self._show()
                await asyncio.sleep(_PAUSE)
            return await process.wait()
        except asyncio.CancelledError:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
            await process.wait()
            self.app.say("Cancelled; nothing was recorded")
            raise

    @work
    async def _check(self) -> None:
        project, root = self.app.project, self._file.root
        before = await asyncio.to_thread(code_state, project, root)
        try:
            status = await self._exit_status(root)
        except OSError as error:
            self._show(f"Could not run it: {error.strerror}", "error")
            return
        finally:
            self.leave = "close"
        if status < 0 or status in NEVER_STARTED:
            self._show("It did not run to its end, so nothing was recorded.", "warning")
            return

        def record() -> None:
            output = self._output.decode(errors="replace")
            check = record_check(project, root, self._command, status == 0, output, before)
            write_evidence(project, self._file, check, status, root)

        outcome = "Passed" if status == 0 else f"Failed with exit status {status}"
        try:
            await asyncio.to_thread(record)
            kept = "recorded in the checkpoint."
        except UserError as error:
            kept = f"not added to the checkpoint: {error}"
        await self.app.reread(self._file.path)
        self._show(f"{outcome}; {kept}", "ok" if status == 0 else "error")
