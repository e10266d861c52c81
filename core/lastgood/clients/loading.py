"""Whether a fresh run of some client would be sent to a checkpoint."""

from pathlib import Path

from lastgood.clients.known import CLIENTS
from lastgood.files import relative


def pointer(instructions: dict[str, str], path: Path, root: Path) -> str:
    """The name of the instructions file that sends a run to this checkpoint, if one does."""
    clues = ["lastgood brief", path.name]
    folder = relative(path.parent, root)
    if folder not in ("", "docs", ".claude"):
        clues.append(f"{folder}/")
    return next((name for name, text in instructions.items() if any(clue in text for clue in clues)), "")


class Loading:
    """Reads a worktree's client settings once."""

    def __init__(self, root: Path) -> None:
        self._root, clients = root, CLIENTS.values()
        self._is_hooked = any(client.hook_files(root) for client in clients)
        self._texts = {name: text for client in clients for name, text in client.instructions(root).items()}

    def reaches(self, path: Path) -> bool:
        return self._is_hooked or bool(pointer(self._texts, path, self._root))
