"""Where names are in the code. The files that are cited or changed are read first, and git searches once for the rest."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import batched, filterfalse, takewhile

from msgspec import Struct

from lastgood.analysis.stance import Form
from lastgood.analysis.symbols import Mention
from lastgood.model.code_state import is_document
from lastgood.patterns import pattern
from lastgood.repo.code import Code
from lastgood.repo.receipts import file_content

_MAX_READ = 3000  # files that git does not search
_MAX_LINE = 1000  # characters; a longer line is data
_MAX_TRIED = 50  # occurrences of one name in one file
_PER_PATTERN = 200  # names in one regular expression, which has a limit of size
_MAX_NAMED = 1000  # files on git's command line; above that it searches them all
_STUB_LINES = 4
_PLAIN_OUTPUT = ("-z", "-I", "--line-number", "--no-column", "--full-name", "--no-textconv", "--no-color")
_PROSE = (".md", ".mdx", ".markdown", ".rst", ".adoc", ".log")
_PROMPTS = pattern(r"(?:^|/)(?:commands|skills|agents|prompts|workflows)/")
_WORD_CHARACTER = pattern(r"\w", re.ASCII)
_COMMENT = pattern(r"\s*(?:#(?![\[!]|\w)|//|/\*|\* |-- |<!--)")
_DECLARES = pattern(
    r"\b(?:def|defp|function\*?|func|fn|fun|sub|class|struct|enum|interface|type|trait|protocol|object|record|module"
    r"|const|let|var|val|theorem|lemma)\s+(?:\([^)]*\)\s*|self\.)?$"
)
_SIGNATURE_START = pattern(
    r"\s*(?!(?:if|for|while|return|else|switch|await|new)\b)(?:[\w<>\[\],*&:?]+\s+)*[*&]?"
)
_SIGNATURE_END = pattern(r"\s*\([^;]*\)[^;=()]*\{\s*\}?\s*$")
_STUB = pattern(r"(?i)not.?implemented|unimplemented|\btodo\b|\bstub\b|placeholder")


class Hit(Struct, frozen=True, kw_only=True):
    path: str
    line: int
    is_definition: bool


class _Name(Struct, frozen=True, cache_hash=True):
    form: Form
    word: str

    @property
    def spellings(self) -> tuple[str, ...]:
        """Argument parsers and serialisers derive one spelling from another."""
        if self.form not in (Form.FLAG, Form.NAME):
            return (self.word,)
        word = self.word.removeprefix("no-")
        parts = re.split(r"[_-]|(?<=[a-z])(?=[A-Z])", word)
        pascal = "".join(part.capitalize() for part in parts)
        derived = ("_".join(parts).lower(), "-".join(parts).lower(), pascal, pascal[:1].lower() + pascal[1:])
        return tuple(dict.fromkeys((self.word, word, *derived)))


def _spellings(names: Iterable[_Name]) -> set[str]:
    return {spelling for name in names for spelling in name.spellings}


class SymbolSearch:
    def __init__(self, code: Code) -> None:
        self.code = code
        self._anywhere: dict[_Name, Hit | None] = {}
        self._texts: dict[str, str] = {}

    def in_files(self, mention: Mention, paths: Iterable[str]) -> Hit | None:
        """The name's definition in these files, or else a use of it."""
        name, best = _Name(mention.form, mention.word), None
        for path in paths:
            hit = None if self.code.is_checkpoint(path) else self._in_file(name, path)
            if hit and hit.is_definition:
                return hit
            best = best or hit
        return best

    def text(self, path: str) -> str:
        """Empty for a file that is binary, unreadable or outside the project."""
        if path not in self._texts:
            content = file_content(self.code.git, path) or b""
            self._texts[path] = "" if b"\0" in content else content.decode(errors="replace")
        return self._texts[path]

    def _in_file(self, name: _Name, path: str) -> Hit | None:
        text, best = self.text(path), None
        for spelling in name.spellings:
            at = -1
            for _ in range(_MAX_TRIED):
                if (at := text.find(spelling, at + 1)) < 0:
                    break
                start = text.rfind("\n", 0, at) + 1
                line = text[start : at + _MAX_LINE].partition("\n")[0]
                defines = _judge_line(name, line, at - start, at - start + len(spelling))
                if defines or (defines is not None and best is None):
                    best = Hit(path=path, line=text.count("\n", 0, at) + 1, is_definition=defines)
                if defines:
                    return best
        return best

    def anywhere(self, wanted: Collection[Mention]) -> dict[Mention, Hit | None]:
        """Search the whole project. Where git cannot answer, the names are left out."""
        names = {mention: _Name(mention.form, mention.word) for mention in wanted}
        if new := set(names.values()) - self._anywhere.keys():
            self._anywhere |= self._search(new)
        return {mention: self._anywhere[name] for mention, name in names.items() if name in self._anywhere}

    def _search(self, names: set[_Name]) -> dict[_Name, Hit | None]:
        code = self.code
        if code.git.is_repository and code.state is None:
            return {}
        if code.state:  # the state leaves out an agent's own scripts
            scripts = (path for path in code.dirty_paths or () if not code.is_code(path))
            paths = [*code.state.changed, *scripts]
        else:
            paths = code.listing.strip("\n").split("\n")
        found = self._best(names, self._read_lines(paths[:_MAX_READ], names))
        rest = {name for name in names if name not in found or not found[name].is_definition}
        scope = "--recurse-submodules" if code.submodules else "--no-recurse-submodules"
        lines = self._grep(_spellings(rest), scope) if rest and code.state else []
        found |= self._best(rest, lines or ())
        if lines is None or len(paths) > _MAX_READ:
            return dict(found)
        return {name: found.get(name) or self._named_file(name) for name in names}

    def _named_file(self, name: _Name) -> Hit | None:
        """A module, a script or a folder may have the name, which its content then need not repeat."""
        if name.form in (Form.FUNCTION, Form.FLAG):
            return None
        listing = self.code.listing
        for match in re.finditer(rf"{re.escape(name.word)}(?=[./\n])", listing):
            start, end = listing.rfind("\n", 0, match.start()) + 1, listing.find("\n", match.end())
            if listing[match.start() - 1] in "/.\n" and not self.code.is_checkpoint(listing[start:end]):
                return Hit(path=listing[start:end], line=0, is_definition=False)
        return None

    def _read_lines(self, paths: list[str], names: set[_Name]) -> Iterator[tuple[str, int, str]]:
        spellings = _spellings(names)
        for path in filterfalse(self.code.is_checkpoint, paths):
            text = self.text(path)
            if present := [spelling for spelling in spellings if spelling in text]:
                for number, line in enumerate(text.split("\n"), 1):
                    if any(spelling in line for spelling in present):
                        yield path, number, line

    def _grep(
        self, words: Collection[str], *where: str, may_fail: bool = False
    ) -> list[tuple[str, int, str]] | None:
        """The path, number and text of each line that has one of the words. None if git cannot say."""
        either = ("|".join(map(re.escape, batch)) for batch in batched(words, _PER_PATTERN, strict=False))
        git, grep = self.code.git, ("grep", *_PLAIN_OUTPUT, "-f", "-")
        patterns = "".join(rf"\b(?:{one})\b" + "\n" for one in either)
        output = git.run(*grep, "-P", *where, stdin=patterns, fine=(0, 1), may_fail=True)
        if output is None:  # this git was built without Perl's expressions, which are much faster
            output = git.run(*grep, "-Fw", *where, stdin="\n".join(words), fine=(0, 1), may_fail=may_fail)
        if output is None:
            return None
        rows = re.findall(r"([^\0]*)\0(\d+)\0(.*)\n", output)
        return [(path, int(number), line) for path, number, line in rows]

    def _best(self, names: set[_Name], lines: Iterable[tuple[str, int, str]]) -> dict[_Name, Hit]:
        """For each name: the line that defines it, or else the first that uses it."""
        spelt: dict[str, list[_Name]] = {}
        for name in names:
            for spelling in name.spellings:
                spelt.setdefault(spelling, []).append(name)
        best: dict[_Name, Hit] = {}
        for path, number, line in lines:
            if self.code.is_checkpoint(path):
                continue
            for spelling, start in _words_of(line, spelt):
                for name in spelt[spelling]:
                    defines = _judge_line(name, line, start, start + len(spelling))
                    if _only_describes(path, name):
                        continue
                    if defines is not None and (name not in best or defines > best[name].is_definition):
                        best[name] = Hit(path=path, line=number, is_definition=defines)
        return best

    def is_real_definition(self, hit: Hit | None) -> bool:
        return hit is not None and hit.is_definition and not self.is_stub(hit.path, hit.line)

    def is_stub(self, path: str, line: int) -> bool:
        """Whether a definition, or without a line a whole file, only holds a place."""
        lines = self.text(path).split("\n")
        text = "\n".join(takewhile(str.strip, lines[line - 1 : line + _STUB_LINES]) if line else lines)
        return not text.strip() or bool(_STUB.search(text))

    def words_at(self, commits: Collection[str], words: Collection[str]) -> set[str]:
        """Which of these words one of these commits had, in code that has changed since."""
        code = self.code
        committed = (
            path for commit in commits for path, (then, _) in (code.diff(commit) or {}).items() if then
        )
        changed = {*committed, *(code.dirty_paths or ())}
        paths = {path for path in changed if not (code.is_checkpoint(path) or is_document(path))}
        if not (commits and words and paths):
            return set()
        where = ("--no-recurse-submodules", "--only-matching", *commits, "--")
        rows = self._grep(words, *where, *(paths if len(paths) < _MAX_NAMED else ()), may_fail=True)
        return {word for place, _, word in rows or () if place.partition(":")[2] in paths}


