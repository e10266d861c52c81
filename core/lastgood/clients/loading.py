"""Whether a fresh run of some client would be sent to a checkpoint."""

from pathlib import Path

from lastgood.clients.known import CLIENTS, instructions, is_hooked, pointer


class Loading:
    """Reads a worktree's client settings once."""

    def __init__(self, root: Path) -> None:
        self._root, clients = root, CLIENTS.values()
        self._is_hooked = any(is_hooked(client, root) for client in clients)
        self._texts = {name: text for client in clients for name, text in instructions(client, root).items()}

    def reaches(self, path: Path) -> bool:
        return self._is_hooked or bool(pointer(self._texts, path, self._root))
