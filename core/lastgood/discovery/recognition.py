"""Tell a checkpoint from a lookalike. The less its name and place say, the more its content must."""

import re
from pathlib import Path

from lastgood.model.checkpoint import Checkpoint
from lastgood.parse.dates import date_in_name
from lastgood.paths import TELLING_NAMES, in_series_folder, name_promise, squeeze
from lastgood.rules.hygiene import is_placeholder, is_unfilled
from lastgood.vocabulary.labels import Vocabulary

_TOOL_WORDS = ("handoff", "handover", "checkpoint", "session", "resume", "progress")
_REPORTING = ("step", "next", "todo", "resume", "done", "doing", "status")
_PROGRESS = r"^progress|(?:^|[-_. ])(?:progress|work[-_]?log|scratchpad)\."
_DOCUMENT = r"\badr\b|\brfc\b|architecture|contract\.|guide\.|specification"
_MANUAL = r"system|protocol|instructions|guide|mechanism|checkpointing"
# The name's word only says what kind of document it is: handoff-policy.md, CONTINUITY_MODEL.md.
_SUBJECT = (
    r"(?:hand(?:off|over)|continuity|checkpoint|session)s?[-_ ]?(?:notes[-_])?"
    r"(?:standard|governance|schema|workflow|policy|loop|model|bench|platform|protocol|design|suite|comparison)"
    r"s?[-_v\d.]*\.[a-z]+$|^(?:create|write|generate|make)[-_]hand|^hand(?:off|over)[-_](?:system|guide|pattern)"
    r"|(?:super|ob|pos)session|task[-_ ]?planning"
)
_TITLED_AS_ONE = (
    r"(?i)(?:hand-?o(?:ff|ver)|progress|checkpoint)s? (?:template|guidelines|patterns?|protocol)\b|^spec: "
)
_OF_A_SESSION = (
    r"\d|summary|note|log|stat|context|report|complet|recap|start|end|next|last|current|active|memory|history|work|agent"
    r"|claude|codex|today|snapshot|final|plan|todo|track|debug"
)
_LAST_WORD = r"[-_](?:hand(?:off|over)|checkpoint)\.\w+$"
_TITLED = r"(?i)hand(?:off|over)$|^hand(?:off|over)(?::| [—–-])"
_BLANK_FORM = r"^\W*(?:template|example|sample)|(?:template|example|sample)(?!s?[-_ ][a-z]{4})"
_PUBLISHED = frozenset(("sidebar_position", "sidebar_label", "nav_order", "permalink"))
_MODELS = r"(?i)\b(?:state_dict|safetensors|epochs?|pretrained|ckpt|\w+\.pth?|model weights|optimizer)\b"


def _is_plainly_named(name: str) -> bool:
    """HANDOFF-auth.md is a handoff; a long name with the word in it may be about handoffs."""
    return name_promise(name) == 2 and len(re.findall(r"[^\W\d_]{2,}", name)) <= 5


def _in_agent_folder(path: Path) -> bool:
    return any(part[:1] == "." for part in path.parts[-3:-1])


def _is_kept_as_one(path: Path) -> bool:
    """Data is often named for its subject, as disable_handoff.yaml is. A name that opens with the word is not."""
    name = squeeze(path.name)
    opens = name.removeprefix("agent").startswith(("session", *TELLING_NAMES))
    return opens or _in_agent_folder(path) or in_series_folder(str(path))


def is_telling(path: Path) -> bool:
    """Whether name and place alone make a file a checkpoint, so that failing to read it is worth saying."""
    name = path.name.lower()
    plainly = name.startswith("checkpoint") and name.partition(".")[0] != "checkpoints"
    plainly = plainly or bool(re.search(_LAST_WORD, name) and date_in_name(name))
    return (
        _is_plainly_named(name)
        or plainly
        or (in_series_folder(str(path)) and _in_agent_folder(path))
        or squeeze(path.parent.name) in ("handoff", "handoffs")
    )


def names_a_step(data: bytes) -> bool:
    """Whether a file that cannot be read has a key for next steps, and so is worth a message too."""
    return bool(re.search(rb"(?i)\bnext_?(?:step|action)s?\"? ?[:=]\s*[-\[\"A-Za-z]", data[:20000]))


