"""What the developer told the agent. Stored as JSON: add fields with defaults, and rename none."""

from typing import Literal

from msgspec import Struct

Fate = Literal["pending", "delivered", "released", "overwritten", "replaced"]


class Step(Struct, frozen=True):
    """The next step that the developer set."""

    text: str
    previous: str
    time: float
    branch: str = ""
    kept_previous: bool = False
    done_before: tuple[str, ...] = ()  # keys of done entries that resembled it already
    delivered: float | None = None
    whole: str = ""  # with its sub-items


class Instruction(Struct, frozen=True, kw_only=True):
    """An edit of the developer's other than the step, in their exact words."""

    text: str
    time: float
    delivered: float | None = None
