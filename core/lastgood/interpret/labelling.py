"""When a line or a field is a label, and when a label inside a section changes the role."""

import re

from lastgood.memo import memo
from lastgood.model.checkpoint import Role, Tag
from lastgood.parse.blocks import Block, Kind
from lastgood.parse.prose import ends_in_colon
from lastgood.patterns import pattern
from lastgood.vocabulary.labels import DATE_TAGS, TAGS, Meaning, Vocabulary, is_stronger, label_tokens

DECORATION = "*_:：[]【】 "
NUMBERED = pattern(
    r"(?i)\W*(?:(?:task|step|priority|phase|p|t-|#|任[务務]|步[骤驟]|タスク|pass?o|étape|schritt|шаг) ?\d+"
    r"|\d+[.)]|\d\ufe0f)"
)
TASK_ID = pattern(r"\W*[A-Z]{0,3}-?\d{1,3}(?:\.\d+)*[.:) ]")
_BLANK = frozenset((Tag.NONE, Tag.SESSION, Tag.NOTES))
_REFERENCE = frozenset((Tag.TOPIC, Tag.LORE, Tag.HOWTO))
# Sections that hold a bit of everything.
LOOSE = _BLANK.union(
    _REFERENCE,
    DATE_TAGS,
    (Tag.STATE, Tag.STATUS, Tag.LOG, Tag.TASKS, Tag.STAGES, Tag.DOING, Tag.SUBJECT, Tag.RESUME, Tag.GIT),
)
_STEPS = frozenset((Tag.STEP, Tag.NEXT, Tag.TODO))
# Labels that mean what they say wherever they stand.
FIRM = _STEPS.union((Tag.DONE, Tag.OPEN, Tag.WATCH_OUT, Tag.DECISIONS, Tag.DEAD_ENDS, Tag.GAP))
_NO_ROLE = frozenset((Tag.NONE, Tag.SESSION, Tag.CV, *DATE_TAGS))
# Labels that only explain an entry, unless they stand in one of these.
_HOSTS = frozendict(
    {Tag.SUBJECT: _BLANK, Tag.WHY: _BLANK | {Tag.LOG}, Tag.PLAN: _BLANK | {Tag.GOAL, Tag.GIT, Tag.TOPIC}}
)
_VAGUE = frozenset((Tag.TASKS, Tag.STATE, Tag.STATUS, Tag.LOG, Tag.ISSUES, Tag.GOAL))
_IN_THE_PAST = pattern(
    r"(?i)ed\b|done|did|complete|what|[ai]d[ao]s?\b|é|feito|hecho|fait|erledigt|[а-я]|[✅已済了료]|^\W*完成\W*$"
)
_MOST_UNKNOWN = 2  # words, in a line that is still a label


@memo
def plain_label(label: str) -> str:
    """A label's words in lower case, without its number and markup: "2. **next_Action**" is "next action"."""
    return " ".join(label_tokens(label)).lstrip("0123456789 ")


def label_matches(label: str, *wanted: str) -> bool:
    """Whether a label starts with one that a layout names."""
    return bool(wanted) and plain_label(label).startswith(tuple(map(plain_label, wanted)))


def _background_counts(outer: Tag, inner: Meaning, is_item: bool) -> bool:
    """For labels such as "Notes" and "Architecture"."""
    if outer in _BLANK or outer == Tag.TOPIC:
        return True
    if is_item or not inner.exact:
        return False
    if inner.tag == Tag.NOTES:
        return outer in (Tag.STATE, Tag.STATUS)
    return outer in LOOSE - {Tag.LORE, Tag.TASKS} or (outer, inner.tag) == (Tag.ARTIFACTS, Tag.TOPIC)


def _counts_in_loose(outer: Tag, inner: Meaning, is_item: bool) -> bool:
    if outer in _REFERENCE and (is_item or (outer == Tag.LORE and is_stronger(Tag.ARTIFACTS, inner.tag))):
        return inner.names(*FIRM, Tag.STATUS, Tag.DOING)
    return outer != Tag.TASKS or inner.tag in FIRM or (inner.exact and inner.tag != Tag.EVIDENCE)


def _counts_among_steps(inner: Meaning, is_item: bool) -> bool:
    is_finished_task = inner.tag == Tag.DONE and inner.verdict  # "Parser ✅"
    return not is_item and (is_finished_task or inner.names(*FIRM, Tag.LATER))