def _words_of(line: str, wanted: Collection[str]) -> Iterator[tuple[str, int]]:
    """The wanted words of a line with their offsets. A flag or a script's name may have `-` and `:` in it."""
    for shape in (r"[\w$]+", r"\w+(?:-\w+)+", r"[\w-]+(?::[\w-]+)+"):
        for match in re.finditer(shape, line, re.ASCII):
            if match[0] in wanted:
                yield match[0], match.start()


def _only_describes(path: str, name: _Name) -> bool:
    """A plan or a changelog can name a function that nobody wrote. A setting or a prompt may live in prose alone."""
    return name.form != Form.NAME and path.endswith(_PROSE) and not _PROMPTS.search(path)


def _judge_line(name: _Name, line: str, start: int, end: int) -> bool | None:
    """Whether an occurrence defines the name (True), uses it (False), or is something else (None)."""
    before, after = line[max(0, start - _MAX_LINE) : start], line[end : end + _MAX_LINE]
    if _WORD_CHARACTER.search(before[-1:] + after[:1]):
        return None
    if name.form != Form.NAME and _COMMENT.match(before):
        return None
    if name.form == Form.FLAG:
        if before.endswith(("--", "--no-")):
            return None if after.startswith("-") else before.endswith(('"--', "'--"))
        # A plain word counts only as a string, a field or a parameter.
        is_declared = "-" in name.word or after.startswith(("'", '"', ":", "=", " ="))
        return False if is_declared else None
    if name.form == Form.SCRIPT:
        return after.startswith((":", '":'))
    is_method = _SIGNATURE_END.match(after) and _SIGNATURE_START.fullmatch(before)
    return bool(
        _DECLARES.search(before) or is_method or (not before and after.lstrip().startswith(("=", "<-")))
    )
