"""The functions, classes, tests, flags, scripts and files that a text names, and what it says of each."""

import re
from enum import StrEnum, auto
from functools import lru_cache

from msgspec import Struct

from lastgood.analysis.references import references
from lastgood.checks import RUNNERS, TOOLS
from lastgood.memo import memo
from lastgood.model.repository import ReferenceKind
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
    """What a text says of a name."""

    THERE = auto()  # "Added `mean()`"
    REMOVED = auto()  # "Renamed `mean()` to ..."
    ABSENT = auto()  # "`mean()` does not exist"
    TO_CREATE = auto()  # "Add `mean()`"
    TO_WRITE = auto()  # "Implement `mean()`", which may have a first version already
    NAMED = auto()  # it is named as a part of the work, and nothing says that it is not there
    NONE = auto()


class Mention(Struct, frozen=True, gc=False, cache_hash=True):
    form: Form
    name: str  # as written
    word: str  # to search for: the last part of a qualified name
    stance: Stance


_NOUNS = frozendict(
    dict.fromkeys("function method helper hook handler def fn func".split(), Form.FUNCTION)
    | dict.fromkeys("class struct enum interface trait type component protocol".split(), Form.TYPE)
    | dict.fromkeys("script target recipe".split(), Form.SCRIPT)
    | {"test": Form.TEST}
)
_ALL_NOUNS = (*_NOUNS, "flag", "option", "file", "module", "constant", "field")
_NOUN = "|".join(_ALL_NOUNS)
_PART = r"[A-Za-z_$][\w$]*"
_QUALIFIED = rf"(?:{_PART}(?:\.|::|#|->))*({_PART})[?!]?"
_MAY_NAME = pattern(r"`|\w\(\)|\w_\w|--\w|[a-z][A-Z]")
_DENYING = ("not ", "n't ", "n’t ", "missing", "to be ", " yet", " exists")  # every denial has one
_OPENING_QUOTES = ('"', "“")  # around a name in capitals, they mark a value that was typed in
_CANDIDATE = pattern(
    r"`([^`\n]{2,160})`|(?<![\w/.:#=$@-])(--[a-z][a-z0-9-]*[a-z0-9]|(?:[\w./-]++::)?"
    r"(?:\w++(?:\.|::|#))*+(?:\w++\(\)|(?=\w*?(?:[A-Za-z0-9]_[A-Za-z]|[a-z][A-Z]))\w++(?![/*{<:=-]|\.\w|\*\*:)))",
    re.ASCII,
)
_FLAG = pattern(r"(?:-\w ?[,/|] ?)?(--([a-z][a-z0-9-]*[a-z0-9]))(?:[ =](?!-)\S+)?")
_SCRIPT = pattern(r"(?:(?:npm|pnpm|yarn|bun) run|make|just) ([a-z][\w:-]*\w)")
_QUOTED_SCRIPT = pattern(r"""["']([\w:-]+)["'](?= script\b)""")
_TEST_ID = pattern(rf"[\w./-]+\.\w+::{_QUALIFIED}(?:\[.*\]|\(\))?")
_IDENTIFIER = pattern(
    rf"(?:(?:pub|async|export) )*(?:({'|'.join(_NOUNS)}) )?(\.?{_QUALIFIED})(?:<[^>]*>)?(\(.*\)(?: ?(?:->|:).*)?)?",
    re.ASCII,
)
_IS_TEST = pattern(r"test_\w|[Tt]est[A-Z]")
_IS_TYPE = pattern(r"[A-Z][A-Za-z0-9]*[a-z][A-Z]")
_OWNER = pattern(r"\b([A-Z]\w*[a-z]\w*)(?:\.|::|#)\w+[?!]?$")
_IS_CODE = pattern(r"[A-Za-z0-9]_[A-Za-z]|[a-z][A-Z]")
_SENTENCE_END = pattern(r"[.;!?](?:\s|$)|[。；！\n]|,? but ")
_HIDDEN = pattern(r"`[^`\n]*`|\b\w++://\S+")

