"""A checkpoint under edit. Of the ways to write a change, it takes the first that reads back as meant."""

from collections.abc import Callable, Iterable
from copy import replace

from msgspec import Struct

from lastgood.base import UserError
from lastgood.edit.intents import Outcome
from lastgood.model.checkpoint import Checkpoint, Syntax
from lastgood.vocabulary.labels import Vocabulary

type Test = Callable[[Checkpoint], int | None]  # gives the entry that was written, or None for a wrong result


class Unwritable(UserError):
    def __init__(self) -> None:
        super().__init__(
            "this edit would change how the rest of the file reads; reword it, or open the file in your editor"
        )


class Document(Struct, frozen=True, kw_only=True):
    checkpoint: Checkpoint
    words: Vocabulary
    parse: Callable[[bytes], Checkpoint]
    written: int | None = None  # the entry that the last change wrote
    outcome: Outcome = Outcome.CHANGED

    @property
    def is_text(self) -> bool:
        return self.checkpoint.syntax == Syntax.TEXT

    def take(self, ways: Iterable[bytes], test: Test, failing_that: Test | None = None) -> Document:
        second_best = None
        for new in self._readable(ways):
            if (index := test(new)) is not None:
                return replace(self, checkpoint=new, written=index)
            if second_best is None and failing_that and (index := failing_that(new)) is not None:
                second_best = replace(self, checkpoint=new, written=index)
        if second_best is None:
            raise Unwritable
        return second_best

    def _readable(self, ways: Iterable[bytes]) -> Iterable[Checkpoint]:
        seen = set()
        for data in ways:
            if hash(data) in seen:
                continue
            seen.add(hash(data))
            try:
                new = self.parse(data)
            except UserError:  # past a limit
                continue
            if new.syntax_error is None:
                yield new
