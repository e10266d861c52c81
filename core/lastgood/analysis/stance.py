"""What a sentence says of a name in the code. The words are in vocabulary/stances.txt."""

from enum import StrEnum, auto

from lastgood.checks import RUNNERS, TOOLS
from lastgood.memo import memo
from lastgood.patterns import contains, pattern
from lastgood.vocabulary.cues import READ, cues, prose
from lastgood.vocabulary.lexicon import lexicon


class Form(StrEnum):
    FUNCTION = auto()
    TYPE = auto()
    TEST = auto()
    FLAG = auto()
    SCRIPT = auto()
    NAME = auto()  # any other identifier, such as a field or a setting
    FILE = auto()


class Stance(StrEnum):
    THERE = auto()  # "Added `mean()`"
    REMOVED = auto()  # "Renamed `mean()` to ..."
    ABSENT = auto()  # "`mean()` does not exist"
    TO_CREATE = auto()  # "Add `mean()`"
    TO_WRITE = auto()  # "Implement `mean()`", which may have a first version already
    NAMED = auto()  # it is named as a part of the work, and nothing says that it is not there
    NONE = auto()


# The words that say what a name is.
NOUNS: frozendict[str, Form | None] = frozendict(
    dict.fromkeys("function method helper hook handler def fn func".split(), Form.FUNCTION)
    | dict.fromkeys("class struct enum interface trait type component protocol".split(), Form.TYPE)
    | dict.fromkeys("script target recipe".split(), Form.SCRIPT)
    | dict.fromkeys("test flag option file module constant field".split())
)
_WORDS = "stances.txt"
_NEAR = 34  # characters beside a name
_SENTENCE_END = pattern(r"[.;!?](?:\s|$)|[。；！\n]|,? but ")
_FILLER = rf"(?:(?:an?|the|new|{'|'.join(NOUNS)})[:*]* )*\**"
_IN_A_FILE = r" in `?[\w./-]+\.\w"

_DENYING = ("not ", "n't ", "n’t ", "missing", "to be ", " yet", " exists")  # every denial has one
_BUILT = "(?:built|created|written|implemented|added|started|there)"
_DENIAL = pattern(rf" (?:exist|missing|yet)|(?:not|n['’]t|be|been) {_BUILT}")
_ABSENT_AFTER = pattern(
    r"(?i)[*)]*:? (?:[—–-] |\()?(?:still )?(?:do(?:es)?(?: not|n['’]t)(?: yet)? exist"
    rf"|(?:(?:is|are|has|have)(?: still)?(?: not|n['’]t)|not)(?: yet)?(?: been)? {_BUILT}"
    rf"|(?:needs?|(?:is|has) (?:still|yet)) to be {_BUILT}"
    r"|is (?:still )?missing)\**(?: yet)?(?:\**\s*(?:[.,;:)—–(]|$)| (?:so|and)\b)"
)
_ABSENT_BEFORE = pattern(
    rf"(?i)(?:(?:^\W*|\bthere is |\bthere's |[:,] |\bstill )no|\bhave(?: not|n['’]t) {_BUILT}) {_FILLER}$"
)
_ABSENT_LABEL = pattern(
    rf"(?i)\W*not(?: yet)? {_BUILT}(?: yet)?[*:]+ {_FILLER}(?:`_*`(?:,|,? and| ?[/+&]) )*$"
)

_CREATE = pattern(
    rf"(?i)(?:^\W*|[:,] |\b(?:and|then) )(?:add|create|introduce|define|scaffold)\** {_FILLER}$"
)
_WHOLE_OBJECT = pattern(
    rf"\s*(?:$|[.,;:(—–])| (?:-|with|that|which|and|for|so)\b| to `?[\w./-]+\.\w|{_IN_A_FILE}"
)
_WRITE = pattern(rf"(?i)\W*(?:write|implement)\** {_FILLER}$")
_ONLY_A_FILE = pattern(rf"{_IN_A_FILE}+`?")

