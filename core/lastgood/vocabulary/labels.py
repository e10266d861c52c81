"""What a section label means. The words are in labels.txt."""

import re
from copy import replace
from functools import cache, lru_cache
from itertools import takewhile

from msgspec import Struct

from lastgood.model.checkpoint import Role, Tag
from lastgood.patterns import pattern
from lastgood.vocabulary.lexicon import Lexicon, tokens


class TagInfo(Struct, frozen=True, kw_only=True):
    role: Role
    strength: int


# Where a label has several known words the strongest decides: "Test status" is evidence.
_STRONGEST_FIRST: tuple[dict[Tag, Role], ...] = (
    {Tag.STEP: Role.NEXT, Tag.GAP: Role.OPEN, Tag.DEAD_ENDS: Role.DEAD_ENDS},
    {
        Tag.NEXT: Role.NEXT,
        Tag.OPEN: Role.OPEN,
        Tag.DECISIONS: Role.DECISIONS,
        Tag.WATCH_OUT: Role.WATCH_OUT,
        Tag.LORE: Role.WATCH_OUT,
        Tag.HOWTO: Role.NOTES,
    },
    {Tag.TODO: Role.NEXT},
    {Tag.LATER: Role.NEXT},
    {Tag.RESUME: Role.NEXT, Tag.GOAL: Role.GOAL, Tag.LIMITS: Role.GOAL},
    {Tag.ARTIFACTS: Role.ARTIFACTS},
    {Tag.PLAN: Role.NEXT},
    {Tag.DONE: Role.DONE},
    {Tag.EVIDENCE: Role.EVIDENCE},
    {Tag.DOING: Role.DONE, Tag.ISSUES: Role.OPEN},
    {Tag.STATUS: Role.DONE},
    {Tag.TOPIC: Role.NOTES},
    {Tag.GIT: Role.ARTIFACTS},
    {Tag.WHY: Role.DECISIONS},
    {Tag.LOG: Role.DONE},
    {Tag.STATE: Role.DONE},
    {Tag.NOTES: Role.NOTES},
    {Tag.SUBJECT: Role.GOAL},
    {Tag.TASKS: Role.NEXT, Tag.STAGES: Role.NOTES},
    {Tag.UPDATED: Role.NOTES},
    {Tag.DATE: Role.NOTES},
    {Tag.CREATED: Role.NOTES},
    {Tag.SESSION: Role.NOTES},
    {Tag.CV: Role.NOTES},
    {Tag.NONE: Role.NOTES},
)
TAGS: frozendict[Tag, TagInfo] = frozendict(
    {
        tag: TagInfo(role=role, strength=strength)
        for strength, roles in enumerate(reversed(_STRONGEST_FIRST))
        for tag, role in roles.items()
    }
)
STEP_TAGS = (Tag.STEP, Tag.NEXT, Tag.TODO, Tag.RESUME, Tag.PLAN, Tag.TASKS)  # the most urgent first
DATE_TAGS = (Tag.UPDATED, Tag.DATE, Tag.CREATED)  # the best date of a file first

_URGENT = STEP_TAGS[:3]
_COUNTS_ANYWHERE = frozenset((*_URGENT, Tag.GAP, Tag.DEAD_ENDS))
_LEADS_A_LABEL = _COUNTS_ANYWHERE.union(
    (Tag.DONE, Tag.DOING, Tag.OPEN, Tag.WATCH_OUT, Tag.LATER, Tag.PLAN, Tag.WHY),
    (Tag.DECISIONS, Tag.HOWTO, Tag.SESSION, Tag.UPDATED),
)
# By a label's first word: "Then, to merge" does not come first.
_TURNED = frozendict(
    {("not", Tag.NEXT): Tag.LIMITS, ("before", Tag.DONE): Tag.TODO}
    | {(word, tag): Tag.LATER for word in ("then", "after", "once") for tag in (Tag.DONE, Tag.TODO)}
)
_NOUN_FIRST = ("es", "pt", "fr", "it", "ru", "")  # languages whose noun comes before what qualifies it
_JOINS = frozenset(("and", "or", "与", "與", "和", "及", "と", "및"))
_LINKS = frozenset(
    "for of to in on at from with without after before through via by that which worth about requiring".split()
)
_ENDS_A_NOUN = _JOINS | _LINKS
_CJK_CHARACTER = 0.4  # of a word
_LONGEST = 200  # characters of a label that are read
_NUMBERED = pattern(r"(?i)\W*(task|step|priority|p|优先级|優先級)(?: ?#?\d| (?-i:[A-H])\b)")
_BRACKETS = pattern(r"[(（]([^()（）]*)[)）]?")
_ASIDE = pattern(r"[:：]| [—–-]+ |—")
_CAMEL = pattern(r"(?<=[a-z])(?=[A-Z][a-z])")
_CODE = pattern(r"`[^`]*`|\S*\w\.[a-z]{1,4}\b|\bnext-(?!step|action|task|session|up)\w+")
_FORBIDDING = ("never ", "don t ", "no ", "do not ")
_AS_AND = str.maketrans(dict.fromkeys("&/,+、", " and "))


