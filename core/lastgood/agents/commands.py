"""What an agent's shell command may do. The hook's fast path imports this module, so it imports nothing slow."""

import re

from lastgood.checks import is_check

_LONGEST = 100_000  # characters of a command that are looked at
_HERE_DOCUMENT = r"(?ms)<<-?\s*(['\"]?)(\w+)\1([^\n]*)\n.*?(?:^\s*\2$|\Z)"
_PIECE = r"""(?s)((?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[<>]&|&>|[^;&|\n()`])++)|(&&|.)"""
_READERS = frozenset(
    """[ basename cat cd cut date df diff dirname du echo export false file find grep head jq ls nl printf ps
    pwd realpath rg sed sleep sort stat tail test tr tree true type uname uniq wc which""".split()
)
_GIT_READERS = frozenset(
    "blame branch diff fetch grep log ls-files push remote rev-parse show status".split()
)
_WRITING_OPTIONS = frozenset("--in-place --fix --write -delete -exec format".split())
# These may write files, but run no check.
_WRITERS = frozenset("awk chmod cp curl git lastgood ln mkdir mv patch pip rm rmdir tar tee touch".split())


def split(line: str) -> tuple[list[str], set[str]]:
    """A line's simple commands, and the operators between them."""
    line = line[:_LONGEST].replace("\\\n", " ").strip()
    if not any(letter in line for letter in ";&|\n()`"):
        return [line] if line else [], set()
    pieces = re.findall(_PIECE, re.sub(_HERE_DOCUMENT, r"<<\3", line) if "<<" in line else line)
    commands = [command.strip() for command, _ in pieces if command.strip()]
    return commands, {operator for _, operator in pieces if operator}


def mentions_check(line: str) -> bool:
    return any(map(is_check, split(line)[0]))


def _only_reads(command: str) -> bool:
    program, *arguments = command.split()
    edits_in_place = program == "sed" and any(word.startswith(("-i", "-Ei")) for word in arguments)
    redirects = ">" in command.replace("2>&1", "").replace(">/dev/null", "").replace("> /dev/null", "")
    if edits_in_place or redirects or not _WRITING_OPTIONS.isdisjoint(arguments):
        return False
    if program == "git":
        return not _GIT_READERS.isdisjoint(arguments[:1])
    return program in _READERS or is_check(command)


def may_write(line: str) -> bool:
    """False only where the line plainly changes no file of the project."""
    return not all(map(_only_reads, split(line)[0]))


def may_hide_checks(line: str) -> bool:
    """Whether it runs any program that could run a check unseen, as a script or `ssh` can."""
    others = (command.split() for command in split(line)[0] if not is_check(command))
    return any(words[0].rpartition("/")[2] not in _READERS | _WRITERS or "-exec" in words for words in others)


def named_files(line: str, suffixes: tuple[str, ...]) -> list[str]:
    words = (word.strip("'\"()") for word in line[:_LONGEST].replace(">", " ").replace(";", " ").split())
    return [word for word in words if word.lower().endswith(suffixes)]
