"""A program in a real pseudo-terminal."""

import contextlib
import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import termios
import time

import pyte

# A program may ask for the background colour and the cursor's place, and wait for seconds if nobody says.
ANSWERS = {b"\x1b]11;?": "\x1b]11;rgb:0000/0000/0000\x1b\\", b"\x1b[6n": "\x1b[1;1R"}


class Terminal:
    def __init__(self, command, cwd, env, size=(60, 24)):
        self.master, self.slave = os.openpty()
        self.output, self._drawn, self._text = b"", 0, ""
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self.resize(*size)
        self.modes = termios.tcgetattr(self.slave)
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            cwd=cwd,
            env=env,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def resize(self, width, height):
        self._screen.resize(height, width)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", height, width, 0, 0))

    def pump(self, seconds=0.0):
        """Take in whatever arrives within this time. Says whether anything did."""
        if not select.select([self.master], [], [], seconds)[0]:
            return False
        self.output += (new := os.read(self.master, 1 << 16))
        for question, answer in ANSWERS.items():
            if question in new:
                self.send(answer)
        return True

    def settle(self, quiet=0.3, most=30):
        deadline = time.monotonic() + most
        while self.pump(quiet) and time.monotonic() < deadline:
            pass

    def until_bytes(self, marker, start=0, timeout=30):
        """The moment at which these bytes arrived."""
        deadline = time.monotonic() + timeout
        while marker not in self.output[start:]:
            if time.monotonic() > deadline:
                raise TimeoutError(f"{marker!r} never came:\n{self.text}")
            self.pump(0.05)
        return time.perf_counter()

    @property
    def text(self):
        new, self._drawn = self.output[self._drawn :], len(self.output)
        if new:
            self._stream.feed(
                re.sub(rb"\x1b\[[<>]\d*u", b"", new)
            )  # pyte does not know the keyboard protocol
            self._text = "\n".join(line.rstrip() for line in self._screen.display)
        return self._text

    def until(self, wanted, timeout=30):
        """Wait for text on the screen, or for a function to be true."""
        deadline = time.monotonic() + timeout
        while not (wanted() if callable(wanted) else wanted in self.text):
            assert time.monotonic() < deadline, f"{wanted!r} never came:\n{self.text}"
            self.pump(0.05)

    def send(self, keys):
        os.write(self.master, keys.encode())

    def ended(self):
        self.until(lambda: self.process.poll() is not None)
        self.settle(0)
        return self.process.returncode

    def is_restored(self):
        left_screen = self.output.rfind(b"\x1b[?1049l") > self.output.rfind(b"\x1b[?1049h")
        return left_screen and termios.tcgetattr(self.slave) == self.modes

    def usage(self):
        """CPU seconds, resident megabytes and open descriptors. Linux only."""
        pid = self.process.pid
        with open(f"/proc/{pid}/stat") as file:
            fields = file.read().rpartition(")")[2].split()
        seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        return seconds, int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6, len(os.listdir(f"/proc/{pid}/fd"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)
