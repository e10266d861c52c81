"""Which entries are claims, what backs them, and which of them can go out of date."""

import re
from collections import defaultdict

from lastgood.checks import RUNNERS, TOOLS, is_check
from lastgood.memo import memo
from lastgood.model import Checkpoint, Entry, Perishable, Standing
from lastgood.words.cues import READ, clauses, cue_places, cues, gist

_HANDLE = re.compile(
    r"`[^`\n]{2}|https?://|(?<![\d.] )#\d|\w\(\)|(?<!\w)--[a-z]{2}|[A-Za-z0-9]_[A-Za-z0-9]|::\w"
    r"|\w\.(?:[a-z]{2,5}|[chRm])\b(?<!\.com)(?<!\.org)(?<!\.net)(?<!\.io)(?<!\.so)(?<!\.ai)"
    r"|\w\.[a-z]{2,8}/\w|(?<![\w.])\.[a-z]{3}|\w/(?![\w/])|(?<![\w/])[~.]{0,2}/[a-z]\w|\b(?:src|lib|tests?|docs|app|scripts)/\w"
    r"|\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b|\b(?:PR|[Ii]ssue|[Rr]un|[Jj]ob|[Cc]ommit) \d{2}"
    r"|\b[A-Z]{2,10}-\d{2}|\b[a-z]{2,}[A-Z][a-z]{2}|\b[A-Z][a-z]{2,}[A-Z][a-z]{2}|\b(?:README|CHANGELOG|LICENSE|Makefile|Dockerfile)"
    rf"|\b(?:{RUNNERS})\b|\b(?:{TOOLS}) (?:run|test|build|check|vet|lint|clippy|ci|analyze)\b"
    r"|\b(?:git|gh|curl|kubectl) [a-z-]",
    re.ASCII,
)
_BRANDS = re.compile(
    r"Git[HL][ua]b|(?:Java|Type|Power)S\w+|Web[A-Z]\w+|You[Tt]ube|(?:Node|Next|Vue|Three|Chart|D3|Express)\.js|PayPal|LinkedIn"
)
_COUNTED = re.compile(
    r"\d\+?\** ?(?:[a-z0-9/-]+ ){0,2}\**(?:pass|fail|green|skipped|errors?\b|ok\b|个|個|件|개|통과|通过|通過)"
    r"|\d ?/ ?\d|\bHTTP \d{3}"
    r"|(?:pass|fail)\w*\W{1,3}\d|\d\+? (?:\w+ ){0,2}(?:tests|specs|checks|pruebas|testes|тест)"
    r"|exit(?:ed|s)?(?: code)? \d|\d ?(?:ms|K? ops|req)\b",
    re.IGNORECASE,
)
_PAST = re.compile(r"\b[A-Za-z]{3,}(?<![e])ed\b")
_GIT_FIELD = re.compile(
    r"(?i)[\W_]*(?:current |git |last |latest |当前 ?|當前 ?|現在の|현재 )?"
    r"(?:branch|head|(?<=last )commit|(?<=latest )commit|分支|ブランチ|브랜치|rama|branche|ветка)\b[*_ /\w]{0,12}[:：]"
)
_REQUEST = re.compile(r"#\d|\b[PM]R\b")
_COMMITTED = re.compile(
    r"(?i)^committed|committed(?! [a-z])|committed (?:and|to|as|in|on|at|but|locally|[0-9a-f]{7})\b"
)
_ON_COMMIT = re.compile(r"\b(?:main|master|develop|HEAD)\b.{0,12}\b(?=[a-f]*\d)[0-9a-f]{7}")
_READING = re.compile(r"[$€£]\d|\d of \d|\d+ (?:entries|rows|records|modified)\b")
_REPORTS = re.compile(r"`[^`\n]+ [^`\n]+` (?:now )?(?:report|show|return|показыва)")
_FOREIGN = re.compile(r"[^\W\x00-\x7f]")  # a letter that English lacks; dashes and curly quotes are not
_CONDITION = re.compile(r"(?i)\b(?:when(?:ever)?|if|unless|until)\b[^,]*")
_TERSE = 110  # characters: a longer clause describes a service, rather than reporting on one
_NEAR = 8  # words between a check and its verdict
_NEVER_PERISH = ("next", "goal", "decisions", "dead_ends")
_PLAIN = Standing()


@memo
def has_handle(text: str) -> bool:
    """Whether a fresh run could follow the text up: it names a path, commit, command or counted result."""
    text = text[:READ]
    if (found := _HANDLE.search(text)) and (
        not _BRANDS.search(text) or _HANDLE.search(_BRANDS.sub("", text))
    ):
        return bool(found)
    return bool(cues(text) & {"check", "pass", "fail", "ci"} and _COUNTED.search(text))


def reports_check(text: str) -> bool:
    found = cues(text)
    return bool(found & {"check", "ci"} and found & {"pass", "fail"})


def is_pointer(text: str) -> bool:
    """Whether an entry only names a branch or a commit, which git settles at a glance."""
    return bool(_GIT_FIELD.match(text)) and not cues(text) & {"branch", "tidy"}


