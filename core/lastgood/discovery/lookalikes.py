"""Detectors for files that are named like a checkpoint and are something else."""

import re

from lastgood.discovery.traits import Traits
from lastgood.model.checkpoint import Role, Shape, Style, Syntax, Tag
from lastgood.vocabulary.placeholders import is_placeholder

_FORM_NAME = r"^\W*(?:template|example|sample)|(?:template|example|sample)(?!s?[-_ ][a-z]{4})"
_FORM_TITLE = r"(?i)/[\w:-]+|(?:entry|session|progress|hand\w+|checkpoint) template"
_TOOL_KEYS = frozenset(
    "allowed-tools argument-hint $schema sidebar_position sidebar_label nav_order permalink".split()
)
_TOOL_WORDS = ("handoff", "handover", "checkpoint", "session", "resume", "progress")
_MANUAL_NAME = r"system|protocol|instructions|guide|mechanism|checkpointing"
_DOCUMENT_NAME = r"\badr\b|\brfc\b|architecture|contract\.|guide\.|specification"
_DOCUMENT_TITLE = (
    r"(?i)(?:hand-?o(?:ff|ver)|progress|checkpoint)s? (?:template|guidelines|patterns?|protocol)\b|^spec: "
)
_SUBJECT_NAME = (
    r"(?:hand(?:off|over)|continuity|checkpoint|session)s?[-_ ]?(?:notes[-_])?"
    r"(?:standard|governance|schema|workflow|policy|loop|model|bench|platform|protocol|design|suite|comparison)"
    r"s?[-_v\d.]*\.[a-z]+$|^(?:create|write|generate|make)[-_]hand|^hand(?:off|over)[-_](?:system|guide|pattern)"
    r"|(?:super|ob|pos)session|task[-_ ]?planning"
)
_MODEL_WORDS = (
    rb"(?i)\b(?:state_dict|safetensors|epochs?|pretrained|ckpt|\w+\.pth?|model weights|optimizer)\b"
)
# A long file shows what it is by its start.
_SECTIONS, _ENTRIES, _BYTES = 60, 300, 20_000
_MANY_SECTIONS = 8


def is_empty(file: Traits) -> bool:
    return all(entry.shape == Shape.COMMENT for entry in file.checkpoint.entries)


def is_guide_to_its_folder(file: Traits) -> bool:
    """.agent/PLANS.md is where Codex is told how to write a plan."""
    stem = file.name.lstrip("_").partition(".")[0]
    return stem in ("readme", "index", "skill", "template") or (stem == "plans" and file.in_agent_folder)


def is_named_as_a_form(file: Traits) -> bool:
    return bool(re.search(_FORM_NAME, file.name) or re.fullmatch(_FORM_TITLE, file.checkpoint.title))


def is_unfilled(file: Traits) -> bool:
    """Its heading is a placeholder, or most of what it says is."""
    checkpoint = file.checkpoint
    said = [e.text for e in checkpoint.entries[:_ENTRIES] if e.role != Role.NOTES and e.shape != Shape.HEADER]
    blanks = sum(is_placeholder(text) or _is_only_a_comment(text) for text in said)
    if blanks > len(said) / 2 or (blanks > 2 and is_placeholder(checkpoint.title)):
        return True
    heading = next((section.label for section in checkpoint.sections if section.style == Style.HEADING), "")
    is_untouched_plan = checkpoint.progress is not None and checkpoint.progress.done == 0
    return is_placeholder(heading) and (blanks > 0 or is_untouched_plan)


def _is_only_a_comment(text: str) -> bool:
    return text.endswith("-->") and text.lstrip("0123456789. ").startswith("<!--")


def is_prompt_or_page(file: Traits) -> bool:
    """It has the front matter of a command or of a published page, or the tags of a prompt."""
    entries, sections = file.checkpoint.entries, file.checkpoint.sections
    keys = {entry.label.lower() for entry in entries[:10] if entry.syntax != Syntax.TEXT}
    tags = {section.label for section in sections[:_SECTIONS] if section.style == Style.TAG}
    is_prompt = "process" in tags and not tags.isdisjoint(("objective", "purpose")) and not file.is_dated
    return is_prompt or not keys.isdisjoint(_TOOL_KEYS)


def is_manual(file: Traits) -> bool:
    """A manual says the word of its name again and again, in its headings or its prose."""
    word = next((word for word in _TOOL_WORDS if word in file.name), None)
    if word is None or file.is_data or file.reports:
        return False
    checkpoint = file.checkpoint
    if re.search(_MANUAL_NAME, file.name) or re.match(r"(?i)skill\b", checkpoint.title):
        return not (file.is_dated and file.has_step)
    entries = checkpoint.entries[:_ENTRIES]
    in_labels = sum(word in section.label.lower() for section in checkpoint.sections[2:_SECTIONS])
    in_entries = sum(word in entry.text.lower() for entry in entries)
    is_repeated = (in_labels > 1 and not file.is_dated) or in_entries >= max(5, len(entries) / 5)
    return is_repeated and len(checkpoint.sections) > 5


def is_named_as_a_document(file: Traits) -> bool:
    """Such as ADR-020-resume.md or handoff-policy.md, unless it plainly reports on work."""
    if re.search(_DOCUMENT_TITLE, file.checkpoint.title) and not (file.has_step and file.labels_done):
        return True
    if re.search(_DOCUMENT_NAME, file.name) and not (file.has_step and file.is_plainly_named):
        return True
    reports = file.has_step and (file.is_dated or file.labels_done)
    return not reports and bool(re.search(_SUBJECT_NAME, file.name))


def is_program_data(file: Traits) -> bool:
    """Data that is only named for handoffs, or that has no goal and not one sentence."""
    if file.is_plainly_named:
        return file.is_data
    if not file.is_data or file.in_agent_folder or Role.GOAL in file.held:
        return False
    said = (entry.text for entry in file.checkpoint.entries if entry.role in file.held)
    return not any(" " in text or not text.isascii() for text in said)


def is_loose_notes(file: Traits) -> bool:
    return file.stem == "notes" and not (file.has_step or file.in_series)


def is_long_document(file: Traits) -> bool:
    """One in which a heading or two happen to sound like a checkpoint's."""
    if file.is_telling or (file.is_dated and file.labels_done):
        return False
    sections = file.checkpoint.sections[:_ENTRIES]
    main = [one for one in sections if one.style in (Style.HEADING, Style.LABEL) and one.parent <= 1]
    known = sum(section.named and section.role != Role.NOTES for section in main)
    return len(main) > _MANY_SECTIONS and known < len(main) / 3 and all(one.episode < 0 for one in main)


def is_about_something_else(file: Traits) -> bool:
    """A CV, or a document on the checkpoints of a model or a library."""
    sections = file.checkpoint.sections[:_SECTIONS]
    is_manual = (
        sum("checkpoint" in section.label.lower() for section in sections[2:]) > 2 and not file.is_dated
    )
    return (
        is_manual
        or any(section.tag == Tag.CV for section in sections)
        or len(set(re.findall(_MODEL_WORDS, file.checkpoint.data[:_BYTES]))) > 1
    )
