"""Which statements can go out of date while the file stays the same.

The first detector of STATES that matches gives the kind, unless a detector of TIMELESS matches too.
"""

from lastgood.analysis.handles import COUNTED
from lastgood.analysis.statement import Detector, Statement, first_reason
from lastgood.checks import is_check
from lastgood.model.checkpoint import Role, Shape
from lastgood.model.standing import Perishable
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import clauses, cues
from lastgood.vocabulary.openings import Opening, opening

_SHORT = 160  # characters: a longer entry with a figure in it describes something, and reports no state
_AIMS = frozenset((Role.GOAL, Role.DECISIONS, Role.DEAD_ENDS))

_TALLY = pattern(
    r"(?i)(?<![\w.])\d+ (?:[\w-]+ ){0,3}(?:failures|failing|passing|passed|(?:errors|warnings) remain)\b"
    r"|\d ?[개个個件项項건][^\d.。]{0,8}(?:통과|실패|通过|通過|失败|失敗|パス|合格)"
)
_VERDICT = pattern(  # as the value of a field or a cell, or as the last word of a clause
    r"(?i)(?:^|[|:：→—]) *[*`✅ ]*(?:success|failure|ok|red|failing|failed|fail)\b[*` ]*(?:[|.;(,]|$)"
    r"|\b(?:pass(?:e[sd]|ing)?|succeed(?:s|ed)|successfully|green|clean(?:ly)?)\b[*` ]*(?:[|.;,(—]|locally|on |with |$)"
    r"|\b(?:no|zero|0) (?:\w+ ){0,3}(?:errors|failures|warnings|regressions)\b"
)
_MEASURE = pattern(
    r"(?i)\b(\d\d+)/\1\b(?! [a-z])|\d/\d+ (?:\w+ )?tests|coverage\W{1,8}\d|\d%\+? (?:\w+ )?coverage"
    r"|(?:errors|warnings)\W{1,6}\d|\b(?:HTTP|returns) `?[2-5]0\d\b"
)
_OUTPUT = pattern(r"`[^`\n]+ [^`\n]+` (?:now )?(?:report|show|return|показыва)")
_MARK = pattern("[✅❌✓✗]")
_LIGHT = pattern("[🟢🟡🔴]")
_VERSION = pattern(r"\bv?\d+\.\d+\.\d")
_READING = pattern(r"[$€£]\d|\d ?[GM]B\b|\d+ (?:entries|rows|records|modified)\b|(?:port |localhost:)\d{4}")
_GIT_FIELD = pattern(
    r"(?i)[\W_]*(?:(?:current|git|last|latest|working|feature|main|active|base) |相关 ?|当前 ?|當前 ?|現在の|현재 )?"
    r"(?:branch(?:es)?|head|commit(?=\W+pending)|(?<=last )commit|(?<=latest )commit"
    r"|分支|ブランチ|브랜치|rama|branche|ветка)\b(?:[*_ /\w]{0,12}[:：]|[* ]+[|`])"
)
_GIT_POSITION = pattern(
    r"\b(?:main|master|develop|HEAD)\b.{0,12}\b(?=[a-f]*\d)[0-9a-f]{7}|origin/\w|\b(?:ahead|behind) \d"
    r"|\bon `?(?:main|master)\b"
)
_COMMITTED = pattern(  # but not "committed as 3f2a91c", or "the committed baseline"
    r"(?i)committed(?!\W+(?:as |in )?`?[0-9a-f]{7})(?:(?![ -][a-z])| (?:and|to|on|at|but|locally)\b)"
)
_TICKET_STATE = pattern(r"\b(?:OPEN|CLOSED|MERGED|CONFLICTING)\b|\| *(?:Open|Closed|Merged) *\|")
_MERGED = pattern(r"(?i)(?<!not )(?<!be )(?<!yet )\bmerged\b")
_IS_LIVE = pattern(r"(?i)(?:\||[:✅🟢])[ *]*(?:live|running)[ *]*(?:\||$)|\bPID\W{1,3}\d")
_IS = pattern(
    r"(?i)\b(?:is|are|remains?|has|isn.t|aren.t)\b|[^\x00-\x7f—–’]"
)  # other languages may have no such verb
_DEMAND = pattern(
    r"(?i)\W*(?:target|expected|goal|verify|confirm|ensure|make sure|requires|check (?:that|if|whether))\b"
    r"|[^.;,—]{0,60}\b(?:must|should)\b"
)


