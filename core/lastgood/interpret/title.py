"""What a checkpoint is called."""

from collections.abc import Iterator, Sequence

from lastgood.interpret.outline import Outline
from lastgood.model.checkpoint import Entry, Section
from lastgood.patterns import pattern

_SUBTITLE = pattern(r"(?:[:：—–]\s*| - )[^\W\d]")
_STAMPED = pattern(r"^\[?20\d\d-\d\d-\d\d[\dT:Z]*\]? (?:\[[A-Z]+\] )?")
_MEASURES = pattern(
    r"(?i)criteria|targets|definition of done|acceptance"
)  # which read as results, out of place


def _candidates(entries: Sequence[Entry], sections: Sequence[Section]) -> Iterator[Entry]:
    keyed = [entry for entry in entries[:40] if entry.syntax != "text" and not entry.depth and entry.current]
    yield from (entry for entry in keyed if entry.label.lower() == "title")
    for entry in entries:
        section = sections[entry.section]
        if entry.role == "goal" and entry.current and entry.shape != "code" and section.tag != "limits":
            if not (entry.ends_in_colon or _MEASURES.search(section.label)):
                yield entry
    yield from (entry for entry in keyed if entry.label.lower().endswith(("name", "description", "project")))
    yield from (
        entry for entry in keyed if entry.label.lower() in ("phase", "feature") and len(entry.text) > 12
    )
    for entry in entries[:1]:  # a title with no mark
        if (entry.line, entry.end_line, entry.shape, entry.section) == (1, 1, "text", 0):
            if len(entry.text) < 60 and not entry.text.endswith((".", "。")) and len(sections) > 1:
                yield entry


def title_of(outline: Outline, entries: Sequence[Entry], sections: Sequence[Section]) -> str:
    """The heading, unless it says no more than "Handoff" and the file has a title field or a goal to go by."""
    title = outline.title.strip("*_ ")
    if (
        title and sections[1].label == outline.title and not sections[1].current
    ):  # it only heads a log's first part
        return next((one.label for one in sections if one.current and one.episode >= 0), title)
    if title and (not outline.words.meaning(title.removesuffix(".md")).exact or _SUBTITLE.search(title)):
        return title
    chosen = next(
        (one.text for one in _candidates(entries, sections) if any(map(str.isalpha, one.text))), title
    )
    return " ".join(_STAMPED.sub("", chosen[:2000]).replace("**", "").split())
