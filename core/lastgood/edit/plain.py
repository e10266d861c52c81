"""Which entries an edit may take the place of. When in doubt, the answer is no."""

import re

from lastgood.edit.lines import has_own_lines
from lastgood.edit.prose import LISTED
from lastgood.edit.records import is_inside_string
from lastgood.model.checkpoint import Checkpoint, Entry, Shape, Syntax
from lastgood.patterns import pattern
from lastgood.vocabulary.states import says_nothing_pending

_CODE_SPAN = pattern(r"`[^`\n]*`")
_SECOND_STATEMENT = pattern(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)(?<!\d)[.!?][*_\"')]*\s+\S|\d[.!?]\s+[A-Z]|[。！？；]\s*\S"
    r"|\n\s*(?:\n|[-*+•] |\d+[.)] |[A-Z][a-z]* )|<!--|; | \| "
)
_ANCHOR = pattern(r"&\S+\s+$")  # other values of a YAML file may stand for this one
_NONE = pattern(
    r"(?i)(?:none|nothing|n/a|no (?:open |known )?(?:blockers|issues|questions))"
    r"(?: (?:yet|so far|currently|known|right now|at present|at this time))?"
)
_LONGEST_WORD_FOR_NONE = 8  # a longer run of Chinese or Japanese is a sentence


def is_lone(checkpoint: Checkpoint, index: int) -> bool:
    """Whether an entry is an item, a paragraph or a field with no sub-items."""
    is_simple = checkpoint.entries[index].shape in (Shape.ITEM, Shape.TEXT, Shape.FIELD)
    return is_simple and len(checkpoint.family(index)) == 1


def is_placeholder(checkpoint: Checkpoint, index: int) -> bool:
    """Whether an entry says that there is nothing, and no more than that."""
    text = checkpoint.entries[index].text.strip("*_()（）.。 ")
    is_one_word = text.isalpha() and len(text) <= _LONGEST_WORD_FOR_NONE
    says_none = bool(_NONE.fullmatch(text)) or (is_one_word and says_nothing_pending(text))
    return says_none and is_lone(checkpoint, index)


def is_plain(checkpoint: Checkpoint, index: int, is_theirs: bool) -> bool:
    """Whether a step is its own text and nothing else. The developer knows what their own step holds."""
    entry = checkpoint.entries[index]
    is_task = entry.state is not None or (checkpoint.is_plan and entry.shape == Shape.ITEM)
    if is_task or entry.leads_in or len(checkpoint.family(index)) > 1:
        return False
    if not is_theirs and _SECOND_STATEMENT.search(_CODE_SPAN.sub("code", entry.text)):
        return False
    if entry.syntax != Syntax.TEXT:
        is_scalar = entry.shape == Shape.FIELD or entry.start == entry.text_start
        is_shared = _ANCHOR.search(checkpoint.data[entry.start : entry.text_start].decode())
        return not is_shared and (is_scalar or is_inside_string(checkpoint.data, entry))
    following = checkpoint.entries[index + 1 : index + 2]
    return (
        entry.shape in (Shape.ITEM, Shape.TEXT, Shape.FIELD, Shape.HEADING)
        and has_own_lines(checkpoint.data, entry)
        and (is_theirs or not any(_is_body(checkpoint, entry, other) for other in following))
    )


def _is_body(checkpoint: Checkpoint, entry: Entry, other: Entry) -> bool:
    """Whether the entry that follows a step goes on about it."""
    between = checkpoint.data[entry.end : other.text_start]
    if entry.shape == Shape.HEADING:
        level = re.match(rb"#*", checkpoint.data[entry.start : entry.text_start])
        assert level  # it may be empty
        return not re.match(rb"\s*#{1,%d}\s" % max(1, level.end()), between)
    if other.shape == Shape.CODE:
        return other.section == entry.section or between.lstrip().startswith(b"```")
    own_line, below = checkpoint.data[entry.start : entry.end].decode(), between.decode()
    if below.lstrip().startswith(">") and not own_line.lstrip().startswith(">"):
        return True
    if entry.shape == Shape.FIELD:
        return other.shape == Shape.ITEM and not LISTED.match(own_line) and bool(LISTED.match(f"{below}text"))
    return entry.shape == Shape.TEXT and other.section == entry.section
