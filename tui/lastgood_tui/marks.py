"""The symbol that stands beside an entry, in the app and in `show`. Each comes with the name of its style."""

from lastgood.analysis.results import shows_failure
from lastgood.model.report import Proof, Report, Severity

SYMBOLS = frozendict({Severity.ERROR: "✗", Severity.WARNING: "!", Severity.HINT: "◦"})
PROOFS = frozendict({Proof.CITED: ("›", "muted"), Proof.FOUND: ("◆", "accent"), Proof.PASSED: ("✓", "ok")})
_UNVERIFIED, _NO_MARK = ("?", "accent"), (" ", "")
LEGEND = (
    ("✗", "error", "error: there is proof against it"),
    ("!", "warning", "warning: check this before resuming"),
    ("◦", "hint", "hint: a small doubt, such as nothing to follow up"),
    (*_UNVERIFIED, "it says itself that it is not verified"),
    (*PROOFS[Proof.CITED], "cited: it names something, which nobody has checked"),
    (*PROOFS[Proof.FOUND], "found: all that it names is in the repository"),
    (*PROOFS[Proof.PASSED], "passed: lastgood saw its check pass on this code"),
)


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


def tally(report: Report) -> list[tuple[str, str]]:
    """The counts of errors and warnings, such as `✗ 1`."""
    counts = ((severity, report.count(severity)) for severity in (Severity.ERROR, Severity.WARNING))
    return [(f"{SYMBOLS[severity]} {number}", severity) for severity, number in counts if number]
