"""The difference between two states of the code, as a unified diff that is safe to show."""

import io
import stat
from collections.abc import Callable, Iterator
from copy import replace
lazy from difflib import SequenceMatcher

from msgspec import Struct

from lastgood.base import UserError
from lastgood.git import Git
from lastgood.history.snapshots import DELETED, MAX_FILE_BYTES, THE_REST
from lastgood.model.revision import CodeFile, Snapshot
from lastgood.secrets.redact import one_line, printable

_CONTEXT = 3  # lines
_NO_NEWLINE = "\n\\ No newline at end of file\n"


class _Committed(Struct, frozen=True, kw_only=True):
    """A file as a commit has it."""

    mode: int
    blob: str
    size: int


def code_diffs(git: Git, old: Snapshot, new: Snapshot, mask: Callable[[str], str]) -> dict[str, str]:
    """By path, the diff of each file that differs."""
    before, after = _tree(git, old.commit) | old.files, _tree(git, new.commit) | new.files
    names = sorted(
        name for name in before.keys() | after.keys() if _may_differ(before.get(name), after.get(name))
    )
    files = (tree.get(name) for name in names for tree in (before, after))
    small = {one.blob for one in files if isinstance(one, _Committed) and 0 <= one.size <= MAX_FILE_BYTES}
    blobs = read_objects(git, list(small))

    def version(name: str, file: _Committed | CodeFile, other: _Committed | CodeFile) -> CodeFile:
        if isinstance(file, CodeFile):
            return file
        if file.blob not in blobs:
            return CodeFile(skipped=_why_unread(file))
        if isinstance(other, CodeFile) and b"\r\n" in other.content and stat.S_ISREG(file.mode):
            # A file from the disk is compared with what a checkout would put there: git may convert line ends.
            converted = git.run_on_files("cat-file", "--filters", f"--path={name}", file.blob) or ""
            return CodeFile(mode=file.mode, content=converted.encode(errors="surrogateescape"))
        return CodeFile(mode=file.mode, content=blobs[file.blob])

    diffs = {}
    for name in names:
        was, now = before.get(name, DELETED), after.get(name, DELETED)
        if diff := _file_diff(name, version(name, was, now), version(name, now, was), mask):
            diffs[name] = diff
    return diffs


def _may_differ(old: _Committed | CodeFile | None, new: _Committed | CodeFile | None) -> bool:
    return old != new or (isinstance(old, CodeFile) and bool(old.skipped))


def _tree(git: Git, commit: str) -> dict[str, _Committed]:
    listing = git.run("ls-tree", "-r", "-z", "--long", commit) if commit else ""
    if listing is None:
        raise UserError(git.problem)
    tree = {}
    for record in listing.split("\0")[:-1]:
        about, _, name = record.partition("\t")
        mode, _, blob, size = about.split()
        tree[name] = _Committed(mode=int(mode, 8), blob=blob, size=int(size) if size.isdecimal() else -1)
    return tree


def _why_unread(file: _Committed) -> str:
    if file.size > MAX_FILE_BYTES:
        return f"larger than {MAX_FILE_BYTES / 1e6:g} MB"
    return "a submodule, or not in this clone"


def read_objects(git: Git, names: list[str]) -> dict[str, bytes]:
    """The content of each of these objects that the repository has, from one call of git."""
    output = git.raw("cat-file", "--batch", stdin="\n".join(names)) if names else b""
    if output is None:
        raise UserError(git.problem)
    stream, contents = io.BytesIO(output), {}
    for name in names:
        size = stream.readline().rpartition(b" ")[2].strip()
        if size.isdigit():  # and not "missing"
            contents[name] = stream.read(int(size) + 1)[:-1]
    return contents


def _git_mode(file: CodeFile) -> str:
    if stat.S_ISLNK(file.mode):
        return "120000"
    return "100755" if file.mode & stat.S_IXUSR else "100644"


def _mode_lines(old: CodeFile, new: CodeFile) -> str:
    if old.mode and new.mode:
        modes = _git_mode(old), _git_mode(new)
        return "" if modes[0] == modes[1] else f"old mode {modes[0]}\nnew mode {modes[1]}\n"
    if old.mode:
        return f"deleted file mode {_git_mode(old)}\n"
    return f"new file mode {_git_mode(new)}\n" if new.mode else ""


def _file_diff(name: str, old: CodeFile, new: CodeFile, mask: Callable[[str], str]) -> str:
    shown = one_line(printable(mask(name)))
    header = f"diff --git a/{shown} b/{shown}\n"
    if reason := old.skipped or new.skipped:
        return f"{header if name != THE_REST else ''}Not compared: {reason}\n"
    modes = _mode_lines(old, new)
    if replace(old, mode=new.mode) == new:
        return header + modes if modes else ""
    left, right = f"a/{shown}" if old.mode else "/dev/null", f"b/{shown}" if new.mode else "/dev/null"
    if b"\0" in old.content or b"\0" in new.content:
        return f"{header}{modes}Binary files {left} and {right} differ\n"
    return f"{header}{modes}--- {left}\n+++ {right}\n" + "".join(_hunks(old.content, new.content, mask))


def _hunks(old: bytes, new: bytes, mask: Callable[[str], str]) -> Iterator[str]:
    """The real lines are compared. Each file is masked whole, since a secret may begin outside a hunk."""
    show_returns = bool(old and new) and (b"\r\n" in old) != (b"\r\n" in new)
    before, after = (_shown_lines(content, mask, show_returns) for content in (old, new))
    matcher = SequenceMatcher(None, io.BytesIO(old).readlines(), io.BytesIO(new).readlines())
    for group in matcher.get_grouped_opcodes(_CONTEXT):
        yield f"@@ -{_line_range(group[0][1], group[-1][2])} +{_line_range(group[0][3], group[-1][4])} @@\n"
        for tag, old_start, old_end, new_start, new_end in group:
            sign = " " if tag == "equal" else "-"
            yield from (sign + line for line in before[old_start:old_end])
            if tag != "equal":
                yield from (f"+{line}" for line in after[new_start:new_end])


def _shown_lines(content: bytes, mask: Callable[[str], str], show_returns: bool) -> list[str]:
    text = mask(content.decode(errors="replace"))
    *lines, rest = printable(text.replace("\r", "␍") if show_returns else text).split("\n")
    return [*(f"{line}\n" for line in lines), rest + _NO_NEWLINE]


def _line_range(start: int, end: int) -> str:
    return f"{start + 1},{end - start}" if end > start else f"{start},0"
