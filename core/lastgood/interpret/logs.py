"""Find the logs in a file: runs of sections that are each a checkpoint, of which only the newest is current."""

import re
from collections import Counter, defaultdict

from lastgood.interpret.ordering import NEWEST_FIRST, newest_of, tells_when
from lastgood.interpret.outline import Outline, Part, is_dated_heading
from lastgood.model.checkpoint import Role, Stamp, Style, Tag
from lastgood.parse.dates import YEAR
from lastgood.vocabulary.labels import TAGS

_FEWEST_DATED = 3  # headings, for the undated ones among them to be checkpoints too
_INTRODUCTION = 5  # entries above a log that may say which way it runs


def _is_episode(outline: Outline, part: Part, is_repeated: bool, is_timed: bool) -> bool:
    if part.named and part.own.exact:
        return bool(part.stamp) and is_repeated and part.own.tag in (Tag.STATE, Tag.STATUS, Tag.LOG)
    if is_repeated and outline.title and (part.parent, part.label) == (0, outline.parts[outline.title].label):
        return True  # a whole checkpoint, appended to the last
    name = outline.words.meaning(re.split(r"[\d(:#]", part.label)[0])
    if name.names(Tag.SESSION) and (part.stamp or re.search(r"\d", part.label)):
        return True
    return (part.stamp is not None or is_timed) and (not part.named or is_repeated)


def _episodes(outline: Outline, siblings: list[int], hosts: set[int]) -> list[int]:
    """`hosts` have sections of their own. Without any, "Jan 5" heads a schedule rather than a checkpoint."""
    parts = outline.parts
    title = parts[outline.title].label
    timed = [
        index
        for index in siblings
        if index != outline.title or len(siblings) > 1
        if parts[index].stamp or parts[index].label == title or any(map(str.isdigit, parts[index].label))
    ]
    if not timed:
        return []
    patterns = {index: "".join(filter(str.isalpha, parts[index].label)) for index in siblings}
    counts = Counter(patterns.values())
    dated = sum(1 for index in siblings if parts[index].stamp and YEAR.search(parts[index].label))
    mostly_dated = dated >= max(_FEWEST_DATED, len(siblings) / 2)
    return [
        index
        for index in timed
        if _is_episode(
            outline,
            parts[index],
            is_repeated=mostly_dated or counts[patterns[index]] > 1,
            is_timed=index in hosts and tells_when(parts[index].label, among_dates=dated > 0),
        )
    ]


def _newest(outline: Outline, log: list[int]) -> int:
    parts, written_later = [outline.parts[index] for index in log], outline.hints.written_later

    def is_later(first: int, last: int) -> bool:
        lines = parts[first].block.line, parts[last].block.line
        if written_later and (by_history := written_later(*lines)) is not None:
            return by_history
        above = [outline.parts[outline.title].label, outline.parts[parts[0].parent].label]
        above += [one.block.text for one in outline.placed[:_INTRODUCTION] if one.section < log[0]]
        return bool(NEWEST_FIRST.search(" ".join(above)))  # else the log is appended to

    return log[newest_of([part.label for part in parts], [part.stamp for part in parts], is_later)]


def _dates_the_file(part: Part) -> bool:
    """Whether a lone heading is that of a checkpoint: "Session 4 (2026-03-09)", "2026-03-09: the parser"."""
    return bool(YEAR.search(part.label) if part.own.tag == Tag.SESSION else is_dated_heading(part.label))


def _keep_standing_goal(parts: list[Part]) -> None:
    """A log often states its goal once, in an early checkpoint. It stands until another replaces it."""
    goals = [part for part in parts if part.tag == Tag.GOAL]
    if goals and not any(part.current for part in goals):
        max(reversed(goals), key=lambda part: part.stamp.iso if part.stamp else "").current = True


def mark_episodes(outline: Outline) -> list[Stamp]:
    """Set each part's `episode` and `current`. Returns the dates of the current checkpoints."""
    parts = outline.parts
    groups: dict[tuple[int, int], list[int]] = defaultdict(list)
    for index, part in enumerate(parts):
        if part.style not in (Style.TOP, Style.FIELD):
            groups[part.parent, round(part.level)].append(index)
    hosts = {part.parent for part in parts if part.named}
    dating: list[int] = []
    for (parent, _), siblings in groups.items():
        log = _episodes(outline, siblings, hosts)
        if len(log) < 2 or TAGS[parts[parent].tag].role not in (Role.NOTES, Role.DONE):
            dating += [index for index in log if index != outline.title and _dates_the_file(parts[index])]
            continue
        dating.append(newest := _newest(outline, log))
        for index in log:
            parts[index].episode, parts[index].current = index, index == newest
    for part in parts[1:]:
        outer = parts[part.parent]
        if outer.episode >= 0 and (part.episode < 0 or not outer.current):
            part.episode, part.current = outer.episode, outer.current
    _keep_standing_goal(parts)
    return [stamp for index in dating if (stamp := parts[index].stamp)]
