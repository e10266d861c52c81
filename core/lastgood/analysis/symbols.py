"""The functions, classes, tests, flags, scripts and files that a text names, and what it says of each."""

import re
from enum import StrEnum, auto

from msgspec import Struct

from lastgood.analysis.references import references
from lastgood.checks import RUNNERS, TOOLS
from lastgood.memo import memo
from lastgood.model.repository import ReferenceKind
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import READ, cues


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
_NOUN = "|".join((*_NOUNS, "flag", "option", "file", "module", "constant", "field"))
_PART = r"[A-Za-z_$][\w$]*"
_QUALIFIED = rf"(?:{_PART}(?:\.|::|#|->))*({_PART})[?!]?"
_MAY_NAME = pattern(r"`|\w\(\)|\w_\w|--\w|[a-z][A-Z]")
_MAY_DENY = pattern(r"(?i)\b(?:not?|missing|to be)\b|n['’]t\b")
_OPENING_QUOTES = ('"', "“")  # around a name in capitals, they mark a value that was typed in
_NOUN_REACH = 20  # characters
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
_NOUN_BEFORE = pattern(rf"(?i)\b({_NOUN})[:*]* $")
_NOUN_AFTER = pattern(rf"(?i)\** ({_NOUN})\b")
_SENTENCE_END = pattern(r"[.;!?](?:\s|$)|[。；！\n]|,? but ")
_HIDDEN = pattern(r"`[^`\n]*`|\w+://\S+")

