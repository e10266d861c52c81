"""Which statements can go out of date without anyone editing the note."""

from lastgood.analysis.handles import COUNTED
from lastgood.checks import is_check
from lastgood.model.standing import Perishable
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import clauses, cue_places, cues
from lastgood.vocabulary.openings import opening

_GIT_FIELD = pattern(
    r"(?i)[\W_]*(?:(?:current|git|last|latest|working|feature|main|active|base) |相关 ?|当前 ?|當前 ?|現在の|현재 )?"
    r"(?:branch|head|worktree|commit(?=\W+pending)|(?<=last )commit|(?<=latest )commit"
    r"|分支|ブランチ|브랜치|rama|branche|ветка)\b(?:[*_ /\w]{0,12}[:：]|[* ]+[|`])"
)
_TARGET = pattern(r"(?i)\W*(?:target|expected|goal)\b")
_MAKE_SURE = pattern(r"(?i)\W*(?:verify|confirm|ensure|make sure|requires|check (?:that|if|whether)) ")
_MUST = pattern(r"(?i)[^.;,—]{0,60}\b(?:must|should)\b")
_MERGED = pattern(r"(?i)(?<!not )(?<!be )(?<!yet )\bmerged\b")
_REQUEST = pattern(r"#\d|\b[PM]R\b")
_COMMITTED = pattern(
    r"(?i)committed(?!\W+(?:as |in )?`?[0-9a-f]{7})(?:(?! [a-z])| (?:and|to|on|at|but|locally)\b)|^committed (?!as )[a-z]"
)
_ON_COMMIT = pattern(r"\b(?:main|master|develop|HEAD)\b.{0,12}\b(?=[a-f]*\d)[0-9a-f]{7}")
_READING = pattern(
    r"[:|] *[*`]*\d[\d,.]*(?:%|[GM]B)?(?: \w+)?[*`]* *(?:\||$)|[$€£]\d|\d+ (?:entries|rows|records|modified)\b"
)
_REPORTS = pattern(r"`[^`\n]+ [^`\n]+` (?:now )?(?:report|show|return|показыва)")
# A condition, something to make sure of, or quoted output.
_NOT_STATED = pattern(
    r"(?i)(?:\b(?:when(?:ever)?|if|unless|until)|^\W*(?:verify|confirm|ensure))\b[^,]*|(?<!\S)`[^` ]+ [^`]*`"
)
_ADJECTIVE = pattern(  # "the live registry", but not "live on staging"
    r"(?i)\b(?:live|running|published) (?!(?:on|at|in|to|as|and|but|with|since|via|now|for|under|from)\b)[a-z]"
)
_TERSE = 110  # characters: a longer clause describes a service, rather than reporting on one
_NEAR = 8  # words between a check and its verdict
_VERDICT = pattern(
    r"[|:：—→] *[*✅` ]*(?:(?:[A-Z_]+_)?(?:PASS|FAIL)|pass(?:ed)?\**(?:[.;]|$))| PASS\W*$|^PASS:"
)
_TALLY = pattern(
    r"(?i)(?<![\w.])\d+ (?:[\w-]+ ){0,3}(?:failures|failing|passing|passed|(?:errors|warnings) remain)\b"
)
_CJK_TALLY = pattern(r"\d ?[개个個件项項건][^\d.。]{0,8}(?:통과|실패|通过|通過|失败|失敗|パス|合格)")
_MEASURE = pattern(
    r"(?i)\b(\d\d+)/\1\b(?! [a-z])|\d/\d+ (?:\w+ )?tests|coverage\W{1,6}\d|\d%\+? (?:\w+ )?coverage"
    r"|(?:errors|warnings)\W{1,6}\d"
)
_IS_LIVE = pattern(r"(?i)(?:\||[:✅🟢])[ *]*(?:live|running)[ *]*(?:\||$)")
_IS_TRACKED = pattern(r"\b(?:OPEN|CLOSED|MERGED|CONFLICTING)\b|\| *(?:Open|Closed|Merged) *\|")
_SAYS_STATUS = pattern(r"(?i)[\W_]*(?:\w+ )?(?:status|state|状态|狀態)[*_ ]*[:：]")
# Outside a section on the state of things, a text that has none of these cannot go out of date.
_SIGNS = frozenset(
    "approval service live value pending pass fail still reports branch tidy committed".split()
)
_RATIO = pattern(r"/(?<=\d/)\d")
_REPORTED = pattern("[❌⏳🚧🔄]")  # among the state of things, these are no boxes
_MARKED = pattern("[✅❌🟢🔴⏸⏳]")


