"""When a line or a field is a label, and when a label inside a section changes the role."""

from lastgood.reading.blocks import Block
from lastgood.reading.dates import YEAR
from lastgood.words.labels import TAGS, Meaning, Vocabulary

DATE_TAGS = ("updated", "date", "created")
DECORATION = "*_:：[]【】 "
# Sections that hold a bit of everything, and labels that mean what they say wherever they stand.
LOOSE = frozenset(
    (
        "",
        "notes",
        "topic",
        "state",
        "status",
        "log",
        "tasks",
        "stages",
        "doing",
        "subject",
        "lore",
        "session",
        *DATE_TAGS,
    )
)
_SAYS_LITTLE = frozenset(("session", "cv", *DATE_TAGS))
FIRM = frozenset(("step", "next", "todo", "done", "open", "watch_out", "decisions", "dead_ends", "gap"))


def overrides(outer: str, inner: Meaning, is_item: bool) -> bool:
    """Whether a label inside a section changes the role, or is only a topic within it."""
    tag, role = inner.tag, TAGS[inner.tag].role
    if not tag or tag in _SAYS_LITTLE:
        return False
    if role == "notes":
        return (
            outer in ("", "session", "notes", "topic")
            or (inner.exact and not is_item and outer == "artifacts" and tag == "topic")
            or (inner.exact and not is_item and outer in LOOSE - {"lore"} and tag != "notes")
        )
    if tag == "subject":
        return inner.exact and outer in ("", "session", "notes")
    if outer in ("topic", "lore") and (is_item or TAGS[tag].weight < 2.8):
        return inner.exact and tag in FIRM | {"status", "doing"}
    if outer in LOOSE:
        return tag in FIRM or outer not in ("topic", "tasks") or (inner.exact and tag != "evidence")
    if not inner.exact:
        return tag in ("step", "next", "gap", "dead_ends") and not is_item and TAGS[outer].role != "next"
    if TAGS[outer].role == "next":
        return not is_item and (tag in FIRM or tag == "later")
    if is_item:
        return tag in ("step", "next") or (
            outer in ("goal", "done", "git") and (tag in FIRM or outer != "done")
        )
    return tag not in ("tasks", "state", "status", "log", "issues", "goal") or outer in ("git", "artifacts")


def may_label(block: Block, after: Block | None, words: Vocabulary) -> bool:
    """Whether a line's words and form could make it a label, rather than a statement."""
    label = block.text.strip(DECORATION)
    meaning, has_colon = words.meaning(label), block.text.rstrip("*_").endswith((":", "："))
    if not meaning.tag or meaning.unknown > 2 or (meaning.tag in DATE_TAGS and YEAR.search(label)):
        return False
    if block.kind == "item":
        if block.marker[:1].isdigit():
            return meaning.exact and block.text.endswith(":") and block.text[0] != "*"
        leads = label != block.text or (after is not None and after.indent > block.indent)
        return leads and (meaning.exact or (meaning.tag in FIRM and block.text.endswith(":**")))
    if meaning.exact:
        return True
    if (
        after is None
        or after.kind in ("heading", "banner", "rule", "close")
        or (after.kind != "item" and not has_colon)
    ):
        return False
    # These two are often only a word in a sentence.
    return meaning.tag not in ("todo", "resume") or bool(words.meaning(" ".join(label.split()[:2])).tag)


def names_role(block: Block, meaning: Meaning) -> bool:
    """Whether a field's label can give it a role: `next_step_hint: …` can, but not `next_id` or `task: 3`."""
    if meaning.tag in ("tasks", "stages") or block.ticked is not None:
        return False
    if meaning.exact:
        return not (meaning.tag == "subject" and block.value.isdigit())
    return TAGS[meaning.tag].weight > 2 and meaning.unknown <= 1 and " " in block.value
