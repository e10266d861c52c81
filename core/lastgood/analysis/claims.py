"""Which entries assert that something was done, works or was checked.

An entry is a claim if a detector of CLAIMS matches it and no detector of NOT_CLAIMS does.
"""

from lastgood.analysis.handles import has_handle
from lastgood.analysis.results import check_kinds as check_kinds
from lastgood.analysis.statement import Detector, Statement, first_reason
from lastgood.model.checkpoint import Role, Shape, Tag
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import cues
from lastgood.vocabulary.openings import Opening, opening

_AFFIRMING = ("did", "outcome", "pass")
_WORK_LISTS = frozenset((Tag.DONE, Tag.TASKS, Tag.STAGES, Tag.LOG, Tag.SESSION, Tag.NONE))
_PAST_TENSE = pattern(r"\b[A-Za-z]{3,}(?<!e)ed\b")
_LAST_WORD = pattern(r"([A-Za-z]+)[\W]*$")
_BARE_VALUE = pattern(  # "Completed plans: 1", "Finished: 2026-02-25", "Status: paused"
    r"[:：|][\s*]*(?:[\d,+]+|20\d\d-[-\d]+[\dT:Z .+]*(?:UTC)?|[Nn][Oo]|[Yy]es|true|false)\W*$"
)


def _is_ticked_box(statement: Statement) -> bool:
    """A tick claims as much wherever it stands. A ✅ among the goals is only a bullet."""
    return statement.is_ticked and statement.boxed


def _affirms(statement: Statement) -> bool:
    return statement.is_work and (statement.is_ticked or statement.says(*_AFFIRMING))


def _is_listed_as_done(statement: Statement) -> bool:
    if statement.role != Role.DONE or statement.shape == Shape.TEXT:
        return False
    if "because" in statement.heading_cues:
        return False  # "Why these changes"
    return statement.tag in _WORK_LISTS or not statement.heading_cues.isdisjoint(("did", "outcome"))


def _is_in_past_tense(statement: Statement) -> bool:
    if not statement.is_work:
        return False
    if has_handle(statement.text):
        return bool(_PAST_TENSE.search(statement.text))
    if statement.shape != Shape.ITEM or ": " in statement.text:
        return False  # "Status: paused"
    return opening(statement.text) == Opening.PAST or statement.text.rstrip(".").endswith("ed")


def _gives_result(statement: Statement) -> bool:
    if statement.role == Role.EVIDENCE and statement.shape != Shape.TEXT:
        return statement.shape == Shape.CODE or statement.says("fail") or has_handle(statement.text)
    return statement.is_work and statement.says("fail") and has_handle(statement.text)


def _ends_in_done(statement: Statement) -> bool:
    """As "Admin dashboard complete" does, among notes or open issues."""
    if statement.role not in (Role.NOTES, Role.OPEN) or not statement.says("did", "outcome"):
        return False
    last = _LAST_WORD.search(statement.text[-30:])
    if last is None or opening(statement.text) == Opening.PAST:  # "Updated after each plan completed"
        return False
    return not cues(last[1]).isdisjoint(("did", "outcome"))


CLAIMS = (
    Detector("it is ticked off", _is_ticked_box),
    Detector("it says that something is done or works", _affirms),
    Detector("it is listed as finished work", _is_listed_as_done),
    Detector("it reports work in the past tense", _is_in_past_tense),
    Detector("it gives a result", _gives_result),
    Detector("it ends by saying that something is done", _ends_in_done),
)


def _only_introduces(statement: Statement) -> bool:
    return statement.shape == Shape.HEADING or (statement.leads_in and not statement.says("outcome", "pass"))


def _is_open_task(statement: Statement) -> bool:
    return statement.is_open_task


def _is_question(statement: Statement) -> bool:
    return statement.text.endswith(("?", "？"))


def _cites_a_pass(statement: Statement) -> bool:
    return statement.says("pass") and has_handle(statement.text)


def _admits_a_gap(statement: Statement) -> bool:
    return statement.says("gap") and not _cites_a_pass(statement)


def _is_unfinished(statement: Statement) -> bool:
    """The first sentence decides: "Android works. iOS is not started" is a claim."""
    if not statement.says("undone") or statement.is_ticked or opening(statement.text) == Opening.PAST:
        return False
    first = cues(statement.text.partition(". ")[0])
    return ("undone" in first or first.isdisjoint(_AFFIRMING)) and not _cites_a_pass(statement)


def _denies(statement: Statement) -> bool:
    return statement.text.startswith(("Nothing has ", "Nothing was ", "Nothing is ")) and not statement.says(
        "pass", "fail"
    )


def _gives_advice(statement: Statement) -> bool:
    if statement.is_ticked or statement.says("did", "outcome") or has_handle(statement.text):
        return False
    said = opening(statement.text)
    if said == Opening.ORDER:
        return statement.says("advice") or not (statement.tag == Tag.DONE or statement.says("pass"))
    return said != Opening.PAST and statement.says("advice")


def _explains(statement: Statement) -> bool:
    if statement.is_ticked or statement.says("pass", "outcome") or has_handle(statement.text):
        return False
    return opening(statement.text) in (Opening.ASIDE, Opening.WARNING)


def _only_records(statement: Statement) -> bool:
    if statement.is_ticked or statement.says("pass") or has_handle(statement.text):
        return False
    return bool(_BARE_VALUE.search(statement.text))


NOT_CLAIMS = (
    Detector("it only introduces what follows", _only_introduces),
    Detector("it is an open task", _is_open_task),
    Detector("it is a question", _is_question),
    Detector("it says what was not checked", _admits_a_gap),
    Detector("it says what is not done", _is_unfinished),
    Detector("it says that nothing was done", _denies),
    Detector("it says what should be done", _gives_advice),
    Detector("it gives a cause or a warning", _explains),
    Detector("it only records a date or a count", _only_records),
)


def why_claim(statement: Statement) -> str:
    """Why an entry is a claim; empty if it is none."""
    reason = first_reason(CLAIMS, statement)
    return "" if reason and first_reason(NOT_CLAIMS, statement) else reason