def is_pointer(text: str) -> bool:
    """Whether an entry only names a branch or a commit, which git settles at a glance."""
    return bool(_GIT_FIELD.match(text)) and not cues(text) & {"branch", "tidy"}


def is_history(text: str) -> bool:
    """Whether all that an entry says of a pull request is that it was merged, which it will stay."""
    return bool(_MERGED.search(text)) and not cues(_MERGED.sub("", text)) & {
        "pending",
        "ci",
        "pass",
        "fail",
        "undone",
    }


def _has_figure(text: str) -> bool:
    return (
        "overage" in text
        or "rrors" in text
        or "arnings" in text
        or "HTTP " in text
        or bool(_RATIO.search(text))
    )


def _quotes_check(text: str) -> bool:
    return is_check(text.partition("`")[2].partition("`")[0])


def _is_observation(text: str) -> bool:
    """Among the evidence, little is needed to make an entry a result: a verdict, a count, a mark or a command."""
    found = cues(text)
    has_verdict = bool(found & {"pass", "reports"}) or ("fail" in found and ("check" in found or "`" in text))
    lists_run = len(text) < 100 and " " in text.partition("`")[2].partition("`")[0] and _quotes_check(text)
    is_figure = (
        len(text) < 60 and any(map(str.isdigit, text)) and opening(text) not in ("past", "order", "path")
    )
    return (
        is_figure
        or (has_verdict and len(text) < 200)
        or (lists_run and "advice" not in found)
        or bool(COUNTED.search(text) or _MARKED.search(text))
    )


def _result(text: str, role: str, reports_state: bool) -> Perishable | None:
    """Whether a text gives the result of a check: a verdict close to a check's name or to a count."""
    found = cues(text)
    if (found & {"pass", "fail"} or "_PASS" in text) and _VERDICT.search(text):
        return "test"
    if found & {"pass", "fail", "still"} and _TALLY.search(text):
        return "test"
    if role == "evidence" and _is_observation(text):
        return "ci" if "ci" in found else "test"
    for clause in clauses(text) if found & {"pass", "fail"} else ():
        near = cue_places(clause)
        verdicts = near.get("pass", []) + (
            near.get("fail", []) if role == "done" and "excuse" not in near else []
        )
        for kind in ("ci", "check"):
            if any(-4 <= verdict - name <= _NEAR for verdict in verdicts for name in near.get(kind, ())):
                return "ci" if kind == "ci" else "test"
        if verdicts and (COUNTED.search(clause) or _quotes_check(clause)):
            return "test"
    if role in ("done", "evidence") and "reports" in found and _REPORTS.search(text):
        return "test"
    if role in ("done", "evidence") and len(text) < 160 and _MEASURE.search(text) and opening(text) != "past":
        return "test"
    counted = reports_state and "check" in found and COUNTED.search(text)
    answers = "HTTP " in text and COUNTED.search(text) and opening(text) != "past"
    return "test" if role == "done" and (counted or answers) else None


def _reports_service(text: str, reports_state: bool) -> bool:
    if _IS_LIVE.search(text):
        return True
    for clause in clauses(text):
        said = _NOT_STATED.sub("", clause) if len(clause) < _TERSE else ""
        if "service" in cues(said) or (reports_state and "live" in cues(_ADJECTIVE.sub("", said))):
            return True
    return False


def _only_explains(text: str, role: str) -> bool:
    """A cause among the finished work, or an order. A short "Build passes" only looks like one."""
    said = opening(text)
    is_order = said == "order" and len(text) > 80 and "still" not in cues(text) and not COUNTED.search(text)
    return is_order or (said == "aside" and role == "done")


