"""A result in JSON, YAML or TOML is spread over fields. The rules read it as the sentence that it amounts to."""

import copy
from collections import defaultdict

from lastgood.analysis.results import check_kinds
from lastgood.checks import is_check
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Syntax
from lastgood.patterns import pattern

_COUNTS = frozendict(passed="passed", passing="passed", failed="failed", failing="failed", failures="failed")
_EXITS = ("exitcode", "exit", "exitstatus", "returncode")
_FLAGS = ("passed", "ok", "success")
_VERDICTS = ("result", "status", "outcome")
_VERDICT_WORDS = frozendict(true="passed", false="FAILED", fail="FAILED", failed="FAILED")
_PLACES = ("branch", "platform", "os")
_REMARKS = ("note", "notes", "reason", "comment", "details")
_EARLIER = pattern(r"(?i)first|initial|before|baseline|previous")


def record_sentences(checkpoint: Checkpoint) -> dict[int, Entry]:
    """Each record of a check, such as "unit `pytest`: 39 passed, 3 failed", by the index of its first entry."""
    if checkpoint.syntax == Syntax.TEXT:
        return {}
    sections, sentences = checkpoint.sections, {}
    for (home, _), indexes in _records(checkpoint).items():
        labels = f"{sections[sections[home].parent].label} {sections[home].label}".replace("_", " ")
        fields = [checkpoint.entries[index] for index in indexes]
        if not _EARLIER.search(labels) and (sentence := _sentence(fields, labels)):
            sentences[indexes[0]] = copy.replace(fields[0], role=Role.EVIDENCE, full=sentence)
    return sentences


def _records(checkpoint: Checkpoint) -> dict[tuple[int, int], list[int]]:
    """The fields of each record among the evidence, by its section and its first entry (-1 for the section's own)."""
    records = defaultdict(list)
    for index, entry in enumerate(checkpoint.entries):
        home = checkpoint.section_shown(entry)
        if home <= 0 or checkpoint.sections[home].role != Role.EVIDENCE:
            continue
        is_field = entry.depth or entry.label
        records[home, entry.parent if is_field else index].append(index)
    return records


def _sentence(fields: list[Entry], labels: str) -> str:
    names = [field.text for field in fields if field.label in ("command", "cmd", "")]
    has_check = any(map(is_check, names))
    phrases = [phrase for field in fields if (phrase := _phrase(field, has_check))]
    if not phrases:
        return ""
    subject = [f"`{name}`" for name in names]
    if not check_kinds(" ".join(names)):
        subject.insert(0, labels)
    subject += [f"on {field.text}" for field in fields if field.label.lower() in _PLACES]
    phrases += [field.text for field in fields if field.label.lower() in _REMARKS]
    return f"{' '.join(subject).strip()}: {', '.join(phrases)}"


def _phrase(field: Entry, has_check: bool) -> str:
    key, value = field.label.lower().replace("_", "").removeprefix("tests"), field.text
    if key in _COUNTS and value.isdigit():
        return f"{value} {_COUNTS[key]}"
    if key in _EXITS and value.isdigit() and has_check:
        return f"exit {value}"
    if key in _VERDICTS or (key in _FLAGS and value in ("true", "false")):
        return _VERDICT_WORDS.get(value.lower(), value)
    return ""
