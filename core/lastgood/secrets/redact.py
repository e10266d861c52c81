"""Make untrusted text safe to show: mask credentials, and replace characters that drive a terminal."""

import re
from collections.abc import Iterator

from msgspec import Struct

from lastgood.model.base import UserError
from lastgood.patterns import pattern
from lastgood.secrets.credentials import SHORTEST, merged, named_from_above, secrets

DOTS = "••••••"
_CONTROLS = pattern("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
_LONE_SURROGATES = pattern("[\ud800-\udfff]")

_concealed: dict[str, set[str]] = {}  # by their first characters


def conceal(data: bytes) -> None:
    """From now on, mask the passwords that this file names from above: their entries are shown without what names them."""
    text = data.decode()
    for start, end in named_from_above(text):
        _concealed.setdefault(text[start : start + SHORTEST], set()).add(text[start:end])


def _hidden(text: str) -> list[tuple[int, int, str]]:
    if not _concealed:
        return secrets(text)
    known = [
        (at, at + len(value), "")
        for at in range(len(text))
        for value in _concealed.get(text[at : at + SHORTEST], ())
        if text.startswith(value, at)
    ]
    return merged(sorted(secrets(text) + known))


def _pieces(text: str, label: str) -> Iterator[tuple[str, bool]]:
    at = len(label) + 2
    text = f"{label}: {text}"
    for start, end, _ in _hidden(text):
        if start >= at:
            yield text[at:start], False
            yield text[start:end], True
            at = end
    yield text[at:], False


def mask(text: str, label: str = "") -> str:
    """The text without its credentials, on the same number of lines.

    A value that is shown apart from its field's label needs the label: only `password` makes it a secret.
    """
    pieces = _pieces(text, label)
    return "".join(DOTS + "\n" * piece.count("\n") if secret else piece for piece, secret in pieces)


class Redactor(Struct, frozen=True):
    """Masks one checkpoint's credentials, also those that only a heading or a table's column gives away."""

    passwords: frozenset[str] = frozenset()

    def mask(self, text: str, label: str = "") -> str:
        """The text without its credentials. `label` is that of the field that the text is the value of."""
        return mask(text, label)

    def redact(self, text: str, label: str = "") -> str:
        """The text masked, and with a stand-in for each control character."""
        return printable(self.mask(text, label))

    def for_editing(self, text: str, label: str = "") -> RedactedText:
        return RedactedText(text, label)


def _picture(character: str) -> str:
    return chr(0x2400 + ord(character)) if character < " " else f"‹{ord(character):04X}›"


def printable(text: str) -> str:
    """The text with a visible stand-in for each control character except tab and newline."""
    if text.isprintable():
        return text
    text = _CONTROLS.sub(lambda match: _picture(match[0]), text.replace("\r\n", "\n"))
    return text if text.isascii() else _LONE_SURROGATES.sub("\ufffd", text)


def redact(text: str, label: str = "") -> str:
    return printable(mask(text, label))


def has_stand_ins(text: str) -> bool:
    """Whether a text has, or would be shown with, a stand-in for something."""
    return redact(text) != text or not text.isprintable() or bool(re.search(f"{DOTS}|[␀-␟]", text))


def one_line(text: str) -> str:
    return re.sub("[\t\n]", lambda match: _picture(match[0]), text)


class RedactedText:
    """Text as an editor shows it, and the way back from what was typed to the real characters."""

    def __init__(self, original: str, label: str = "") -> None:
        self._real: dict[str, str] = {}
        shown = []
        for piece, secret in _pieces(original, label):
            if secret:
                shown.append(f"{DOTS}{len(self._real) + 1}•")
                self._real[shown[-1]] = piece
            else:
                shown.append(printable(piece))
        self._real |= {_picture(character): character for character in _CONTROLS.findall(original)}
        self.shown = "".join(shown)
        self._had_dots = "••" in original

    def restore(self, typed: str) -> str:
        for stand_in, real in self._real.items():
            typed = typed.replace(stand_in, real)
        if "••" in typed and not self._had_dots and DOTS in self.shown:
            raise UserError("a masked secret was partly changed: keep its dots whole, or delete them all")
        return typed


def redactor_for(data: bytes) -> Redactor:
    conceal(data)
    return Redactor()
