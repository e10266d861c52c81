"""What a layout declares, and how a path is matched against it.

A pattern is matched against the end of a path, whatever its case.
`*` stands for part of a name, `**/` for any folders, and `#` for a digit.
These are plain classes, because the hook's fast path cannot wait for msgspec to load.
"""

from functools import cache
lazy import re


class Member:
    """One kind of file in a task. The labels become `ReadingHints`, which describes them."""

    def __init__(
        self,
        *names: str,
        markers: tuple[bytes, ...] = (),
        is_plan: bool = False,
        is_optional: bool = False,
        is_pause_note: bool = False,
        needs_tasks: bool = False,
        step_labels: tuple[str, ...] = (),
        position_labels: tuple[str, ...] = (),
        task_labels: tuple[str, ...] = (),
        skipped_labels: tuple[str, ...] = (),
        skipped_tasks: str = "",
        order_key: str = "",
        watch_out_labels: tuple[str, ...] = (),
        title_labels: tuple[str, ...] = (),
        title: str = "",
    ) -> None:
        self.names = names  # patterns, from the task's folder
        self.markers = markers  # text that the file must hold, in lower case
        self.is_plan = is_plan
        self.is_optional = is_optional  # its name is a common one, so it belongs only beside another member
        self.is_pause_note = is_pause_note  # the tool should delete it on resuming, and often does not
        self.needs_tasks = needs_tasks  # other documents lie in the same place
        self.step_labels = step_labels
        self.position_labels = position_labels
        self.task_labels = task_labels
        self.skipped_labels = skipped_labels
        self.skipped_tasks = skipped_tasks
        self.order_key = order_key
        self.watch_out_labels = watch_out_labels
        self.title_labels = title_labels
        self.title = title  # where the file gives none


class Layout:
    """Where one tool keeps a task, and which files make it up."""

    def __init__(
        self,
        name: str,
        *members: Member,
        folders: tuple[str, ...],
        one_file: bool = False,
        documents: tuple[str, ...] = (),
        pointer: str = "",
        has_index: bool = False,
    ) -> None:
        self.name = name
        self.members = members  # in the order in which the tool resumes from them
        self.folders = folders  # patterns for the task's folder; "" is any folder
        self.one_file = one_file  # each file in the folder is a task of its own
        self.documents = documents  # files that a brief draws on, but that hold no state
        self.pointer = pointer  # a file, from the project's root, that names the folder in use
        self.has_index = has_index  # the first member's step names the member to resume from


class Membership:
    """A file's part in a layout."""

    def __init__(self, layout: Layout, member: Member, depth: int, is_named: bool) -> None:
        self.layout, self.member = layout, member
        self.depth = depth  # how many folders lie between the task's folder and the file
        self.is_named = is_named  # the task's folder is named for the task


def longest_literal(pattern: str) -> str:
    """Text that every matching path holds. Testing for it first spares most calls the cost of compiling."""
    return max(pattern.lower().replace("#", "*").replace("/", "*").split("*"), key=len)


def match(path: str, folder: str, name: str) -> str | None:
    """The path from the task's folder, if a path in lower case, with forward slashes, ends in these two patterns."""
    matched = _regex(folder, name).fullmatch(f"/{path}")
    return matched[1] if matched else None


@cache
def _regex(folder: str, name: str) -> re.Pattern[str]:
    def translate(pattern: str) -> str:
        escaped = re.escape(pattern.lower()).replace(r"\*\*/", "(?:[^/]+/)*")
        return escaped.replace(r"\*", "[^/]*").replace(r"\#", "[0-9]")

    above = f".*/{translate(folder)}" if folder else ".*"
    return re.compile(f"{above}/({translate(name)})", re.DOTALL)