_FILLER = rf"(?:(?:an?|the|new|{_NOUN})[:*]* )*\**"
_LISTED = r"(?:`_*`(?:,| and|, and| ?[/+&]) )*"
_SAID_AFTER = pattern(
    rf"(?i)\**(?: (?:{_NOUN}))?(?: (?:is|was|are|were|has been))? ?[:—–-]? ?(?:now|added|created|implemented|exists|defined"
    r"|covers|(?:lives )?in \(?`?[\w./-]+\.\w)"
)
_NEW_NAME = pattern(
    r"(?i)\b(?:renamed\b.*(?:\bto|→|->)|replaced\b.*\b(?:with|by)|(?:moved|split|factored|pulled)\b.*\b(?:into|out as)) $"
)
_REMOVED_LATER = pattern(
    r"(?i)\b(?:then|later|since|now|subsequently)(?: \w+)? (?:remov|delet|dropp|renam|replac|revert|inlin)ed\b"
    r"|\b(?:removed|deleted|dropped|reverted) (?:it|them|again|after)"
)
_ASIDE = pattern(r"\([^()]*\)")
_ARROWS = (" →", " ->")
_PLANNED = ("planned", "todo", "pending", "not yet")
_OWN_CLAUSE = (
    " is ",
    " was ",
    " are ",
    " were ",
    " has ",
    " had ",
    " kept ",
)  # "(`Timeout` was ending the run)"
_NEAR = 34  # characters beside a name
_CHECK_RESULT = pattern(r"\W*(?:pass|clean|ok\b|succe|fail|report|\+)")
_PROGRAM = rf"(?:{TOOLS}|{RUNNERS}|npx|pip|uv|git|gh|docker|curl)\b(?!\.)"
_IN_A_COMMAND = pattern(rf"\b{_PROGRAM}(?: [\w@./=:-]+)* $", re.ASCII)
_GIVEN_TO_A_PROGRAM = pattern(rf"(?: flag| option)? to (?:the )?`?{_PROGRAM}")
_NOT_CODE = r"(?:branch|tag|bucket|database|secret|label|account|user|role|worktree|environment|container)"
_NOT_CODE_BEFORE = pattern(rf"(?i)\b{_NOT_CODE}:? $")
_NOT_CODE_AFTER = pattern(rf" {_NOT_CODE}\b| (?:to|in|on) (?:the )?(?:[A-Z]\w+(?: |$)|`?\.env)")
_DENIAL = pattern(
    r" (?:exist|missing|yet)|(?:not|n['’]t|be|been) (?:built|created|written|implemented|added|started|there)"
)
_ABSENT_AFTER = pattern(
    rf"(?i)[*)]*(?: (?:{_NOUN}))?:? (?:[—–-] |\()?(?:still )?(?:do(?:es)?(?: not|n['’]t)(?: yet)? exist"
    r"|(?:(?:is|are|has|have)(?: still)?(?: not|n['’]t)|not)(?: yet)?(?: been)?"
    r" (?:built|created|written|implemented|added|started|there)"
    r"|(?:still needs?|(?:is|has) (?:still|yet)) to be (?:built|created|written|implemented)"
    r"|is (?:still )?missing)\**(?: yet)?(?:\**\s*(?:[.,;:)—–(]|$)| (?:so|and)\b)"
)
_ABSENT_BEFORE = pattern(
    r"(?i)(?:(?:^\W*|\bthere is |\bthere's |[:,] |\bstill )no"
    rf"|\bhave(?: not|n['’]t) (?:built|created|written|implemented|added)) {_FILLER}$"
)
_ABSENT_LABEL = pattern(
    rf"(?i)^\W*not(?: yet)? (?:built|implemented|created|written)(?: yet)?[*:]+ {_FILLER}{_LISTED}$"
)
_YET = pattern(rf"(?i)\**(?: (?:{_NOUN}))? (?:yet|exists)\b")
_CREATE = pattern(
    rf"(?i)(?:^\W*|[:,] |\b(?:and|then) )(?:add|create|introduce|define|scaffold)\** {_FILLER}$"
)
_WHOLE_OBJECT = pattern(
    rf"(?i)\**(?: (?:{_NOUN}))?(?:\s*(?:$|[.,;:(—–])| (?:-|with|that|which|and|for|so)\b| (?:to|in) `?[\w./-]+\.\w)"
)
_WRITE = pattern(rf"(?i)^\W*(?:write|implement)\** {_FILLER}$")
_IN_A_FILE = pattern(rf"(?i)\**(?: (?:{_NOUN}))? in `?[\w./-]+\.\w+`?$")  # with nothing more asked of it
_REPOSITORY = pattern(
    r"(?i)(?<![\w./-])([\w./-]++)[`*]* (?:repo|repository)\b|\b(?:repo|repository)[*:]* [*`]+([\w./-]+)"
    r"|(?:github|gitlab)\.com/[\w.-]+/([\w.-]+)|\bin `?((?:\.\.|~)/[\w./-]+|[\w-]+/[\w-]+(?=`? (?:commit|at|@)))"
)
_INTO = pattern(rf"(?i)\**(?: (?:{_NOUN}))? to\b")