def _is_lookalike(name: str, checkpoint: Checkpoint) -> bool:
    """A template, an index, or instructions on how to write a checkpoint."""
    if re.search(_BLANK_FORM, name) or name.partition(".")[0] in ("readme", "index", "skill"):
        return True
    keys = {entry.label.lower() for entry in checkpoint.entries[:10] if entry.syntax != "text"}
    if keys & {"allowed-tools", "argument-hint", "$schema", *_PUBLISHED} or re.fullmatch(
        r"(?i)/[\w:-]+|(?:entry|session|progress|hand\w+|checkpoint) template", checkpoint.title
    ):
        return True
    tags = {section.label for section in checkpoint.sections[:40] if section.style == "tag"}
    if "process" in tags and tags & {"objective", "purpose"} and not checkpoint.stamp:
        return True  # a prompt
    told = [entry for entry in checkpoint.entries[:300] if entry.role != "notes" and entry.shape != "header"]
    blanks = sum(is_unfilled(entry, checkpoint) for entry in told)
    is_headed = any(section.label == checkpoint.title for section in checkpoint.sections[:9])
    return blanks > 0 and ((is_headed and is_placeholder(checkpoint.title)) or blanks * 2 > len(told))


def _is_about_something_else(checkpoint: Checkpoint, words: Vocabulary) -> bool:
    """A CV, or a document on the checkpoints of a model or a library."""
    labels = [section.label for section in checkpoint.sections[:60]]
    is_cv = any(words.meaning(label).tag == "cv" for label in labels)
    is_manual = sum("checkpoint" in label.lower() for label in labels[2:]) > 2 and not checkpoint.stamp
    return (
        is_cv
        or is_manual
        or len(set(re.findall(_MODELS, checkpoint.data[:20000].decode(errors="ignore")))) > 1
    )


def _describes_a_tool(name: str, checkpoint: Checkpoint) -> bool:
    """A manual says the word of its name again and again, in its headings or its prose."""
    word = next((word for word in _TOOL_WORDS if word in name), None)
    if word is None or checkpoint.syntax != "text":
        return False
    if re.search(_MANUAL, name) or re.match(r"(?i)skill\b", checkpoint.title):
        return not (checkpoint.stamp and checkpoint.step is not None)
    in_labels = sum(word in section.label.lower() for section in checkpoint.sections[2:60])
    entries = checkpoint.entries[:200]
    in_entries = sum(word in entry.text.lower() for entry in entries)
    return len(checkpoint.sections) > 5 and (
        (in_labels >= 2 and not checkpoint.stamp) or in_entries >= max(5, len(entries) / 5)
    )


class _Content:
    """What a file holds of the things that a checkpoint does."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.dated, self.has_step = checkpoint.stamp is not None, checkpoint.step is not None
        self.held = {e.role for e in checkpoint.entries if e.shape != "code"} - {"notes", "artifacts"}
        # Sections whose label says nothing else, as "Next steps" does and "Next-generation API" does not.
        plain = [section for section in checkpoint.sections if section.named and not section.says_more]
        self.labelled = {section.role for section in plain} - {"notes"}
        self.reports = any(section.tag in _REPORTING for section in plain)


def _is_about_sessions(path: Path) -> bool:
    """docs/session-filters.md, but not session-notes.md or session-12.md."""
    name = path.name.lower()
    rest = re.sub(r"sessions?|\.\w+$|[-_. ]", "", name)
    is_document = "docs" in path.parts[-3:-1] and not (in_series_folder(str(path)) or _in_agent_folder(path))
    is_subject = (
        "session" in name and rest and not (name_promise(f"{rest}.md") or re.search(_OF_A_SESSION, name))
    )
    return is_document and bool(is_subject)


def _is_named_for_a_document(name: str, checkpoint: Checkpoint, has: _Content) -> bool:
    return bool(
        (not has.reports and _describes_a_tool(name, checkpoint))
        or (re.search(_TITLED_AS_ONE, checkpoint.title) and not (has.has_step and "done" in has.labelled))
        or (re.search(_DOCUMENT, name) and not (_is_plainly_named(name) and has.has_step))
        or (re.search(_SUBJECT, name) and not (has.has_step and (has.dated or "done" in has.labelled)))
    )


def _is_long_document(checkpoint: Checkpoint, has: _Content) -> bool:
    """One in which a heading or two happen to sound like a checkpoint's."""
    headed = [s for s in checkpoint.sections[:200] if s.style in ("heading", "label") and s.parent <= 1]
    return (
        len(headed) > 8
        and not (has.dated and "done" in has.labelled)
        and sum(s.named and s.role != "notes" for s in headed) * 3 < len(headed)
        and not any(s.episode >= 0 for s in headed)
    )


