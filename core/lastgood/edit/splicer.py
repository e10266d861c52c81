"""Apply an intent to a file's bytes: try the ways of writing it, and take the first that reads back as meant."""

import contextlib
import re
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path

from lastgood.edit import insertion_point, prose, readback, records, sections, tables
from lastgood.edit.editable import body, editable_text, retyped, source_of
from lastgood.edit.intents import TEXT_OPS, Conflict, Edit, Intent, Op, Outcome
from lastgood.edit.lines import Ways, splice
from lastgood.edit.plain import is_placeholder, is_plain
from lastgood.interpret.marks import says_done
from lastgood.interpret.reader import read
from lastgood.model.base import UserError
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Section, Shape, Syntax
from lastgood.vocabulary.cues import likeness
from lastgood.vocabulary.labels import Vocabulary

_TEXT_SUFFIXES = ("", ".md", ".markdown", ".mdx", ".mdc", ".txt", ".text")
_STAMP = r"\s\((?:checked \d{4}-[^()]*|unverified)\)"
_REWORDED = 0.5  # likeness from which an entry is shown as the agent's version of one that is gone

type Test = Callable[[Checkpoint], int | None]  # see readback.py


class Unwritable(UserError):
    def __init__(self) -> None:
        super().__init__(
            "this edit would change how the rest of the file reads; reword it, or open the file in your editor"
        )


def require_writable(checkpoint: Checkpoint, path: Path) -> None:
    if problem := checkpoint.syntax_error:
        raise UserError(
            f"line {problem.line}: {problem.message}; fix that first, since a broken file is not edited"
        )
    suffix = path.suffix.lower() if re.fullmatch(r"\.[A-Za-z]\w*", path.suffix) else ""
    is_data = re.match(rb'\W{0,3}?\s*(?:\{\s*"|\[\s*\{|<\?xml)', checkpoint.data)
    if checkpoint.syntax == Syntax.TEXT and (suffix not in _TEXT_SUFFIXES or is_data):
        raise UserError(
            "lastgood cannot write this format, only Markdown, text, JSON, YAML and TOML; use your editor"
        )