def is_pointer(text: str) -> bool:
    """Whether an entry only names a branch or a commit, which git settles at a glance."""
    return bool(_GIT_FIELD.match(text)) and not cues(text) & {"branch", "tidy"}


def is_history(text: str) -> bool:
    """Whether all that an entry says of a pull request is that it was merged, which it will stay."""
    if not _MERGED.search(text):
        return False
    return cues(_MERGED.sub("", text)).isdisjoint(("pending", "ci", "pass", "fail", "undone"))


def _reports(statement: Statement) -> bool:
    """Whether it stands where things are reported, and not planned or warned of."""
    return statement.role not in (Role.NEXT, Role.WATCH_OUT)


def _names_branch(statement: Statement) -> bool:
    return statement.says("commit", "branch", "git") and is_pointer(statement.text)


def _gives_approval(statement: Statement) -> bool:
    return statement.states("approval") or (statement.role == Role.EVIDENCE and "APPROVE" in statement.text)


def _says_service_runs(statement: Statement) -> bool:
    if statement.states("service"):
        return _reports(statement) or statement.says("now")
    return statement.says("live") and bool(_IS_LIVE.search(statement.text))


def _gives_fetched_value(statement: Statement) -> bool:
    return statement.states("value") and any(map(str.isdigit, statement.text))


def _gives_ticket_state(statement: Statement) -> bool:
    if statement.reports_state and "/pull/" in statement.text:
        return True
    if not (statement.says("pending") and (_reports(statement) or statement.says("now"))):
        return False
    return statement.states("pr", "pending") or bool(_TICKET_STATE.search(statement.text))


def _gives_ci_verdict(statement: Statement) -> bool:
    return statement.states("ci", "pass") or statement.states("ci", "fail")


def _counts_results(statement: Statement) -> bool:
    if statement.says("pass", "fail", "still") and _TALLY.search(statement.text):
        return True
    return (statement.is_work and statement.says("pass")) and bool(COUNTED.search(statement.text))


def _quotes_check(statement: Statement) -> bool:
    _, _, rest = statement.text.partition("`")
    span = rest.partition("`")[0]
    return " " in span and is_check(span)


def _gives_check_verdict(statement: Statement) -> bool:
    if statement.states("check", "pass") or (statement.is_work and statement.states("check", "fail", "now")):
        return True
    return statement.says("pass", "fail", "outcome") and _quotes_check(statement)


def _ends_in_verdict(statement: Statement) -> bool:
    return (
        statement.says("pass", "fail", "never")
        and _reports(statement)
        and bool(_VERDICT.search(statement.text))
    )


def _is_observation(statement: Statement) -> bool:
    """Among the evidence, little is needed to make an entry a result."""
    if statement.role != Role.EVIDENCE:
        return False
    if statement.says("pass", "reports") or statement.shape == Shape.CODE or _quotes_check(statement):
        return True
    is_marked = "check" in statement.heading_cues and _MARK.search(statement.text)
    return bool(is_marked or COUNTED.search(statement.text) or _VERSION.search(statement.text))


def _gives_measure(statement: Statement) -> bool:
    if statement.says("reports") and _OUTPUT.search(statement.text):
        return True
    if not statement.has_figure or len(statement.text) >= _SHORT:
        return False
    return bool(_MEASURE.search(statement.text)) and opening(statement.text) != Opening.PAST


def _describes_working_tree(statement: Statement) -> bool:
    if statement.says("tidy") or statement.states("branch"):
        return True
    if statement.states("committed") and _COMMITTED.search(statement.text):
        return True
    return statement.says("commit", "system") and bool(_GIT_POSITION.search(statement.text))


def _gives_condition(statement: Statement) -> bool:
    """Of something outside the code: "The worker is stopped", "DNS still points at the old host"."""
    if not statement.says("system"):
        return (
            statement.reports_state and "system" in statement.heading_cues and statement.states("condition")
        )
    if statement.is_work and statement.states("system", "outcome"):
        return True
    if statement.states("system", "undone") or statement.states("system", "condition", "now"):
        return True
    is_stated = statement.states("system", "condition") or statement.states("system", "now")
    return (
        is_stated
        and (statement.reports_state or statement.role == Role.OPEN)
        and bool(_IS.search(statement.text))
    )


