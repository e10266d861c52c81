"""Earlier states of a checkpoint."""

from typing import Literal

from msgspec import Struct

Author = Literal["developer", "other"]


class Revision(Struct, frozen=True):
    id: str  # a number for one in the store, a commit for one in git
    time: float
    commit: str | None
    author: Author
    last_good: bool = False

    @property
    def is_commit(self) -> bool:
        return self.id == (self.commit or "")[:10]
