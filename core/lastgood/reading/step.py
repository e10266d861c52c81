"""Which entry is the next step, and whether the task says that it is over."""

from collections.abc import Iterator, Sequence
from itertools import chain

from lastgood.model import Entry, Section
from lastgood.patterns import pattern
from lastgood.words.cues import clauses, cues, hits
from lastgood.words.labels import TAGS
from lastgood.words.lexicon import tokens
from lastgood.words.openings import opening

# Ranks between those of words.labels.
_PREAMBLE, _BOXES, _BRIEFING, _IN_PASSING = 1.4, 1.55, 1.6, 1.7
_ABOUT_WORK = ("state", "status", "doing", "log", "session", "notes")
_CALLOUT = pattern(r"(?i)\W*(?:important|note|warning|caution|tip)\W*[:\]]")
_QUALIFIED = pattern(r"(?i)\W*(?:\w+ ){1,3}next (?:step|action|task)\**:")
_LOGGED = pattern(r"(?i)\[?20\d\d-[-\d:. TZ+]{5,30}\]?[ -]*next(?: step)?:")
_UPDATE = pattern(r"(?i)\W*(?:20[-\d: ]+\W*)?(?:update|addendum)(?: ?[\d(:—–-]|$)")
_ASIDE = pattern(
    r"(?i)\W*(?:goal|problem|context|background|why|theme|branch|status|priority|estimated?[ \w]*|effort)\**:"
)
_TALLY = pattern(r"[*~ ]*\d[\d,]*\+?\**(?: \(|$)")  # "Remaining errors: 474"
_OVER = ("done", "complete", "completed", "finished", "closed", "archived", "完成", "已完成", "完了", "완료")


def _home(sections: Sequence[Section], index: int) -> int:
    """The section whose label gave this one its tag."""
    while (
        index > 0
        and not sections[index].named
        and sections[sections[index].parent].tag == sections[index].tag
    ):
        index = sections[index].parent
    return index


def _speaks_for(sections: Sequence[Section], index: int) -> int:
    """The section whose steps this one's are. "Later", under "Next steps", is still among them."""
    home = _home(sections, index)
    outer = sections[home].parent
    if sections[home].tag == "later" and outer > 1 and TAGS[sections[outer].tag].rank > 2:  # 1 is the title
        return _home(sections, outer)
    return home


def _open_steps(entries: Sequence[Entry], sections: Sequence[Section]) -> dict[int, list[int]]:
    """The entries that could be the step, by the section that names them as such."""
    groups: dict[int, list[int]] = {}
    for index, entry in enumerate(entries):
        if entry.role != "next" or not entry.current or entry.shape in ("header", "comment"):
            continue
        if entry.ticked or (entry.depth and entries[entry.parent].role == "next"):
            continue
        if entry.label and sections[entry.section].tag == "todo" and _TALLY.match(entry.text):
            continue
        home = _speaks_for(sections, entry.section)
        is_ordered = (
            sections[home].tag == "tasks" and entry.section == home and opening(entry.text) == "order"
        )
        if TAGS[sections[home].tag].rank > 1 or entry.ticked is False or is_ordered:
            groups.setdefault(home, []).append(index)
    return groups


def _updates(section: Section, top: Section) -> bool:
    """Whether a section was added to bring the rest up to date."""
    is_stale = top.stamp and section.stamp and section.stamp.iso[:10] < top.stamp.iso[:10]
    return bool(_UPDATE.match(section.label)) and not is_stale


def _rank(home: int, first: Entry, sections: Sequence[Section]) -> float:
    """Higher is better: the more a label says "this, now", and the more it speaks for the whole file."""
    section, outer = sections[home], sections[sections[home].parent]
    rank = TAGS[section.tag].rank
    if rank <= 1:
        return _BOXES if rank and first.ticked is False else 0
    if section.tag not in ("step", "next") and says_nothing_pending(first.text):
        return _BOXES  # "Pending todos: none" does not deny a step elsewhere
    if section.tag == "resume" and first.shape in ("item", "text") and opening(first.text) != "order":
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
    if section.style in ("field", "label") and outer.role != "next":
        if is_inside and outer.tag not in _ABOUT_WORK and (section.style == "field" or first.shape != "item"):
            rank = _IN_PASSING + 0.5 + rank / 100
        elif section.style == "field" and (section.tag == "todo" or outer.named):
            rank -= 1.9 if section.tag == "step" else 2.1
    is_detail = (
        section.style in ("field", "label") and outer.role == "next" and not outer.named and outer.parent > 0
    )
    if is_detail:
        rank = min(rank, TAGS[outer.tag].rank - 0.01)  # of one task, which may be a late one
    if section.named and section.says_more:
        rank -= 1.1 if section.tag == "todo" else 0.5
    if is_inside and section.tag in ("step", "next") and _updates(outer, sections[0]):
        return TAGS["step"].rank + 0.5 + outer.start * 1e-10
    around = cues(outer.label[:24])
    is_old = "past" in around or "✅" in outer.label
    # Where each finished stage names the one after it, the last has the say.
    lateness = outer.start * 1e-10 if outer.tag in ("done", "log") else 0
    return (
        rank
        - 0.5 * is_inside
        - 5 * is_old
        + 0.02 * (section.episode >= 0)
        + 0.01 * ("newer" in around)
        + lateness
    )