_ASIDE = pattern(r"\([^()]*\)")
_NEW_NAME = pattern(
    r"(?i)\b(?:renamed\b.*(?:\bto|→|->)|replaced\b.*\b(?:with|by)|(?:moved|split|factored|pulled)\b.*\b(?:into|out as)) $"
)
_REMOVED_LATER = pattern(
    r"(?i)\b(?:then|later|since|now|subsequently)(?: \w+)? (?:remov|delet|dropp|renam|replac|revert|inlin)ed\b"
    r"|\b(?:removed|deleted|dropped|reverted) (?:it|them|again|after)"
)
_PLANNED = ("planned", "todo", "pending", "not yet")
_OWN_CLAUSE = (" is ", " was ", " are ", " were ", " has ", " had ", " kept ")
_SAID_AFTER = pattern(
    r"(?i)(?: (?:is|was|are|were|has been))? ?[:—–-]? ?"
    r"(?:now|added|created|implemented|exists|defined|covers|(?:lives )?in \(?`?[\w./-]+\.\w)"
)
_CHECK_RESULT = pattern(r"\W*(?:pass|clean|ok\b|succe|fail|report|\+)")
_PROGRAM = rf"(?:{TOOLS}|{RUNNERS}|npx|pip|uv|git|gh|docker|curl)\b(?!\.)"
_OF_A_PROGRAM = pattern(
    rf"(?a)\b{_PROGRAM}(?: [\w@./=:-]+)* \0|\0 to (?:the )?`?{_PROGRAM}"
)  # \0 is the name
_NOT_CODE = "(?:branch|tag|bucket|database|secret|label|account|user|role|worktree|environment|container)"
_OF_A_SERVICE = pattern(
    rf"\b(?i:{_NOT_CODE}):? \0|\0(?: {_NOT_CODE}\b| (?:to|in|on) (?:the )?(?:[A-Z]\w+(?: |$)|`?\.env))"
)


def noun_before(before: str) -> str:
    """The word such as "function" that leads up to a name, if any."""
    word = before[-_NEAR:-1].rpartition(" ")[2].strip("(*:").lower()
    return word if word in NOUNS and before.endswith(" ") else ""


def noun_after(after: str) -> tuple[str, str]:
    """The word such as "flag" that follows a name, if any, and the text past it."""
    rest = after.lstrip("*")
    word = rest[1:_NEAR].partition(" ")[0].rstrip("*:),.;").lower() if rest.startswith(" ") else ""
    return (word, rest[1 + len(word) :]) if word in NOUNS else ("", rest)


def stance_on(form: Form, word: str, before: str, after: str) -> Stance:
    """Going by the text on each side of a name, as far as its sentence reaches."""
    before, after = _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(noun_after(after)[1], maxsplit=1)[0]
    return _denied(before, after) or _asked_for(form, before, after) or _reported(form, word, before, after)


def may_deny(text: str) -> bool:
    return contains(text, _DENYING) and bool(_DENIAL.search(text.lower()))


def labels_absent(label: str) -> bool:
    """As "Not built yet: " does."""
    return may_deny(label) and bool(_ABSENT_LABEL.match(label))


def says_removed(text: str) -> bool:
    """Whether a heading or a lead-in makes a list one of things that are gone."""
    return "removed" in _tags(text[:READ])


@memo
def _tags(text: str) -> list[str]:
    """The tags in a part of a sentence, in order."""
    words = prose(text.replace("n't", " not").replace("n’t", " not"))
    return [tag for _, _, tag, _ in lexicon(_WORDS).find(words)]


@memo
def _last_tags(before: str) -> set[str]:
    """The tags of the phrase that leads up to a name: "using", in "using the new helper"."""
    words = prose(before[-2 * _NEAR :])
    while words and (words[-1] in NOUNS or "filler" in _tags(words[-1])):
        words.pop()
    return {tag for _, end, tag, _ in lexicon(_WORDS).find(words) if end == len(words)}


