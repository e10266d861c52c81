"""How far one entry can be relied on."""

from typing import Literal

from msgspec import Struct

Support = Literal["bare", "cited", "confirmed"]

Perishable = Literal["test", "branch", "ci", "service", "approval", "value", "status"]


class Standing(Struct, frozen=True, gc=False):
    """How far one entry can be relied on."""

    support: Support | None = None
    perishable: Perishable | None = None
    gap: bool = False  # it says that something was not checked
    evidence: tuple[int, ...] = ()  # the other entries that back it
