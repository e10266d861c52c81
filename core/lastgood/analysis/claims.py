"""Which entries are claims, by their own words."""

from lastgood.analysis.handles import has_handle
from lastgood.analysis.staleness import can_perish, perishable_kind
from lastgood.memo import memo
from lastgood.model.checkpoint import Role, Shape
from lastgood.model.standing import Standing
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import cues, gist
from lastgood.vocabulary.openings import opening

_PAST = pattern(r"\b[A-Za-z]{3,}(?<![e])ed\b")
_FOREIGN = pattern(r"[^\W\x00-\x7f]")  # a letter that English lacks; dashes and curly quotes are not
_BOOKKEEPING = pattern(r"[:：|][\s*]*(?:[\d,+]+|20\d\d-[-\d]+[\dT:Z .+]*|[Nn]o|[Yy]es|true|false)\W*$|[?？]$")
_NO_RESULT = pattern(
    r"(?i)^[\W\w]{0,24}:[\s*]*(?:\W{0,3}in progress\b|(?:20\d\d-[-\d]+|[a-z]{3,9} \d\d?, 20\d\d)[\d:T ]*(?:UTC|Z)?\W*$)"
    r"|^\W*nothing (?:has|was|is) "
)
_OBSERVED = pattern(
    r"[:：|→—][\s*✅]*PASS|\w \w+ ?[:—] pass\b|(?<![\w.#-])\d[\d,.]*(?![\w.-]*[:.)] )|\bv\d+\.\d+\.\d"
)
_MEASURED = pattern(r"\d(?:%| \w+)? ?(?:→|->) ?\d|\d/\d+ \(\d+%|\d\.\d%|overage\W{1,4}\d")
_MOMENT = pattern(r"20\d\d-\d\d-\d\d[\dT:Z]*|(?:Phase|Step|Task|Milestone) \d+")
_REPORTING = ("done", "evidence", "watch_out", "open", "artifacts", "notes")
PLAIN = Standing()


def reports_check(text: str) -> bool:
    found = cues(text)
    return bool(found & {"check", "ci"} and found & {"pass", "fail"})


def only_records(text: str) -> bool:
    """Whether a text says when something ended, that it is under way, or that nothing was done. It claims no result."""
    return bool(_NO_RESULT.search(text)) and "pass" not in cues(text)


def _opens_with_outcome(text: str) -> bool:
    """As in "Android works. iOS is not started", which claims as much as its first sentence does."""
    first = cues(text.partition(". ")[0])
    return "outcome" in first and "undone" not in first


def _is_claim(text: str, own: str, shape: Shape, ticked: bool | None, tag: str, leads: bool) -> bool:
    """Whether an entry of role done or evidence asserts that something was done, works or was checked."""
    if shape == "heading" or ticked is False or only_records(text):
        return False
    found = cues(text)
    if leads and (
        text.rstrip("*_ ").endswith((":", "："))
        or (len(text.split()) < 3 and not _FOREIGN.search(text) and tag != "done")
    ):
        return False
    affirms = bool(found & {"did", "outcome", "pass"}) or ticked is True
    is_settled = ticked or (affirms and tag == "done") or ("undone" in found and _opens_with_outcome(text))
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


def _gives_figure(text: str, role: Role) -> bool:
    if role != "evidence" and not ("%" in text or "→" in text or "->" in text or "overage" in text):
        return False
    return bool((_OBSERVED if role == "evidence" else _MEASURED).search(_MOMENT.sub("", text)))


@memo
def by_cues(
    text: str, own: str, role: Role, shape: Shape, ticked: bool | None, tag: str, leads: bool
) -> Standing:
    """An entry's standing as its cue words and handles give it."""
    is_work = role in ("done", "evidence")
    perishable = perishable_kind(text, role, tag) if can_perish(text, role, shape, ticked) else None
    gap = role in _REPORTING and ("gap" in cues(text) or tag == "gap")
    if not (is_work and _is_claim(text, own, shape, ticked, tag, leads)):
        return Standing(None, perishable, gap) if perishable or gap else PLAIN
    is_cited = shape == "code" or has_handle(text) or _gives_figure(text, role)
    return Standing("cited" if is_cited else "bare", perishable, gap)


_TEST_IN_CJK = pattern("测试|測試|テスト|테스트")
_KINDS = {
    "<tests>": "test pytest unittest jest vitest rspec suite spec tox mocha playwright cypress pruebas testes тесты",
    "<build>": "build compile tsc",
    "<lint>": "lint linter ruff eslint clippy",
    "<types>": "typecheck type mypy tsc pyright",
    "<ci>": "ci",
}


def check_kinds(text: str) -> list[str]:
    words = gist(text) | ({"test"} if not text.isascii() and _TEST_IN_CJK.search(text) else set())
    return [kind for kind, names in _KINDS.items() if not words.isdisjoint(gist(names))]
