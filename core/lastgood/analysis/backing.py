"""Evidence that stands away from its claim: below it, beside it, above it, or among the file's results."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from lastgood.analysis.handles import COUNTED, has_firm_handle, has_handle
from lastgood.analysis.records import record_sentences
from lastgood.analysis.references import commands, references
from lastgood.analysis.results import CheckKind, check_kinds, particulars, says_passed
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Shape, Style, Syntax
from lastgood.model.repository import ReferenceKind
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import READ, cues, gist
from lastgood.vocabulary.openings import Opening, opening

_IN_ANY_CLAIM = (
    "done fixed added works working verified tested implemented complete updated new deployed bug issue"
)
_PROOF_LABEL = pattern(r"\**(?:Evidence|Proof|Output|Result)\**:")
_ANSWER = pattern(r"→|`:? (?:[—–-] )?2\d\d\b")  # what a command gave back
_GENERAL_WORDS = 4  # at most, in a claim that any run of its kind of check covers
_RECENT_RESULTS = 20  # that are compared for each word, to keep the time linear

type _Result = tuple[int, int]  # an entry, and the line in it


class Backing:
    def __init__(self, checkpoint: Checkpoint, current_only: bool) -> None:
        self._checkpoint, self._current_only = checkpoint, current_only
        self._entries = checkpoint.entries

    def of(self, index: int) -> tuple[int, ...] | None:
        """The entries that back a claim: none where its heading does, and None where nothing does."""
        for find in (self._below, self._beside, self._above, self._among_results):
            backer = find(index)
            if backer is not None:
                return (backer,)
        section = self._checkpoint.sections[self._entries[index].section]
        is_heading = section.style in (Style.HEADING, Style.BANNER)
        is_cited = is_heading and section.label != self._checkpoint.title and has_firm_handle(section.label)
        return () if is_cited else None

    def _below(self, index: int) -> int | None:
        """A sub-item, or an item of the list that the claim introduces."""
        below = (*self._checkpoint.family(index)[1:], *self._lists.get(index, ()))
        return next((at for at in below if _gives_handle(self._entries[at])), None)

    def _beside(self, index: int) -> int | None:
        """Pasted output next to the claim, or an "Evidence:" line after it."""
        claim = self._entries[index]
        after = self._checkpoint.family(index).stop
        if after < len(self._entries):
            entry = self._entries[after]
            if _is_output(entry, claim) or (_PROOF_LABEL.match(entry.full) and has_handle(entry.text)):
                return after
        is_after_output = index > 0 and _is_output(self._entries[index - 1], claim)
        return index - 1 if is_after_output and not cues(claim.full).isdisjoint(("pass", "outcome")) else None

    def _above(self, index: int) -> int | None:
        """The claim's parent, or the line that introduces its list."""
        above = self._entries[index].parent
        if above < 0:
            above = self._introductions.get(index, -1)
        return above if above >= 0 and has_firm_handle(self._entries[above].full) else None

    def _among_results(self, index: int) -> int | None:
        """A result that the claim sums up, or one about the same thing."""
        claim = self._entries[index]
        episode = self._checkpoint.sections[claim.section].episode
        if says_passed(claim.full) and (run := self._run_summed_up(claim.full, episode)) is not None:
            return run
        if not self._evidence:
            return None
        words = _subject(claim.full)
        recent = (self._evidence.get((episode, word), ())[-_RECENT_RESULTS:] for word in words)
        shared = Counter(chain.from_iterable(recent))
        best = max(sorted(shared), key=shared.__getitem__, default=None)
        needed = max(min(2, len(words)), len(words) / 2)  # half of its words, and two if it has them
        return best[0] if best and shared[best] >= needed and best[0] != index else None

    def _run_summed_up(self, claim: str, episode: int) -> int | None:
        """The last result of the kind of check that a general claim names. "All checks pass" names every kind."""
        is_narrow = bool(particulars(claim))
        if is_narrow and len(_subject(claim)) > _GENERAL_WORDS:
            return None
        kinds = check_kinds(claim) or (() if is_narrow else CheckKind)
        runs = (self._runs.get((episode, kind)) for kind in sorted(kinds))
        return next((run for run in runs if run is not None), None)

    def _with_episodes(self, *roles: Role) -> Iterator[tuple[int, Entry, int]]:
        """The entries of these roles, each with its index and its checkpoint of a log."""
        sentences = record_sentences(self._checkpoint)
        for index, own in enumerate(self._entries):
            entry = sentences.get(index, own)
            if entry.role in roles and (entry.current or not self._current_only):
                yield index, entry, self._checkpoint.sections[entry.section].episode

    @cached_property
    def _runs(self) -> dict[tuple[int, CheckKind], int]:
        """By a log's checkpoint and a kind of check: the last entry that gives its result."""
        entries = self._with_episodes(Role.DONE, Role.EVIDENCE)
        results = (one for one in entries if _observations(one[1]))
        return {
            (episode, kind): index for index, entry, episode in results for kind in check_kinds(entry.full)
        }

    @cached_property
    def _evidence(self) -> dict[tuple[int, str], list[_Result]]:
        """By a log's checkpoint and a word: the results among the evidence that have it."""
        found = defaultdict(list)
        for index, entry, episode in self._with_episodes(Role.EVIDENCE):
            for line, text in enumerate(_observations(entry)):
                for word in gist(text):
                    found[episode, word].append((index, line))
        return found

    @cached_property
    def _introductions(self) -> dict[int, int]:
        """By item: the lead-in above its list, or the text that opens its topic."""
        found, lead = {}, -1
        for index, entry in enumerate(self._entries):
            if entry.depth:
                continue
            if entry.shape == Shape.TEXT:
                lead = index if entry.leads_in or self._opens_topic(index) else -1
            elif lead >= 0 and self._entries[lead].section == entry.section:
                found[index] = lead
        return found

    @cached_property
    def _lists(self) -> dict[int, list[int]]:
        lists = defaultdict(list)
        for item, lead in self._introductions.items():
            lists[lead].append(item)
        return lists

    def _opens_topic(self, index: int) -> bool:
        """Whether an entry is the first under a sub-heading that names a piece of work."""
        sections, home = self._checkpoint.sections, self._entries[index].section
        is_first = index == 0 or self._entries[index - 1].section != home
        return is_first and not sections[home].named and sections[sections[home].parent].parent > 0


