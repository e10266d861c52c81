"""Which statements can go out of date while the file stays the same.

The first detector of STATES that matches gives the kind, unless a detector of TIMELESS matches too.
"""

from lastgood.analysis.handles import COUNTED
from lastgood.analysis.references import commands
from lastgood.analysis.statement import Detector, Statement, first_reason
from lastgood.checks import is_check
from lastgood.memo import memo
from lastgood.model.checkpoint import Role, Shape
from lastgood.model.standing import Perishable
from lastgood.patterns import contains, pattern
from lastgood.vocabulary.cues import cues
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
    r"(?i)coverage\W{1,8}\d|%\+? (?:\w+ )?coverage|(?:errors|warnings)\W{1,6}\d|(?:HTTP|returns) `?[2-5]0\d\b"
)
_SCORE = pattern(r"/(?<=\d/)(?:\d+ (?:\w+ )?tests|(?<=(\d\d)/)\d?\1\b(?! [a-z]))")  # "9/12 tests", or "12/12"
_OUTPUT = pattern(r"`[^`\n]+ [^`\n]+` (?:now )?(?:report|show|return|показыва)")
_MARK = pattern("[✅❌✓✗⚠⏳]")
_VERSION = pattern(r"\bv?\d+\.\d+\.\d")
_READING = pattern(
    r"[🟢🟡🔴]|[$€£]\d|\d ?[GM]B\b|\d+ (?:entries|rows|records|modified)\b|(?:port |localhost:)\d{4}"
)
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
_MERGED = pattern(r"(?i)(?<!not )(?<!be )(?<!yet )\bmerged\b")
_IS_LIVE = pattern(r"(?i)(?:\||[:✅🟢])[ *]*(?:live|running)[ *]*(?:\||$)|\bPID\W{1,3}\d")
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


def _is_reported(s: Statement) -> bool:
    """Whether it tells how things are, and is no plan that has the same words."""
    return s.role != Role.NEXT or s.says("now")


def _says_service_runs(s: Statement) -> bool:
    return (s.states("service") and _is_reported(s)) or bool(_IS_LIVE.search(s.text))


def _gives_ticket_state(s: Statement) -> bool:
    return (s.states("pr", "pending") and _is_reported(s)) or (s.reports_state and "/pull/" in s.text)


def _counts_results(s: Statement) -> bool:
    return bool(_TALLY.search(s.text) or (s.is_work and s.says("pass") and COUNTED.search(s.text)))


def _gives_check_verdict(s: Statement) -> bool:
    has_verdict = s.states("check", "pass") or any(is_check(one) for one in commands(s.text) if " " in one)
    return has_verdict and _is_reported(s)


def _is_observation(s: Statement) -> bool:
    """Among the evidence, little is needed to make an entry a result."""
    if s.role != Role.EVIDENCE:
        return False
    is_marked = "check" in s.heading_cues and _MARK.search(s.text)
    return bool(s.says("pass", "reports") or is_marked or COUNTED.search(s.text) or _VERSION.search(s.text))


def _describes_working_tree(s: Statement) -> bool:
    if s.says("tidy") or s.states("branch") or (s.states("committed") and _COMMITTED.search(s.text)):
        return True
    return bool(_GIT_POSITION.search(s.text))


def _gives_measure(s: Statement) -> bool:
    if len(s.text) >= _SHORT:
        return False
    has_measure = ("/" in s.text and _SCORE.search(s.text)) or (s.says("measure") and _MEASURE.search(s.text))
    return bool(has_measure) and opening(s.text) != Opening.PAST


def _gives_condition(s: Statement) -> bool:
    """Of something outside the code: "The worker is stopped", "Waiting for legal"."""
    is_state = s.reports_state or s.role == Role.OPEN
    has_verb = contains(s.text, (" is ", " are ", " remain", " has ")) or not s.text.isascii()
    if s.states("system", "condition", "now"):
        return True
    return is_state and (s.states("awaits") or (has_verb and s.states("system", "condition")))


