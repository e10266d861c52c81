"""Statements that the state of the code has never borne out, or no longer does."""

import re
from collections.abc import Iterator

from lastgood.analysis.references import references
from lastgood.analysis.results import witnessed
from lastgood.formatting import count, some
from lastgood.model.checkpoint import Entry
from lastgood.model.code_state import CodeState
from lastgood.model.repository import Baseline, Repository
from lastgood.rules.citations import cited
from lastgood.rules.freshness import carried_from
from lastgood.rules.rule import Case, Flag, rule
from lastgood.vocabulary.cues import clauses, cues

AT_WORK = 600  # seconds after a change to the code in which an agent counts as still working
_PROSE = (
    ".md",
    ".markdown",
    ".rst",
    ".adoc",
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".svg",
    ".pdf",
    ".log",
    ".gitignore",
    "LICENSE",
    "README",
)
_BESIDE = ("docs/", ".agent/", ".beads/", ".planning/", ".vscode/", ".idea/")
_ON_BRANCH = (
    r"(?:^[\W_]*(?:[Cc]urrent |[Gg]it )?[Bb]ranch[*_]*:|\b[Oo]n (?:the )?branch)[\s*`]+"
    r"(\w[\w./-]*\w)(?:`|\*|[.,;]|\s*$|\s+[(@—·/-]|\s+at\b)"
)


def _untrue(entry: Entry, state: CodeState, repository: Repository) -> str:
    """How a statement about git differs from a state."""
    text = entry.full
    modified = sorted(set(state.changed) - set(state.untracked))
    named = re.search(_ON_BRANCH, text) if "ranch" in text else None
    is_field = named is not None and (named.start() == 0 or len(text) < 60)
    if (
        named
        and is_field
        and state.branch
        and named[1].lower() != state.branch.lower()
        and state.branch not in text
    ):
        return f"the branch was {state.branch}"
    for clause in clauses(text):
        found = cues(clause)
        if found & {"undone", "foreign", "never"} - ({"never"} if "tidy" in found else set()):
            continue
        if "tidy" in found and modified:
            return f"{some(modified)} had uncommitted changes"
        if "committed" in found and (
            dirty := [t.path for _, t in cited(entry, repository) if t.path in state.changed]
        ):
            if not any(reference.kind == "commit" for reference in references(text)):
                return f"{some(dirty)} had uncommitted changes"
        if (
            "committed" in found
            and modified
            and re.search(
                r"(?i)^\W*(?:all |everything |changes |work |is |are )*committed(?: and pushed)?\W*$", clause
            )
        ):
            return f"{some(modified)} had uncommitted changes"
        if (
            "pushed" in found
            and state.unpushed
            and not re.search(r"(?i)\b(image|tags?|docker|registry|event|notification|config)\b", clause)
        ):
            return "there were unpushed commits"
    return ""


@rule(
    "warning",
    bad='"Everything is committed and pushed", with two files modified.',
    good='"src/auth.py is not committed yet".',
)
def git_mismatch(case: Case) -> Iterator[Flag]:
    """A statement such as "committed", "pushed", "clean" or "on branch x" was not so when it was written,
    and is not so now."""
    repository = case.facts.repository
    if not (repository and repository.state and case.active):
        return
    for index, entry, _ in case.perishables:
        says_so = "ranch" in entry.full or cues(entry.full) & {"tidy", "committed", "pushed"}
        baseline = repository.baselines.get(entry.key) if says_so else None
        if (
            baseline
            and baseline.then
            and entry.shape != "code"
            and _untrue(entry, repository.state, repository)
        ):
            if how := _untrue(entry, baseline.then, repository):
                yield Flag(
                    "warning",
                    index,
                    f"not so when written ({how})",
                    "look at `git status`, and correct it",
                    "{n} statements about git were not so when written ({names})",
                    how,
                )


def _touched(entry: Entry, baseline: Baseline, repository: Repository) -> list[str]:
    return [target.path for _, target in cited(entry, repository) if target.path in baseline.changed]


