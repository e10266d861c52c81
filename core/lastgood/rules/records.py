"""A result in JSON, YAML or TOML is spread over fields. The rules read it as the sentence that it amounts to."""

from collections import defaultdict

from msgspec.structs import replace

from lastgood.model import Checkpoint, Entry

_COUNTS = {
    "passed": "passed",
    "passing": "passed",
    "failed": "failed",
    "failing": "failed",
    "failures": "failed",
}
_EXITS = ("exitcode", "exit", "exitstatus", "returncode")
_VERDICTS = ("result", "status", "outcome")


def _phrase(field: Entry) -> str:
    key, value = field.label.lower().replace("_", "").removeprefix("tests"), field.text
    if key in _COUNTS and value.isdigit():
        return f"{value} {_COUNTS[key]}"
    if key in _EXITS and value.isdigit():
        return f"exit {value}"
    if key in ("passed", "ok", "success") and value in ("true", "false"):
        return "passed" if value == "true" else "FAILED"
    return (value.upper() if value.lower() in ("fail", "failed") else value) if key in _VERDICTS else ""


def told(checkpoint: Checkpoint) -> dict[int, Entry]:
    """By the index of its first entry: each record of a check, such as "unit `pytest`: 39 passed, 3 failed"."""
    entries, sections = checkpoint.entries, checkpoint.sections
    records: dict[tuple[int, int], list[int]] = defaultdict(list)
    for index, entry in enumerate(entries if checkpoint.syntax != "text" else ()):
        section = sections[entry.section]
        home = section.parent if section.style == "field" else entry.section
        if home > 0 and sections[home].role == "evidence":
            records[home, entry.parent if entry.depth else -1 if entry.label else index].append(index)
    sentences = {}
    for (home, _), indexes in records.items():
        fields = [entries[index] for index in indexes]
        if phrases := [phrase for field in fields if (phrase := _phrase(field))]:
            commands = (f"`{one.text}`" for one in fields if one.label in ("command", "cmd") or not one.label)
            labels = f"{sections[sections[home].parent].label} {sections[home].label}".replace("_", " ")
            subject = " ".join((labels, *commands))
            first = indexes[0]
            sentences[first] = replace(
                entries[first], role="evidence", full=f"{subject.strip()}: {', '.join(phrases)}"
            )
    return sentences