def _gives_value(s: Statement) -> bool:
    return s.states("value") and any(map(str.isdigit, s.text))


def _gives_present_version(s: Statement) -> bool:
    return ("now" in s.heading_cues or s.says("now", "live")) and bool(_VERSION.search(s.text))


def _gives_health(s: Statement) -> bool:
    if not s.reports_state:
        return False
    is_reading = len(s.text) < _SHORT and _READING.search(s.text)
    return bool(is_reading or s.states("pass") or s.states("health") or s.heading_cues & {"live", "ci"})


TEST, BRANCH, CI, SERVICE, APPROVAL, VALUE, STATUS = Perishable
# Each row: the kind, the cue tags of which an entry needs one (if any are given), and the detector.
STATES = (
    (BRANCH, "git", Detector("it names the branch or its last commit", lambda s: is_pointer(s.text))),
    (APPROVAL, "approval", Detector("it gives or awaits an approval", lambda s: s.states("approval"))),
    (SERVICE, "service live", Detector("it says what is deployed or running", _says_service_runs)),
    (VALUE, "value", Detector("it gives a fetched value", _gives_value)),
    (CI, "", Detector("it gives the state of a pull request or an issue", _gives_ticket_state)),
    (CI, "ci", Detector("it gives CI's verdict", lambda s: s.states("ci", "pass") or s.states("ci", "fail"))),
    (TEST, "pass fail still", Detector("it counts passes or failures", _counts_results)),
    (TEST, "pass fail outcome", Detector("it gives a check's verdict", _gives_check_verdict)),
    (TEST, "", Detector("it is a result among the evidence", _is_observation)),
    (BRANCH, "branch tidy committed git", Detector("it says how git stands", _describes_working_tree)),
    (TEST, "reports", Detector("it gives a command's output", lambda s: _OUTPUT.search(s.text))),
    (TEST, "", Detector("it gives a measurement", _gives_measure)),
    (
        STATUS,
        "pass fail",
        Detector("it gives a verdict", lambda s: _is_reported(s) and _VERDICT.search(s.text)),
    ),
    (STATUS, "system awaits", Detector("it gives the condition of something outside", _gives_condition)),
    (STATUS, "", Detector("it gives the present version", _gives_present_version)),
    (STATUS, "", Detector("it gives a reading, or says how healthy something is", _gives_health)),
)


def _is_aim(s: Statement) -> bool:
    """By its place: among the goals or decisions, or under a heading such as "Verify before merging"."""
    return (s.role in _AIMS or "advice" in s.heading_cues) and not (s.is_ticked or _TALLY.search(s.text))


TIMELESS = (
    Detector("it is an aim or a choice", _is_aim),
    Detector("it is an open task", lambda s: s.is_open_task and s.boxed),
    Detector("it is a question", lambda s: s.is_question),
    Detector("it is a listing", lambda s: s.shape == Shape.CODE and not s.is_work),
    Detector("it says how things should be", lambda s: _DEMAND.match(s.text)),
    Detector("it is a step", lambda s: s.role == Role.NEXT and opening(s.text) == Opening.ORDER),
    Detector(
        "it gives a cause", lambda s: s.is_work and opening(s.text) == Opening.ASIDE and not s.says("pass")
    ),
)


@memo
def _worth_trying(found: frozenset[str]) -> list[tuple[Perishable, Detector]]:
    return [(kind, one) for kind, tags, one in STATES if not (tags and found.isdisjoint(tags.split()))]


def why_perishable(statement: Statement) -> tuple[Perishable | None, str]:
    """The kind of state that an entry reports and the reason to think so; None and "" if it reports none."""
    for kind, detector in _worth_trying(statement.cues):
        if detector.matches(statement):
            return (None, "") if first_reason(TIMELESS, statement) else (kind, detector.reason)
    return None, ""
