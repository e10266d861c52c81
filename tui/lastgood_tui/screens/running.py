"""Run a check that the developer has seen and confirmed, with its output as it comes."""

import asyncio
import contextlib
import os
import re
import signal
from subprocess import DEVNULL, PIPE, STDOUT

from textual import events, on, work

from lastgood.model.task import LoadedFile
from lastgood.project.own_check import OwnCheck
from lastgood_tui.content.paragraphs import BLANK, prose
from lastgood_tui.screens.dialog import Dialog

_KEPT = 60_000  # bytes of output
_PAUSE = 0.05  # seconds between updates
_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Running(Dialog):
    """Closing it cancels its worker, which ends the command."""

    def __init__(self, file: LoadedFile, command: str) -> None:
        super().__init__(f"$ {command}", prose("Running…", "muted"), leave="cancel")
        self._file, self._root, self._command, self._output = file, file.root, command, b""

    def _show(self, ending: str = "Running…", style: str = "muted") -> None:
        text = re.sub(r"\r\n?", "\n", _COLOURS.sub("", self._output.decode(errors="replace"))).rstrip()
        self.pager.show([*prose(text), BLANK, *prose(ending, style)] if text else prose(ending, style))
        self.pager.action_jump(1)

    async def _exit_status(self) -> int:
        process = await asyncio.create_subprocess_shell(
            self._command, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, cwd=self._root, start_new_session=True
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

    @on(events.Mount)
    @work
    async def _check(self) -> None:
        check = await asyncio.to_thread(OwnCheck, self.app.project, self._file, self._root, self._command)
        try:
            status = await self._exit_status()
            said = await asyncio.to_thread(check.finish, status, self._output.decode(errors="replace"))
        except OSError as error:
            status, said = 1, [f"could not run it: {error.strerror}"]
        self.leave = "close"
        await self.app.reread(self._file.path)
        self._show("\n".join(said), "error" if status else "ok")
