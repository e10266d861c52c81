"""Which entries are claims, and what backs them."""

from collections import defaultdict

from msgspec.structs import replace

from lastgood.memo import memo
from lastgood.model import Checkpoint, Entry, Role, Shape, Standing
from lastgood.patterns import pattern
from lastgood.rules.handles import has_handle
from lastgood.rules.perishing import perishable_kind
from lastgood.words.cues import READ, cues, gist
from lastgood.words.openings import opening

_PAST = pattern(r"\b[A-Za-z]{3,}(?<![e])ed\b")
_FOREIGN = pattern(r"[^\W\x00-\x7f]")  # a letter that English lacks; dashes and curly quotes are not
_BOOKKEEPING = pattern(r"[:：|][\s*]*(?:[\d,+]+|20\d\d-[-\d]+[\dT:Z .+]*|[Nn]o|[Yy]es|true|false)\W*$|[?？]$")
_OBSERVED = pattern(
    r"[:：|→—][\s*✅]*PASS|\w \w+ ?[:—] pass\b|(?<![\w.#-])\d[\d,.]*(?![\w.-]*[:.)] )|\bv\d+\.\d+\.\d"
)
_MEASURED = pattern(r"\d(?:%| \w+)? ?(?:→|->) ?\d|\d/\d+ \(\d+%|\d\.\d%")
_MOMENT = pattern(r"20\d\d-\d\d-\d\d[\dT:Z]*|(?:Phase|Step|Task|Milestone) \d+")
_REPORTING = ("done", "evidence", "watch_out", "open", "artifacts", "notes")
_PLAIN = Standing()


def reports_check(text: str) -> bool:
    found = cues(text)
    return bool(found & {"check", "ci"} and found & {"pass", "fail"})


def _is_claim(text: str, own: str, shape: Shape, ticked: bool | None, tag: str, leads: bool) -> bool:
    """Whether an entry of role done or evidence asserts that something was done, works or was checked."""
    if shape == "heading" or ticked is False:
        return False
    found = cues(text)
    if leads and (
        text.rstrip("*_ ").endswith((":", "："))
        or (len(text.split()) < 3 and not _FOREIGN.search(text) and tag != "done")
    ):
        return False
    affirms = bool(found & {"did", "outcome", "pass"}) or ticked is True
    is_settled = ticked or (affirms and tag == "done")
    if "gap" in found or ("undone" in found and not is_settled and opening(text) != "past"):
        return has_handle(text) and affirms and "pass" in found
    if not (ticked or has_handle(text)):
        said = opening(text)
        explains = said in ("aside", "warning") or (said == "order" and tag != "done" and not affirms)
        if "advice" in found and said != "past" and not found & {"did", "outcome"}:
            return False  # a rule for what is to come
        if (explains and not found & {"pass", "outcome"}) or _BOOKKEEPING.search(text):
            return False
    if shape == "text" and not (affirms or "fail" in found or _FOREIGN.search(text)):
        if not (_PAST.search(text) if has_handle(text) else opening(text) == "past"):
            return False  # plain description
    if ticked or tag in ("done", "tasks", "stages", "log", "session", "") or shape == "code":
        return True
    if tag == "evidence":
        return affirms or "fail" in found or has_handle(text) or bool(_PAST.search(text))
    return affirms or "fail" in found or bool(_PAST.match(own.lstrip("*_ ")))


@memo
def _alone(
    label: str, own: str, role: Role, shape: Shape, ticked: bool | None, tag: str, leads: bool
) -> Standing:
    """An entry's standing by its own words, before any evidence elsewhere is linked to it."""
    text = (f"{label.replace('_', ' ')}: {own}" if label else own)[:READ]
    if ticked and shape == "item" and role in ("goal", "next") and "✅" not in own:
        role, tag = "done", "tasks"  # a ticked box claims as much wherever it stands
    is_work = role in ("done", "evidence")
    is_open_box = ticked is False and shape == "item" and role != "done"
    perishable = (
        None
        if is_open_box or (shape == "code" and (not is_work or "┌" in text))
        else perishable_kind(text, role, tag)
    )
    gap = role in _REPORTING and ("gap" in cues(text) or tag == "gap")
    if not (is_work and _is_claim(text, own, shape, ticked, tag, leads)):
        return Standing(None, perishable, gap) if perishable or gap else _PLAIN
    observed = (_OBSERVED if role == "evidence" else _MEASURED).search(_MOMENT.sub("", text))
    return Standing("cited" if shape == "code" or observed or has_handle(text) else "bare", perishable, gap)


