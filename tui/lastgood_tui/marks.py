"""The symbols that stand beside an entry, in the app and in `show`. Each comes with the name of its style."""

from collections.abc import Iterable, Mapping

from lastgood.analysis.results import shows_failure
from lastgood.model.memory import ChangeKind
from lastgood.model.report import Proof, Report, Severity

DOUBTS = (Severity.ERROR, Severity.WARNING)
SYMBOLS = frozendict({Severity.ERROR: "✗", Severity.WARNING: "!", Severity.HINT: "◦"})
PROOFS = frozendict({Proof.CITED: ("›", "muted"), Proof.FOUND: ("◆", "accent"), Proof.PASSED: ("✓", "ok")})
CHANGES = {
    ChangeKind.ADDED: ("+", "ok"),
    ChangeKind.REWORDED: ("~", "accent"),
    ChangeKind.MOVED: (">", "accent"),
    ChangeKind.TICKED: ("~", "accent"),
    ChangeKind.REMOVED: ("-", "error"),
}
STEP, GUESS = ("→", "accent bold"), ("≈", "warning bold")
_UNVERIFIED, _NO_MARK = ("?", "accent"), (" ", "")
LEGEND = {
    ("✗", "error"): "error: there is proof against it",
    ("!", "warning"): "warning: check this before resuming",
    ("◦", "hint"): "hint: a small doubt, such as nothing to follow up",
    _UNVERIFIED: "it says itself that it is not verified",
    PROOFS[Proof.CITED]: "cited: it names something to follow up, but that does not confirm it",
    PROOFS[Proof.FOUND]: "found: all that it names is in the repository",
    PROOFS[Proof.PASSED]: "passed: lastgood saw its check pass on this code",
    STEP: "the next step",
    GUESS: "a guess at the next step: the file does not state one",
    ("+ ~ > -", "ok"): "added, reworded, moved or removed since you last marked the changes as seen",
    ("3h, ~3h", "muted"): "its age, by its stated date or by when it was written",
}


def symbol(report: Report, index: int) -> tuple[str, str]:
    """An entry's mark and its style. A hint gives way to a check that was seen to pass."""
    findings, proof = report.flags.get(index), report.proof(index)
    if findings and not (findings[0].severity == Severity.HINT and proof == Proof.PASSED):
        return SYMBOLS[findings[0].severity], findings[0].severity
    if not report.standings:
        return _NO_MARK
    if report.standings[index].gap:
        return _UNVERIFIED
    if proof is None or shows_failure(report.checkpoint.entries[index].full):
        return _NO_MARK
    return PROOFS[proof]


def counted(counts: Mapping[Severity, int], shown: Iterable[Severity] = DOUBTS) -> list[tuple[str, str]]:
    """Numbers of flags, such as `✗ 1`."""
    return [(f"{SYMBOLS[one]} {counts[one]}", one) for one in shown if counts.get(one)]


def tally(report: Report) -> list[tuple[str, str]]:
    """The errors and warnings of a whole checkpoint."""
    return counted({severity: report.count(severity) for severity in DOUBTS})
