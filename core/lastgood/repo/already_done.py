"""Whether later commits have done the next step already."""

import re

from lastgood.analysis.references import references
from lastgood.formatting import some
from lastgood.model.checkpoint import Checkpoint, Entry
from lastgood.model.repository import Baseline
from lastgood.patterns import pattern
from lastgood.repo.code import Code
from lastgood.vocabulary.cues import clauses, coverage, cues, gist

_STEPS = 3  # the step and those right after it
_MAX_SEARCHED = 2000  # changed files
_NAME = pattern(r"`([A-Za-z_]\w{5,60})(?:\(\))?`|\b([a-z]+_\w{3,50})\(\)")


def steps_of(checkpoint: Checkpoint) -> list[Entry]:
    if checkpoint.step is None:
        return []
    steps: list[Entry] = []
    for entry in checkpoint.entries[checkpoint.step : checkpoint.step + 40]:
        if entry.role != "next" or not entry.current:
            break
        if not (entry.ticked or (entry.shape == "heading" and steps)):
            steps.append(entry)
        if sum(not step.depth for step in steps) > _STEPS:
            return steps[:-1]
    return steps


def overtaken(code: Code, steps: list[Entry], baselines: dict[str, Baseline]) -> dict[str, str]:
    """By the key of a step: how it was overtaken."""
    found = {}
    for entry in steps:
        baseline = baselines.get(entry.key)
        how = _merged(code, entry, baseline)
        if not how and baseline and baseline.commit != code.head and baseline.changed:
            how = _made(code, entry, baseline) or ("" if entry.depth else _committed(code, entry, baseline))
        if how:
            found[entry.key] = how
    return found


def _merged(code: Code, entry: Entry, baseline: Baseline | None) -> str:
    numbers = re.findall(
        r"(?i)(?:\b(?:PR|MR|pull request) ?[#!]?|\bpr merge |\bmerge #|/pull/)(\d{1,6})\b", entry.text[:2000]
    )
    for number in dict.fromkeys(numbers):
        merged = re.compile(rf".*\(#{number}\)$|Merge (?:pull request|PR) #{number}\b", re.MULTILINE)
        awaits = re.search(r"(?i)\b(merge|land|approve|react|wait|await)", entry.text) and not re.search(
            r"(?i)\b(merged|landed)\b", entry.text
        )
        for position, (commit, _, text) in enumerate(code.log):
            if (
                f"#{number}" in text
                and merged.match(text)
                and (awaits or (baseline and position < baseline.commits))
            ):
                return f"PR #{number} was merged in {commit[:7]}"
    return ""


def _made(code: Code, entry: Entry, baseline: Baseline) -> str:
    """Later commits made the file or the name that the step sets out to make."""
    diff = code.diff(baseline.commit) or {}
    existed = baseline.then.changed if baseline.then else {}
    making = " ".join(clause for clause in clauses(entry.text) if "make" in cues(clause))
    added = [
        path
        for path, (then, now) in diff.items()
        if now and not then and path in baseline.changed and path not in existed
    ]
    for reference in references(making):
        made = [path for path in added if f"/{path}".endswith(f"/{reference.name}")]
        if reference.kind == "path" and len(made) == 1:
            return f"a later commit added {made[0]}"
    names = [a or b for a, b in _NAME.findall(making) if re.search(r"_|.[A-Z]", a or b)][:8]
    changed = [
        path for path in baseline.changed if path in diff and path not in existed and not path.endswith(".md")
    ]
    if not names or not 0 < len(changed) <= _MAX_SEARCHED:
        return ""

    def present(commit: str, wanted: list[str], paths: list[str]) -> set[str] | None:
        patterns = [part for name in wanted for part in ("-e", name)]
        output = code.git.run(
            "grep",
            "-ohIFw",
            "--no-textconv",
            "--no-line-number",
            "--no-column",
            *patterns,
            commit,
            "--",
            *paths,
            fine=(0, 1),
        )
        return None if output is None else set(output.split())

    now = sorted(present(code.head, names, changed) or ())
    then = present(baseline.commit, now, changed) if now else None
    new = [name for name in now if then is not None and name not in then]
    return f"later commits added {some(new)}" if new and len(new) * 2 >= len(names) else ""


def _committed(code: Code, entry: Entry, baseline: Baseline) -> str:
    """A later commit's subject says what the step says."""
    goal = clauses(entry.text)[0]
    if len(gist(goal)) >= 3 and "again" not in cues(goal.partition(" ")[0]):
        for commit, _, text in reversed(code.log[: baseline.commits]):
            subject = text.partition("\n")[0]
            if coverage(goal, subject) >= 0.8 and not re.search(
                r"(?i)handoff|checkpoint|\bwip\b|\bplan\b", subject
            ):
                return f"commit {commit[:7]} says so"
    return ""
