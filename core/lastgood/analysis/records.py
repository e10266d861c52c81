"""A result in JSON, YAML or TOML is spread over fields. The rules read it as the sentence that it amounts to."""

from collections import defaultdict

from msgspec.structs import replace

from lastgood.analysis.claims import check_kinds
from lastgood.checks import is_check
from lastgood.model.checkpoint import Checkpoint, Entry
from lastgood.patterns import pattern

_COUNTS = {"passed": "passed", "passing": "passed"} | dict.fromkeys(
    ("failed", "failing", "failures"), "failed"
)
_EXITS = ("exitcode", "exit", "exitstatus", "returncode")
_VERDICTS = ("result", "status", "outcome")
_REMARKS = ("note", "notes", "reason", "comment", "details")
_EARLIER = pattern(r"(?i)first|initial|before|baseline|previous")


def _phrase(field: Entry, has_check: bool) -> str:
    key, value = field.label.lower().replace("_", "").removeprefix("tests"), field.text
    if key in _COUNTS and value.isdigit():
        return f"{value} {_COUNTS[key]}"
    if key in _EXITS and value.isdigit() and has_check:
        return f"exit {value}"
    if key in ("passed", "ok", "success") and value in ("true", "false"):
        return "passed" if value == "true" else "FAILED"
    return (value.upper() if value.lower() in ("fail", "failed") else value) if key in _VERDICTS else ""


def _sentence(fields: list[Entry], labels: str) -> Entry | None:
    names = [one.text for one in fields if one.label in ("command", "cmd") or not one.label]
    phrases = [phrase for field in fields if (phrase := _phrase(field, any(map(is_check, names))))]
    if not phrases or _EARLIER.search(labels):
        return None
    subject = [labels] * (not check_kinds(" ".join(names))) + [f"`{name}`" for name in names]
    subject += [f"on {one.text}" for one in fields if one.label.lower() in ("branch", "platform", "os")]
    phrases += [one.text for one in fields if one.label.lower() in _REMARKS]
    full = f"{' '.join(subject).strip()}: {', '.join(phrases)}"
    return replace(fields[0], role="evidence", full=full)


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
        labels = f"{sections[sections[home].parent].label} {sections[home].label}".replace("_", " ")
        if sentence := _sentence([entries[index] for index in indexes], labels):
            sentences[indexes[0]] = sentence
    return sentences