class Meaning(Struct, frozen=True, kw_only=True):
    tag: Tag = Tag.NONE
    exact: bool = False  # the label says nothing else
    language: str = "en"
    unknown: float = 0  # how many of its words are not known
    passing: bool = False  # the known word is only part of a subject, as in "GitLab CI support"
    verdict: bool = False  # the tag says how the subject stands, as in "Cache layer — DONE"

    @property
    def role(self) -> Role:
        return TAGS[self.tag].role

    def names(self, *tags: Tag) -> bool:
        """Whether the label is one of these and no more."""
        return self.exact and self.tag in tags


class _Phrase(Struct, frozen=True, kw_only=True):
    start: int
    end: int
    tag: Tag
    language: str


def is_stronger(tag: Tag, than: Tag) -> bool:
    return TAGS[tag].strength > TAGS[than].strength


def label_tokens(text: str) -> list[str]:
    """A label's words and numbers, with "&" and "/" as "and", and "nextStep" as two."""
    if " " not in text and not text[1:].islower():
        text = _CAMEL.sub(" ", text)
    return list(filter(str.isalnum, tokens(text[:_LONGEST].translate(_AS_AND))))


def _is_head(phrase: _Phrase, words: list[str], covered: set[int]) -> bool:
    """Whether a phrase says what a label is about: it ends a noun phrase, or is of a kind that leads one."""
    start, end, tag, language = phrase.start, phrase.end, phrase.tag, phrase.language
    first = next((at + 1 for at in reversed(range(start)) if words[at] in _JOINS), 0)
    last = next((at for at in range(end, len(words)) if words[at] in _ENDS_A_NOUN), len(words))
    is_qualifier = language == "en" and not _LINKS.isdisjoint(words[first + 1 : start + 1])
    if is_qualifier and tag not in _COUNTS_ANYWHERE:
        return False  # "Contact for security issues"
    closes = all(at in covered or words[at].endswith("ed") for at in range(end, last))
    opens = covered.issuperset(range(first, start)) or (end - start > 1 and language == "en")
    return closes or (opens and (tag in _LEADS_A_LABEL or language in _NOUN_FIRST))


def _deciding(heads: list[_Phrase], known: list[_Phrase], words: list[str]) -> _Phrase:
    """The phrase that gives a label its tag."""
    first = known[0]
    if first.start == 0 and first.end > 1 and first.tag in _URGENT:
        return first  # "Remaining tasks, in the order agreed"
    if not any(is_stronger(head.tag, Tag.NOTES) for head in heads):  # "Notes for next time"
        heads = heads + [one for one in known if one.tag == Tag.RESUME and one.end - one.start > 1]
    strongest = max(heads or known, key=lambda phrase: TAGS[phrase.tag].strength)
    if strongest.tag == Tag.OPEN and not _JOINS.isdisjoint(words):  # "Blockers and next steps"
        return next((head for head in heads if head.tag in _URGENT), strongest)
    return strongest


def _without_forbidden_steps(known: list[_Phrase], words: list[str]) -> list[_Phrase]:
    """A label such as "Do not do next" heads warnings, and no steps."""
    if not (" ".join(words).startswith(_FORBIDDING) or words[-2:] == ["not", "next"]):
        return known
    warning = _Phrase(start=0, end=1, tag=Tag.WATCH_OUT, language="en")
    return [one for one in known if one.tag not in STEP_TAGS] or [warning]


def _turned(deciding: _Phrase, known: list[_Phrase], words: list[str]) -> Tag:
    """The tag after the words that change it: "Open phase 1 tasks", "Not solved"."""
    tag, first, last = deciding.tag, known[0], known[-1]
    if tag == Tag.DONE and "not" in words[: deciding.start]:
        return Tag.OPEN
    if tag == Tag.OPEN and words[0] == "open" and last.tag in (Tag.TODO, Tag.TASKS):
        return Tag.TODO
    if first.start == 0 and first.end > 1:
        return tag  # the first word is part of a known phrase
    return _TURNED.get((words[0], tag), tag)


