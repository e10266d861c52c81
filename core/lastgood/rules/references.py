"""The paths, commits and commands that a text mentions."""

import re

from lastgood.checks import RUNNERS, TOOLS
from lastgood.memo import memo
from lastgood.model import Reference
from lastgood.patterns import pattern
from lastgood.words.cues import READ, cues

_URL = pattern(r"\b[a-z]{2,8}://[^\s)>\]`]+|\b[\w.-]{1,60}@[\w.-]+:\S+")
_WORD = pattern(r"[^\s`\"'“”‘’(),;|=（）、，。：；「」【】→]+")
_PATH = pattern(
    r"([\w.@+~/\[\]-]+?)(?:(?::L?|#L)(\d{1,9})(?:[-–]L?(\d{1,9})|:\d+)?|::.*|#[\w-]*|:[A-Za-z_].*)?$"
)
_HEX = pattern(
    r"(?<![\w/#:=$-])(?<!\w\.)(?=[a-f]*\d)(?:[0-9a-f]{40}|[0-9a-f]{7,12})(?![\w/-]|\.\w|…|\.\.\.)", re.ASCII
)
_LINE_AFTER = pattern(r"`?,? \(?(?:at |on )?lines? (\d{1,9})(?:[-–](\d{1,9}))?")
_IS_THERE = pattern(
    r"(?i)\b(?:(?:removed|deleted|dropped|replaced) \S.{0,40} (?:from|in)"
    r"|added|created|wrote|edited|updated|modified|(?:implemented|fixed) in) [`*]*$"
)
_THEN = pattern(r"\W*(?:and |but )?(?:since|then|later|now|temp|scratch|generated)")
_SUFFIXES = frozenset(
    """py pyi js jsx mjs cjs ts tsx mts rs go java kt kts swift c h cc cpp hpp cs rb php sh bash ps1 lua ex
    exs hs lean dart scala r sql proto vue svelte css scss html md mdx rst txt json jsonl yaml yml toml
    ini cfg conf xml lock gradle tf tex ipynb bats csv zig""".split()
)
_COMMAND = pattern(
    rf"\b(?:(?:{RUNNERS})|(?:{TOOLS}) (?:run [\w:-]+|test|build|check|vet|lint|clippy))\b"
    r"(?: (?:-[\w=-]+|[\w.:-]*[/.][\w./:-]*\w|\./\.\.\.|\.(?= )|check\b|tests?\b(?! pass)))*"
)


@memo
def references(text: str) -> tuple[Reference, ...]:
    text = _URL.sub(" ", text[:READ]) if "://" in text or "@" in text else text[:READ]
    found = [*_paths(text), *_commits(text)]
    return tuple(dict.fromkeys(found))


def _paths(text: str) -> list[Reference]:
    paths = []
    for word in _WORD.finditer(text) if "." in text or "/" in text else ():
        raw = word[0]
        if len(raw) > 300 or ("." not in raw and "/" not in raw):
            continue
        raw = raw.removeprefix("**").rstrip(".:!?").removesuffix("**").rstrip(".:")
        if raw.count("[") != raw.count("]") or (raw[:1], raw[-1:]) == ("[", "]"):
            raw = raw.strip("[]")
        match = _PATH.match(raw)
        if (
            not match
            or raw.startswith(("/", "~", "@", "-"))
            or "..." in raw
            or text[word.end() : word.end() + 1] == "("
        ):
            continue
        name = match[1].removeprefix("./")
        stem, _, suffix = name.rpartition("/")[2].rpartition(".")
        is_file = bool(stem) and suffix.lower() in _SUFFIXES
        if not name or not (is_file or "/" in name):
            continue
        lines = (
            match.groups()[1:]
            if match[2]
            else after.groups()
            if (after := _LINE_AFTER.match(text, word.end()))
            else (0, 0)
        )
        # Only the clause around a path can excuse it. In "removed the flag from x.py", x.py is still there.
        before = text[max(0, word.start() - 60) : word.start()].rpartition(". ")[2]
        after_path = text[word.end() : word.end() + 40].partition(". ")[0]
        if _IS_THERE.search(before):
            before, after_path = "", after_path if _THEN.match(after_path) else ""
        around = before + after_path
        firm = is_file and not cues(around) & {"gone", "undone"} and "foreign" not in cues(text)
        firm = firm and not re.search(r"\.\w{1,4}/|NNN|XXX|YYYY|\b(?:foo|bar|path/to)\b", name.lstrip("."))
        paths.append(Reference("path", name, int(lines[0] or 0), int(lines[1] or 0), firm))
    return paths


def _commits(text: str) -> list[Reference]:
    commits = []
    for match in _HEX.finditer(text):
        before = text[max(0, match.start() - 40) : match.start()].replace("_", " ").split()
        last = [word for word in before if any(map(str.isalpha, word))][-2:]
        called_commit = "commit" in cues(" ".join(last))
        if (
            "digest" in cues(" ".join(last[-1:])) or ("digest" in cues(" ".join(last)) and not called_commit)
        ) and "commit" not in " ".join(last).lower():
            continue
        if match[0].isdigit() and not (last and last[-1].strip("`*:(").lower() == "commit"):
            continue
        plain = not last or last[-1].lower() in ("in", "at", "as", "see") or text[match.start() - 1] in "(`@"
        firm = (called_commit or (plain and len(match[0]) != 12)) and not cues(text) & {
            "foreign",
            "rewritten",
        }
        commits.append(
            Reference(
                "commit", match[0], firm=firm and not re.search(r"\w/[\w.-]+ ?[@#] ?$", " ".join(before))
            )
        )
    return commits


@memo
def commands(text: str) -> tuple[str, ...]:
    """What could be a command: code spans, and known checks written without backticks. Likeliest first."""
    text = text[:READ]
    spans = [span.strip() for _, span in re.findall(r"(`+)([^\n]{2,300}?)\1", text)]
    spans.sort(key=lambda span: (not _COMMAND.search(span), " " not in span))
    return (*spans, *_COMMAND.findall(re.sub(r"`[^`]*`", "", text)))