class Splicer:
    """`parse` reads the file's later versions, where a project knows more about it than its name."""

    def __init__(
        self, data: bytes, path: Path, words: Vocabulary, parse: Callable[[bytes], Checkpoint] | None = None
    ) -> None:
        self.words, self._parse = words, parse or (lambda new: read(new, path, words))
        self.checkpoint = self._parse(data)
        require_writable(self.checkpoint, path)
        self._outcome = Outcome.CHANGED

    def apply(self, intent: Intent) -> bytes:
        return self.edit(intent).after.data

    def edit(self, intent: Intent, step_is_theirs: bool = False) -> Edit:
        before, text = self.checkpoint, intent.cleaned_text
        if intent.op in TEXT_OPS and not text:
            raise UserError("the text is empty")
        if re.search("[\0\ud800-\udfff]", text):
            raise UserError("the text is not valid UTF-8")
        index: int | None
        match intent.op:
            case Op.SET_NEXT:
                index = self._set_step(text, intent.expected, step_is_theirs)
            case Op.PUSH_NEXT:
                index = self._push(text)
            case Op.ADD:
                first, gap, rest = text.partition("\n")
                dated = f"{first} ({intent.date}){gap}{rest}" if intent.date else text
                index = self._add(intent.role, dated, after=before.find(intent.key))
            case _:
                index = self._alter(self._locate(intent), intent, text)
        return Edit(before=before, after=self.checkpoint, outcome=self._outcome, index=index)

    def _locate(self, intent: Intent) -> int:
        """The entry that an intent is for. A conflict shows the likest one, if it is gone."""
        checkpoint = self.checkpoint
        index = checkpoint.find(intent.key)
        if index is None:
            alike = {
                at: likeness(one.text, intent.expected or "")
                for at, one in enumerate(checkpoint.entries)
                if one.current
            }
            index = max(alike, key=alike.__getitem__, default=None)
            if index is None or alike[index] < _REWORDED:
                raise Conflict("", "")
        elif intent.expected in (None, editable_text(checkpoint, index), body(checkpoint, index)):
            return index
        raise Conflict(editable_text(checkpoint, index), checkpoint.entries[index].key)

    def _alter(self, index: int, intent: Intent, text: str) -> int | None:
        match intent.op:
            case Op.CHANGE:
                return self._change(index, intent.text.strip().replace("\r\n", "\n"))
            case Op.STAMP:
                return self._append(index, f" {text}", replacing=_STAMP)
            case Op.EVIDENCE:
                return self._append(index, f" — {text}", replacing=r"\s\(unverified\)")
            case Op.CHOOSE:
                return self._state_step(" ".join(self.checkpoint.entries[index].text.split()))
            case Op.PROMOTE:
                return self._promote(index)
            case Op.DELETE:
                return self._delete(index)
            case Op.MOVE:
                return self._move(index, intent.role, text)
            case Op.ANSWER:
                return self._move(index, Role.DECISIONS, text)
            case Op.TICK:
                return self._tick(index)
            case _:
                return self._swap(index, is_up=intent.op == Op.UP)

    def _take(self, ways: Iterable[bytes], *tests: Test) -> int:
        """The first way that passes the first test; failing that, the first that passed the next one."""
        seen, fallbacks = set(), dict[int, tuple[Checkpoint, int]]()
        for data in ways:
            if data in seen or (new := self._readable(data)) is None:
                continue
            seen.add(data)
            for rank, test in enumerate(tests):
                if rank not in fallbacks and (index := test(new)) is not None:
                    fallbacks[rank] = new, index
            if 0 in fallbacks:
                break
        if not fallbacks:
            raise Unwritable
        self.checkpoint, index = fallbacks[min(fallbacks)]
        return index

    def _readable(self, data: bytes) -> Checkpoint | None:
        try:
            new = self._parse(data)
        except UserError:
            return None
        return None if new.syntax_error else new

    # The step.

    def _set_step(self, text: str, expected: str | None, is_theirs: bool) -> int:
        old, step = self.checkpoint, self.checkpoint.step
        if step is None:
            return self._push(text)
        if expected not in (None, editable_text(old, step), body(old, step)):
            raise Conflict(editable_text(old, step), old.entries[step].key)
        if old.sure and body(old, step).split() == text.split():
            return step
        if old.sure and is_plain(old, step, is_theirs):
            try:
                index = self._replace(step, text, lambda new, index: index == new.step and new.sure)
            except Unwritable:
                pass
            else:
                self._outcome = Outcome.REPLACED
                return index
        return self._push(text)

    def _push(self, text: str) -> int:
        """A new step in front of the old, and like it where that is then the step beyond doubt."""
        old, step = self.checkpoint, self.checkpoint.step
        if step is None:
            return self._state_step(
                text, chain.from_iterable(self._at(place, text) for place in self._places(Role.NEXT))
            )
        ways = self._at(step, text, is_before=True)
        if old.sure and old.entries[step].syntax != Syntax.TEXT:
            ways = chain(ways, records.under_its_key(old, old.entries[step], text))
        return self._state_step(text, ways)

    def _state_step(self, text: str, preferred: Iterable[bytes] = ()) -> int:
        old = self.checkpoint
        ways = chain(preferred, self._in_own_section(Role.NEXT, text, is_step=True))
        if old.syntax == Syntax.TEXT:
            ways = chain(ways, sections.with_step_line(old, text, self.words))
        elif old.next_step:
            ways = chain(ways, records.under_its_key(old, old.next_step, text))

        def is_step(new: Checkpoint) -> int | None:
            is_right = new.step is not None and readback.is_added(old, new, new.step, text)
            return new.step if is_right else None

        try:
            index = self._take(ways, lambda new: is_step(new) if new.sure else None, is_step)
        except Unwritable:
            if says_done(text):
                raise UserError("this step would read as done already; reword it") from None
            raise
        self._outcome = Outcome.PUT_IN_FRONT if old.asks else Outcome.ADDED
        return index

    def _promote(self, index: int) -> int:
        old, entry = self.checkpoint, self.checkpoint.entries[index]

        def is_step(new: Checkpoint) -> int | None:
            is_moved = sorted(one.full for one in new.entries) == sorted(one.full for one in old.entries)
            return new.step if is_moved and new.next_step and new.next_step.text == entry.text else None

        try:
            return self._take(prose.moved_before(old, entry, old.next_step) if old.next_step else (), is_step)
        except Unwritable:
            return self._push(self._lift(index))

    # Adding.

    def _places(self, role: Role) -> list[int | Section]:
        if self.checkpoint.syntax == Syntax.TEXT:
            return list(insertion_point.in_text(self.checkpoint, role, self.words))
        return list(insertion_point.in_records(self.checkpoint, role))

    def _at(self, place: int | Section, text: str, is_before: bool = False) -> Ways:
        if isinstance(place, Section):
            return prose.under(self.checkpoint, place, text)
        if self.checkpoint.entries[place].syntax == Syntax.TEXT:
            return prose.beside(self.checkpoint, place, text, is_before, self.words)
        return records.beside(self.checkpoint, place, text, is_before)

    def _in_own_section(self, role: Role, text: str, is_step: bool) -> Ways:
        writer = sections if self.checkpoint.syntax == Syntax.TEXT else records
        return writer.with_section(self.checkpoint, role, text, self.words, is_step)

    def _add(self, role: Role, text: str, after: int | None = None) -> int:
        old = self.checkpoint
        role = role if after is None else old.entries[after].role
        places: list[int | Section] = self._places(role) if after is None else [after]
        self._outcome = Outcome.ADDED
        if (placeholder := self._placeholder(role, places)) is not None:
            return self._replace(placeholder, text, lambda new, index: True)
        if places and isinstance(places[0], int) and role != Role.NEXT:
            entry = old.entries[places[0]]
            if entry.syntax != Syntax.TEXT and entry.shape == Shape.FIELD:  # one value holds them all
                return self._append(places[0], ("\n" if "\n" in entry.text else "; ") + text)

        def is_added(new: Checkpoint) -> int | None:
            index = readback.added_entry(old, new, text) if readback.keeps_step(old, new) else None
            return index if index is not None and readback.has_role(old, new, index, role) else None

        ways = chain.from_iterable(self._at(place, text) for place in places)
        return self._take(chain(ways, self._in_own_section(role, text, is_step=not old.asks)), is_added)

    def _placeholder(self, role: Role, places: list[int | Section]) -> int | None:
        """The entry that an added one takes the place of: "None.", alone in its section."""
        entries, sections = self.checkpoint.entries, self.checkpoint.sections
        homes = [
            entries[place].section if isinstance(place, int) else sections.index(place)
            for place in places[:1]
        ]
        own = [index for index, entry in enumerate(entries) if entry.section in homes]
        return own[0] if len(own) == 1 and is_placeholder(self.checkpoint, own[0]) else None

    # Changing one entry.

    def _rewritten(self, index: int, text: str) -> Ways:
        entry = self.checkpoint.entries[index]
        return (prose if entry.syntax == Syntax.TEXT else records).replaced(self.checkpoint, entry, text)

    def _replace(self, index: int, text: str, is_wanted: Callable[[Checkpoint, int], bool]) -> int:
        old = self.checkpoint

        def is_replaced(new: Checkpoint) -> int | None:
            at = readback.changed_entry(old, new, index)
            return (
                at if at is not None and is_wanted(new, at) and readback.is_exactly(text, new, at) else None
            )

        return self._take(self._rewritten(index, text), is_replaced)

    def _change(self, index: int, text: str, with_sub_items: bool = True) -> int:
        """Only what was typed changes. A whole new spelling is the last resort, and only for a lone entry."""
        old, entry = self.checkpoint, self.checkpoint.entries[index]
        source = source_of(old, index, with_sub_items)
        if text == (source.shown.strip() if source else entry.text):
            return index
        ways: Iterable[bytes] = retyped(old.data, source, text) if source else ()
        if entry.shape == Shape.ROW and source and "|" in source.shown and "|" not in text:
            ways = [splice(old.data, entry.start, entry.end, tables.new_row(old, index, text))]
        is_lone = len(old.family(index)) == 1 and entry.shape in (Shape.ITEM, Shape.TEXT, Shape.FIELD)
        if is_lone or entry.syntax != Syntax.TEXT:
            ways = chain(ways, self._rewritten(index, text))

        def is_changed(new: Checkpoint) -> int | None:
            at = readback.changed_entry(old, new, index)
            is_value = entry.syntax == Syntax.TEXT or (at is not None and readback.is_value(text, new, at))
            return at if is_value else None

        def is_same_kind(new: Checkpoint) -> int | None:
            at = is_changed(new)
            is_alike = at is not None and (new.entries[at].shape, new.entries[at].label) == (
                entry.shape,
                entry.label,
            )
            return at if is_alike else None

        at = self._take(ways, is_same_kind, is_changed)
        new = self.checkpoint
        if (
            index == old.step
            and at != new.step
            and entry.syntax == Syntax.TEXT
            and new.entries[at].role != Role.NEXT
            and not new.entries[at].is_closed
        ):
            return self._state_step(
                " ".join(new.entries[at].text.split())
            )  # only its wording made it the step
        return at

    def _append(self, index: int, suffix: str, replacing: str = "") -> int:
        """Add to the end of an entry's own text."""
        entry = self.checkpoint.entries[index]
        if entry.shape == Shape.CODE:
            raise UserError("a code block cannot take a note; put it on the line that introduces the block")
        source = source_of(self.checkpoint, index, with_sub_items=False)
        own = source.shown if source else entry.text
        return self._change(index, re.sub(replacing, "", own) + suffix, with_sub_items=False)

    def _tick(self, index: int) -> int:
        old, entry = self.checkpoint, self._text_entry(index)

        def is_flipped(new: Checkpoint) -> int | None:
            is_right = len(new.entries) == len(old.entries) and bool(new.entries[index].ticked) != bool(
                entry.ticked
            )
            return index if is_right else None

        return self._take(prose.ticked(old, entry), is_flipped)

    # Moving and removing.

    def _text_entry(self, index: int) -> Entry:
        entry = self.checkpoint.entries[index]
        if entry.syntax != Syntax.TEXT:
            raise UserError(
                f"in {entry.syntax.upper()}, entries cannot be ticked or reordered; open the file"
            )
        return entry

    def _swap(self, index: int, is_up: bool) -> int:
        old, entry = self.checkpoint, self._text_entry(index)
        same = sorted(readback.meanings(old))
        ways = prose.swapped(old, index, is_up)
        return self._take(
            ways, lambda new: new.find(entry.key) if sorted(readback.meanings(new)) == same else None
        )

    def _delete(self, index: int) -> None:
        old, entry = self.checkpoint, self.checkpoint.entries[index]
        rest = readback.meanings(old, old.family(index))
        ways = (prose if entry.syntax == Syntax.TEXT else records).without(old, entry)
        self._take(ways, lambda new: index if readback.meanings(new) == rest else None)

    def _lift(self, index: int, reason: str = "") -> str:
        """Take an entry out, and return its text with the reason. What cannot be moved whole is copied."""
        old, entry = self.checkpoint, self.checkpoint.entries[index]
        is_role_label = old.sections[entry.section].line == entry.line
        own = (entry.text if is_role_label else entry.full).lstrip("⬜☐🔲 ")
        text = own + (f" — {reason}" if reason else "") + body(old, index).removeprefix(entry.text)
        if entry.syntax == Syntax.TEXT or (len(old.family(index)) == 1 and entry.shape == Shape.ITEM):
            with contextlib.suppress(Unwritable):
                self._delete(index)
        return text

    def _move(self, index: int, role: Role, reason: str) -> int:
        return self._add(role, self._lift(index, reason))