def _verdict_counts(verdict: Tag, subject: Meaning, text: str) -> bool:
    """In "Cache layer — DONE", how the work stands says more than what it is about."""
    if verdict not in (Tag.DONE, Tag.DOING):
        return verdict == Tag.TODO and subject.role != Role.NEXT
    is_numbered = re.search(r"[ #A-Z]\d", text)
    return subject.role == Role.NOTES or subject.tag == Tag.SUBJECT or subject.passing or bool(is_numbered)


def _with_asides(main: Meaning, others: list[Meaning], is_blank: bool) -> Meaning:
    """Where the main part says little, what follows a colon or a dash may say more: "Next session: start here"."""
    if main.tag in (Tag.RESUME, Tag.PLAN, Tag.TASKS):
        steps = [one for one in (main, *others) if one.tag in STEP_TAGS]
        return min(steps, key=lambda one: STEP_TAGS.index(one.tag))
    if is_stronger(main.tag, Tag.UPDATED):
        return main
    return next((replace(one, exact=is_blank) for one in others if is_stronger(one.tag, Tag.UPDATED)), main)


class Vocabulary:
    """The built-in labels, and the user's own by role."""

    def __init__(self, extra: tuple[tuple[str, tuple[str, ...]], ...]) -> None:
        self._own = {tuple(tokens(label)): Tag(role) for role, labels in extra for label in labels}
        self._lexicon = Lexicon("labels.txt", extra)
        self.meaning = lru_cache(maxsize=4096)(self._meaning)

    def title(self, tag: str, language: str) -> str:
        """The usual label for a new section."""
        firsts = self._lexicon.firsts
        usual = firsts.get((language, tag)) or firsts["en", tag]
        return usual.title() if language == "de" else usual.capitalize()

    def is_label(self, text: str) -> bool:
        """Whether a text's meaning is exact. Most sentences show by their first words that it cannot be."""
        opening = takewhile(lambda word: word.isascii() and word.isalpha(), text.lower().split()[:4])
        is_joined = " " not in text and not text[1:].islower()
        return (is_joined or all(map(self._lexicon.has, opening))) and self.meaning(text).exact

    def _meaning(self, label: str) -> Meaning:
        label = label[:_LONGEST]
        if self._own and (own := self._own.get(tuple(tokens(label)))):
            return Meaning(tag=own, exact=True)
        if label.replace(" ", "").isalpha():
            return self._weigh(label)  # most labels are plain words
        label = _CODE.sub(" code ", label).replace("[x]", "").replace("[ ]", "")
        text, *asides = _ASIDE.split(_BRACKETS.sub(" ", label))
        asides += [part for inside in _BRACKETS.findall(label) for part in _ASIDE.split(inside)]
        main = self._weigh(text)
        others = [other for aside in asides if (other := self._weigh(aside)).exact]
        is_blank = not tokens(text.strip("0123456789. "))
        verdict = Tag.DONE if "✅" in label else (others or [Meaning()])[-1].tag
        if _verdict_counts(verdict, main, text):
            return Meaning(tag=verdict, exact=is_blank, language=main.language, unknown=1, verdict=True)
        if asides and (numbered := _NUMBERED.match(text)):  # "Step 2: the parser"
            tag = Tag.STAGES if numbered[1].lower() == "task" else Tag.PLAN
            return Meaning(tag=tag, language=main.language, unknown=len(label.split()))
        if text.strip().lower() == "open" and any(one.tag in (Tag.NEXT, Tag.RESUME) for one in others):
            return replace(main, tag=Tag.NEXT)  # "Open — next session" lists work, and no blockers
        return _with_asides(main, others, is_blank)

    def _weigh(self, text: str) -> Meaning:
        words = [word for word in label_tokens(text) if not word[0].isdigit()]
        phrases = [
            _Phrase(start=start, end=end, tag=Tag(tag), language=language)
            for start, end, tag, language in self._lexicon.find(words)
        ]
        known = [phrase for phrase in phrases if phrase.tag != Tag.FILLER]
        if not known:
            return Meaning()
        known = _without_forbidden_steps(known, words)
        covered = {at for phrase in phrases for at in range(phrase.start, phrase.end)}
        heads = [phrase for phrase in known if _is_head(phrase, words, covered)]
        deciding = _deciding(heads, known, words)
        others = (word for at, word in enumerate(words) if at not in covered)
        unknown = sum(_CJK_CHARACTER if word > "\u2e80" else 1 for word in others)
        return Meaning(
            tag=_turned(deciding, known, words),
            exact=unknown < 1,
            language=deciding.language,
            unknown=unknown,
            passing=not heads and unknown >= 1,
        )


@cache
def vocabulary(extra: tuple[tuple[str, tuple[str, ...]], ...] = ()) -> Vocabulary:
    return Vocabulary(extra)