@memo
def symbols(text: str) -> tuple[Mention, ...]:
    """The names in the code that a text mentions."""
    text = _QUOTED_SCRIPT.sub(r"`\1`", text[:READ]) if " script" in text else text[:READ]
    if not any(map(_may_be_symbol, text.split())):
        return ()
    plain, files, found = _without_code(text), _file_names(text), []
    for match in _CANDIDATE.finditer(text):
        start, end = match.span()
        written = (match[1] or match[2]).strip()
        is_in_link = not match[1] and plain[start] == "_"
        is_data = not match[1] and text[start - 1 : start] in _OPENING_QUOTES and written.isupper()
        if is_in_link or is_data or written in files:
            continue
        before, after = plain[:start], text[end:]
        if symbol := _symbol(written, _noun_beside(before, after), is_quoted=bool(match[1])):
            found.append(_mention(*symbol, before=before, after=after))
    # The last part of `Ledger.total()` may be any class's, so its own class must be there too.
    methods = [one for one in found if one.form == Form.FUNCTION and one.stance == Stance.THERE]
    owners = [owner[1] for one in methods if one.name != one.word and (owner := _OWNER.search(one.name))]
    return tuple(dict.fromkeys((*found, *(Mention(Form.TYPE, name, name, Stance.THERE) for name in owners))))


@memo
def mentions(text: str) -> tuple[Mention, ...]:
    """The names and the files that a text mentions."""
    text = text[:READ]
    plain, found = _without_code(text), []
    for name in _file_names(text):
        start = max(0, text.find(name))
        before, after = plain[:start].removesuffix("`"), text[start + len(name) :].removeprefix("`")
        found.append(_mention(Form.FILE, name, name, before=before, after=after))
    return (*symbols(text), *found)


def denials(text: str, heading: str) -> list[Mention]:
    """What an entry says is not there, in its own words or by standing under "Not built yet"."""
    if _may_deny(heading) and _ABSENT_LABEL.search(f"{heading.rstrip(':')}: "):
        text = f"{heading.rstrip(':')}: {text}"
    return [one for one in mentions(text) if one.stance == Stance.ABSENT] if _may_deny(text) else []


def _may_deny(text: str) -> bool:
    return contains(text, _DENYING) and bool(_DENIAL.search(text.lower()))


def _noun_beside(before: str, after: str) -> str:
    """A word such as "function" or "flag" that stands next to a name and says what it is."""
    left = before[-_NEAR:].lower().split(" ")[-2:]
    if not left[-1] and (word := left[0].strip("(*:")) in _ALL_NOUNS:
        return word
    right = after[:_NEAR].lower().lstrip("*").split(" ")[:2]
    return word if not right[0] and (word := right[-1].rstrip("*:),.;")) in _ALL_NOUNS else ""


