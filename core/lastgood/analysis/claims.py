"""Which entries assert that something was done, works or was checked.

An entry is a claim if a detector of CLAIMS matches it and no detector of NOT_CLAIMS does.
"""

from lastgood.analysis.handles import has_handle
from lastgood.analysis.statement import Detector, Statement, first_reason
from lastgood.model.checkpoint import Role, Shape, Tag
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import cues
from lastgood.vocabulary.openings import Opening, opening

_AFFIRMING = ("did", "outcome", "pass")
_WORK_LISTS = frozenset((Tag.DONE, Tag.TASKS, Tag.STAGES, Tag.LOG, Tag.SESSION, Tag.NONE))
_PAST_TENSE = pattern(r"\b[A-Za-z]{3,}(?<!e)ed\b")
_DATE_OR_COUNT = pattern(
    r"[:：|][\s*]*(?:[\d,+]+|20\d\d-[-\d]+[\dT:Z .+]*(?:UTC)?|[Nn][Oo]|[Yy]es|true|false)\W*$"
)


def _is_listed_as_done(s: Statement) -> bool:
    is_list_of_work = s.tag in _WORK_LISTS or not s.heading_cues.isdisjoint(("did", "outcome"))
    return s.role == Role.DONE and s.shape != Shape.TEXT and is_list_of_work


def _is_in_past_tense(s: Statement) -> bool:
    return s.is_work and has_handle(s.text) and bool(_PAST_TENSE.search(s.text))


def _gives_result(s: Statement) -> bool:
    is_result = s.says("fail") or (s.role == Role.EVIDENCE and s.shape != Shape.TEXT)
    return s.is_work and is_result and (s.shape == Shape.CODE or has_handle(s.text))


CLAIMS = (
    Detector("it is ticked off", lambda s: s.is_ticked and (s.boxed or s.is_work)),
    Detector("it says that something is done or works", lambda s: s.is_work and s.says(*_AFFIRMING)),
    Detector("it is listed as finished work", _is_listed_as_done),
    Detector("it reports work in the past tense", _is_in_past_tense),
    Detector("it gives a result", _gives_result),
)


def _is_unfinished(s: Statement) -> bool:
    """The first sentence decides: "Android works. iOS is not started" is a claim."""
    if not s.says("undone", "gap") or (s.says("pass") and has_handle(s.text)):
        return False
    if s.says("gap"):
        return True
    return "undone" in cues(s.text.partition(". ")[0]) and not s.is_ticked and opening(s.text) != Opening.PAST


def _advises_or_explains(s: Statement) -> bool:
    if s.is_ticked or s.says("outcome") or has_handle(s.text):
        return False
    said = opening(s.text)
    if said in (Opening.ASIDE, Opening.WARNING):
        return not s.says("pass")
    is_order = said == Opening.ORDER and s.tag != Tag.DONE and not s.says("pass")
    return (is_order or s.says("advice")) and said != Opening.PAST and not s.says("did")


NOT_CLAIMS = (
    Detector("it is a heading", lambda s: s.shape == Shape.HEADING),
    Detector("it only introduces what follows", lambda s: s.leads_in and not s.says(*_AFFIRMING)),
    Detector("it is an open task", lambda s: s.is_open_task),
    Detector("it is a question", lambda s: s.is_question),
    Detector("it says what is not done or not checked", _is_unfinished),
    Detector("it gives advice, a cause or a warning", _advises_or_explains),
    Detector(
        "it only gives a date or a count", lambda s: not has_handle(s.text) and _DATE_OR_COUNT.search(s.text)
    ),
)


def why_claim(statement: Statement) -> str:
    """Why an entry is a claim; empty if it is none."""
    reason = first_reason(CLAIMS, statement)
    return "" if reason and first_reason(NOT_CLAIMS, statement) else reason
