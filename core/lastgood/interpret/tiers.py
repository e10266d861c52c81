"""How good a source of the next step each section is."""

from collections.abc import Callable
from enum import IntEnum, auto

from msgspec import Struct

from lastgood.interpret.labelling import plain_label
from lastgood.interpret.ordering import session_number
from lastgood.interpret.reading import Reading
from lastgood.model.checkpoint import Entry, Role, Section, Shape, Style, Syntax, Tag
from lastgood.patterns import contains, pattern
from lastgood.vocabulary.labels import STEP_TAGS
from lastgood.vocabulary.openings import Opening, opening
from lastgood.vocabulary.states import says_nothing_pending


class Tier(IntEnum):
    """The step comes from the first tier that has one."""

    DECLARED = auto()  # "Next step: …" at the top of the file
    STATED = auto()  # "Next step", or an update that was appended
    CURRENT = auto()  # where a known layout keeps the step, or a plan's task under way
    LISTED = auto()  # "Next steps"
    CHECKLIST = auto()  # a plan's first open task
    REMAINING = auto()  # "Remaining work", or a "Next:" line inside a status
    MENTIONED = auto()  # steps inside another subject, how to resume, "The next step is …"
    IMPLIED = auto()  # an open box, an order of work
    POSSIBLE = auto()  # a backlog, work in progress, a blocker: offered, but never picked


_NEARBY = 20  # entries
_ABOUT_WORK = frozenset((Tag.STATE, Tag.STATUS, Tag.DOING, Tag.SESSION, Tag.NOTES))
_OUTDATED = pattern(r"(?i)^~~|[(\[](?:old|superseded|obsolete|outdated|previous|stale|historical)\b")
_EARLIER = pattern(r"(?i)[\W\d]*(?:previous|prior|earlier|older|superseded|obsolete|archived?)\b")
_UPDATE = pattern(r"(?i)\W*(?:20[-\d: ]+\W*)?(?:update|addendum)(?: ?[\d(:,—–-]|$)")
_NEXT_SESSION = pattern(r"(?i)[\W\d]*(?:for (?:the )?)?next")
_NO_ACTION = pattern(r"(?i)\w*(?:phase|stage): [-\w.]{1,20}|\w+: \d+")  # "next_phase": "review"


class Source(Struct, frozen=True, kw_only=True):
    """A section that may hold the step, and the entry that it would give."""

    reading: Reading
    home: int
    entry: int

    @property
    def first(self) -> Entry:
        return self.reading.entries[self.entry]

    @property
    def section(self) -> Section:
        return self.reading.sections[self.home]

    @property
    def outer(self) -> Section:
        return self.reading.sections[max(0, self.section.parent)]

    @property
    def is_nested(self) -> bool:
        """Whether it stands under a heading that is about something other than what comes next."""
        outer = self.outer
        is_part = outer.style == Style.HEADING and not self.is_file_wide and outer.episode < 0
        return is_part and outer.role != Role.NEXT

    @property
    def is_file_wide(self) -> bool:
        return self.reading.is_file_wide(max(0, self.section.parent))

    @property
    def is_heading(self) -> bool:
        return self.section.style not in (Style.FIELD, Style.LABEL)

    def has(self, *tags: Tag) -> bool:
        return self.section.tag in tags


def _is_outdated(source: Source) -> bool:
    label = source.section.label
    is_marked = contains(label, ("~~", "(", "[")) and _OUTDATED.search(label)
    return bool(is_marked or _EARLIER.match(source.outer.label))


def _asks_for_nothing(source: Source) -> bool:
    """Such as "Pending todos: none", which does not deny a step elsewhere."""
    first = source.first
    if source.has(Tag.STEP, Tag.NEXT):
        return first.syntax != Syntax.TEXT and bool(_NO_ACTION.fullmatch(first.full))
    return source.has(Tag.TODO, Tag.RESUME) and says_nothing_pending(first.text)


def _is_declared(source: Source) -> bool:
    is_field = source.section.style == Style.FIELD and plain_label(source.section.label) == "next step"
    return is_field and source.reading.in_header(source.home)


def _introduces_file(source: Source) -> bool:
    """Prose between a title such as "Next actions" and the sections under it."""
    has_parts = source.home + 1 < len(source.reading.sections)
    return 0 < source.home == source.reading.title and has_parts and source.first.shape != Shape.ITEM


def _is_in_update(source: Source) -> bool:
    is_in_section = source.has(Tag.STEP, Tag.NEXT, Tag.TODO) and not source.is_file_wide
    if not (is_in_section and _UPDATE.match(source.outer.label)):
        return False
    update, top = source.outer.stamp, source.reading.sections[0].stamp
    return not (update and top and update.iso[:10] < top.iso[:10])


def _is_detail_of_a_task(source: Source) -> bool:
    """A "Next:" under one of several tasks."""
    outer = source.outer
    return not source.is_heading and outer.role == Role.NEXT and not outer.named and outer.parent > 0


def _is_in_other_subject(source: Source) -> bool:
    is_dated_note = source.outer.tag == Tag.LOG and not source.outer.named
    return source.is_nested and source.outer.tag not in _ABOUT_WORK and not is_dated_note


def _is_mentioned(source: Source) -> bool:
    return source.has(Tag.STEP, Tag.NEXT) and _is_in_other_subject(source)


def _is_field_of_section(source: Source) -> bool:
    return source.section.style == Style.FIELD and (source.outer.named or source.is_nested)