@memo
def _may_be_symbol(word: str) -> bool:
    """A quick test, since most entries name no symbol and words repeat far more often than entries do."""
    return bool(_MAY_NAME.search(word)) and ("/" not in word or "::" in word or "`/`" in word or "()" in word)


def _without_code(text: str) -> str:
    """The same offsets, with code and links blanked so that their words are not read as prose."""
    return _HIDDEN.sub(lambda span: f"`{'_' * (len(span[0]) - 2)}`", text)


def _file_names(text: str) -> list[str]:
    return [one.name for one in references(text) if one.kind == ReferenceKind.PATH and "." in one.name]


def _mention(form: Form, name: str, word: str, *, before: str, after: str) -> Mention:
    before, after = _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after, maxsplit=1)[0]
    stance = _denied(before, after) or _asked_for(form, before, after) or _reported(form, word, before, after)
    return Mention(form, name, word, stance)


@lru_cache(maxsize=1024)
def _symbol(written: str, noun: str, is_quoted: bool) -> tuple[Form, str, str] | None:
    """The form, name and word of a piece of text that reads as a name in the code. `noun` stands beside it."""
    if written.startswith("-") and (flag := _FLAG.fullmatch(written)):
        return Form.FLAG, flag[1], flag[2]
    if " " in written and (script := _SCRIPT.fullmatch(written)):
        return Form.SCRIPT, script[1], script[1]
    if "::" in written and (test := _TEST_ID.fullmatch(written)):
        return Form.TEST, test[1], test[1]
    if _NOUNS.get(noun) == Form.SCRIPT and is_quoted and re.fullmatch(r"[\w:-]+", written):
        return Form.SCRIPT, written, written
    return _identifier(written, noun, is_quoted)


def _identifier(written: str, noun: str, is_quoted: bool) -> tuple[Form, str, str] | None:
    identifier = _IDENTIFIER.fullmatch(written)
    if not identifier:
        return None
    keyword, name, word, call = identifier.groups()
    form = _form(word, keyword or noun, is_call=bool(call) or "::" in name or "#" in name)
    if form is None and "." in name and _OWNER.search(name):
        form = Form.NAME
    is_plainly_code = bool(call or noun) or form == Form.TEST or "_" in word
    is_whole = len(word) > 1 and not word.endswith("_")
    return (form, name, word) if form and is_whole and (is_quoted or is_plainly_code) else None


def _form(word: str, noun: str, is_call: bool) -> Form | None:
    if _IS_TEST.match(word):
        return Form.TEST
    if is_call:
        return Form.FUNCTION
    if _NOUNS.get(noun) in (Form.FUNCTION, Form.TYPE):
        return _NOUNS[noun]
    if _IS_TYPE.match(word):
        return Form.TYPE
    return Form.NAME if _IS_CODE.search(word) else None


@memo
def _tags(text: str) -> tuple[str, ...]:
    """The tags of stances.txt in a part of a sentence, in order."""
    return tuple(
        tag
        for _, _, tag, _ in lexicon("stances.txt").find(
            prose(text.replace("n't", " not").replace("n’t", " not"))
        )
    )


@memo
def _last_tags(before: str) -> set[str]:
    """The tags of the phrase that leads up to a name: "using", in "using the new helper"."""
    words = prose(before[-2 * _NEAR :])
    while words and (words[-1] in _ALL_NOUNS or "filler" in _tags(words[-1])):
        words.pop()
    return {tag for _, end, tag, _ in lexicon("stances.txt").find(words) if end == len(words)}


def _denied(before: str, after: str) -> Stance | None:
    """Whether a sentence says that a name is not there."""
    if not _may_deny(before + after):
        return None
    if _ABSENT_LABEL.search(before) and _WHOLE_OBJECT.match(after):
        return Stance.ABSENT
    if not (_ABSENT_AFTER.match(after) or (_YET.match(after) and _ABSENT_BEFORE.search(before))):
        return None
    is_of_a_part = "about" in _last_tags(before) or before.endswith(
        " in "
    )  # "tests for x.py are not written"
    return Stance.NONE if is_of_a_part or "condition" in _tags(before) else Stance.ABSENT


