"""Statements that the state of the code has never borne out, or no longer does."""

from collections.abc import Iterator

from msgspec import Struct

from lastgood.analysis.references import commands, references
from lastgood.analysis.results import check_kinds, witnessed
from lastgood.analysis.seen_checks import check_behind, stated_counts
from lastgood.analysis.statement import STORY
from lastgood.checks import is_check, targets
from lastgood.formatting import count, some
from lastgood.model.checkpoint import Entry, Role, Shape
from lastgood.model.code_state import CodeState, is_document
from lastgood.model.repository import Presence, ReferenceKind, Repository
from lastgood.model.standing import Perishable, Standing
from lastgood.patterns import pattern
from lastgood.rules.behind import is_being_worked_on
from lastgood.rules.citations import cited
from lastgood.rules.freshness import carried_from
from lastgood.rules.rule import ERROR, HINT, WARNING, Case, Flag, rule
from lastgood.vocabulary.cues import clauses, cues

_FIELD_LENGTH = 60  # characters; a branch that a longer sentence names in passing need not be the current one
_CHECK_IT = "check that this still holds"
_MAX_NAMED = 2
_MAX_RECEIPTS = 100  # the newest results, which are tried as successors of the others
_ON_BRANCH = pattern(
    r"(?:^[\W_]*(?:[Cc]urrent |[Gg]it )?[Bb]ranch[*_]*:|\b[Oo]n (?:the )?branch)[\s*`]+"
    r"(\w[\w./-]*\w)(?:`|\*|[.,;]|\s*$|\s+[(@—·/-]|\s+at\b)"
)
_ALL_COMMITTED = pattern(
    r"(?i)^\W*(?:all |everything |changes |work |is |are )*committed(?: and pushed)?\W*$"
)
_NOT_GIT = pattern(r"(?i)\b(?:image|tags?|docker|registry|event|notification|config)\b")
_RUNS_CHECKS = pattern(r"test|spec|\.sh$|^(?:tools?|scripts?)/")
_ADJECTIVE = pattern(r"(?i)\b(?:the|an|with|per|to|from) approved [a-z]+\b(?![./])")


def _wrong_branch(entry: Entry, state: CodeState) -> str:
    text = entry.full
    named = _ON_BRANCH.search(text) if "ranch" in text else None
    if not (named and state.branch) or (named.start() > 0 and len(text) >= _FIELD_LENGTH):
        return ""
    is_right = named[1].lower() == state.branch.lower() or state.branch in text
    return "" if is_right else f"the branch was {state.branch}"


def _not_committed(entry: Entry, clause: str, state: CodeState, repository: Repository) -> list[str]:
    """The changed files that a clause says are committed."""
    said = cues(clause)
    if "tidy" in said or _ALL_COMMITTED.search(clause):
        return sorted(state.changed.keys() - set(state.untracked))
    if "committed" not in said or any(one.kind == ReferenceKind.COMMIT for one in references(entry.full)):
        return []
    return [target.path for _, target in cited(entry, repository) if target.path in state.changed]


def _untrue(entry: Entry, state: CodeState, repository: Repository) -> str:
    """How a statement about git differs from a state."""
    for clause in clauses(entry.full):
        said = cues(clause)
        if said & {"undone", "foreign"} or ("never" in said and "tidy" not in said):
            continue
        if paths := _not_committed(entry, clause, state, repository):
            return f"{some(paths)} had uncommitted changes"
        if "pushed" in said and state.unpushed and not _NOT_GIT.search(clause):
            return "there were unpushed commits"
    return _wrong_branch(entry, state)


@rule(
    WARNING,
    bad='"Everything is committed and pushed", with two files modified.',
    good='"src/auth.py is not committed yet".',
)
def git_mismatch(case: Case) -> Iterator[Flag]:
    """A statement such as "committed", "pushed", "clean" or "on branch x" was not so when it was written,
    and is not so now."""
    repository = case.repository
    if not (repository.state and case.active):
        return
    for index, entry, baseline in case.keyed(repository.baselines):
        standing = case.standings[index]
        if baseline.then is None or standing.gap or entry.shape == Shape.CODE:
            continue
        is_about_git = "ranch" in entry.full or cues(entry.full) & {"tidy", "committed", "pushed"}
        if not (is_about_git and (standing.perishable or standing.is_claim)):
            continue
        how = _untrue(entry, baseline.then, repository)
        if how and _untrue(entry, repository.state, repository):
            problem = f"not true when it was written ({how})"
            yield Flag(WARNING, index, problem=problem, advice="look at `git status`, and correct it")


def _cited_among(entry: Entry, changed: frozenset[str], repository: Repository) -> list[str]:
    return (
        [target.path for _, target in cited(entry, repository) if target.path in changed] if changed else []
    )


def _changes_under(entry: Entry, standing: Standing, repository: Repository) -> list[str] | None:
    """The changes that bear on a result: all code, or only the sources that it cites. None for any other entry."""
    if not standing.is_claim:
        return None
    run, since_run = witnessed(entry, repository) or (None, None)
    baseline = repository.baselines.get(entry.key)
    if run and since_run is not None and (run.passed or not since_run):
        changed = since_run
    elif standing.perishable == Perishable.TEST and not standing.gap:
        changed = baseline.changed if baseline and not check_behind(entry, repository) else frozenset()
    else:
        return None
    paths = (target.path for reference, target in cited(entry, repository) if reference.firm and target.path)
    if changed and any(not (_RUNS_CHECKS.search(path) or is_document(path)) for path in paths):
        return _cited_among(entry, changed, repository)
    return sorted(path for path in changed if not is_document(path))


