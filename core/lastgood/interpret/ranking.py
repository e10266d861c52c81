"""Which of the sections that hold steps has the say."""

from collections.abc import Sequence

from lastgood.interpret.finished import says_nothing_pending
from lastgood.model.checkpoint import Entry, Section
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import cues
from lastgood.vocabulary.labels import TAGS
from lastgood.vocabulary.openings import opening

# Ranks between those of words.labels.
_PREAMBLE, _BOXES, _BRIEFING, IN_PASSING = 1.4, 1.55, 1.6, 1.7
_ABOUT_WORK = ("state", "status", "doing", "log", "session", "notes")
_NEXT = pattern(r"(?i)[\W\d]*(?:for (?:the )?)?next")
_AFTER = pattern(
    r"(?i)^\W*next(?: steps?)? (?:after|once) (?!you|resum)"
)  # which come second to what is pending
_OUTDATED = pattern(r"(?i)^~~|[(\[](?:old|superseded|obsolete|outdated|previous|stale)\b")
_NAMES_NO_ACTION = pattern(r"(?i)\w*(?:phase|stage): [-\w.]{1,20}|\w+: \d+")  # "next_phase": "review"
_FOREMOST = pattern(r"(?i)\((?:now|current|updated|revised)\b")
_UPDATE = pattern(r"(?i)\W*(?:20[-\d: ]+\W*)?(?:update|addendum)(?: ?[\d(:—–-]|$)")


def _updates(section: Section, top: Section) -> bool:
    """Whether a section was added to bring the rest up to date."""
    is_stale = top.stamp and section.stamp and section.stamp.iso[:10] < top.stamp.iso[:10]
    return bool(_UPDATE.match(section.label)) and not is_stale


def _short_of_a_heading(
    rank: float, section: Section, outer: Section, first: Entry, is_inside: bool
) -> float:
    """The rank of a field, or of a line that labels a list."""
    is_field = section.style == "field"
    if outer.role == "next":
        is_detail = not outer.named and outer.parent > 0  # of one task, which may be a late one
        return min(rank, TAGS[outer.tag].rank - 0.01) if is_detail else rank
    if is_inside and outer.tag not in _ABOUT_WORK and (is_field or first.shape != "item"):
        return IN_PASSING + rank / 100
    if is_field and section.tag == "next" and outer.tag == "state" and not section.says_more:
        return rank - 0.95  # above a backlog inside another section, and below one that has its own
    if is_field and section.tag != "step" and (section.tag == "todo" or outer.named):
        return rank - 2.7
    return rank - (1.4 if outer.named and (is_field or section.tag == "todo") else 0.6)


def rank_of(home: int, first: Entry, sections: Sequence[Section]) -> float:
    """Higher is better: the more a label says "this, now", and the more it speaks for the whole file."""
    section, outer = sections[home], sections[sections[home].parent]
    rank = TAGS[section.tag].rank
    if rank <= 1:
        return _BOXES if rank and first.ticked is False else 0
    if section.tag not in ("step", "next") and says_nothing_pending(first.text):
        return _BOXES  # "Pending todos: none" does not deny a step elsewhere
    if first.syntax != "text" and _NAMES_NO_ACTION.fullmatch(first.full):
        return _BRIEFING
    if section.tag == "resume":
        if first.shape == "item" and _NEXT.match(section.label) and not section.says_more:
            rank = TAGS["next"].rank - 0.4  # "Next session", above a list
        elif first.shape in ("item", "text") and first.ticked is not False and opening(first.text) != "order":
            return _BRIEFING
    has_parts = home + 1 < len(sections) and sections[home + 1].parent == home
    if (
        has_parts
        and section.parent == 0
        and section.style == "heading"
        and first.section == home
        and first.shape != "item"
    ):
        return _PREAMBLE  # under a title such as "Next actions"
    is_inside = outer.style == "heading" and outer.parent > 0 and outer.episode < 0 and outer.role != "next"
    is_plain = section.tag in ("step", "next")
    if is_inside and (is_plain or section.tag == "todo") and _updates(outer, sections[0]):
        return TAGS["step"].rank + 0.4 + 0.1 * is_plain + outer.start * 1e-10
    if section.style in ("field", "label"):
        rank = _short_of_a_heading(rank, section, outer, first, is_inside)
    if section.named and section.says_more:
        rank -= 1.1 if section.tag == "todo" else 0.5
    if is_plain and section.says_more and _AFTER.search(section.label):
        rank -= 1.6
    if is_inside:
        rank -= 0.5 if outer.tag in _ABOUT_WORK else 1.6
    if is_plain and outer.role != "next":
        rank = max(rank, IN_PASSING + rank / 100)
    around = cues(outer.label[:24])
    is_old = "past" in around or "✅" in outer.label or bool(_OUTDATED.search(section.label))
    if outer.tag == "log" and outer.named and outer.episode < 0 and outer.parent > 0:
        rank -= 0.6  # "History"
    rank += 0.005 * (bool(_FOREMOST.search(section.label)) - ("optional" in section.label.lower()))
    # Where each finished stage names the one after it, the last has the say.
    lateness = outer.start * 1e-10 if outer.tag in ("done", "log") else 0
    return rank - 5 * is_old + 0.02 * (section.episode >= 0) + 0.01 * ("newer" in around) + lateness


def oldest_first(firsts: dict[int, int], entries: Sequence[Entry]) -> list[int]:
    """The sections that have a date, given the first step of each.

    One that ends a line of a log has that line's: "[2026-03-09 14:00] Parser done. Next: types".
    """
    times, all_logged = {}, True
    for home, index in firsts.items():
        entry, before = entries[index], entries[max(index - 1, 0)]
        if before.end_line == entry.line and before.stamp and before.stamp.line == before.line:
            times[home] = before.stamp.earliest
        elif entry.stamp and entry.stamp.line != entry.line:
            times[home], all_logged = entry.stamp.earliest, False
    in_file = list(times.values())
    is_appended = in_file[:1] < in_file[-1:] or (all_logged and in_file[:1] == in_file[-1:])
    return sorted(times if is_appended else reversed(times), key=times.__getitem__)
