"""Commits that plainly cover a claim which cites nothing."""

import re
from collections.abc import Collection, Iterator, Sequence

from lastgood.memo import memo
from lastgood.model.checkpoint import Entry
from lastgood.model.code_state import SOURCE_ENDINGS, is_document
from lastgood.model.repository import Commit
from lastgood.patterns import pattern
from lastgood.repo.code import Code
from lastgood.repo.log import Message
from lastgood.repo.receipts import file_content
from lastgood.vocabulary.cues import gist

_MAX_DIFFED = 12  # commits whose diffs are read
_MAX_DIFFED_FILES = 25  # a commit of more files covers nothing plainly
_COVERED = 0.8  # the share of a claim's words that a line of the commit has
_ABOUT_IT = 0.4  # the share of that line's words that the claim has
_MAX_NAME_WORDS = 4  # a longer claim is not told by one name
_MIN_WORDS = 2
_MIN_LETTERS = 7
# As in "fix(auth): " or "Step 2: ".
_PREFIX = pattern(r"^(?:(fix)|\w+)(?:\(([^)]*)\))?!?: |\(#\d+\)$|^\W*(?:T\d+|(?:Step|Task|Phase) [\d.]+:) ")
_ANY_WORK = (
    "add implement create build write make new support done complete finish update change set up feature"
)
_ABOUT_DOCUMENTS = pattern(r"(?i)\b(?:doc|readme|guide|changelog|spec|wrote|write|prompt|skill)|文档|文件")
_NOT_SOURCE = pattern(r"(?i)test|spec|^docs/|\.min\.js$")
_UNDOES = pattern(r"(?i)\b(?:revert|remov|delet|drop|disabl|undo)")
_NOT_THE_WORK = pattern(r"(?i)\b(?:wip|todo|attempt|try|start|begin|plan|stub|prepare)\b")
_DEFINITION = pattern(
    r"(?m)^\+.*?\b(?:def|function|func|fn|fun|class|struct|interface|const) +(?:\([^)]*\) *)?(\w+)"
)


@memo
def subject_words(text: str) -> frozenset[str]:
    """The words that say which work is meant."""
    return gist(_PREFIX.sub(r"\1 \2 ", text)) - gist(_ANY_WORK)


def covering_commits(code: Code, claims: Sequence[Entry]) -> dict[str, Commit]:
    """By entry key: the newest commit whose message, or one of whose new definitions, says what the claim says."""
    wanted = {entry.key: entry.text for entry in claims if _says_enough(entry.text)}
    if not (wanted and code.head):
        return {}
    messages = [one for one in code.log.recent if not _NOT_THE_WORK.search(one.commit.subject)]
    covered = _by_message(code, wanted, messages)
    short = {key: text for key, text in wanted.items() if len(subject_words(text)) <= _MAX_NAME_WORDS}
    if rest := {key: text for key, text in short.items() if key not in covered}:
        defined = list(_definitions(code, [one.commit for one in messages[:_MAX_DIFFED]], rest.values()))
        covered |= {key: commits[0] for key, commits in _match(rest, defined).items()}
    return covered


def _by_message(code: Code, claims: dict[str, str], messages: list[Message]) -> dict[str, Commit]:
    found = _match(claims, [(one.commit, line) for one in messages for line in one.text.split("\n") if line])
    files = code.log.files_of(list({commit.id for commits in found.values() for commit in commits}))
    covered = {}
    for key, commits in found.items():
        if commit := next((one for one in commits if _holds_work(code, files[one.id], claims[key])), None):
            covered[key] = commit
    return covered


def _says_enough(claim: str) -> bool:
    """In Chinese and Japanese each character counts as a word."""
    words = subject_words(claim)
    return len(words) >= _MIN_WORDS and sum(map(len, words)) >= _MIN_LETTERS


def _holds_work(code: Code, paths: list[str], claim: str) -> bool:
    """A commit of checkpoints or documents may well repeat a claim about the code, and does not back it."""
    return any(
        code.is_code(path) and (_ABOUT_DOCUMENTS.search(claim) or not is_document(path)) for path in paths
    )


def _match(claims: dict[str, str], lines: list[tuple[Commit, str]]) -> dict[str, list[Commit]]:
    """By key: the commits with a line that has most of the claim's words, in the order given."""
    holders: dict[str, list[int]] = {}
    for at, (_, line) in enumerate(lines):
        for word in subject_words(line):
            holders.setdefault(word, []).append(at)
    found = {}
    for key, claim in claims.items():
        words = subject_words(claim)
        known = [word for word in words if word in holders]
        if len(known) < _COVERED * len(words):
            continue
        places = sorted({at for word in known for at in holders[word]})
        found[key] = [
            commit for commit, line in map(lines.__getitem__, places) if _covers(commit, line, claim)
        ]
    return {key: commits for key, commits in found.items() if commits}


def _covers(commit: Commit, line: str, claim: str) -> bool:
    """Two words, such as "error handling", are too common to be taken from anything but the subject."""
    claimed, said = subject_words(claim), subject_words(line)
    shared = len(claimed & said)
    if len(claimed) == _MIN_WORDS and (line != commit.subject or len(said) > 2 * _MIN_WORDS):
        return False
    is_same_work = shared >= _COVERED * len(claimed) and shared >= _ABOUT_IT * len(said)
    return is_same_work and bool(_UNDOES.search(line)) == bool(_UNDOES.search(claim))


def _definitions(code: Code, recent: list[Commit], claims: Collection[str]) -> Iterator[tuple[Commit, str]]:
    """The names that each commit defines, as words: `darkModeToggle` gives "dark mode toggle".

    Diffs are slow, so only the files that have all the words of some claim are compared.
    """
    files = code.log.files_of([commit.id for commit in recent])
    commits = {commit.id: commit for commit in recent if len(files[commit.id]) <= _MAX_DIFFED_FILES}
    paths = []
    for path in {path for id in commits for path in files[id]}:
        if path.endswith(SOURCE_ENDINGS) and code.is_code(path) and not _NOT_SOURCE.search(path):
            text = (file_content(code.git, path) or b"").lower()
            if any(all(word.encode() in text for word in subject_words(claim)) for claim in claims):
                paths.append(path)
    if not paths:
        return
    flags = ("--stdin", "-p", "-U0", "--root", "-M", "--no-ext-diff", "--no-textconv", "--no-color")
    stdin = "".join(f"{id}\n" for id in commits)
    output = code.git.run("diff-tree", *flags, "--", *paths, stdin=stdin, may_fail=True) or ""
    parts = re.split(r"(?m)^([0-9a-f]{40,64})$", output)[1:]
    for id, patch in zip(parts[::2], parts[1::2], strict=True):
        for name in dict.fromkeys(_DEFINITION.findall(patch)):
            yield commits[id], re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name)
