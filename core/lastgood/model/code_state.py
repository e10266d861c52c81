"""The state of a worktree's code. Stored as JSON: add fields with defaults, and rename none."""

from msgspec import Struct

SOURCE_ENDINGS = tuple(
    ".py .ts .tsx .rs .go .java .kt .swift .rb .cs .c .cpp .php .dart .js .jsx .sh".split()
)
_DOCUMENT_ENDINGS = tuple(
    ".md .mdx .markdown .rst .adoc .png .jpg .jpeg .gif .svg .pdf .log .gitignore LICENSE README".split()
)
_DOCUMENT_FOLDERS = ("docs/", ".agent/", ".beads/", ".planning/", ".vscode/", ".idea/")


class CodeState(Struct, frozen=True):
    """HEAD plus the content of changed files: a blob id each, or "" for one that was deleted."""

    head: str
    changed: dict[str, str]
    branch: str = ""
    untracked: tuple[str, ...] = ()
    unpushed: bool | None = None
    filtered: dict[str, str] = {}  # files under a content filter, by the id of their unfiltered bytes


def is_document(path: str) -> bool:
    """Whether a file only describes the project, so that a change to it is no change to the program."""
    return path.endswith(_DOCUMENT_ENDINGS) or path.startswith(_DOCUMENT_FOLDERS)