def _has_a_sentence(checkpoint: Checkpoint) -> bool:
    told = (entry.text for entry in checkpoint.entries if entry.role not in ("notes", "artifacts"))
    return any(" " in text or not text.isascii() for text in told)


def is_checkpoint(path: Path, checkpoint: Checkpoint, words: Vocabulary) -> bool:
    name = path.name.lower()
    if all(entry.shape == "comment" for entry in checkpoint.entries) or _is_lookalike(name, checkpoint):
        return False
    has = _Content(checkpoint)
    if _is_named_for_a_document(name, checkpoint, has) or (not has.dated and _is_about_sessions(path)):
        return False
    if _is_plainly_named(name):
        if checkpoint.syntax == "text":
            return True
        if _is_kept_as_one(path):
            return bool(has.held) or has.dated
        return "next" in has.labelled or ("done" in has.labelled and len(has.labelled) > 2)
    if checkpoint.syntax != "text" and not (
        _in_agent_folder(path) or "goal" in has.held or _has_a_sentence(checkpoint)
    ):
        return False  # a program's own state
    if name.startswith("notes.") and not (has.has_step or in_series_folder(str(path))):
        return False  # the name says too little
    if (
        re.search(_TITLED, checkpoint.title)
        and name.startswith("hand")
        and has.has_step
        and len(has.held) > 2
    ):
        return True
    is_titled = bool(re.search(_TITLED, checkpoint.title)) and "done" in has.labelled
    is_named = (re.search(_LAST_WORD, name) and has.dated) or is_titled
    if is_named and "done" in has.held and len(has.held) >= 2:
        return not _is_about_something_else(checkpoint, words)
    if not is_telling(path) and _is_long_document(checkpoint, has):
        return False
    if {"next", "done"} <= has.labelled and (has.has_step or (bool(has.held) and is_telling(path))):
        return True
    return not _is_about_something_else(checkpoint, words) and _says_enough(path, checkpoint, has)


def _says_enough(path: Path, checkpoint: Checkpoint, has: _Content) -> bool:
    name, held, labelled = path.name.lower(), has.held, has.labelled
    dated, has_step = has.dated, has.has_step
    is_progress = bool(re.search(_PROGRESS, name))
    says_done = "done" in held and ("done" in labelled or dated or is_progress)
    if is_telling(path):
        in_place = says_done or (_in_agent_folder(path) and bool(held))
        return (has_step and ("next" in labelled or dated)) or (in_place and (len(held) >= 2 or dated))
    # A long name with "session" or "progress" in it is most often a design document's.
    is_plain = len(re.findall(r"[^\W\d_]{2,}", name)) <= 3
    if checkpoint.syntax != "text":
        is_kept = _in_agent_folder(path) and {"done", "next"} <= labelled
        return (
            is_kept
            or (has_step and len(held) >= 2 and (is_plain or (dated and "done" in held)))
            or ((_in_agent_folder(path) or (is_progress and len(labelled) > 2)) and says_done and dated)
        )
    if has_step and ("next" in labelled or (name.startswith("resume.") and says_done)):
        return (len(held) >= 2 and (is_plain or dated)) or name.startswith(("next", "resume."))
    if is_plain and "done" in labelled and len(held & (labelled | {"done"})) + dated >= 3:
        return True
    is_log = any(section.episode >= 0 and section.stamp for section in checkpoint.sections)
    is_status = name.startswith("sta") and ((dated and has_step) or _in_agent_folder(path))
    if (is_plain and is_log and len(labelled) > 2) or (name.startswith("progress.") and dated):
        return True
    return says_done and (
        (is_plain and (is_log or is_progress or is_status))
        or (dated and is_progress)
        or name.endswith("progress.txt")
    )