def _result(text: str, role: str, reports_state: bool) -> Perishable | None:
    """Whether a text gives the result of a check: a verdict close to a check's name or to a count."""
    found = cues(text)
    if re.search(r"\| \**(?:PASS|FAIL)", text) and role != "watch_out":
        return "test"
    if role == "evidence" and (
        (
            found & {"pass", "fail"}
            and len(text) < 200
            and ("pass" in found or "check" in found or "`" in text)
        )
        or _COUNTED.search(text)
        or ("outcome" in found and "✅" in text)
    ):
        return "ci" if "ci" in found else "test"
    for clause in clauses(text) if found & {"pass", "fail"} else ():
        near = cue_places(clause)
        verdicts = near.get("pass", []) + (
            near.get("fail", []) if role == "done" and "excuse" not in near else []
        )
        for kind in ("ci", "check"):
            if any(-4 <= verdict - name <= _NEAR for verdict in verdicts for name in near.get(kind, ())):
                return "ci" if kind == "ci" else "test"
        if verdicts and (_COUNTED.search(clause) or is_check(clause.partition("`")[2].partition("`")[0])):
            return "test"
    if role in ("done", "evidence") and "reports" in found and _REPORTS.search(text):
        return "test"
    counted = reports_state and "check" in found and _COUNTED.search(text)
    return "test" if role == "done" and (counted or ("HTTP " in text and _COUNTED.search(text))) else None


@memo
def _perishable(text: str, role: str, reports_state: bool) -> Perishable | None:
    found = cues(text)
    if is_pointer(text):
        return "branch"
    if "advice" in found and role not in ("done", "evidence"):  # then only its plain statements count
        text = ". ".join(clause for clause in clauses(text) if "advice" not in cues(clause))
        found = cues(text)
    if "approval" in found and (len(text) < 300 or reports_state):
        return "approval"
    wanted = {"service", "live"} if reports_state or text.lower().startswith("status") else {"service"}
    if found & wanted and any(
        len(clause) < _TERSE and cues(_CONDITION.sub("", clause)) & wanted for clause in clauses(text)
    ):
        return "service"
    if "value" in found and any(map(str.isdigit, text)):
        return "value"
    if {"pr", "pending"} <= found and _REQUEST.search(text):
        return "ci"
    if reports_state and ("/pull/" in text or "/issues/" in text):
        return "ci"
    if role != "artifacts" and (result := _result(text, role, reports_state)):
        return result
    says_where = found & {"branch", "tidy"} or ("committed" in found and _COMMITTED.search(text))
    if (
        (says_where and role != "watch_out")
        or _GIT_FIELD.match(text)
        or (reports_state and _ON_COMMIT.search(text))
    ):
        return "branch"
    return (
        "status"
        if reports_state and len(text) < 200 and ("standing" in found or _READING.search(text))
        else None
    )


def _is_claim(entry: Entry, tag: str, leads: bool) -> bool:
    """Whether an entry of role done or evidence asserts that something was done, works or was checked."""
    if (
        entry.shape in ("header", "heading", "comment")
        or entry.ticked is False
        or (entry.syntax != "text" and entry.depth)
    ):
        return False
    text = entry.full
    found = cues(text)
    if leads and (
        text.rstrip("*_ ").endswith((":", "："))
        or (len(text.split()) < 3 and not _FOREIGN.search(text) and tag != "done")
    ):
        return False
    affirms = bool(found & {"did", "outcome", "pass"}) or entry.ticked is True
    if "gap" in found or ("undone" in found and not (affirms and tag == "done")):
        return has_handle(text) and affirms and "pass" in found
    if (
        entry.shape == "text"
        and not entry.label
        and not _FOREIGN.search(text)
        and not (affirms or "fail" in found or _PAST.search(text))
    ):
        return False  # plain description
    if tag in ("done", "tasks", "stages", "log", "session", "") or entry.shape == "code":
        return True
    if tag == "evidence":
        return affirms or "fail" in found or has_handle(text) or bool(_PAST.search(text))
    return affirms or "fail" in found or bool(_PAST.match(entry.text.lstrip("*_ ")))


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
        entry = self.entries[index]
        states_fact = entry.role == "next" and "still" in cues(entry.text)  # "PR #9 is still open"
        if (entry.role in _NEVER_PERISH and not states_fact) or entry.shape in ("header", "comment"):
            return _PLAIN
        text = f"{entry.label.replace('_', ' ')}: {entry.text}" if "_" in entry.label else entry.full
        section = self.checkpoint.sections[entry.section]
        gap = "gap" in cues(text) or section.tag == "gap"
        perishable = (
            None
            if entry.ticked is False and entry.shape == "item" and entry.role != "done"
            else _perishable(text, entry.role, section.tag in ("state", "status"))
        )
        if entry.shape == "code" and entry.role not in ("done", "evidence"):
            perishable = None
        after = self.entries[index + 1] if index + 1 < len(self.entries) else entry
        leads = after.parent == index or self._lead.get(index + 1) == index
        if entry.role not in ("done", "evidence") or not _is_claim(entry, section.tag, leads):
            return Standing(None, perishable, gap)
        if has_handle(text) or entry.shape == "code":
            return Standing("cited", perishable, gap)
        links = self._links(index, after)
        backed = links or (
            section.style in ("heading", "banner")
            and has_handle(section.label)
            and section.label != self.checkpoint.title
        )
        return Standing("cited" if backed else "bare", perishable, gap, links)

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
        best = max(shared, key=shared.__getitem__, default=None)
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
