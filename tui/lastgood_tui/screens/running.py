"""Run a check that the developer has seen and confirmed, with its output as it comes."""

import asyncio
import contextlib
import os
import re
import signal
from subprocess import DEVNULL, PIPE, STDOUT

from lastgood.model.base import UserError
from lastgood.project.check_runs import code_state, witness, write_evidence
from lastgood_tui.screens.board import Board
from lastgood_tui.screens.sheet import BLANK, Sheet, prose

_KEPT = 60_000  # bytes of output
_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Running(Sheet):
    def __init__(self, board: Board, command: str) -> None:
        super().__init__(board.app, f"$ {command}", prose("Running…", "muted"), leave="cancel")
        self.board, self.command, self.found = board, command, board.view.file
        self.task = asyncio.create_task(self._run())

    def _show(self, output: bytes, ending: str = "", style: str = "") -> None:
        text = (
            _COLOURS.sub("", output.decode(errors="replace"))
            .replace("\r\n", "\n")
            .replace("\r", "\n")
            .rstrip()
        )
        self.scroller.fill(
            [
                *(prose(text) if text else []),
                *([BLANK] if text else []),
                *prose(ending or "Running…", style or "muted"),
            ]
        )
        self.scroller.go(len(self.scroller.items))
        self.app.canvas.redraw()

    async def _run(self) -> None:
        project, root, output = self.app.project, self.found.root, b""
        before = await self.app.in_thread(lambda: code_state(project, root))

        try:
            process = await asyncio.create_subprocess_shell(
                self.command, cwd=root, start_new_session=True, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT
            )
        except OSError as error:
            self._show(b"", f"Could not run it: {error.strerror}", "error")
            return
        try:
            while process.stdout and (chunk := await process.stdout.read(_KEPT)):
                output = (output + chunk)[-_KEPT:]
                self._show(output)
                await asyncio.sleep(0.05)
            status = await process.wait()
        except asyncio.CancelledError:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
            await process.wait()
            raise
        self.leave = "close"
        if status < 0 or status in (126, 127):
            self._show(output, "It did not run to its end, so nothing was recorded.", "warning")
            return
        ending = "Passed" if status == 0 else f"Failed with exit status {status}"
        try:
            run = await self.app.in_thread(
                lambda: witness(project, root, root, self.command, status == 0, before)
            )
            await self.app.in_thread(lambda: write_evidence(project, self.found, run, status))
            ending += "; recorded in the checkpoint."
        except UserError as refusal:
            ending += f"; not added to the checkpoint: {refusal}"
        self._show(output, ending, "ok" if status == 0 else "error")
        await self.app.reread(self.found.path)

    def closed(self) -> None:
        if self.leave == "cancel" and self.task.cancel():
            self.app.say("Cancelled; nothing was recorded", "muted")
