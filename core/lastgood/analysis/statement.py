"""What the detectors see of an entry, and how a table of them is run."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from lastgood.memo import memo
from lastgood.model.checkpoint import Entry, Role, Section, Shape, Tag, TaskState
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import READ, clauses, cues

_WORK = frozenset((Role.DONE, Role.EVIDENCE))
_STATE_TAGS = frozenset((Tag.STATE, Tag.STATUS, Tag.GIT))
_STATUS_FIELD = pattern(r"(?i)[\W_]*(?:\w+ )?(?:status|state|状态|狀態)[*_ ]*[:：]")
LONG_CLAUSE = 130  # characters: a longer clause describes how something works
STORY = 200  # characters: a longer entry tells a story, and states things only in passing
_NOT_STATED = pattern(  # a condition, quoted output, or the description of a change
    r"(?i)\b(?:when(?:ever)?|if|unless|until|once)\b[^,]*|(?<!\S)`[^` ]+ [^`]*`"
    r"|^\W*(?:successfully|added|implemented|made|created|extended|updated|wrote|fixed|removed)\b(?:(?! and )[^,(])*"
)


class Statement(Struct, frozen=True, gc=False, kw_only=True):
    """All that an entry's own standing depends on, so that it is worked out once for each wording."""

    text: str  # with its field label
    role: Role
    tag: Tag
    shape: Shape
    state: TaskState | None
    boxed: bool
    leads_in: bool
    cues: frozenset[str]  # the tags of cues.txt in the text
    heading_cues: frozenset[str]  # and in the label above it
    is_work: bool  # it stands among the finished work or the evidence
    reports_state: bool  # its section or its own label says that it tells how things stand

    def says(self, *tags: str) -> bool:
        """Whether the text has a cue word of any of these tags."""
        return not self.cues.isdisjoint(tags)

    def states(self, *tags: str) -> bool:
        """Whether one plain clause has cue words of all these tags."""
        return self.cues.issuperset(tags) and any(one.issuperset(tags) for one in _plain_clauses(self.text))

    @property
    def is_ticked(self) -> bool:
        return self.state == TaskState.DONE

    @property
    def is_question(self) -> bool:
        return self.text.endswith(("?", "？")) and len(clauses(self.text[:-1])) == 1

    @property
    def is_open_task(self) -> bool:
        return self.state is not None and self.state != TaskState.DONE


def statement_of(entry: Entry, section: Section) -> Statement:
    text = (f"{entry.label.replace('_', ' ')}: {entry.text}" if entry.label else entry.text)[:READ]
    tag = Tag(entry.role) if section.guessed else section.tag
    return Statement(
        text=text,
        role=entry.role,
        tag=tag,
        shape=entry.shape,
        state=entry.state,
        boxed=entry.boxed,
        leads_in=entry.leads_in,
        cues=cues(text),
        heading_cues=cues(section.label),
        is_work=entry.role in _WORK,
        reports_state=tag in _STATE_TAGS or bool((":" in text or "：" in text) and _STATUS_FIELD.match(text)),
    )


@memo
def _plain_clauses(text: str) -> list[frozenset[str]]:
    """The cues of each clause that says how things are: no condition, quotation, advice or change made."""
    short = (clause for clause in clauses(text) if len(clause) < LONG_CLAUSE)
    stated = (cues(_NOT_STATED.sub("", clause)) for clause in short)
    return [found for found in stated if "advice" not in found]


class Detector(Struct, frozen=True):
    reason: str  # a clause that follows "because"
    matches: Callable[[Statement], object]


def first_reason(detectors: Iterable[Detector], statement: Statement) -> str:
    """The reason of the first detector that matches; empty if none does."""
    for detector in detectors:
        if detector.matches(statement):
            return detector.reason
    return ""
