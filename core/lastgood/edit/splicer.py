"""Apply an intent to a file's bytes. Nothing is written to disk here."""

import re
from collections.abc import Callable
from pathlib import Path

from lastgood.base import UserError
from lastgood.edit import adding, changing, moving
from lastgood.edit.document import Document
from lastgood.edit.editable import body, editable_text
from lastgood.edit.intents import TEXT_OPS, Conflict, Edit, Intent, Op
from lastgood.interpret.reader import read
from lastgood.model.checkpoint import Checkpoint, Role, Syntax
from lastgood.vocabulary.cues import likeness
from lastgood.vocabulary.labels import Vocabulary

_TEXT_SUFFIXES = ("", ".md", ".markdown", ".mdx", ".mdc", ".txt", ".text")
_STAMP, _UNVERIFIED = r"\s\((?:checked \d{4}-[^()]*|unverified)\)", r"\s\(unverified\)"
_REWORDED = 0.5  # likeness from which an entry is shown as the agent's version of one that is gone


def require_writable(checkpoint: Checkpoint, path: Path) -> None:
    if problem := checkpoint.syntax_error:
        raise UserError(
            f"line {problem.line}: {problem.message}; a broken file is not edited, so fix that first"
        )
    suffix = path.suffix.lower() if path.suffix[1:2].isalpha() else ""  # "handoff.2" is text
    is_data = re.match(rb'(?:\xef\xbb\xbf)?\s*(?:\{\s*"|\[\s*\{|<\?xml)', checkpoint.data)
    if checkpoint.syntax == Syntax.TEXT and (suffix not in _TEXT_SUFFIXES or is_data):
        raise UserError(
            "lastgood writes only Markdown, text, JSON, YAML and TOML; edit this file in your editor"
        )


class Splicer:
    """`parse` reads a version of the file, where a project knows more about it than its name."""

    def __init__(
        self, data: bytes, path: Path, words: Vocabulary, parse: Callable[[bytes], Checkpoint] | None = None
    ) -> None:
        parse = parse or (lambda new: read(new, path, words))
        self.checkpoint = parse(data)
        require_writable(self.checkpoint, path)
        self._document = Document(checkpoint=self.checkpoint, words=words, parse=parse)

    def apply(self, intent: Intent) -> bytes:
        return self.edit(intent).after.data

    def edit(self, intent: Intent, step_is_theirs: bool = False) -> Edit:
        document, text = self._document, intent.cleaned_text
        if intent.op in TEXT_OPS and not text:
            raise UserError("the text is empty: give the words to write")
        if re.search("[\0\ud800-\udfff]", text):
            raise UserError("the text is not valid UTF-8")
        match intent.op:
            case Op.SET_NEXT:
                if self.checkpoint.step is not None:
                    self._require_as_seen(self.checkpoint.step, intent)
                done = adding.set_step(document, text, step_is_theirs)
            case Op.PUSH_NEXT:
                done = adding.push_step(document, text)
            case Op.ADD:
                first, gap, rest = text.partition("\n")
                dated = f"{first} ({intent.date}){gap}{rest}" if intent.date else text
                done = adding.add(document, intent.role, dated, after=self.checkpoint.find(intent.key))
            case _:
                done = self._alter(self._locate(intent), intent)
        return Edit(before=self.checkpoint, after=done.checkpoint, outcome=done.outcome, index=done.written)

    def _conflict(self, index: int) -> Conflict:
        return Conflict(editable_text(self.checkpoint, index), self.checkpoint.entries[index].key)

    def _require_as_seen(self, index: int, intent: Intent) -> None:
        if intent.expected not in (None, editable_text(self.checkpoint, index), body(self.checkpoint, index)):
            raise self._conflict(index)

    def _locate(self, intent: Intent) -> int:
        """The entry that an intent is for. If it is gone, the conflict shows the likest one."""
        if (index := self.checkpoint.find(intent.key)) is not None:
            self._require_as_seen(index, intent)
            return index
        current = ((at, entry) for at, entry in enumerate(self.checkpoint.entries) if entry.current)
        alike, index = max(
            ((likeness(entry.text, intent.expected or ""), at) for at, entry in current), default=(0, 0)
        )
        raise self._conflict(index) if alike >= _REWORDED else Conflict("", "")

    def _alter(self, index: int, intent: Intent) -> Document:
        document, text = self._document, intent.cleaned_text
        match intent.op:
            case Op.CHANGE:
                return self._change(index, intent.text.replace("\r\n", "\n"))
            case Op.STAMP:
                return changing.append(document, index, f" {text}", replacing=_STAMP)
            case Op.EVIDENCE:
                return changing.append(document, index, f" — {text}", replacing=_UNVERIFIED)
            case Op.TICK:
                return changing.tick(document, index)
            case Op.CHOOSE:
                return moving.choose(document, index)
            case Op.PROMOTE:
                return moving.promote(document, index)
            case Op.DELETE:
                return moving.delete(document, index)
            case Op.MOVE:
                return moving.move(document, index, intent.role, text)
            case Op.ANSWER:
                return moving.answer(document, index, text)
            case _:
                return moving.swap(document, index, is_up=intent.op == Op.UP)

    def _change(self, index: int, text: str) -> Document:
        """A step that was the step only by its wording is stated, so that it stays the step."""
        done = changing.change(self._document, index, text)
        if index != self.checkpoint.step or done.written is None or done.written == done.checkpoint.step:
            return done
        entry = done.checkpoint.entries[done.written]
        if entry.role == Role.NEXT or entry.is_closed or entry.syntax != Syntax.TEXT:
            return done
        return adding.state_step(done, " ".join(text.partition("\n")[0].split()))
