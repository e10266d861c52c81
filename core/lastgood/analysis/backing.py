"""Evidence that stands away from its claim: below it, above it, or in an evidence section."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from lastgood.analysis.claims import check_kinds, reports_check
from lastgood.analysis.handles import COUNTED, has_firm_handle, has_handle
from lastgood.analysis.records import told
from lastgood.analysis.references import references
from lastgood.analysis.results import particulars
from lastgood.model.checkpoint import Checkpoint, Entry
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import READ, cues, gist
from lastgood.vocabulary.openings import opening

_ANY_CLAIM = (
    "done fixed added works working verified tested implemented complete updated new deployed bug issue"
)
_PROOF = pattern(r"\**(?:Evidence|Proof)\**:")
_ANSWER = pattern(r"→|`:? (?:[—–-] )?2\d\d\b")


def _is_proof(entry: Entry) -> bool:
    """A row that sets a commit beside what it proves."""
    return entry.shape == "row" and any(one.kind == "commit" for one in references(entry.text))


def _results(entry: Entry) -> Iterator[str]:
    """What an evidence entry says was seen. Each line of pasted output stands alone; a command shows nothing."""
    is_output = entry.shape == "code"
    if entry.shape == "header" or not (is_output or has_handle(entry.full)):
        return
    for text in entry.full[:READ].split("\n") if is_output else (entry.full,):
        found = cues(text)
        is_seen = (
            found & {"pass", "fail", "outcome", "reports"} or _ANSWER.search(text) or COUNTED.search(text)
        )
        if "gap" not in found and (
            is_seen or (not is_output and opening(text) == "past") or _is_proof(entry)
        ):
            yield text


def _gives_handle(entry: Entry) -> bool:
    """In a record of a check, its verdict is one: `{check: helm lint, result: passed}`."""
    is_verdict = entry.role == "evidence" and entry.syntax != "text" and cues(entry.text) & {"pass", "fail"}
    return bool(is_verdict) or has_handle(entry.full)


def _follows_with_proof(claim: Entry, after: Entry) -> bool:
    is_output = after.shape == "code" and after.section == claim.section
    return is_output or bool(_PROOF.match(after.full) and has_handle(after.text))


class Backing:
    def __init__(self, checkpoint: Checkpoint, wanted: Iterable[int]) -> None:
        self._checkpoint, self._entries = checkpoint, checkpoint.entries
        self._below: dict[int, int] = {}  # by entry: the first thing under it that has a handle
        self._lead: dict[int, int] = {}  # by entry: the line that introduces its list
        entries, lead = self._entries, -1
        for index in wanted:
            entry = entries[index]
            if entry.depth and entry.role in ("done", "evidence") and _gives_handle(entry):
                parent = entry.parent
                while parent >= 0 and parent not in self._below:
                    self._below[parent] = index
                    parent = entries[parent].parent
            elif not entry.depth and entry.shape == "text":
                leads = entry.text.rstrip().endswith((":", "：", "**")) or self._opens_topic(index)
                lead = index if leads else -1
            elif not entry.depth and lead >= 0 and entries[lead].section == entry.section:
                self._lead[index] = lead
                if has_handle(entry.full) or entry.shape == "code":
                    self._below.setdefault(lead, index)

    def _opens_topic(self, index: int) -> bool:
        """Whether an entry is the first under a sub-heading that names a piece of work."""
        home = self._entries[index].section
        section = self._checkpoint.sections[home]
        return (
            not section.named
            and self._checkpoint.sections[section.parent].parent > 0
            and (not index or self._entries[index - 1].section != home)
        )

    def leads(self, index: int) -> bool:
        """Whether sub-items or a list follow from an entry."""
        after = index + 1
        return after < len(self._entries) and index in (self._entries[after].parent, self._lead.get(after))

    def of(self, index: int) -> tuple[int, ...] | None:
        """The entries that back one, or no entries where its heading does. None where nothing does."""
        entries, entry = self._entries, self._entries[index]
        if index in self._below:
            return (self._below[index],)
        if any(_follows_with_proof(entry, after) for after in entries[index + 1 : index + 2]):
            return (index + 1,)
        above = entry.parent if entry.parent >= 0 else self._lead.get(index, -1)
        if above >= 0 and has_firm_handle(entries[above].full):
            return (above,)
        section = self._checkpoint.sections[entry.section]
        if (result := self._result_for(entry.full, section.episode)) not in (None, index):
            return (result,)
        is_headed = section.style in ("heading", "banner") and section.label != self._checkpoint.title
        return () if is_headed and has_firm_handle(section.label) else None

    @cached_property
    def _by_word(self) -> dict[tuple[int, str], list[tuple[int, int]]]:
        """By checkpoint of a log and by word: the results that have it, each as its entry and its line there."""
        found, sentences = defaultdict(list), told(self._checkpoint)
        for at, own in enumerate(self._entries):
            entry = sentences.get(at, own)
            for line, text in enumerate(_results(entry) if entry.role == "evidence" else ()):
                for word in (*gist(text), *check_kinds(entry.full)):
                    found[self._checkpoint.sections[entry.section].episode, word].append((at, line))
        return found

    def _result_for(self, text: str, episode: int) -> int | None:
        if not self._by_word:
            return None
        words = gist(text) - gist(_ANY_CLAIM)
        is_general = len(words) <= 4 or not particulars(text)
        if is_general and reports_check(text):  # "tests pass" is covered by any run of the tests
            for kind in check_kinds(text):
                if runs := self._by_word.get((episode, kind)):
                    return runs[-1][0]
        shared = Counter(one for word in words for one in self._by_word.get((episode, word), ())[-20:])
        best = max(sorted(shared), key=shared.__getitem__, default=None)
        return best[0] if best and shared[best] >= max(min(2, len(words)), len(words) / 2) else None
