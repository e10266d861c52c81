"""The paths, commits and commands that a text mentions."""

import copy
import re

from lastgood.checks import RUNNERS, TOOLS
from lastgood.memo import memo
from lastgood.model.repository import Reference, ReferenceKind
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import READ, cues
from lastgood.vocabulary.lexicon import tokens

_URL = pattern(r"\b[a-z]{2,8}://[^\s)>\]`]+|\b[\w.-]{1,60}@[\w.-]+:\S+")
_WORD = pattern(r"[^\s`\"'“”‘’(),;|=（）、，。：；「」【】→]+")
_PATH = pattern(
    r"([\w.@+~/\[\]-]+?)(?:(?::L?|#L)(\d{1,9})(?:[-–]L?(\d{1,9})|:\d+)?|::.*|#[\w-]*|:[A-Za-z_].*)?$"
)
_HEX = pattern(
    r"(?<![\w/#:=$-])(?<!\w\.)(?=[a-f]*\d)(?:[0-9a-f]{40}|[0-9a-f]{7,12})(?![\w/-]|\.\w|…|\.\.\.)", re.ASCII
)
_SUBJECT = pattern(r"`? (?:feat|fix|docs|chore|refactor|test|perf)(?:\([\w-]+\))?!?: ")
# Before digits alone, which are mostly a number.
_SAYS_COMMIT = pattern(r"(?i)(?:\bcommit[`*:( ]+|\b(?:landed|committed|squashed) (?:\S+ ){0,6}(?:in|as) `?)$")
_ANY_HEX = pattern(r"[0-9a-f][0-9a-f]{6}")  # with a plain class in front, the search skips ahead
_IN_OTHER_REPOSITORY = pattern(r"\w/[\w.-]+ ?[@#] ?$")
_MADE_UP = pattern(r"\.\w{1,4}/|NNN|XXX|YYYY|\b(?:foo|bar|path/to)\b")
_CODE_SPAN = pattern(r"(`+)([^\n]{2,300}?)\1")
_LONGEST_PATH = 300
_BEFORE, _AROUND = 60, 40  # characters beside a path or a hash that can say what it is
_IMAGE_ID_LENGTH = 12  # as Docker prints its ids
_NOT_OURS = ("foreign", "rewritten", "pinned")
_EXCUSES = ("gone", "undone")
_LINE_AFTER = pattern(r"`?,? \(?(?:at |on )?lines? (\d{1,9})(?:[-–](\d{1,9}))?")
_IS_THERE = pattern(
    r"(?i)\b(?:(?:removed|deleted|dropped|replaced) \S.{0,40} (?:from|in)|(?:moved|renamed|extracted) \S.{0,50} (?:to|into)"
    r"|added|created|wrote|edited|updated|modified|(?:implemented|fixed) in) [`*]*$"
)
_THEN = pattern(r"\W*(?:and |but )?(?:since|then|later|now|temp|scratch|generated)")
_SUFFIXES = frozenset(
    """py pyi js jsx mjs cjs ts tsx mts rs go java kt kts swift c h cc cpp hpp cs rb php sh bash ps1 lua ex
    exs hs lean dart scala r sql proto vue svelte css scss html md mdx rst txt json jsonl yaml yml toml
    ini cfg conf xml lock gradle tf tex ipynb bats csv zig""".split()
)
_PROGRAMS = frozenset(tokens(f"{RUNNERS}|{TOOLS}"))
_COMMAND = pattern(
    rf"\b(?:(?:{RUNNERS})|(?:{TOOLS}) (?:run [\w:-]+|test|build|check|vet|lint|clippy))\b"
    r"(?: (?:-[\w=-]+|[\w.:-]*[/.][\w./:-]*\w|\./\.\.\.|\.(?= )|check\b|tests?\b(?! pass)))*"
)


@memo
def references(text: str) -> tuple[Reference, ...]:
    text = text[:READ]
    if "://" in text or "@" in text:
        text = _URL.sub(" ", text)
    found = _paths(text)
    if _ANY_HEX.search(text):
        found += filter(None, map(_commit, _HEX.finditer(text)))
    return tuple(dict.fromkeys(found) if len(found) > 1 else found)


