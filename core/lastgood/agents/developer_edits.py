"""The developer's edits as a run is told them. Their words come from the store, never from the file."""

from pathlib import Path

from msgspec import Struct

from lastgood.agents.quoting import fit, own_words, path_name, quote_lines, size
from lastgood.model.checkpoint import Role
from lastgood.model.instructions import Fate, Instruction, Kind
from lastgood.secrets.redact import Redactor

_ADDED = frozendict(
    {
        Role.WATCH_OUT: "a watch-out",
        Role.DECISIONS: "a decision",
        Role.DEAD_ENDS: "something that is ruled out",
        Role.OPEN: "an open question",
        Role.NEXT: "a later step",
        Role.GOAL: "a goal",
    }
)
_CUT = "(It is too long to give whole here.)"


class DeveloperEdit(Struct, frozen=True, kw_only=True):
    path: Path
    instruction: Instruction
    fate: Fate

    def key(self, is_lost: bool) -> str:
        """A run hears of an edit once, and once more if a write removes it."""
        return f"{self.instruction.time}{' lost' if is_lost else ''}"


def word_edit(edit: DeveloperEdit, redactor: Redactor, root: Path, most: int, is_news: bool = False) -> str:
    """An edit in at most so many bytes. `is_news` is for a run that is already at work."""
    instruction, name = edit.instruction, path_name(edit.path, root)
    redactor |= instruction.redactor
    about = quote_lines([instruction.about], redactor, 300)
    before, after = [], []
    match instruction.kind:
        case Kind.STEP if is_news:
            before.append(f"The developer has set the next step in {name}:")
        case Kind.STEP:
            before.append("Next step, set by the developer:")
        case Kind.ANSWER:
            before += [f"A question in {name} has been answered:", about, "The developer's answer is:"]
        case Kind.ENTRY if instruction.about:
            before += [f"This has been ruled out in {name}:", about, "The developer's reason is:"]
        case Kind.ENTRY:
            before.append(f"The developer has written {_ADDED.get(instruction.role, 'an entry')} in {name}:")
        case Kind.WENT_BACK if instruction.about:
            after += ["Its next step:", about]
    if edit.fate.is_lost:
        after.append("(A later write removed this from the file. It still stands, and belongs there.)")
    words = own_words(instruction.text, redactor, root)
    room = most - sum(size(line) + 1 for line in (*before, *after, _CUT))
    given = [words] if size(words) <= room else [fit(words, room), _CUT]
    return "\n".join([*before, *given, *after])