def can_perish(text: str, role: str, shape: str, ticked: bool | None) -> bool:
    """Aims, choices, open boxes, questions, commands and diagrams do not, whatever their words."""
    is_open = ticked is False and shape == "item" and not (role == "done" and _REPORTED.match(text))
    is_question = text.endswith(("?", "？")) and len(clauses(text[:-1])) == 1
    if role in ("goal", "decisions", "dead_ends") or is_open or is_question:
        return False
    return shape != "code" or (role in ("done", "evidence") and "┌" not in text)


def demands(text: str) -> bool:
    """Whether a text says how things should be. It has the words of a report, and is none."""
    return bool(
        _TARGET.match(text) or _MAKE_SURE.match(text) or ("advice" in cues(text) and _MUST.match(text))
    )


def is_plain(text: str, kind: Perishable | None) -> bool:
    """Whether a state is beyond doubt: a count of passes or failures, or something that git can bear out."""
    if kind == "test":
        return bool(_TALLY.search(text) or (not text.isascii() and _CJK_TALLY.search(text)))
    return kind == "branch" and bool(cues(text) & {"tidy", "committed", "pushed"})


def likely_kind(text: str, role: str) -> Perishable:
    """The kind of a state that no rule here recognises. One that is not plain gets the mildest."""
    found = cues(text)
    if role not in ("done", "evidence") or len(text) >= 200:
        return "status"
    if found & {"ci", "check"} and (found & {"pass", "fail"} or COUNTED.search(text)):
        return "ci" if "ci" in found else "test"
    return "service" if "service" in found else "branch" if found & {"branch", "tidy"} else "status"


def perishable_kind(text: str, role: str, tag: str) -> Perishable | None:
    found = cues(text)
    if found & {"pass", "standing"} and _TARGET.match(text):
        return None
    if role == "next":  # a step is a plan, unless it reports: "PR #9 is still open", "test_sync (9 failures)"
        counts = _TALLY.search(text) or ("pass" in found and "advice" not in found and COUNTED.search(text))
        reports = counts or found & {"still", "pushed", "committed"}
        if not reports or ("still" not in found and opening(text) == "order"):
            return None
    names_git = _GIT_FIELD.match(text)
    if names_git and is_pointer(text):
        return "branch"
    reports_state = tag in ("state", "status", "git") or bool(_SAYS_STATUS.match(text))
    if not (reports_state or names_git or role == "evidence" or found & _SIGNS or _has_figure(text)):
        return None
    if _only_explains(text, role):
        return None
    if "advice" in found and role not in ("done", "evidence"):  # then only its plain statements count
        text = ". ".join(clause for clause in clauses(text) if "advice" not in cues(clause))
        found = cues(text)
    if "APPROVE" in text and role == "evidence":
        return "approval"
    if "approval" in found and (len(text) < 300 or reports_state):
        return "approval"
    if found & {"service", "live"} and _reports_service(text, reports_state):
        return "service"
    if "value" in found and any(map(str.isdigit, text)):
        return "value"
    if "pending" in found and (("pr" in found and _REQUEST.search(text)) or _IS_TRACKED.search(text)):
        return "ci"
    if reports_state and ("/pull/" in text or "/issues/" in text):
        return "ci"
    if tag != "artifacts" and (result := _result(text, role, reports_state)):
        return result
    says_where = found & {"branch", "tidy"} or ("committed" in found and _COMMITTED.search(text))
    if (says_where and role != "watch_out") or names_git or (reports_state and _ON_COMMIT.search(text)):
        return "branch"
    if role in ("done", "open") and "still" in found and found & {"undone", "fail"} and len(text) < 200:
        return "status"
    if not reports_state or len(text) >= 200:
        return None
    is_marked = tag == "status" and _MARKED.match(text.lstrip("* ")) and "undone" not in found
    return "status" if "standing" in found or is_marked or _READING.search(text) else None