def _asked_for(form: Form, before: str, after: str) -> Stance | None:
    """Whether a sentence asks for a name to be made."""
    said = _tags(before)
    if "make" not in said or "made" in said or "undone" in said:
        return None
    is_put_somewhere = form == Form.FILE and _INTO.match(after)  # "add x.py to the build"
    is_written_into_a_file = form != Form.FILE and _WRITE.search(before) and _IN_A_FILE.match(after)
    if is_written_into_a_file or (
        _CREATE.search(before) and _WHOLE_OBJECT.match(after) and not is_put_somewhere
    ):
        return Stance.TO_CREATE
    return Stance.NONE if "about" in _last_tags(before) or is_put_somewhere else Stance.TO_WRITE


def _is_removed(since_made: tuple[str, ...], is_made: bool, after: str) -> bool:
    """What was just said to be made is gone only where the sentence goes on to say so of it."""
    if "removed" in since_made or after.startswith(_ARROWS) or (is_made and "temporar" in after):
        return True
    return "removed" in _tags(after) and (not is_made or bool(_REMOVED_LATER.search(after)))


def _reported(form: Form, word: str, before: str, after: str) -> Stance:
    """Whether a sentence reports that a name is there, or is gone."""
    before = _ASIDE.sub("", before) if ")" in before else before
    said = _tags(before)
    if "moved" in said and _NEW_NAME.search(before):
        return Stance.THERE
    made = [at for at, tag in enumerate(said) if tag in ("made", "new")]
    if _is_removed(said[made[-1] :] if made else said, bool(made), after):
        return Stance.REMOVED
    near = after[:_NEAR].partition(",")[0]
    is_to_come = after.lstrip(" *(—–-:,").lower().startswith(_PLANNED) if made else "later" in _tags(near)
    if "undone" in said or "used" in _last_tags(before) or is_to_come:
        return Stance.NONE
    if _is_outside_the_code(form, before, after) or (word.endswith(("Error", "Exception")) and not made):
        return Stance.NONE
    if made and not after.lstrip("*").startswith(_OWN_CLAUSE):
        return Stance.THERE
    return _without_verb(form, before, after, is_constant=word.isupper())


def _is_outside_the_code(form: Form, before: str, after: str) -> bool:
    """Whether it is another program's flag, or names a thing such as a branch or a setting on a dashboard."""
    if form == Form.FLAG:
        return bool(_IN_A_COMMAND.search(before) or _GIVEN_TO_A_PROGRAM.match(after))
    return form == Form.NAME and bool(_NOT_CODE_BEFORE.search(before) or _NOT_CODE_AFTER.match(after))


def _without_verb(form: Form, before: str, after: str, is_constant: bool) -> Stance:
    """A name that no English word says was added: it is still there if it is a test, a subject, or was changed."""
    sentence = before + after
    if not is_constant and _SAID_AFTER.match(
        after
    ):  # a constant may be of the environment, or an error's code
        return Stance.THERE
    if not sentence.isascii() and not cues(sentence).isdisjoint(("gone", "undone", "never")):
        return Stance.NONE
    if form == Form.TEST or "abroad" in (*_tags(before), *_tags(after)):
        return Stance.THERE
    is_subject = not any(map(str.isalpha, before)) and not _CHECK_RESULT.match(after)
    return Stance.THERE if (is_subject or "changed" in _tags(before)) and not is_constant else Stance.NAMED


def says_removed(text: str) -> bool:
    """Whether a heading or a lead-in makes a list one of things that are gone."""
    return "removed" in _tags(text[:READ])


@lru_cache(maxsize=1024)
def is_about_another_repository(text: str, own_name: str) -> bool:
    """Whether a text places what it says in a repository that is not called `own_name`."""
    named = _REPOSITORY.finditer(text, 0, READ)
    ours = {own_name.lower(), *"this the our a same current local git main whole entire in to of".split()}
    names = (match[match.lastindex or 0].lower().removesuffix(".git") for match in named)
    return any(ours.isdisjoint(name.split("/")) for name in names)