def _is_waiting(statement: Statement) -> bool:
    return (statement.reports_state or statement.role == Role.OPEN) and statement.states("awaits")


def _is_still_wrong(statement: Statement) -> bool:
    return statement.is_work and (statement.states("still", "undone") or statement.states("still", "fail"))


def _gives_present_version(statement: Statement) -> bool:
    is_present = "now" in statement.heading_cues or statement.says("now", "live")
    return is_present and statement.has_figure and bool(_VERSION.search(statement.text))


def _gives_reading(statement: Statement) -> bool:
    return statement.reports_state and len(statement.text) < _SHORT and bool(_READING.search(statement.text))


def _gives_health(statement: Statement) -> bool:
    if not statement.text.isascii() and _LIGHT.search(statement.text):
        return True
    return statement.reports_state and (statement.states("pass") or statement.states("health"))


STATES = (
    (Perishable.BRANCH, Detector("it names the branch or its last commit", _names_branch)),
    (Perishable.APPROVAL, Detector("it says that something is approved, or waits to be", _gives_approval)),
    (Perishable.SERVICE, Detector("it says what is deployed or running", _says_service_runs)),
    (Perishable.VALUE, Detector("it gives a fetched value", _gives_fetched_value)),
    (Perishable.CI, Detector("it gives the state of a pull request or an issue", _gives_ticket_state)),
    (Perishable.CI, Detector("it gives CI's verdict", _gives_ci_verdict)),
    (Perishable.TEST, Detector("it counts passes or failures", _counts_results)),
    (Perishable.TEST, Detector("it gives a check's verdict", _gives_check_verdict)),
    (Perishable.TEST, Detector("it is a result among the evidence", _is_observation)),
    (Perishable.BRANCH, Detector("it says what is committed or pushed", _describes_working_tree)),
    (Perishable.TEST, Detector("it gives a measurement or a command's output", _gives_measure)),
    (Perishable.STATUS, Detector("it gives a verdict", _ends_in_verdict)),
    (Perishable.STATUS, Detector("it gives the condition of something outside the code", _gives_condition)),
    (Perishable.STATUS, Detector("it says what the work is waiting for", _is_waiting)),
    (Perishable.STATUS, Detector("it says what is still wrong", _is_still_wrong)),
    (Perishable.STATUS, Detector("it gives the present version", _gives_present_version)),
    (Perishable.STATUS, Detector("it gives a reading", _gives_reading)),
    (Perishable.STATUS, Detector("it says how healthy something is", _gives_health)),
)


def _is_aim(statement: Statement) -> bool:
    return statement.role in _AIMS and not (statement.is_ticked or _TALLY.search(statement.text))


def _is_open_box(statement: Statement) -> bool:
    return statement.is_open_task and statement.boxed


def _is_question(statement: Statement) -> bool:
    return statement.text.endswith(("?", "？")) and len(clauses(statement.text[:-1])) == 1


def _is_listing(statement: Statement) -> bool:
    return statement.shape == Shape.CODE and not statement.is_work


def _is_demand(statement: Statement) -> bool:
    is_under_demand = (
        "advice" in statement.heading_cues and not statement.is_ticked
    )  # "Verify before merging"
    return is_under_demand or bool(_DEMAND.match(statement.text))


def _is_step(statement: Statement) -> bool:
    return (
        statement.role == Role.NEXT
        and opening(statement.text) == Opening.ORDER
        and not statement.says("still")
    )


def _gives_cause(statement: Statement) -> bool:
    return (
        statement.role == Role.DONE
        and opening(statement.text) == Opening.ASIDE
        and not statement.says("pass")
    )


TIMELESS = (
    Detector("it is a goal, a decision or a dead end", _is_aim),
    Detector("it is an open task", _is_open_box),
    Detector("it is a question", _is_question),
    Detector("it is a listing", _is_listing),
    Detector("it says how things should be", _is_demand),
    Detector("it is a step", _is_step),
    Detector("it gives a cause", _gives_cause),
)


def why_perishable(statement: Statement) -> tuple[Perishable | None, str]:
    """The kind of state that an entry reports and the reason to think so; None and "" if it reports none."""
    for kind, detector in STATES:
        if detector.matches(statement):
            if first_reason(TIMELESS, statement):
                break
            return kind, detector.reason
    return None, ""