def _only_introduces(entry: Entry, after: Entry | None) -> bool:
    """Whether an entry is a heading, a lead-in or a callout above the list that holds the steps."""
    if entry.shape == "heading" and "✅" in entry.text:
        return True
    if after and after.line == entry.line and entry.syntax == "text" and opening(after.text) == "pointer":
        return True
    if (
        entry.label
        or after is None
        or after.role != "next"
        or after.depth
        or after.shape not in ("item", "header", "heading")
    ):
        return False
    text = entry.text
    leads_in = (
        text.rstrip("*_").endswith((":", "：")) and (". " not in text or opening(text) != "order")
    ) or (text[:2] == text[-2:] == "**" and len(text) < 40)
    if leads_in and opening(text) == "order" and opening(after.text) != "order" and len(text.split()) > 6:
        return False  # "Add an export that lets a user:" is the step, and the list describes it
    return entry.shape == "heading" or (entry.shape == "text" and (leads_in or bool(_CALLOUT.match(text))))


def _pointed_at(entries: Sequence[Entry]) -> int | None:
    """An entry of any section that opens with the likes of "The next step is", or "Likeliest next step:"."""
    pointers = (
        index
        for index, entry in enumerate(entries)
        if entry.current and entry.shape in ("item", "text") and not (entry.ticked or entry.label)
        if opening(entry.text) == "pointer" or _QUALIFIED.match(entry.text)
    )
    logged = (
        at for at in reversed(range(len(entries))) if entries[at].current and _LOGGED.match(entries[at].text)
    )
    return next(chain(pointers, logged), None)


def _open_boxes(entries: Sequence[Entry]) -> Iterator[int]:
    """In a report of progress, such as "Task status"."""
    return (
        index
        for index, entry in enumerate(entries)
        if entry.ticked is False and entry.current and (entry.role, entry.shape) == ("done", "item")
        if entry.syntax == "text" and "❌" not in entry.text
    )


def _orders(entries: Sequence[Entry], sections: Sequence[Section]) -> Iterator[int]:
    """In a list of orders under a label that says nothing."""
    for index, entry in enumerate(entries):
        section = sections[entry.section]
        if (
            section.guessed
            and not section.tag
            and entry.current
            and (entry.role, entry.shape) == ("next", "item")
        ):
            if not (entry.ticked or entry.depth) and opening(entry.text) == "order":
                yield index


def _within(entries: Sequence[Entry], index: int) -> int | None:
    """A bare label above checkboxes is not itself a step: its first open box is."""
    entry, boxes = entries[index], []
    for at in range(index + 1, len(entries)):
        if entries[at].depth <= entry.depth:
            break
        if entries[at].parent == index and entries[at].ticked is not None:
            boxes.append(at)
    is_label = (
        entry.ticked is None
        and entry.shape == "item"
        and entry.text.endswith(("**", ":"))
        and len(entry.text) < 60
    )
    return next((at for at in boxes if not entries[at].ticked), None) if boxes and is_label else index


def _sets_the_scene(entry: Entry, section: Section) -> bool:
    """ "Problem: …" among the steps, or what stands under such a sub-heading."""
    if not section.named and len(section.label) < 20 and opening(section.label) == "aside":
        return True
    return entry.shape == "text" and not entry.label and bool(_ASIDE.match(entry.text))


def _first_step(entries: Sequence[Entry], sections: Sequence[Section], group: list[int]) -> int | None:
    """The first entry that asks for something; else the first that only sets the scene."""
    scenery = None
    for index in group:
        entry, after = entries[index], entries[index + 1] if index + 1 < len(entries) else None
        if entry.is_blank:
            continue
        if says_nothing_pending(entry.text):
            return index
        if not _only_introduces(entry, after) and (step := _within(entries, index)) is not None:
            if not _sets_the_scene(entry, sections[entry.section]):
                return step
            scenery = step if scenery is None else scenery
    return scenery


def find_step(entries: Sequence[Entry], sections: Sequence[Section]) -> int | None:
    groups = _open_steps(entries, sections)
    ranks = {home: _rank(home, entries[group[0]], sections) for home, group in groups.items()}
    for home in sorted(groups, key=ranks.__getitem__, reverse=True):
        if (step := _first_step(entries, sections, groups[home])) is not None:
            pointed = (
                _pointed_at(entries) if ranks[home] < _IN_PASSING and entries[step].ticked is None else None
            )
            return step if pointed is None else pointed
    pointed = _pointed_at(entries)
    if pointed is not None:
        return pointed
    blanks = (group[0] for group in groups.values() if entries[group[0]].is_blank)
    return next(chain(_open_boxes(entries), _orders(entries, sections), blanks), None)


def says_nothing_pending(text: str) -> bool:
    """Whether a next step means that there is none: "None.", but not "Nothing until the user replies"."""
    if len(text) > 200:
        return False
    for clause in clauses(text):
        words = tokens(clause)
        for start, end, tag, _ in hits(words) if "nothing" in cues(clause) else ():
            alone = len(words) - (end - start) <= (3 if end - start > 1 else words[0] == "nothing")
            if (
                tag == "nothing"
                and not {"until", "but", "except"} & set(words)
                and (alone or (start and end == len(words) and words[-1] > "\u2e80"))
            ):
                return True
        if words and not cues(clause) & {"did", "outcome"}:
            break  # "Port the lanes. Nothing else." is a step
    return False


def is_finished(entries: Sequence[Entry], sections: Sequence[Section], step: int | None) -> bool:
    if step is not None:
        return says_nothing_pending(entries[step].text) and not entries[step].is_blank
    for entry in entries:
        section = sections[entry.section]
        if (
            entry.current
            and section.tag == "status"
            and section.named
            and entry.shape != "row"
            and not entry.depth
        ):
            return "".join(word for word in tokens(clauses(entry.text)[0]) if word.isalpha()) in _OVER
    steps = [entry for entry in entries if entry.current and entry.role == "next" and not entry.depth]
    return bool(steps) and all(entry.ticked for entry in steps)