class Assessor:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint, self.entries = checkpoint, checkpoint.entries
        self._by_word: dict[tuple[int, str], list[int]] | None = None
        self._backed_below: dict[int, int] = {}
        self._lead: dict[int, int] = {}

    def standings(self, current_only: bool) -> tuple[Standing, ...]:
        entries, lead = self.entries, -1
        wanted = [index for index, entry in enumerate(entries) if entry.current or not current_only]
        for index in wanted:
            entry = entries[index]
            if entry.depth and entry.role in ("done", "evidence") and has_handle(entry.full):
                parent = entry.parent
                while parent >= 0 and parent not in self._backed_below:
                    self._backed_below[parent] = index
                    parent = entries[parent].parent
            elif not entry.depth and entry.shape == "text":
                lead = index if entry.text.rstrip().endswith((":", "：", "**")) else -1
            elif not entry.depth and lead >= 0 and entries[lead].section == entry.section:
                self._lead[index] = lead
                if has_handle(entry.full) or entry.shape == "code":
                    self._backed_below.setdefault(lead, index)
        standings = [_PLAIN] * len(entries)
        for index in wanted:
            standings[index] = self._standing(index)
        return tuple(standings)

    def _standing(self, index: int) -> Standing:
        entries = self.entries
        entry = entries[index]
        if entry.shape in ("header", "comment"):
            return _PLAIN
        section = self.checkpoint.sections[entry.section]
        after = entries[index + 1] if index + 1 < len(entries) else entry
        leads = after.parent == index or self._lead.get(index + 1) == index
        tag = entry.role if section.guessed else section.tag
        standing = _alone(entry.label, entry.text, entry.role, entry.shape, entry.ticked, tag, leads)
        if standing.support and entry.syntax != "text" and entry.depth:
            return replace(standing, support=None)  # a record's field
        if standing.support != "bare":
            return standing
        links = self._links(index, after)
        backed = links or (
            section.style in ("heading", "banner")
            and has_handle(section.label)
            and section.label != self.checkpoint.title
        )
        return replace(standing, support="cited", evidence=links) if backed else standing

    def _links(self, index: int, after: Entry) -> tuple[int, ...]:
        """Evidence that stands away from its claim: below it, above it, or in an evidence section."""
        entry = self.entries[index]
        if index in self._backed_below:
            return (self._backed_below[index],)
        if after.shape == "code" and after.section == entry.section and after is not entry:
            return (index + 1,)
        above = entry.parent if entry.parent >= 0 else self._lead.get(index, -1)
        if above >= 0 and has_handle(self.entries[above].full):
            return (above,)
        return self._evidence_for(index)

    def _evidence_for(self, index: int) -> tuple[int, ...]:
        entries, sections = self.entries, self.checkpoint.sections
        if self._by_word is None:
            self._by_word = defaultdict(list)
            for at, other in enumerate(entries):
                if (
                    other.role == "evidence"
                    and other.shape != "header"
                    and (has_handle(other.full) or other.shape == "code")
                ):
                    if "gap" not in cues(other.full):
                        for word in (*gist(other.full), *check_kinds(other.full)):
                            self._by_word[sections[other.section].episode, word].append(at)
        if not self._by_word:
            return ()
        text, episode = entries[index].full, sections[entries[index].section].episode
        words = gist(text) - gist(
            "done fixed added works working verified tested implemented complete updated new"
        )
        if reports_check(text) and len(words) <= 4:  # "tests pass" is covered by any run of the tests
            for kind in check_kinds(text):
                if runs := self._by_word.get((episode, kind)):
                    return (runs[-1],)
        shared: dict[int, int] = defaultdict(int)
        for word in words:
            for at in self._by_word.get((episode, word), ())[-20:]:
                shared[at] += 1
        best = max(sorted(shared), key=shared.__getitem__, default=None)
        enough = best is not None and shared[best] >= min(2, len(words)) and shared[best] >= 0.5 * len(words)
        return (best,) if best is not None and enough else ()


_KINDS = {
    "<tests>": "test pytest unittest jest vitest rspec suit spec tox",
    "<build>": "build compil tsc",
    "<lint>": "lint linter ruff eslint clippy",
    "<types>": "typecheck mypy tsc pyright",
}


def check_kinds(text: str) -> list[str]:
    words = gist(text)
    return [kind for kind, names in _KINDS.items() if not words.isdisjoint(names.split())]
