"""Text in an editor: shown with its secrets masked, kept as a draft, and saved with the real characters."""

import re
from copy import replace

import msgspec
from msgspec import Struct

from lastgood.base import UserError
from lastgood.edit.intents import Intent, Op
from lastgood.model.checkpoint import Checkpoint
from lastgood.secrets.redact import DOTS, Redactor, printable

_PART_OF_A_MASK = DOTS[:2]
_UNKNOWN = "\0"  # what a draft without a record of its origin was typed against: no entry has this text


class RedactedText(Struct, frozen=True):
    """Text as an editor shows it, and the way back from what was typed to the real characters."""

    shown: str = ""
    real: dict[str, str] = {}  # by stand-in

    @classmethod
    def of(cls, text: str, redactor: Redactor, label: str = "") -> RedactedText:
        real: dict[str, str] = {}
        shown = []
        for piece, is_secret in redactor.pieces(text, label):
            if is_secret:
                mask = f"{DOTS}{len(real) + 1}•"
                real[mask] = piece
                shown.append(mask)
            else:
                shown.append(printable(piece))
        controls = {printable(character): character for character in set(text)}
        real |= {picture: character for picture, character in controls.items() if picture not in text}
        return cls(shown="".join(shown), real=real)

    def restore(self, typed: str) -> str:
        """Refuses dots that stand for no known secret, unless the text itself had them."""
        if self._stray_dots(typed) > self._stray_dots(self.shown):
            raise UserError("these dots hide a secret: keep a mask whole, or delete it and type the value")
        return self._substituted(typed, self.real)

    def _stray_dots(self, text: str) -> int:
        return self._substituted(text, dict.fromkeys(self.real, " ")).count(_PART_OF_A_MASK)

    @staticmethod
    def _substituted(text: str, values: dict[str, str]) -> str:
        if not values:
            return text
        return re.sub("|".join(map(re.escape, values)), lambda match: values[match[0]], text)


class Draft(Struct, frozen=True, kw_only=True):
    """Stored as JSON. It carries its own secrets, so that its masks never stand for those of a later text."""

    typed: str
    original: RedactedText
    against: str | None  # the entry's text when the typing began


def _decoded(stored: str, intent: Intent) -> Draft:
    try:
        return msgspec.json.decode(stored, type=Draft)
    except msgspec.DecodeError:  # schema 1 kept only the text
        against = _UNKNOWN if intent.op == Op.CHANGE else intent.expected
        return Draft(typed=stored, original=RedactedText(), against=against)


class Typing:
    """One use of the editor, for an intent that lacks only its text. `stored` is a draft to go on with."""

    def __init__(self, checkpoint: Checkpoint, intent: Intent, stored: str | None = None) -> None:
        self._intent = intent
        self.is_draft = bool(stored)
        if stored:
            self._start = _decoded(stored, intent)
        else:
            index = checkpoint.find(intent.key)
            label = "" if index is None else checkpoint.entries[index].label
            text = intent.expected if intent.op in (Op.CHANGE, Op.SET_NEXT) else ""
            original = RedactedText.of(text or "", checkpoint.redactor, label)
            self._start = Draft(typed=original.shown, original=original, against=intent.expected)
        self.text = printable(self._start.typed)

    def draft(self, typed: str) -> str | None:
        """What to store, or None if nothing would be lost."""
        if not typed.strip() or typed == self._start.original.shown:
            return None
        return msgspec.json.encode(replace(self._start, typed=typed)).decode()

    def intent(self, typed: str) -> Intent:
        """It expects what the typing began from, so that applying it to any other text raises the conflict."""
        expected = None if self._intent.op == Op.ADD else self._start.against
        return replace(self._intent, text=self._start.original.restore(typed), expected=expected)
