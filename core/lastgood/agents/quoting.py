"""Entries and findings as an agent is given them."""

from lastgood.arranging import depth_of
from lastgood.formatting import clip
from lastgood.model.checkpoint import Entry
from lastgood.model.report import Finding, Report
from lastgood.secrets.redact import mask, redact


def fit(text: str, most: int) -> str:
    """The text, cut to a number of bytes."""
    data = text.encode()
    return text if len(data) <= most else data[: most - 3].decode(errors="ignore") + "…"


def _quote(entries: tuple[Entry, ...], index: int) -> str:
    """A short sub-item, such as "Passed.", comes with its parent."""
    entry = entries[index]
    parent = (
        f"{clip(mask(entries[entry.parent].full), 70)} › " if entry.depth and len(entry.full) < 40 else ""
    )
    return f"line {entry.line} “{parent}{clip(mask(entry.full), 110)}”"


def describe(finding: Finding, report: Report, most: int = 3) -> str:
    """A finding for an agent: what is in doubt, and which entries. Advice for a person is left out."""
    problem = finding.message.rpartition(": ")[0]
    quotes = [_quote(report.checkpoint.entries, at) for at in sorted(finding.marks)[:most]]
    more = f"; and {len(finding.marks) - most} more" if len(finding.marks) > most else ""
    return redact(f"- {problem}: {'; '.join(quotes)}{more}" if quotes else f"- {problem}")


def line_of(report: Report, heading: str, index: int, most: int) -> str:
    """An entry under its label, with at most so many characters. Code keeps its lines."""
    entry, standing = report.checkpoint.entries[index], report.standings[index]
    above, indent = (
        f"({clip(redact(heading), 100)})\n" if heading else "",
        "  " * min(depth_of(report.checkpoint, index), 3),
    )
    text = redact(entry.full)
    if entry.shape == "code":
        return above + f"{indent}```\n{fit(text, most)}\n```".replace("\n", f"\n{indent}")
    if entry.shape in ("heading", "header"):
        return f"{above}({clip(text, 200)})"
    doubted = any(index in finding.marks and finding.severity != "hint" for finding in report.findings)
    label = "unverified" if standing.support == "bare" or standing.gap else "in doubt" if doubted else ""
    label = "confirmed" if standing.support == "confirmed" else label
    return f"{above}{indent}- {f'[{label}] ' if label else ''}{entry.box}{clip(text, most)}"
