"""Text that is not lastgood's own, made fit to give to an agent.

Whatever comes from a file, from git or from a command stands on lines that begin with `>`, so it cannot pass
for a line of ours. An `@` in it is escaped, since clients send the file that `@path` names to the model.
"""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
lazy import json
lazy import shlex
lazy import shutil

from lastgood.files import relative
from lastgood.formatting import clip
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.report import Finding, Report
from lastgood.secrets.redact import Redactor, redact

MAX_BYTES = 8800  # the clients cut a hook's reply off at about 10,000
_LONGEST_PATH = 300
_SHORT_ENTRY = 40  # characters; "Passed." means nothing without its parent
_PARENT = 70  # characters


def size(text: str) -> int:
    return len(text.encode())


def fit(text: str, most: int) -> str:
    """The text, cut to a number of bytes."""
    data = text.encode()
    return text if len(data) <= most else data[: most - size("…")].decode(errors="ignore") + "…"


def _escape_mentions(text: str) -> str:
    return re.sub(r"\\*@(?=\S)", r"\\@", text) if "@" in text else text


def quote(text: str, redactor: Redactor | None = None, most: int = MAX_BYTES) -> str:
    """The text masked and quoted, in at most so many bytes."""
    safe = _escape_mentions((redactor or Redactor()).redact(text))
    quoted = "\n".join(f"> {line}".rstrip() for line in safe.splitlines() or [""])
    return fit(quoted, most).replace("\n…", "…")


def quote_lines(lines: Iterable[str], redactor: Redactor | None = None, most: int = 200) -> str:
    """Each of these on one quoted line, of at most so many characters."""
    masked = (clip((redactor or Redactor()).mask(line), most) for line in lines)
    return "\n".join(quote(line) for line in masked)


def path_name(path: Path, root: Path) -> str:
    """A path within a sentence of ours. One that could be taken for words is a quoted string."""
    name = clip(redact(relative(path, root)), _LONGEST_PATH)
    is_plain = re.fullmatch(r"[\w./+-]+", name)
    return name if is_plain else _escape_mentions(json.dumps(name, ensure_ascii=False))


def own_words(text: str, redactor: Redactor, root: Path) -> str:
    """The developer's text, unquoted. It is changed only where it would give away a secret or a file."""

    def escaped(mention: re.Match[str]) -> str:
        names = (mention[1], mention[1].strip("\"'`.,;:!?)"), mention[1].rstrip("\"'`.,;:!?)"))
        is_file = any(name and os.path.exists(root / os.path.expanduser(name)) for name in names)
        return f"\\{mention[0]}" if is_file else mention[0]

    return re.sub(r"(?<!\\)@(\S+)", escaped, redactor.redact(text))


def program() -> str:
    """How a client can call lastgood: by its full path, unless it is installed on PATH for good."""
    own = Path(sys.executable).with_name("lastgood")
    on_path = shutil.which("lastgood")
    is_lasting = on_path is not None and Path(on_path).parent != own.parent  # not an activated environment
    installed = shutil.which(own)
    return "lastgood" if is_lasting or not installed else installed


def command(arguments: str) -> str:
    """A lastgood command that the agent's shell can run."""
    name = "lastgood" if shutil.which("lastgood") else shlex.quote(program())
    return f"`{name} {arguments}`"


def _entry_line(checkpoint: Checkpoint, index: int) -> str:
    entry = checkpoint.entries[index]
    if not entry.depth or len(entry.full) >= _SHORT_ENTRY:
        return f"line {entry.line}: {entry.full}"
    parent = checkpoint.redactor.mask(checkpoint.entries[entry.parent].full)
    return f"line {entry.line}: {clip(parent, _PARENT)} › {entry.full}"


def describe(finding: Finding, report: Report, most: int = 3) -> str:
    """A finding for an agent: what is in doubt, and which entries. The advice, for a person, is left out."""
    checkpoint, marked = report.checkpoint, sorted(finding.marks)
    problem = finding.message.rpartition(": ")[0] or finding.message
    parts = [
        f"- {finding.rule} ({finding.severity}):",
        quote_lines([problem], checkpoint.redactor, 300),
        quote_lines((_entry_line(checkpoint, index) for index in marked[:most]), checkpoint.redactor, 140),
    ]
    return "\n".join(filter(None, parts))


def first_that_fit(blocks: list[str], room: int) -> list[str]:
    """The first of these blocks that fit in so many bytes together."""
    taken = []
    for block in blocks:
        room -= size(block) + 2
        if room < 0:
            break
        taken.append(block)
    return taken
