"""What an agent's shell command may do. The hook's fast path imports this module, so it imports nothing slow."""

import os

from lastgood.checks import is_check, simple_commands

_LONGEST = 100_000  # characters of a command that are looked at
_READERS = frozenset(
    """[ basename cat cd cut date df diff dirname du echo env false file find grep head jq less ls nl printf ps
    pwd realpath rg sed sleep sort stat tail test tr tree true type uname uniq wc which""".split()
)
_GIT_READERS = frozenset(
    "blame branch diff fetch grep log ls-files push remote rev-parse show status".split()
)
_WRITING_OPTIONS = frozenset("--in-place --fix --write -delete -exec format".split())
# Each of these can run a check that the command does not name.
_INDIRECT = frozenset(
    """act bash docker docker-compose eval gh hatch invoke just kubectl make nix nohup nox podman poe pre-commit
    prek rake screen sh ssh sudo task tmux tox watch xargs zsh""".split()
)
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun")


def _commands(line: str) -> list[list[str]]:
    """The words of each simple command, roughly. What follows a here-document is taken for commands too."""
    return [words for command in simple_commands(line[:_LONGEST]) if (words := command.lstrip("({").split())]


def mentions_check(line: str) -> bool:
    return any(is_check(" ".join(words).rstrip(")} &")) for words in _commands(line))


def may_write(line: str) -> bool:
    """False only where the line plainly changes no file of the project."""
    if ">" in line.replace("2>&1", "").replace(">/dev/null", "").replace("> /dev/null", ""):
        return True
    return not all(map(_only_reads, _commands(line)))


def _only_reads(words: list[str]) -> bool:
    program, *arguments = words
    edits_in_place = program == "sed" and any(word.startswith(("-i", "-Ei")) for word in arguments)
    if edits_in_place or not _WRITING_OPTIONS.isdisjoint(arguments):
        return False
    if program == "git":
        return not _GIT_READERS.isdisjoint(arguments[:1])
    return program in _READERS or is_check(" ".join(words))


def may_hide_checks(line: str) -> bool:
    """Whether it runs a script or another shell, in which a check may run unseen."""
    for words in _commands(line.partition("<<")[0]):
        name = os.path.basename(words[0])
        is_script = words[0].startswith(("./", "scripts/", "bin/")) or name.endswith(".sh")
        is_indirect = name in _INDIRECT or (name in _SCRIPT_RUNNERS and words[1:2] == ["run"])
        if (is_script or is_indirect) and not is_check(" ".join(words)):
            return True
    return False


def named_files(line: str, suffixes: tuple[str, ...]) -> list[str]:
    words = (word.strip("'\"()") for word in line[:_LONGEST].replace(">", " ").replace(";", " ").split())
    return [word for word in words if word.lower().endswith(suffixes)]
