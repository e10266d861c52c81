"""The files, lines and commits that entries cite. An error needs positive proof; what cannot be checked is a hint."""

from collections.abc import Iterator

from lastgood.analysis.references import references
from lastgood.model.checkpoint import Entry
from lastgood.model.repository import Reference, Repository, Target
from lastgood.rules.rule import Case, Flag, rule


def cited(entry: Entry, repository: Repository) -> Iterator[tuple[Reference, Target]]:
    if entry.shape not in ("code", "comment"):
        for reference in references(entry.full):
            if target := repository.targets.get(reference):
                yield reference, target


def _broken(case: Case, kind: str, *states: str) -> Iterator[tuple[int, Reference, Target, bool]]:
    """References that lead nowhere, and whether each proves a claim false."""
    repository = case.facts.repository
    if not repository or not any(target.state in states for target in repository.targets.values()):
        return
    for index, entry, standing in case.current:
        if entry.role in ("done", "evidence", "artifacts") or (
            entry.role != "dead_ends" and "short" in states
        ):
            is_field = entry.syntax != "text" and entry.depth > 0  # of a record, which makes the claim
            is_claim = bool((case.standings[entry.parent] if is_field else standing).support)
            for reference, target in cited(entry, repository):
                if reference.kind == kind and reference.firm and target.state in states:
                    yield (
                        index,
                        reference,
                        target,
                        is_claim and (entry.key, reference) in repository.disproved,
                    )


@rule(
    "error, hint",
    bad='"Added src/auth/tokens.py", and there is no such file.',
    good="The entry names the file that was written.",
)
def missing_file(case: Case) -> Iterator[Flag]:
    """An entry cites a file of this project that is not there. It is an error when a claim was written in this
    clone and the file was not there then. Ignored, generated, renamed and since-deleted files are no error."""
    for index, reference, target, proven in _broken(case, "path", "missing", "unsure", "gone"):
        name = reference.name
        if proven:
            yield Flag(
                "error",
                index,
                f"{name} does not exist",
                "check the claim, and correct it",
                "{n} claims cite files that do not exist ({names})",
                name,
            )
        elif target.state == "gone":
            yield Flag(
                "hint",
                index,
                f"{name} is no longer there",
                "update what cites it",
                "{n} entries cite files that are no longer there ({names})",
                name,
            )
        else:
            yield Flag(
                "hint",
                index,
                f"{name} was not found here",
                "check the path, or say where to look",
                "{n} entries cite files not found here ({names})",
                name,
            )


@rule(
    "error, hint",
    bad='"Fixed at src/auth.py:9000", in a file of 80 lines.',
    good='"Fixed at src/auth.py:42".',
)
def bad_line(case: Case) -> Iterator[Flag]:
    """An entry cites a line past the end of a file. It is an error when a claim was written in this clone and
    the file has not changed since."""
    for index, reference, target, proven in _broken(case, "path", "short"):
        name = f"{reference.name}:{reference.line}" + (f"-{reference.end_line}" if reference.end_line else "")
        problem = f"{name} is past the end of the file ({target.detail})"
        yield Flag(
            "error" if proven else "hint",
            index,
            problem,
            "find the right place",
            "{n} entries cite lines past the end of a file ({names})",
            name,
        )


@rule(
    "error, hint",
    bad='"Shim removed in 9be01d2", and there is no such commit.',
    good="The entry gives the commit that `git log` shows.",
)
def unknown_commit(case: Case) -> Iterator[Flag]:
    """An entry cites a commit that this repository does not have. It is an error when a claim was written in
    this clone. Commits that were rebased or squashed away, or lie beyond a shallow clone, are no error."""
    for index, reference, target, proven in _broken(case, "commit", "missing", "unsure", "gone"):
        name = reference.name[:12]
        if proven:
            yield Flag(
                "error",
                index,
                f"no commit {name} in this repository",
                "check the claim, and correct it",
                "{n} claims cite commits that do not exist ({names})",
                name,
            )
        elif target.detail:
            yield Flag(
                "hint",
                index,
                f"commit {name} {target.detail}",
                "cite what the log has",
                "{n} cited commits were rewritten ({names})",
                f"{name} {target.detail}",
            )
        else:
            yield Flag(
                "hint",
                index,
                f"commit {name} is not in this clone",
                "it may be squashed, or from elsewhere",
                "{n} entries cite commits that are not in this clone ({names})",
                name,
            )