def _denied(before: str, after: str) -> Stance | None:
    """Whether a sentence says that a name is not there. "Tests for x.py are not written" says nothing of x.py."""
    if labels_absent(before) and _WHOLE_OBJECT.match(after):
        return Stance.ABSENT
    is_denied = after.startswith((" yet", " exists")) and _ABSENT_BEFORE.search(before)
    if not (is_denied or (may_deny(after) and _ABSENT_AFTER.match(after))):
        return None
    is_of_a_part = "about" in _last_tags(before) or before.endswith(" in ")
    return Stance.NONE if is_of_a_part or "condition" in _tags(before) else Stance.ABSENT


def _asked_for(form: Form, before: str, after: str) -> Stance | None:
    """Whether a sentence asks for a name to be made."""
    said = _tags(before)
    if "make" not in said or "made" in said or "undone" in said:
        return None
    if form == Form.FILE and after.startswith(" to "):
        return Stance.NONE  # "Add x.py to the build"
    is_written_into_a_file = form != Form.FILE and _WRITE.match(before) and _ONLY_A_FILE.fullmatch(after)
    if is_written_into_a_file or (_CREATE.search(before) and _WHOLE_OBJECT.match(after)):
        return Stance.TO_CREATE
    return Stance.NONE if "about" in _last_tags(before) else Stance.TO_WRITE


def _reported(form: Form, word: str, before: str, after: str) -> Stance:
    """Whether a sentence reports that a name is there, or is gone."""
    before = _ASIDE.sub("", before) if ")" in before else before
    said = _tags(before)
    if "moved" in said and _NEW_NAME.search(before):
        return Stance.THERE
    made = [at for at, tag in enumerate(said) if tag in ("made", "new")]
    if "removed" in said[max(made, default=0) :] or _is_removed_after(after, is_made=bool(made)):
        return Stance.REMOVED
    if "undone" in said or "used" in _last_tags(before) or _is_outside_the_code(form, before, after):
        return Stance.NONE
    if made and after.lstrip(" *(—–-:,").lower().startswith(_PLANNED):
        return Stance.NONE
    if made and not after.startswith(_OWN_CLAUSE):  # unlike "Added a retry (`Timeout` was ending the run)"
        return Stance.THERE
    if word.endswith(("Error", "Exception")) or "later" in _tags(after[:_NEAR].partition(",")[0]):
        return Stance.NONE
    return _without_verb(form, before, after, is_constant=word.isupper())


def _is_removed_after(after: str, *, is_made: bool) -> bool:
    """What was just said to be made is gone only where the sentence goes on to say so of it."""
    if after.startswith((" →", " ->")) or (is_made and "temporar" in after):
        return True
    return "removed" in _tags(after) and (not is_made or bool(_REMOVED_LATER.search(after)))


def _is_outside_the_code(form: Form, before: str, after: str) -> bool:
    """Whether it is another program's flag, or names a thing such as a branch or a setting on a dashboard."""
    outside = _OF_A_PROGRAM if form == Form.FLAG else _OF_A_SERVICE
    return form in (Form.FLAG, Form.NAME) and bool(outside.search(f"{before}\0{after}"))


def _without_verb(form: Form, before: str, after: str, *, is_constant: bool) -> Stance:
    """A name that no English word says was added is still there if it is a test, a subject, or was changed.

    A constant is not, since it may be a variable of the environment or an error's code.
    """
    if not is_constant and _SAID_AFTER.match(after):
        return Stance.THERE
    if not (before + after).isascii() and not cues(before + after).isdisjoint(("gone", "undone", "never")):
        return Stance.NONE
    if form == Form.TEST or "abroad" in _tags(before) + _tags(after):
        return Stance.THERE
    is_subject = not any(map(str.isalpha, before)) and not _CHECK_RESULT.match(after)
    return Stance.THERE if (is_subject or "changed" in _tags(before)) and not is_constant else Stance.NAMED
