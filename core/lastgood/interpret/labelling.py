"""When a line or a field is a label, and when a label inside a section changes the role."""

import re

from lastgood.parse.blocks import Block
from lastgood.parse.dates import YEAR
from lastgood.patterns import pattern
from lastgood.vocabulary.labels import TAGS, Meaning, Vocabulary

DATE_TAGS = ("updated", "date", "created")
DECORATION = "*_:：[]【】 "
# Sections that hold a bit of everything, and labels that mean what they say wherever they stand.
LOOSE = frozenset(
    (
        "",
        *DATE_TAGS,
        *"notes topic state status log tasks stages doing subject lore session resume git howto".split(),
    )
)
NUMBERED = pattern(
    r"(?i)\W*(?:(?:task|step|priority|phase|p|t-|#|任[务務]|步[骤驟]|タスク|pass?o|étape|schritt|шаг) ?\d+"
    r"|\d+[.)]|\d\ufe0f)"
)
_OVER = pattern(
    r"(?i)ed\b|done|did|complete|what|[ai]d[ao]s?\b|é|feito|hecho|fait|erledigt|[а-я]|[✅已済了료]|^\W*完成\W*$"
)
_BLANK = ("", "session", "notes")
_SAYS_LITTLE = frozenset(("session", "cv", *DATE_TAGS))
FIRM = frozenset(("step", "next", "todo", "done", "open", "watch_out", "decisions", "dead_ends", "gap"))


def overrides(outer: str, inner: Meaning, is_item: bool) -> bool:
    """Whether a label inside a section changes the role, or is only a topic within it."""
    tag, role = inner.tag, TAGS[inner.tag].role
    if not tag or tag in _SAYS_LITTLE or (inner.passing and outer not in _BLANK):
        return False
    if role == "notes":
        if outer in _BLANK or outer == "topic":
            return True
        hosts = ("state", "status") if tag == "notes" else LOOSE - {"lore", "tasks"}
        return inner.exact and not is_item and (outer in hosts or (outer, tag) == ("artifacts", "topic"))
    if tag == "subject":
        return inner.exact and outer in _BLANK
    if tag == "why":
        return not is_item and outer in (*_BLANK, "log")
    if tag == "plan":
        return not is_item and (outer in _BLANK or outer in ("goal", "git", "topic"))
    if outer in ("topic", "lore", "howto") and (is_item or (outer == "lore" and TAGS[tag].weight < 2.8)):
        return inner.exact and tag in FIRM | {"status", "doing"}
    if outer == "resume" and is_item:
        return inner.exact and tag in FIRM
    if outer in LOOSE:
        return tag in FIRM or outer != "tasks" or (inner.exact and tag != "evidence")
    if not inner.exact:
        is_firm = tag in ("step", "next", "gap", "dead_ends") or (tag == "todo" and outer != "goal")
        is_firm = is_firm or (outer, tag, inner.passing) == ("open", "done", False)  # "Login loop — RESOLVED"
        if TAGS[outer].role == "next":
            return tag == "done" and inner.verdict and not is_item  # "Parser ✅", among the tasks
        return is_firm and not is_item
    if TAGS[outer].role == "next":
        return not is_item and (tag in FIRM or tag == "later")
    if is_item:
        return tag in ("step", "next", "todo") or (
            outer in ("goal", "done") and (tag in FIRM or outer != "done")
        )
    if outer == "artifacts":
        return tag not in ("evidence", "done")  # "Tests" among the files
    return tag not in ("tasks", "state", "status", "log", "issues", "goal")


def is_part_of_work(outer: str, meaning: Meaning) -> bool:
    """Short of a heading of their own, the files of a finished piece of work are part of it."""
    return (outer, meaning.tag) == ("done", "artifacts")


def stands_apart(outer: str, label: str, meaning: Meaning) -> bool:
    """Whether a sub-heading leaves its section. "2. Tests" is only one more of what the section holds."""
    if outer == "stages" and NUMBERED.match(label) and meaning.tag not in (*FIRM, "doing"):
        return False  # under "Phases", "Phase 4: Testing" holds tasks and not results
    if outer in LOOSE and outer != "resume":
        return True
    if meaning.tag == "done" and TAGS[outer].role == "next":
        return bool(_OVER.search(label))  # among work to do, "Fixes" is more of it
    return not (meaning.passing or NUMBERED.match(label)) or (meaning.exact and meaning.tag in FIRM)


def lists_tasks(title: str, words: Vocabulary) -> bool:
    """Whether a file's title says that all of it is work to do."""
    meanings = [words.meaning(part) for part in re.split(r"[:：—–]| - ", title)]
    return meanings[0].tag != "session" and any(
        meaning.tag in ("step", "next", "todo") and meaning.unknown <= 2 and not meaning.passing
        for meaning in meanings
    )


def _numbers_a_section(block: Block, after: Block | None, has_colon: bool) -> bool:
    """As "2. Next steps" does above its list. A bold item with sub-items is one step of a list."""
    is_bold = block.text[0] == "*"
    if not block.indent and after and (not is_bold if after.indent else after.marker in ("-", "*")):
        return True
    return has_colon and not is_bold


def may_label(block: Block, after: Block | None, words: Vocabulary) -> bool:
    """Whether a line's words and form could make it a label, rather than a statement."""
    label = block.text.strip(DECORATION)
    meaning, has_colon = words.meaning(label), block.text.rstrip("*_").endswith((":", "："))
    if not meaning.tag or meaning.unknown > 2 or (meaning.tag in DATE_TAGS and YEAR.search(label)):
        return False
    if block.kind == "item":
        if block.marker[:1].isdigit():
            return meaning.exact and _numbers_a_section(block, after, has_colon)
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
    """Whether a field's label can give it a role: `next_step_hint: …` can, but not `next_id` or `failed: 3`."""
    is_task = (
        block.ticked is not None
        and block.marker
        and not (meaning.tag == "status" and block.value[:1] == "✅")
    )
    if is_task or meaning.tag in ("tasks", "stages", "why"):
        return False
    if meaning.exact:
        return not (meaning.tag in ("subject", "dead_ends", "decisions") and block.value.isdigit())
    return TAGS[meaning.tag].weight > 2 and meaning.unknown <= 1 and " " in block.value
