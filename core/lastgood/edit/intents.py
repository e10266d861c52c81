"""An edit is an intent: which entry, its expected text, the new text. It applies to whatever is on disk."""

import re
from collections.abc import Callable, Iterable
from itertools import chain, islice
from pathlib import Path
from typing import Literal

from msgspec import Struct

from lastgood.edit import insertion_point, prose, records, sections
from lastgood.interpret.finished import says_nothing_pending
from lastgood.interpret.marks import says_done
from lastgood.interpret.reader import read
from lastgood.model.base import UserError
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Section
from lastgood.parse.strings import is_list
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import likeness
from lastgood.vocabulary.labels import Vocabulary

Op = Literal[
    "set_next",
    "push_next",
    "promote",
    "change",
    "add",
    "delete",
    "up",
    "down",
    "tick",
    "move",
    "note",
    "back",
]
_MARKS = pattern(r" \((?:checked \d{4}-[^()]*|unverified)\)")


class Intent(Struct, frozen=True):
    op: Op
    text: str = ""
    key: str = ""  # the entry; for `add`, the one to follow
    expected: str | None = None  # its body as the developer saw it; None takes whatever is there
    role: Role = "next"


class Conflict(UserError):
    """The entry is no longer as the developer saw it."""

    def __init__(self, theirs: str, key: str) -> None:
        super().__init__(
            "the agent changed this entry in the meantime" if key else "the agent removed this entry"
        )
        self.theirs, self.key = theirs, key


def body(checkpoint: Checkpoint, index: int | None) -> str:
    """An entry as the editor shows it: its text, then its sub-items."""
    if index is None:
        return ""
    entry = checkpoint.entries[index]
    return entry.text + (prose.sub_items(checkpoint, entry) if entry.syntax == "text" else "")


def _squash(text: str) -> str:
    return "".join(text.replace("\\", "").split())


def _others(checkpoint: Checkpoint, index: int | None) -> list[tuple[str, str]]:
    """The other entries, with what their labels say. A role guessed from a section's entries may change with one."""
    skip = () if index is None else checkpoint.family(index)
    return [
        (checkpoint.sections[entry.section].tag, entry.full)
        for at, entry in enumerate(checkpoint.entries)
        if at not in skip and entry.shape != "heading"
    ]


