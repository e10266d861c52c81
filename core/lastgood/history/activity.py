"""What changes with every tool call of a run: its state, and the edits that it has made.

These are small files beside the store, because a write to the store waits for the disk. Nothing here needs to
outlive a crash. The hook's fast path imports this module, so it imports nothing slow.
"""

import os
import zlib

from lastgood.paths import store_path

_LONGEST_NAME = 100


def runs_folder() -> str:
    return os.path.join(os.path.dirname(store_path()), "runs")


class Activity:
    def __init__(self, session: str) -> None:
        name = "".join(filter(str.isalnum, session.encode("ascii", "ignore").decode()))[:_LONGEST_NAME]
        self.folder = os.path.join(runs_folder(), f"{name}-{zlib.crc32(ascii(session).encode()):08x}")

    def create(self) -> None:
        for folder in (os.path.dirname(runs_folder()), runs_folder(), self.folder):
            os.makedirs(folder, mode=0o700, exist_ok=True)

    def _write(self, name: str, text: str, flags: int) -> None:
        if not os.path.isdir(self.folder):
            self.create()
        descriptor = os.open(os.path.join(self.folder, name), os.O_WRONLY | os.O_CREAT | flags, 0o600)
        try:
            os.write(descriptor, os.fsencode(text))
        finally:
            os.close(descriptor)

    def _read(self, name: str) -> tuple[str, float]:
        try:
            with open(os.path.join(self.folder, name), "rb") as file:
                return os.fsdecode(file.read()), os.fstat(file.fileno()).st_mtime
        except OSError:
            return "", 0.0

    def last(self) -> tuple[str, str, float]:
        """The run's state and folder at its last event, and the time of that. Empty and 0 if it had none."""
        text, time = self._read("state")
        state, folder, *_ = f"{text}\0".split("\0")
        return state, folder, time

    def set_state(self, state: str, folder: str) -> None:
        """The file is overwritten without being cut short, so that a reader never finds it empty."""
        self._write("state", f"{state}\0{folder}\0", 0)

    def add_edit(self, began: float, ended: float, lines: int = 0, path: str = "") -> None:
        """Note a tool call that wrote `path`. Without one, it was a command that may have written anything."""
        self._write("edits", f"{began} {ended} {lines} {path}\0", os.O_APPEND)

    def edit_count(self) -> int:
        return self._read("edits")[0].count("\0")

    def edits(self) -> list[tuple[float, float, int, str]]:
        """What `add_edit` was given, oldest first."""
        records = [record.split(" ", 3) for record in self._read("edits")[0].split("\0")[:-1]]
        whole = (record for record in records if record[0])  # a crash can leave zeros in the file
        return [(float(began), float(ended), int(lines), path) for began, ended, lines, path in whole]

    def set_missed(self) -> None:
        """Note that the hook failed, and so may have missed a check."""
        try:
            self._write("missed", "", 0)
        except OSError:
            return  # then its state cannot be written either

    def has_missed(self) -> bool:
        return os.path.exists(os.path.join(self.folder, "missed"))

    def clear_edits(self) -> None:
        self._write("edits", "", os.O_TRUNC)