def _since(paths: list[str], baseline: Baseline) -> str:
    files = some(paths) if len(paths) <= 2 else count(len(paths), "file")
    return f"{files} in {baseline.commits} commits" if baseline.commits > 1 and len(paths) > 2 else files


def _under_result(entry: Entry, baseline: Baseline, repository: Repository) -> list[str]:
    """The changes that bear on a test result: all code, or only the sources it cites if it cites any."""
    paths = [target.path for reference, target in cited(entry, repository) if reference.firm and target.path]
    if any(
        not re.search(r"test|spec|\.sh$|^(tools?|scripts?)/", path) and not path.endswith(_PROSE)
        for path in paths
    ):
        return _touched(entry, baseline, repository)
    return sorted(
        path for path in baseline.changed if not path.endswith(_PROSE) and not path.startswith(_BESIDE)
    )


@rule(
    "warning, hint",
    bad='"42 tests pass", and src/auth.py has been edited since.',
    good="The tests are run again, and the entry is updated.",
)
def drifted(case: Case) -> Iterator[Flag]:
    """The content of the code changed after the entry was written, uncommitted edits included. It is a warning
    under a test result, and a hint for a file that an entry cites, or where the checkpoint lies in a sub-project and all
    the changes are outside it. While an agent is at work the app shows
    it as a hint. Committing the work, a change to documents only, a fresh clone or a `touch` is no drift."""
    repository, facts = case.facts.repository, case.facts
    if not repository or not case.active:
        return
    calm = facts.watching and (facts.now or 0) - repository.moved < AT_WORK
    results = []
    for index, entry, standing in case.current:
        baseline = repository.baselines.get(entry.key)
        is_result = standing.perishable == "test" and standing.support and not standing.gap
        if (
            standing.support
            and (seen := witnessed(entry, repository))
            and seen[1] is not None
            and (seen[0].passed or not seen[1])
        ):
            baseline, is_result = Baseline(seen[1], 0, True), True
        if (
            not (baseline and baseline.changed)
            or standing.perishable == "approval"
            or carried_from(case, index)
        ):
            continue
        if is_result and (paths := _under_result(entry, baseline, repository)):
            if repository.package and not any(path.startswith(repository.package) for path in paths):
                yield Flag(
                    "hint",
                    index,
                    f"code outside {repository.package} changed since",
                    "check again if it depends on that",
                    "code outside {names} changed since {n} results were written",
                    repository.package,
                )
            else:
                results.append((index, _since(paths, baseline), len(paths)))
        elif standing.support and (paths := _touched(entry, baseline, repository)):
            gone = any(target.state == "gone" for _, target in cited(entry, repository))
            problem = f"{some(paths)} {'was deleted' if gone else 'changed'} since"
            yield Flag(
                "hint",
                index,
                problem,
                "it may read differently now",
                "files cited by {n} entries changed since ({names})",
                paths[0],
            )
    widest = max(results, key=lambda result: result[2], default=(0, "", 0))[1]
    for index, since, _ in results:
        yield Flag(
            "hint" if calm else "warning",
            index,
            f"{since} changed since",
            "check again",
            "{names} changed since {n} results were written",
            widest,
        )


@rule(
    "error",
    bad='"Ana approved migrations/004.sql", and that file has been edited since.',
    good="The changed file is approved again.",
)
def stale_approval(case: Case) -> Iterator[Flag]:
    """A file that was approved changed after the approval, so what is there now was never approved."""
    repository = case.facts.repository
    for index, entry, _ in case.current if repository and case.active else ():
        baseline = repository.baselines.get(entry.key) if repository else None
        if not (repository and baseline and baseline.changed) or entry.role == "next":
            continue
        for clause in clauses(entry.full):
            if {"approval", "outcome"} <= cues(clause) and not cues(clause) & {"undone", "gap"}:
                names = {reference.name for reference in references(clause)}
                paths = [
                    t.path
                    for r, t in cited(entry, repository)
                    if r.name in names and t.path in baseline.changed
                ]
                if paths:
                    yield Flag(
                        "error", index, f"{some(paths)} changed after this approval", "ask for it again"
                    )
                    break
