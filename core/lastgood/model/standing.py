"""How far one entry can be relied on."""

from enum import StrEnum

from msgspec import Struct


class Support(StrEnum):
    """What stands behind a claim."""

    BARE = "bare"  # nothing to follow up
    CITED = "cited"  # a path, commit, command or counted result
    CONFIRMED = "confirmed"  # its check was seen to pass on the code as it is


class Perishable(StrEnum):
    """The kinds of statement that can go out of date while the file stays the same."""

    TEST = "test"
    BRANCH = "branch"
    CI = "ci"
    SERVICE = "service"
    APPROVAL = "approval"
    VALUE = "value"
    STATUS = "status"


class Standing(Struct, frozen=True, gc=False):
    """How far one entry can be relied on."""

    support: Support | None = None  # None where the entry is no claim
    perishable: Perishable | None = None
    gap: bool = False  # it says that something was not checked
    evidence: tuple[int, ...] = ()  # the other entries that back it
    why_claim: str = ""  # each reason is a lower-case clause that follows "because"
    why_perishable: str = ""

    @property
    def is_claim(self) -> bool:
        """Whether the entry asserts that something was done, works or was checked."""
        return self.support is not None