def _counts_in_firm(outer: Tag, inner: Meaning, is_item: bool) -> bool:
    if not inner.exact:
        is_resolved = (outer, inner.tag) == (Tag.OPEN, Tag.DONE)  # "Login loop — RESOLVED"
        return not is_item and (is_resolved or inner.tag in (*_STEPS, Tag.GAP, Tag.DEAD_ENDS))
    if is_item:
        return inner.tag in _STEPS or outer == Tag.GOAL or (outer == Tag.DONE and inner.tag in FIRM)
    if outer == Tag.ARTIFACTS:
        return inner.tag not in (Tag.EVIDENCE, Tag.DONE)  # "Tests" among the files
    return inner.tag not in _VAGUE


def overrides(outer: Tag, inner: Meaning, *, is_item: bool = False) -> bool:
    """Whether a label inside a section changes the role, or is only a topic within it."""
    if inner.tag in _NO_ROLE or (inner.passing and outer not in _BLANK):
        return False
    if inner.role == Role.NOTES:
        return _background_counts(outer, inner, is_item)
    if inner.tag in _HOSTS:
        return outer in _HOSTS[inner.tag] and (inner.exact if inner.tag == Tag.SUBJECT else not is_item)
    if outer in LOOSE:
        return _counts_in_loose(outer, inner, is_item)
    if TAGS[outer].role == Role.NEXT:
        return _counts_among_steps(inner, is_item)
    return _counts_in_firm(outer, inner, is_item)


def is_part_of_work(outer: Tag, meaning: Meaning) -> bool:
    """Short of a heading of their own, the files of a finished piece of work are part of it."""
    return (outer, meaning.tag) == (Tag.DONE, Tag.ARTIFACTS)


def stands_apart(outer: Tag, label: str, meaning: Meaning) -> bool:
    """Whether a sub-heading leaves its section. "2. Tests" is only one more of what the section holds."""
    if outer == Tag.STAGES and NUMBERED.match(label):
        return meaning.tag in (*FIRM, Tag.DOING)  # "Phase 4: Testing" holds tasks and not results
    if outer in LOOSE and outer != Tag.RESUME:
        return True
    if meaning.tag == Tag.DONE and TAGS[outer].role == Role.NEXT:
        return bool(_IN_THE_PAST.search(label))  # among work to do, "Fixes" is more of it
    return not (meaning.passing or NUMBERED.match(label)) or meaning.names(*FIRM)


def lists_tasks(title: str, words: Vocabulary) -> bool:
    """Whether a file's title says that all of it is work to do."""
    meanings = [words.meaning(part) for part in re.split(r"[:：—–]| - ", title)]
    is_steps = any(one.tag in _STEPS and one.unknown <= _MOST_UNKNOWN for one in meanings)
    return is_steps and meanings[0].tag != Tag.SESSION


def _item_may_label(block: Block, after: Block | None, meaning: Meaning) -> bool:
    has_sub_items = after is not None and after.indent > block.indent
    if not block.marker[:1].isdigit():
        is_set_off = has_sub_items or block.text != block.text.strip(DECORATION)
        return is_set_off and (meaning.exact or (meaning.tag in FIRM and block.text.endswith(":**")))
    # "2. Next steps" numbers a section, but a bold item with sub-items is one step of a list.
    heads_bullets = after is not None and not has_sub_items and after.marker in ("-", "*")
    return meaning.exact and (heads_bullets or (has_sub_items and block.text[0] != "*"))


def may_label(block: Block, after: Block | None, words: Vocabulary) -> bool:
    """Whether a line's words and form could make it a label, rather than a statement."""
    label = block.text.strip(DECORATION)
    meaning = words.meaning(label)
    if not meaning.tag or meaning.unknown > _MOST_UNKNOWN or (meaning.tag in DATE_TAGS and "20" in label):
        return False
    if block.kind == Kind.ITEM:
        return _item_may_label(block, after, meaning)
    if meaning.exact:
        return True
    is_two_sentences = ". " in label.lstrip("0123456789. ")
    if is_two_sentences or after is None or after.kind in (Kind.HEADING, Kind.BANNER, Kind.RULE, Kind.CLOSE):
        return False
    # These two are often only a word in a sentence, unless it opens with them.
    opening = " ".join(label.split()[:2])
    is_in_sentence = meaning.tag in (Tag.TODO, Tag.RESUME) and not words.meaning(opening).tag
    return (ends_in_colon(block.text) or after.kind == Kind.ITEM) and not is_in_sentence


def names_role(block: Block, meaning: Meaning) -> bool:
    """Whether a field's label can give it a role: `next_step_hint: …` can, but not `next_id` or `failed: 3`."""
    if block.box or meaning.tag in (Tag.TASKS, Tag.STAGES, Tag.WHY):
        return False
    if meaning.exact:
        return not (meaning.tag in (Tag.SUBJECT, Tag.DEAD_ENDS, Tag.DECISIONS) and block.value.isdigit())
    return is_stronger(meaning.tag, Tag.DOING) and meaning.unknown <= 1 and " " in block.value
