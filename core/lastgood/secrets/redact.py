"""Make untrusted text safe to show: mask credentials, and replace characters that drive a terminal."""

import re
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from lastgood.patterns import pattern
from lastgood.secrets.credentials import SHORTEST, merged, named_from_above, secrets

DOTS = "••••••"
CONTROLS = pattern("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
_LONE_SURROGATES = pattern("[\ud800-\udfff]")
_LONG_WORD = pattern(rf"\S{{{SHORTEST},}}")


class Redactor(Struct, frozen=True, dict=True):
    """Masks credentials in text that was taken from some files.

    A password that only a heading or a table's column gives away looks harmless in its own entry, so the files are
    searched for those first. Where text of several files is shown together, join their redactors with `|`.
    """

    sources: tuple[bytes, ...] = ()
    remembered: tuple[str, ...] = ()  # passwords that an earlier version gave away

    def __or__(self, other: Redactor) -> Redactor:
        return Redactor(self.sources + other.sources, self.remembered + other.remembered)

    def mask(self, text: str, label: str = "") -> str:
        """The text without its credentials, on the same number of lines.

        A value that is shown apart from its field needs that `label`: only the word `password` makes it a secret.
        """
        pieces = self.pieces(text, label)
        return "".join(DOTS + "\n" * piece.count("\n") if secret else piece for piece, secret in pieces)

    def redact(self, text: str, label: str = "") -> str:
        """The text masked, and with a stand-in for each control character."""
        return printable(self.mask(text, label))

    def passwords_in(self, text: str) -> tuple[str, ...]:
        """Those of a text's credentials that are known only from the files."""
        return tuple(text[start:end] for start, end, _ in self._known_passwords_in(text))

    def pieces(self, text: str, label: str = "") -> Iterator[tuple[str, bool]]:
        """The text in parts, each with whether it is a credential."""
        at, text = len(label) + 2, f"{label}: {text}"
        spans = secrets(text)
        if self._passwords:
            spans = merged(sorted([*spans, *self._known_passwords_in(text)]))
        for start, end, _ in spans:
            if start >= at:
                yield text[at:start], False
                yield text[start:end], True
                at = end
        yield text[at:], False

    @cached_property
    def _passwords(self) -> frozenset[str]:
        texts = (source.decode(errors="replace") for source in self.sources)
        found = (text[start:end] for text in texts for start, end in named_from_above(text))
        return frozenset((*found, *self.remembered))

    @cached_property
    def _lengths(self) -> dict[str, set[int]]:
        """The lengths of the passwords, by their first characters. This keeps the search linear."""
        lengths: dict[str, set[int]] = {}
        for password in self._passwords:
            lengths.setdefault(password[:SHORTEST], set()).add(len(password))
        return lengths

    def _known_passwords_in(self, text: str) -> Iterator[tuple[int, int, str]]:
        for word in _LONG_WORD.finditer(text):
            for at in range(word.start(), word.end() - SHORTEST + 1):
                for length in self._lengths.get(text[at : at + SHORTEST], ()):
                    if text[at : at + length] in self._passwords:
                        yield at, at + length, "password"


# For text that comes from no checkpoint: commands, commit subjects and error messages.
_BY_PATTERN = Redactor()
mask, redact = _BY_PATTERN.mask, _BY_PATTERN.redact


def stand_in_for(character: str) -> str:
    """What is shown in place of a control character."""
    return chr(0x2400 + ord(character)) if character < " " else f"‹{ord(character):04X}›"


def printable(text: str) -> str:
    """The text with a visible stand-in for each control character except tab and newline."""
    if text.isprintable():
        return text
    text = CONTROLS.sub(lambda match: stand_in_for(match[0]), text.replace("\r\n", "\n"))
    return text if text.isascii() else _LONE_SURROGATES.sub("\ufffd", text)


def has_stand_ins(text: str) -> bool:
    """Whether a text has, or would be shown with, a stand-in for something."""
    return redact(text) != text or not text.isprintable() or bool(re.search(f"{DOTS}|[␀-␟]", text))


def one_line(text: str) -> str:
    return re.sub("[\t\n]", lambda match: stand_in_for(match[0]), text)
