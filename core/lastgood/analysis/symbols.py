"""The functions, classes, tests, flags, scripts and files that a text names, and what it says of each."""

import re
from functools import lru_cache

from msgspec import Struct

from lastgood.analysis.references import references
from lastgood.analysis.stance import (
    NOUNS,
    Form,
    Stance,
    labels_absent,
    may_deny,
    noun_after,
    noun_before,
    stance_on,
)
from lastgood.memo import memo
from lastgood.model.repository import ReferenceKind
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import READ


class Mention(Struct, frozen=True, gc=False, cache_hash=True):
    form: Form
    name: str  # as written
    word: str  # to search for: the last part of a qualified name
    stance: Stance


_PART = r"[A-Za-z_$][\w$]*"
_QUALIFIED = rf"(?:{_PART}(?:\.|::|#|->))*({_PART})[?!]?"
_MAY_NAME = pattern(r"`|\w\(\)|\w_\w|--\w|[a-z][A-Z]")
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
    rf"(?:(?:pub|async|export) )*(?:(def|fn|func|function|class|struct|enum|interface|trait|type) )?"
    rf"(\.?{_QUALIFIED})(?:<[^>]*>)?(\(.*\)(?: ?(?:->|:).*)?)?",
    re.ASCII,
)
_IS_TEST = pattern(r"test_\w|[Tt]est[A-Z]")
_IS_TYPE = pattern(r"[A-Z][A-Za-z0-9]*[a-z][A-Z]")
_OWNER = pattern(r"\b([A-Z]\w*[a-z]\w*)(?:\.|::|#)\w+[?!]?$")
_IS_CODE = pattern(r"[A-Za-z0-9]_[A-Za-z]|[a-z][A-Z]")
_HIDDEN = pattern(r"`[^`\n]*`|\b\w++://\S+")

_REPOSITORY = pattern(
    r"(?i)(?<![\w./-])([\w./-]++)[`*]* (?:repo|repository)\b|\b(?:repo|repository)[*:]* [*`]+([\w./-]+)"
    r"|(?:github|gitlab)\.com/[\w.-]+/([\w.-]+)|\bin `?((?:\.\.|~)/[\w./-]+|[\w-]+/[\w-]+(?=`? (?:commit|at|@)))"
)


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
        if symbol := _symbol(written, noun_before(before) or noun_after(after)[0], is_quoted=bool(match[1])):
            found.append(_mention(*symbol, before=before, after=after))
    # The last part of `Ledger.total()` may be any class's, so its own class must be there too.
    methods = [one for one in found if one.form == Form.FUNCTION and one.stance == Stance.THERE]
    owners = [owner[1] for one in methods if one.name != one.word and (owner := _OWNER.search(one.name))]
    found += [Mention(form=Form.TYPE, name=name, word=name, stance=Stance.THERE) for name in owners]
    return tuple(dict.fromkeys(found))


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
    label = f"{heading.rstrip(':')}: "
    text = label + text if labels_absent(label) else text
    return [one for one in mentions(text) if one.stance == Stance.ABSENT] if may_deny(text) else []


@memo
def _may_be_symbol(word: str) -> bool:
    """A quick test, since most entries name no symbol and words repeat far more often than entries do."""
    return bool(_MAY_NAME.search(word)) and ("/" not in word or "::" in word or "`/`" in word or "()" in word)


def _without_code(text: str) -> str:
    """The same offsets, with code and links blanked so that their words are not read as prose."""
    return _HIDDEN.sub(lambda span: f"`{'_' * (len(span[0]) - 2)}`", text)


def _mention(form: Form, name: str, word: str, *, before: str, after: str) -> Mention:
    return Mention(form=form, name=name, word=word, stance=stance_on(form, word, before, after))


def _file_names(text: str) -> list[str]:
    return [one.name for one in references(text) if one.kind == ReferenceKind.PATH and "." in one.name]


@lru_cache(maxsize=1024)
def _symbol(written: str, noun: str, is_quoted: bool) -> tuple[Form, str, str] | None:
    """The form, name and word of a piece of text that reads as a name in the code. `noun` stands beside it."""
    if written.startswith("-") and (flag := _FLAG.fullmatch(written)):
        return Form.FLAG, flag[1], flag[2]
    if " " in written and (script := _SCRIPT.fullmatch(written)):
        return Form.SCRIPT, script[1], script[1]
    if "::" in written and (test := _TEST_ID.fullmatch(written)):
        return Form.TEST, test[1], test[1]
    if NOUNS.get(noun) == Form.SCRIPT and is_quoted and re.fullmatch(r"[\w:-]+", written):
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
    if NOUNS.get(noun) in (Form.FUNCTION, Form.TYPE):
        return NOUNS[noun]
    if _IS_TYPE.match(word):
        return Form.TYPE
    return Form.NAME if _IS_CODE.search(word) else None


@lru_cache(maxsize=1024)
def is_about_another_repository(text: str, own_name: str) -> bool:
    """Whether a text places what it says in a repository that is not called `own_name`."""
    named = _REPOSITORY.finditer(text, 0, READ)
    ours = {own_name.lower(), *"this the our a same current local git main whole entire in to of".split()}
    names = (match[match.lastindex or 0].lower().removesuffix(".git") for match in named)
    return any(ours.isdisjoint(name.split("/")) for name in names)