class _Receipt(Struct, frozen=True, kw_only=True):
    """Which check a result speaks of, and when."""

    when: tuple[float, float]  # written, and stated
    kinds: frozenset[str]  # such as tests or lint; empty where the words do not say
    parts: frozenset[str]  # the files and filters that narrow it

    def supersedes(self, old: _Receipt) -> bool:
        is_same_kind = not (self.kinds and old.kinds) or not self.kinds.isdisjoint(old.kinds)
        is_other_part = self.parts and old.parts and self.parts.isdisjoint(old.parts)
        return self.when > old.when and is_same_kind and not is_other_part


def _receipt(entry: Entry, repository: Repository) -> _Receipt:
    baseline, seen = repository.baselines.get(entry.key), witnessed(entry, repository)
    written = max(baseline.time if baseline else 0.0, seen[0].time if seen else 0.0)
    return _Receipt(
        when=(written, entry.stamp.latest if entry.stamp else 0.0),
        kinds=frozenset(check_kinds(entry.full) if len(entry.full) <= STORY else ()),
        parts=frozenset(part for command in commands(entry.full) for part in targets(command)),
    )


def _drifted_results(case: Case, repository: Repository, results: dict[int, list[str]]) -> Iterator[Flag]:
    stale = {index: paths for index, paths in results.items() if paths and not carried_from(case, index)}
    if not stale:
        return
    counted = (index for index, entry, _ in case.perishables if stated_counts(entry.full))
    receipts = {index: _receipt(case.checkpoint.entries[index], repository) for index in {*results, *counted}}
    newest = sorted(set(receipts.values()), key=lambda receipt: receipt.when, reverse=True)[:_MAX_RECEIPTS]
    is_minor = case.facts.watching and is_being_worked_on(case)
    for index, paths in stale.items():
        problem = _changed_since(paths)
        if any(one.supersedes(receipts[index]) for one in newest):
            yield Flag(HINT, index, problem=problem, advice="use the later result of this check")
        elif not _can_be_rerun(case.checkpoint.entries[index], repository):
            yield Flag(HINT, index, problem=problem, advice=_CHECK_IT)
        elif not any(path.startswith(repository.package) for path in paths):
            problem = f"code outside {repository.package} has changed since"
            yield Flag(HINT, index, problem=problem, advice="run the check again if it depends on that code")
        else:
            yield Flag(HINT if is_minor else WARNING, index, problem=problem, advice="run the check again")


def _can_be_rerun(entry: Entry, repository: Repository) -> bool:
    """Whether a result says which check it is of. A story must give the command."""
    if any(map(is_check, commands(entry.full))) or witnessed(entry, repository):
        return True
    names_check = check_kinds(entry.full) or stated_counts(entry.full) or commands(entry.full)
    return len(entry.full) <= STORY and bool(names_check)


def _changed_since(paths: list[str]) -> str:
    files = some(paths) if len(paths) <= _MAX_NAMED else count(len(paths), "file")
    return f"{files} {'has' if len(paths) == 1 else 'have'} changed since"


@rule(
    WARNING,
    HINT,
    bad='"42 tests pass", and src/auth.py has been edited since.',
    good="The tests are run again, and the entry is updated.",
)
def drifted(case: Case) -> Iterator[Flag]:
    """The content of the code changed after the entry was written, uncommitted edits included. It is a warning
    under a test result, and for a version that the manifest has moved past. It is a hint for a file that an entry
    cites, for a result that names no check or that a later one covers, where all the changes are outside the
    checkpoint's sub-project, and in the app while an agent is at work. Committing the work, a change to documents
    only, a fresh clone or a `touch` is no drift."""
    repository, results = case.facts.repository, {}
    if not (repository and case.active):
        return
    for index, entry, standing in case.current:
        baseline = repository.baselines.get(entry.key)
        if how := repository.outdated.get(entry.key):
            yield Flag(WARNING, index, problem=how, advice="update the checkpoint")
        elif standing.perishable == Perishable.APPROVAL:
            continue
        elif (paths := _changes_under(entry, standing, repository)) is not None:
            results[index] = paths
        elif standing.is_claim and baseline and (paths := _cited_among(entry, baseline.changed, repository)):
            is_gone = any(target.state == Presence.GONE for _, target in cited(entry, repository))
            problem = f"{some(paths)} has been deleted since" if is_gone else _changed_since(paths)
            yield Flag(HINT, index, problem=problem, advice=_CHECK_IT)
    yield from _drifted_results(case, repository, results)


@rule(
    ERROR,
    HINT,
    bad='"Ana approved migrations/004.sql", and that file has been edited since.',
    good="The changed file is approved again.",
)
def stale_approval(case: Case) -> Iterator[Flag]:
    """A file that was approved changed after the approval, so what is there now was never approved. In a table
    of reviewed files it is a hint."""
    if not case.active:
        return
    for index, entry, baseline in case.keyed(case.repository.baselines):
        if not baseline.changed or entry.role == Role.NEXT or "approval" not in cues(entry.full):
            continue
        approvals = filter(_approves, clauses(entry.full))
        approved = {one.name for clause in approvals for one in references(clause)}
        paths = [target.path for one, target in cited(entry, case.repository) if one.name in approved]
        if changed := [path for path in paths if path in baseline.changed]:
            severity = HINT if entry.shape == Shape.ROW else ERROR  # a table is the agent's own review
            problem = f"{some(changed)} changed after this approval"
            yield Flag(severity, index, problem=problem, advice="ask for approval again")


def _approves(clause: str) -> bool:
    """Whether a clause records an approval. In "the approved wording", the word only describes something."""
    said = cues(clause)
    return (
        {"approval", "outcome"} <= said
        and said.isdisjoint(("undone", "gap"))
        and not _ADJECTIVE.search(clause)
    )