@memo
def _path_in(word: str) -> Reference | None:
    word = word.removeprefix("**").rstrip(".:!?").removesuffix("**").rstrip(".:")
    if word.count("[") != word.count("]") or (word[:1], word[-1:]) == ("[", "]"):
        word = word.strip("[]")
    match = _PATH.match(word)
    if not match or word.startswith(("/", "~", "@", "-")) or "..." in word:
        return None
    name = match[1].removeprefix("./")
    stem, _, suffix = name.rpartition("/")[2].rpartition(".")
    is_file = bool(stem) and suffix.lower() in _SUFFIXES
    if not name or not (is_file or "/" in name):
        return None
    firm = is_file and not _MADE_UP.search(name.lstrip("."))
    line, end_line = int(match[2] or 0), int(match[3] or 0)
    return Reference(kind=ReferenceKind.PATH, name=name, line=line, end_line=end_line, firm=firm)


def _is_excused(text: str, start: int, end: int) -> bool:
    """Only the clause around a path can excuse it. In "removed the flag from x.py", x.py is still there."""
    found = cues(text)
    if "foreign" in found or found.isdisjoint(_EXCUSES):
        return "foreign" in found
    before = text[max(0, start - _BEFORE) : start].rpartition(". ")[2]
    after = text[end : end + _AROUND].partition(". ")[0]
    if _IS_THERE.search(before):
        return bool(_THEN.match(after)) and not cues(after).isdisjoint(_EXCUSES)
    return not cues(before + after).isdisjoint(_EXCUSES)


def _paths(text: str) -> list[Reference]:
    paths, end = [], 0
    chunks = [chunk for chunk in text.split() if "/" in chunk or "." in chunk[:-1]]
    for word in _WORD.findall(" ".join(chunks)):
        if "." not in word and "/" not in word:
            continue
        start = text.find(word, end)
        end = start + len(word)
        if len(word) > _LONGEST_PATH or text[end : end + 1] == "(" or not (path := _path_in(word)):
            continue
        if not path.line and (lines := _LINE_AFTER.match(text, end)):
            path = copy.replace(path, line=int(lines[1]), end_line=int(lines[2] or 0))
        if path.firm and _is_excused(text, start, end):
            path = copy.replace(path, firm=False)
        paths.append(path)
    return paths


def _commit(match: re.Match[str]) -> Reference | None:
    """The commit that a run of hex digits names, unless the words before it say that it is something else."""
    text, name = match.string, match[0]
    before = text[max(0, match.start() - _AROUND) : match.start()].replace("_", " ")
    label = [word for word in before.split() if any(map(str.isalpha, word))][-2:]
    if _SUBJECT.match(text, match.end()):
        label = ["commit"]  # it is a line of `git log --oneline`
    if _names_a_digest(label):
        return None
    if name.isdigit() and label != ["commit"] and not _SAYS_COMMIT.search(text, 0, match.start()):
        return None
    is_plain = not label or label[-1].lower() in ("in", "at", "as", "see") or before.endswith(("(", "`", "@"))
    is_commit = "commit" in cues(" ".join(label)) or (is_plain and len(name) != _IMAGE_ID_LENGTH)
    is_ours = cues(text).isdisjoint(_NOT_OURS) and not _IN_OTHER_REPOSITORY.search(before.rstrip())
    return Reference(kind=ReferenceKind.COMMIT, name=name, firm=is_commit and is_ours)


def _names_a_digest(label: list[str]) -> bool:
    """As "image", "run id" and "checksum" do, but not "commit hash"."""
    words = " ".join(label)
    if "commit" in words.lower() or "digest" not in cues(words):
        return False
    return "digest" in cues(label[-1]) or "commit" not in cues(words)


@memo
def commands(text: str) -> tuple[str, ...]:
    """What could be a command: code spans, and known checks written without backticks. Likeliest first."""
    text = text[:READ]
    spans = [span.strip() for _, span in _CODE_SPAN.findall(text)]
    if len(spans) > 1:
        spans.sort(key=lambda span: (not _COMMAND.search(span), " " not in span))
    prose = _CODE_SPAN.sub("", text)
    return (*spans, *(() if _PROGRAMS.isdisjoint(tokens(prose)) else _COMMAND.findall(prose)))