class Splicer:
    """Tries the ways of writing an edit, plainest first, and takes the first that reads back as meant."""

    def __init__(self, data: bytes, path: Path, words: Vocabulary) -> None:
        self.path, self.words = path, words
        self.checkpoint = read(data, path, words)

    def apply(self, intent: Intent) -> bytes:
        text = "\n".join(line.rstrip() for line in re.split(r"\r\n?|\n", intent.text.strip()))
        if not text and intent.op in ("set_next", "push_next", "change", "add", "note", "back"):
            raise UserError("the text is empty")
        if re.search("[\0\ud800-\udfff]", text):
            raise UserError("the text is not valid UTF-8")
        step = self.checkpoint.step
        if intent.op == "set_next":
            if (
                intent.expected is not None
                and step is not None
                and body(self.checkpoint, step) != intent.expected
            ):
                raise Conflict(body(self.checkpoint, step), self.checkpoint.entries[step].key)
            self._replace(step, text, as_step=True) if step is not None else self._add(
                "next", text, as_step=True
            )
        elif intent.op == "push_next":
            self._push(text)
        elif intent.op == "add":
            self._add(intent.role, text, self.checkpoint.find(intent.key))
        else:
            self._alter(self._locate(intent), intent, text)
        return self.checkpoint.data

    def _locate(self, intent: Intent) -> int:
        checkpoint = self.checkpoint
        index = checkpoint.find(intent.key)
        if index is not None and intent.expected in (None, body(checkpoint, index)):
            return index
        if index is None:
            alike = {
                at: likeness(entry.text, intent.expected or "")
                for at, entry in enumerate(checkpoint.entries)
                if entry.current
            }
            index = max(alike, key=alike.__getitem__, default=None)
            if index is None or alike[index] < 0.5:
                raise Conflict("", "")
        raise Conflict(body(checkpoint, index), checkpoint.entries[index].key)

    def _alter(self, index: int, intent: Intent, text: str) -> None:
        checkpoint, entry = self.checkpoint, self.checkpoint.entries[index]
        whole = body(checkpoint, index)
        below = whole[len(entry.text) :]
        if intent.op == "change":
            self._replace(index, text)
        elif intent.op == "note":  # a stamp, in place of any earlier one
            self._replace(index, f"{_MARKS.sub('', entry.text)} {text}{below}")
        elif intent.op == "back":  # with evidence
            self._replace(index, f"{entry.text.replace(' (unverified)', '')} — {text}{below}")
        elif entry.syntax != "text":
            raise UserError(
                f"in {entry.syntax.upper()}, entries can be changed and added; for anything else, open the file"
            )
        elif intent.op == "delete":
            self._delete(index)
        elif intent.op == "move":
            self._delete(index)
            self._add(intent.role, entry.text.lstrip("⬜☐🔲 ") + (f" — {text}" if text else "") + below)
        elif intent.op == "promote":
            self._delete(index)
            self._push(whole)
        elif intent.op == "tick":
            self._take(
                prose.ticked(checkpoint, entry),
                lambda new: (
                    len(new.entries) == len(checkpoint.entries)
                    and bool(new.entries[index].ticked) != bool(entry.ticked)
                ),
            )
        else:
            self._take(
                prose.swapped(checkpoint, index, intent.op == "up"),
                lambda new: sorted(_others(new, None)) == sorted(_others(checkpoint, None)),
            )

    def _take(self, candidates: Iterable[bytes], is_right: Callable[[Checkpoint], bool]) -> None:
        for data in candidates:
            try:
                new = read(data, self.path, self.words)
            except UserError:
                continue
            if is_right(new):
                self.checkpoint = new
                return
        raise UserError(
            "this edit would change how the rest of the file reads; reword it, or open the file in your editor"
        )

    def _write(
        self, candidates: Iterable[bytes], text: str, role: Role, old: int | None, as_step: bool
    ) -> None:
        rest, wanted = _others(self.checkpoint, old), _squash(text)
        known = {entry.key for entry in self.checkpoint.entries} if old is None else set()
        is_open = self.checkpoint.asks and not self.checkpoint.finished
        kept = (
            self.checkpoint.next_step if is_open and old is None and not as_step else None
        )  # by what is added
        was_guessed = any(section.guessed for section in self.checkpoint.sections)

        def holds(new: Checkpoint, index: int, entry: Entry) -> bool:
            section = new.sections[entry.section]
            fits = (
                (
                    as_step
                    or entry.role == role
                    or section.guessed
                    or (was_guessed and section.role == "notes")
                )
                and entry.text.split()[:1] == text.split()[:1]
                and (as_step or entry.key not in known)
            )
            return fits and _squash(body(new, index)) == wanted and _others(new, index) == rest

        def is_right(new: Checkpoint) -> bool:
            indexes = range(len(new.entries)) if not as_step else () if new.step is None else (new.step,)
            if not as_step and _squash(text) in {
                _squash(entry.text) for entry in self.checkpoint.entries if entry.key in known
            }:
                known.clear()  # a repeat takes over the key of its twin
            if kept is not None and (new.next_step is None or new.next_step.text != kept.text):
                return False
            return any(holds(new, index, new.entries[index]) for index in indexes)

        try:
            self._take(candidates, is_right)
        except UserError:
            if as_step and says_done(text):
                raise UserError("this step would read as done already; reword it") from None
            raise

    def _replace(self, index: int, text: str, as_step: bool = False) -> None:
        entry = self.checkpoint.entries[index]
        if text == body(self.checkpoint, index):
            return
        writer = prose if entry.syntax == "text" else records
        candidates = writer.replaced(self.checkpoint, entry, text)
        if (
            entry.syntax != "text"
            and is_list(text)
            and not records.is_inside_string(self.checkpoint.data, entry)
        ):
            if not says_done(text):  # one value is replaced, and then reads as its items
                self._take(islice(candidates, 1), lambda new: new.asks or not as_step)
                return
        if index == self.checkpoint.step and entry.syntax == "text":
            # It may be the step only by its wording. A plain label keeps it so, whatever it now says.
            language = self.words.meaning(self.checkpoint.sections[entry.section].label).language
            labelled = f"{self.words.title('step', language or 'en')}: {text}"
            if not entry.label:
                candidates = chain(candidates, prose.replaced(self.checkpoint, entry, labelled))
            candidates = chain(candidates, prose.rewritten(self.checkpoint, entry, labelled))
        self._write(candidates, text, entry.role, index, as_step)

    def _beside(self, index: int, text: str, before: bool) -> Iterable[bytes]:
        entry = self.checkpoint.entries[index]
        if entry.syntax == "text":
            return prose.inserted(self.checkpoint, index, text, before, self.words)
        return () if entry.shape == "field" else records.inserted(self.checkpoint, index, text, before)

    def _insert(
        self, role: Role, places: list[int | Section], text: str, before: bool, as_step: bool
    ) -> None:
        """At the first place where it reads as meant; else in a section of its own."""
        checkpoint = self.checkpoint
        for index in (place for place in places[:1] if isinstance(place, int)):
            entry = checkpoint.entries[index]
            if entry.syntax != "text" and entry.shape == "field" and (before or role != "next"):  # one value
                gap = "\n" if "\n" in entry.text else "; then " if before else "; "
                self._replace(index, gap.join((text, entry.text) if before else (entry.text, text)))
                return
        tries = (
            self._beside(place, text, before)
            if isinstance(place, int)
            else prose.under(checkpoint, place, text)
            for place in places
        )
        writer = sections if checkpoint.syntax == "text" else records
        apart = writer.with_section(checkpoint, role, text, self.words, as_step or not checkpoint.asks)
        self._write(chain(chain.from_iterable(tries), apart), text, role, None, as_step)

    def _push(self, text: str) -> None:
        step = self.checkpoint.step
        if step is None:
            self._add("next", text, as_step=True)
        elif insertion_point.holds_a_place(self.checkpoint, step):
            self._replace(step, text, as_step=True)
        else:
            self._insert("next", [step], text, before=True, as_step=True)

    def _add(self, role: Role, text: str, after: int | None = None, as_step: bool = False) -> None:
        checkpoint = self.checkpoint
        if after is not None:
            self._insert(checkpoint.entries[after].role, [after], text, False, as_step)
            return
        is_text = checkpoint.syntax == "text"
        places: list[int | Section] = list(
            insertion_point.in_text(checkpoint, role, self.words)
            if is_text
            else insertion_point.in_records(checkpoint, role, as_step)
        )
        step = checkpoint.next_step
        if (
            role == "next"
            and step
            and (step.is_blank or (checkpoint.finished and says_nothing_pending(step.text)))
        ):
            self._push(text)
        elif (blank := insertion_point.only_says_none(checkpoint, places[0]) if places else None) is not None:
            self._replace(blank, text, as_step)
        else:
            self._insert(role, places, text, False, as_step)

    def _delete(self, index: int) -> None:
        rest = _others(self.checkpoint, index)
        self._take(prose.without(self.checkpoint, index), lambda new: _others(new, None) == rest)