def _subject(claim: str) -> frozenset[str]:
    return gist(claim) - gist(_IN_ANY_CLAIM)


def _is_output(entry: Entry, claim: Entry) -> bool:
    return entry.shape == Shape.CODE and entry.section == claim.section


def _gives_handle(entry: Entry) -> bool:
    """In a record of a check, its verdict is one: `{check: helm lint, result: passed}`."""
    if entry.role == Role.EVIDENCE and entry.syntax != Syntax.TEXT and cues(entry.text) & {"pass", "fail"}:
        return True
    return entry.shape == Shape.CODE or has_handle(entry.full)


def _observations(entry: Entry) -> list[str]:
    """What an entry says was seen. Each line of pasted output stands alone, and a command alone shows nothing."""
    text = entry.full
    if entry.role == Role.DONE:
        is_seen = entry.shape != Shape.CODE and says_passed(text) and bool(commands(text))
    elif entry.shape == Shape.CODE:
        return list(filter(_shows_result, text[:READ].split("\n")))
    else:
        cited = references(text) if entry.shape == Shape.ROW else ()
        cites_commit = any(one.kind == ReferenceKind.COMMIT for one in cited)
        is_report = (opening(text) == Opening.PAST or cites_commit) and "gap" not in cues(text)
        is_seen = entry.shape != Shape.HEADER and has_handle(text) and (is_report or _shows_result(text))
    return [text] if is_seen else []


def _shows_result(text: str) -> bool:
    found = cues(text)
    is_seen = found & {"pass", "fail", "outcome", "reports"} or _ANSWER.search(text) or COUNTED.search(text)
    return bool(is_seen) and "gap" not in found
