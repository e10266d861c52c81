"""What the app shows to back a look-up: the cited lines, a commit, and the changes since."""

from lastgood.base import UserError
from lastgood.files import inside, read_file
from lastgood.git import Git, is_object_id

_PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=dirty")


def file_content(git: Git, path: str) -> bytes | None:
    """A cited file's content, if it is a regular file inside the project."""
    real = (git.root / path).resolve()
    try:
        return read_file(real)[0] if inside(real, git.root) else None
    except UserError:
        return None


def file_lines(git: Git, path: str) -> list[str] | None:
    """A cited file's lines. They are not masked."""
    content = file_content(git, path)
    if content is None:
        return None
    return content.decode(errors="replace").replace("\r\n", "\n").removesuffix("\n").split("\n")


def commit_summary(git: Git, commit: str) -> str:
    """A commit's subject, author, date and files. It is not masked."""
    if not is_object_id(commit):
        return ""
    shown = ("--format=%h %s%n%an, %ad", "--date=iso", "--name-status", *_PLAIN_DIFF)
    output = git.raw("log", "-1", *shown, f"{commit}^{{commit}}", "--", may_fail=True)
    return (output or b"").decode(errors="replace")


def diff_since(git: Git, commit: str, *paths: str) -> str:
    """The tracked files' changes from a commit to the working tree, as a unified diff. It is not masked."""
    if not is_object_id(commit):
        return ""
    output = git.run_on_files("diff-index", "-p", "-M", *_PLAIN_DIFF, commit, "--", *paths, may_fail=True)
    return (output or "").encode(errors="surrogateescape").decode(errors="replace")