_FILLER = rf"(?:(?:an?|the|new|{_NOUN})[:*]* )*\**"
_LISTED = r"(?:`_*`(?:,| and|, and| ?[/+&]) )*"
_MADE = pattern(
    r"(?i)\b(?:add(?:ed|s)|creat(?:ed|es)|implement(?:ed|s)|introduc(?:ed|es)|wrote|written|built|defin(?:ed|es)"
    r"|extracted|expos(?:ed|es)|export(?:ed|s)|gained|new|cover(?:ed|s)|now (?:accepts|takes|supports|has))\b"
)
_CHANGED = pattern(
    r"(?i)\b(?:fixed|updated|changed|refactored|rewrote|extended|wired|tested|modified|patched)\b"
)
_SAID_AFTER = pattern(
    rf"(?i)\**(?: (?:{_NOUN}))?(?: (?:is|was|are|were|has been))? ?[:—–-]? ?(?:now|added|created|implemented|exists|defined"
    r"|covers|(?:lives )?in \(?`?[\w./-]+\.\w)"
)
_NEW_NAME = pattern(
    r"(?i)\b(?:renamed\b.*(?:\bto|→|->)|replaced\b.*\b(?:with|by)|(?:moved|split|factored|pulled)\b.*\b(?:into|out as)) $"
)
_REMOVED = pattern(
    r"(?i)\b(?:remov|delet|dropp|renam|replac|revert|inlin|retir|deprecat|eliminat)(?:ed|es|ing|e|al)\b"
    r"|\b(?:drops?|gone|old|former(?:ly)?|previously|no longer|dead|unused|was called|(?:merged|folded|split) into)\b"
    r"|^ (?:→|->)|删除|刪除|移除|改名|重命名|削除|廃止|삭제|제거"
)
_REMOVED_LATER = pattern(
    r"(?i)\b(?:then|later|since|now|subsequently)(?: \w+)? (?:remov|delet|dropp|renam|replac|revert|inlin)ed\b"
    r"|\b(?:removed|deleted|dropped|reverted) (?:it|them|again|after)|^ (?:→|->)|\btemporar"
)
_CHECK_RESULT = pattern(r"\W*(?:pass|clean|ok\b|succe|fail|report|\+)")
_ASIDE = pattern(r"\([^()]*\)")
_PLANNED = pattern(r"(?i)\W{1,4}(?:planned|todo|pending|not yet)\b")
_MADE_ABROAD = pattern(
    r"(?i)新增|添加|实现|實作|创建|追加|実装|추가|구현|añad|agreg|adicion|\bcr[ei]ad|implementad|hinzugefügt|erstellt"
    r"|implementiert|ajouté|créé|implémenté|добав|созда|реализова"
)
_NOT_OURS = pattern(
    r"(?i)\b(?:us(?:e[sd]?|ing)|via|call(?:s|ed|ing)?|from|like|than|of|e\.g\.?|such as|ran|run"
    r"|reads?|wraps|returns|raises|throws|extends|imports?|pass(?:ed|ing)|tried"
    rf"|for|on|when|if|against|around|because|since|\w+'s) {_FILLER}{_LISTED}$"
)
_PROGRAM = rf"(?:{TOOLS}|{RUNNERS}|npx|pip|uv|git|gh|docker|curl)\b(?!\.)"
_IN_A_COMMAND = pattern(rf"\b{_PROGRAM}(?: [\w@./=:-]+)* $", re.ASCII)
_GIVEN_TO_A_PROGRAM = pattern(rf"(?: flag| option)? to (?:the )?`?{_PROGRAM}")
_NOT_CODE = r"(?:branch|tag|bucket|database|secret|label|account|user|role|worktree|environment|container)"
_NOT_CODE_BEFORE = pattern(rf"(?i)\b{_NOT_CODE}:? $")
_NOT_CODE_AFTER = pattern(rf" {_NOT_CODE}\b| (?:to|in|on) (?:the )?(?:[A-Z]\w+(?: |$)|`?\.env)")
_OWN_CLAUSE = pattern(r"\** (?:is|was|are|were|has|had|kept)\b")  # "... (`TimeoutError` was ending the run)"
_NOT_DONE = pattern(
    r"(?i)\b(?:no|not|never|without|will|would|should|could|to add|plan(?:ned)?|todo|proposed?)\b|n['’]t\b"
)
_LATER = pattern(r"(?i)[^,]{0,30}\b(?:not|will|planned|todo|pending|later|next|missing|upstream)\b")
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
_CONDITION = pattern(r"(?i)\b(?:if|when|unless|until|whether|where|was|were|because|said|claimed)\b")
_MAKE = pattern(r"(?i)\b(?:add|create|introduce|define|scaffold|write|implement|build|extract)\b")
_CREATE = pattern(
    rf"(?i)(?:^\W*|[:,] |\b(?:and|then) )(?:add|create|introduce|define|scaffold)\** {_FILLER}$"
)
_WHOLE_OBJECT = pattern(
    rf"(?i)\**(?: (?:{_NOUN}))?(?:\s*(?:$|[.,;:(—–])| (?:-|with|that|which|and|for|so)\b| (?:to|in) `?[\w./-]+\.\w)"
)
_WRITE = pattern(rf"(?i)^\W*(?:write|implement)\** {_FILLER}$")
_IN_A_FILE = pattern(rf"(?i)\**(?: (?:{_NOUN}))? in `?[\w./-]+\.\w+`?$")  # with nothing more asked of it
_INTO = pattern(rf"(?i)\**(?: (?:{_NOUN}))? to\b")
_ABOUT = pattern(rf"(?i)\b(?:for|of|on|about|from|using|against|like|to) {_FILLER}$")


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
        noun = _NOUN_BEFORE.search(plain, max(0, start - _NOUN_REACH), start) or _NOUN_AFTER.match(text, end)
        if symbol := _symbol(written, noun[1].lower() if noun else "", is_quoted=bool(match[1])):
            found.append(_mention(*symbol, before=plain[:start], after=text[end:]))
    # The last part of `Ledger.total()` may be any class's, so its own class must be there too.
    methods = [one for one in found if one.form == Form.FUNCTION and one.stance == Stance.THERE]
    owners = [owner[1] for one in methods if (owner := _OWNER.search(one.name))]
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
    if _MAY_DENY.search(heading) and _ABSENT_LABEL.search(f"{heading.rstrip(':')}: "):
        text = f"{heading.rstrip(':')}: {text}"
    return [one for one in mentions(text) if one.stance == Stance.ABSENT] if _MAY_DENY.search(text) else []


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


@memo
def _symbol(written: str, noun: str, is_quoted: bool) -> tuple[Form, str, str] | None:
    """The form, name and word of a piece of text that reads as a name in the code. `noun` stands beside it."""
    if flag := _FLAG.fullmatch(written):
        return Form.FLAG, flag[1], flag[2]
    if script := _SCRIPT.fullmatch(written):
        return Form.SCRIPT, script[1], script[1]
    if test := _TEST_ID.fullmatch(written):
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