def _is_stated(source: Source) -> bool:
    return source.has(Tag.STEP) and not (_is_field_of_section(source) or source.section.says_more)


def _is_brief_note(source: Source) -> bool:
    """A "Next:" line in a section such as "Status", which a section of remaining work outranks."""
    return source.has(Tag.NEXT) and _is_field_of_section(source) and not source.is_file_wide


def _is_later_stage(source: Source) -> bool:
    """Such as "Next phase" below the first entries of "Remaining work"."""
    before = source.reading.entries[max(0, source.entry - 1)]
    follows_work = source.outer.start < before.start < source.section.start and before.role == Role.NEXT
    is_among = source.outer.tag in (Tag.NEXT, Tag.TODO) and not source.is_file_wide
    return source.has(Tag.NEXT) and is_among and follows_work


def _is_listed(source: Source) -> bool:
    section = source.section
    is_next_session = source.has(Tag.RESUME) and not section.says_more and _NEXT_SESSION.match(section.label)
    return source.has(Tag.STEP, Tag.NEXT) or bool(is_next_session and source.first.shape == Shape.ITEM)


def _lists_work_left(source: Source) -> bool:
    return source.has(Tag.TODO) and source.section.style != Style.FIELD and not _is_in_other_subject(source)


def _is_remaining(source: Source) -> bool:
    return _lists_work_left(source) and not source.section.says_more


def _says_how_to_resume(source: Source) -> bool:
    first = source.first
    is_prose = first.shape in (Shape.ITEM, Shape.TEXT) and not first.state
    return source.has(Tag.RESUME) and (not is_prose or opening(first.text) == Opening.ORDER)


def _is_laid_out(source: Source) -> bool:
    return source.has(*STEP_TAGS[:-1]) or source.first.state is not None


def _is_order_among_tasks(source: Source) -> bool:
    """A list under "Plan" may be of steps or of what was done. One order among them tells."""
    nearby = source.reading.entries[source.entry : source.entry + _NEARBY]
    listed = (one for one in nearby if one.section == source.home and not one.text.startswith("20"))
    return source.has(Tag.TASKS) and any(opening(one.text) == Opening.ORDER for one in listed)


# The first that fits a section gives its tier and the reason.
_RULES: tuple[tuple[Callable[[Source], bool], Tier, str], ...] = (
    (_is_declared, Tier.DECLARED, "the top of the file states it"),
    (_is_outdated, Tier.IMPLIED, "it is under {}, though that seems out of date"),
    (_asks_for_nothing, Tier.IMPLIED, "it is under {}, though it asks for nothing"),
    (_introduces_file, Tier.IMPLIED, "it opens a file titled {}"),
    (_is_in_update, Tier.STATED, "it is under {} in an update to the file"),
    (_is_detail_of_a_task, Tier.POSSIBLE, "it is under {} in one of several tasks"),
    (_is_mentioned, Tier.MENTIONED, "it is under {}, though that is about only part of the work"),
    (_is_stated, Tier.STATED, "the file states it under {}"),
    (_is_brief_note, Tier.REMAINING, "the file gives it as {}"),
    (_is_later_stage, Tier.IMPLIED, "it is under {}, though other work is listed before it"),
    (_is_listed, Tier.LISTED, "it is the first open entry under {}"),
    (_is_remaining, Tier.REMAINING, "it is the first of the work left under {}"),
    (_lists_work_left, Tier.MENTIONED, "it is the first of the work left under {}"),
    (_says_how_to_resume, Tier.MENTIONED, "it is the first instruction under {}"),
    (_is_laid_out, Tier.IMPLIED, "it is the first open entry under {}"),
    (_is_order_among_tasks, Tier.IMPLIED, "it is the first entry under {}"),
    (lambda _: True, Tier.POSSIBLE, "it is listed under {}"),
)


def tier_of(source: Source) -> tuple[Tier, str]:
    tier, reason = next((tier, reason) for fits, tier, reason in _RULES if fits(source))
    label = source.section.label or source.reading.sections[source.first.section].label
    return tier, reason.format(f'"{label}"' if label else "no heading")


class Preference(Struct, frozen=True, kw_only=True, order=True):
    """Decides between sections of one tier. Each field counts before the next, and the greatest wins."""

    in_update: bool
    is_file_wide: bool
    is_heading: bool
    says_no_more: bool
    urgency: int
    in_log: bool
    written: float
    session: int
    position: int


def preference(source: Source) -> Preference:
    section, reading = source.section, source.reading
    # The "Next:" that ends a line of a log has that line's date.
    above = reading.entries[max(0, source.entry - 1) : source.entry]
    before = next((one for one in above if one.end_line == section.line), None)
    stamp = before.stamp if before else source.first.stamp
    # Where each finished stage or update names what comes after it, the last counts.
    is_appended = before is not None or source.outer.tag in (Tag.DONE, Tag.LOG) or _is_in_update(source)
    return Preference(
        in_update=_is_in_update(source),
        is_file_wide=not source.is_nested or _is_brief_note(source),
        is_heading=source.is_heading and not _introduces_file(source),
        says_no_more=not (section.named and section.says_more),
        urgency=-STEP_TAGS.index(section.tag) if section.tag in STEP_TAGS else -len(STEP_TAGS),
        in_log=section.episode >= 0,
        written=stamp.earliest if stamp else 0,
        session=session_number(section.label),
        position=section.start if is_appended else -section.start,
    )