def _denied(before: str, after: str) -> Stance | None:
    """Whether a sentence says that a name is not there."""
    if not _MAY_DENY.search(before + after):
        return None
    if _ABSENT_LABEL.search(before) and _WHOLE_OBJECT.match(after):
        return Stance.ABSENT
    if not (_ABSENT_AFTER.match(after) or (_ABSENT_BEFORE.search(before) and _YET.match(after))):
        return None
    is_of_a_part = _ABOUT.search(before) or before.endswith(" in ")  # "tests for x.py are not written"
    return Stance.NONE if is_of_a_part or _CONDITION.search(before) else Stance.ABSENT


def _asked_for(form: Form, before: str, after: str) -> Stance | None:
    """Whether a sentence asks for a name to be made."""
    if not _MAKE.search(before) or _MADE.search(before.replace("new ", "")) or _NOT_DONE.search(before):
        return None
    is_put_somewhere = form == Form.FILE and _INTO.match(after)  # "add x.py to the build"
    is_written_into_a_file = form != Form.FILE and _WRITE.search(before) and _IN_A_FILE.match(after)
    if is_written_into_a_file or (
        _CREATE.search(before) and _WHOLE_OBJECT.match(after) and not is_put_somewhere
    ):
        return Stance.TO_CREATE
    return Stance.NONE if _ABOUT.search(before) or is_put_somewhere else Stance.TO_WRITE


def _reported(form: Form, word: str, before: str, after: str) -> Stance:
    """Whether a sentence reports that a name is there, or is gone."""
    before = _ASIDE.sub("", before)
    if _NEW_NAME.search(before):
        return Stance.THERE
    made = list(_MADE.finditer(before))
    since_verb = before[made[-1].start() :] if made else before
    if _REMOVED.search(since_verb) or (_REMOVED_LATER if made else _REMOVED).search(after):
        return Stance.REMOVED
    if _NOT_DONE.search(before) or _NOT_OURS.search(before) or (_PLANNED if made else _LATER).match(after):
        return Stance.NONE
    if _is_outside_the_code(form, before, after) or (word.endswith(("Error", "Exception")) and not made):
        return Stance.NONE
    is_constant = word.isupper()  # such as a variable of the environment, or an error's code
    if (made and not _OWN_CLAUSE.match(after)) or (_SAID_AFTER.match(after) and not is_constant):
        return Stance.THERE
    return _without_verb(form, before, after, is_constant)


def _is_outside_the_code(form: Form, before: str, after: str) -> bool:
    """Whether it is another program's flag, or names a thing such as a branch or a setting on a dashboard."""
    if form == Form.FLAG:
        return bool(_IN_A_COMMAND.search(before) or _GIVEN_TO_A_PROGRAM.match(after))
    return form == Form.NAME and bool(_NOT_CODE_BEFORE.search(before) or _NOT_CODE_AFTER.match(after))


def _without_verb(form: Form, before: str, after: str, is_constant: bool) -> Stance:
    """A name that no English word says was added: it is still there if it is a test, a subject, or was changed."""
    sentence = before + after
    if not sentence.isascii() and not cues(sentence).isdisjoint(("gone", "undone", "never")):
        return Stance.NONE
    if form == Form.TEST or _MADE_ABROAD.search(sentence):
        return Stance.THERE
    is_subject = not any(map(str.isalpha, before)) and not _CHECK_RESULT.match(after)
    return Stance.THERE if (is_subject or _CHANGED.search(before)) and not is_constant else Stance.NAMED


def says_removed(text: str) -> bool:
    """Whether a heading or a lead-in makes a list one of things that are gone."""
    return bool(_REMOVED.search(text, 0, READ))


@memo
def is_about_another_repository(text: str, own_name: str) -> bool:
    """Whether a text places what it says in a repository that is not called `own_name`."""
    named = re.finditer(
        r"(?i)([\w./-]+)[`*]* (?:repo|repository)\b|\b(?:repo|repository)[*:]* [*`]+([\w./-]+)"
        r"|(?:github|gitlab)\.com/[\w.-]+/([\w.-]+)|\bin `?((?:\.\.|~)/[\w./-]+|[\w-]+/[\w-]+(?=`? (?:commit|at|@)))",
        text[:READ],
    )
    ours = {own_name.lower(), *"this the our a same current local git main whole entire in to of".split()}
    names = (match[match.lastindex or 0].lower().removesuffix(".git") for match in named)
    return any(ours.isdisjoint(name.split("/")) for name in names)
