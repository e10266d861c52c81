"""The files, lines and commits that entries cite. An error needs proof; what cannot be checked is a hint."""

from collections.abc import Iterator

from lastgood.analysis.references import references
from lastgood.analysis.stance import Stance
from lastgood.analysis.symbols import mentions
from lastgood.model.checkpoint import Entry, Role, Shape, Syntax
from lastgood.model.repository import Presence, Reference, ReferenceKind, Repository, Target
from lastgood.patterns import pattern
from lastgood.rules.rule import ERROR, HINT, WARNING, Case, Flag, rule

_NOT_THERE = (Presence.MISSING, Presence.UNSURE, Presence.GONE)
_REPORTS = (Role.DONE, Role.EVIDENCE, Role.ARTIFACTS)
_TO_COME = pattern(r"(?i)^\W*(?:create|add|new(?: files?)?)\W*(?::|$)|\bto (?:create|add|be created)\b")
_CORRECT_IT = "check the claim, and correct it"


def cited(entry: Entry, repository: Repository) -> Iterator[tuple[Reference, Target]]:
    if entry.shape not in (Shape.CODE, Shape.COMMENT):
        for reference in references(entry.full):
            if target := repository.targets.get(reference):
                yield reference, target


def _broken(
    case: Case, kind: ReferenceKind, *states: Presence
) -> Iterator[tuple[int, Reference, Target, bool]]:
    """References that lead nowhere, and whether each proves a claim false."""
    repository, targets = case.repository, case.repository.targets
    broken = {one for one in targets if one.kind == kind and one.firm and targets[one].state in states}
    for index, entry, standing in case.current if broken else ():
        is_field = entry.syntax != Syntax.TEXT and entry.depth > 0  # of a record, which makes the claim
        claimant = case.standings[entry.parent] if is_field else standing
        is_claim = claimant.is_claim and entry.role in _REPORTS
        for reference, target in cited(entry, repository):
            if reference in broken:
                yield index, reference, target, is_claim and (entry.key, reference) in repository.disproved


def _is_planned(case: Case, index: int) -> bool:
    """Whether an entry belongs to a task that is still open, or lists files to create."""
    entries, sections = case.checkpoint.entries, case.checkpoint.sections
    if case.checkpoint.is_plan and entries[index].role == Role.ARTIFACTS and case.active:
        return True
    texts = [sections[entries[index].section].label]
    while index >= 0:
        if entries[index].state is not None:
            return not entries[index].ticked
        texts.append(entries[index].full)
        index = entries[index].parent
    return any(_TO_COME.search(text) for text in texts)


def _asked_for(entry: Entry) -> set[str]:
    """The files that an entry asks to be made. A ticked task still reads "Add x"."""
    mentioned = () if entry.ticked else mentions(entry.full)
    return {one.name for one in mentioned if one.stance in (Stance.TO_CREATE, Stance.TO_WRITE)}


def _files_to_create(case: Case) -> set[str]:
    steps = (entry for _, entry, _ in case.current if entry.role == Role.NEXT and not entry.is_closed)
    return {name for entry in steps for name in _asked_for(entry)}


@rule(
    WARNING,
    bad="Git refuses to work in the repository, because another user owns it.",
    good="`git status` works in the project's folder.",
)
def git_unavailable(case: Case) -> Iterator[Flag]:
    """The project is a git repository, but git is missing, refuses or is too slow. Nothing could be checked against
    the code, so the checkpoint is not called ready."""
    if cause := case.repository.problem:
        problem = f"not checked against the code, because {cause}"
        yield Flag(WARNING, None, problem=problem, advice="make sure that `git status` works here")


@rule(
    ERROR,
    HINT,
    bad='"Added src/auth/tokens.py", and there is no such file.',
    good="The entry names the file that was written.",
)
def missing_file(case: Case) -> Iterator[Flag]:
    """An entry cites a file of this project that is not there. It is an error when a claim was written in this
    clone and the file was not there then. Ignored, generated, renamed and since-deleted files are no error, and
    files that a plan is yet to create are not missing."""
    entries = case.checkpoint.entries
    broken = [
        one for one in _broken(case, ReferenceKind.PATH, *_NOT_THERE) if entries[one[0]].role in _REPORTS
    ]
    to_create = _files_to_create(case) if broken else set()
    for index, reference, target, is_proven in broken:
        name = reference.name
        is_claim = is_proven and case.standings[index].is_claim and entries[index].role != Role.ARTIFACTS
        if not is_claim and (name in to_create or _is_planned(case, index)):
            continue
        if is_proven and name not in _asked_for(entries[index]):
            yield Flag(ERROR, index, problem=f"{name} does not exist", advice=_CORRECT_IT)
        elif target.state == Presence.GONE:
            yield Flag(HINT, index, problem=f"{name} no longer exists", advice="update the entry")
        else:
            yield Flag(
                HINT, index, problem=f"{name} was not found", advice="check the path, or say where it is"
            )


@rule(
    ERROR,
    HINT,
    bad='"Fixed at src/auth.py:9000", in a file of 80 lines.',
    good='"Fixed at src/auth.py:42".',
)
def bad_line(case: Case) -> Iterator[Flag]:
    """An entry cites a line past the end of a file. It is an error when a claim was written in this clone and
    the file has not changed since."""
    for index, reference, target, is_proven in _broken(case, ReferenceKind.PATH, Presence.SHORT):
        if case.checkpoint.entries[index].role == Role.DEAD_ENDS:
            continue
        name = f"{reference.name}:{reference.line}" + (f"-{reference.end_line}" if reference.end_line else "")
        problem = f"{name} is past the end of the file ({target.detail})"
        yield Flag(ERROR if is_proven else HINT, index, problem=problem, advice="correct the line number")


@rule(
    ERROR,
    HINT,
    bad='"Shim removed in 9be01d2", and there is no such commit.',
    good="The entry gives the commit that `git log` shows.",
)
def unknown_commit(case: Case) -> Iterator[Flag]:
    """An entry cites a commit that this repository and its submodules do not have. It is an error when a claim was
    written in this clone. Commits that were rebased or squashed away, lie beyond a shallow clone, or are said to be in
    another repository are no error."""
    for index, reference, target, is_proven in _broken(case, ReferenceKind.COMMIT, *_NOT_THERE):
        if case.checkpoint.entries[index].role not in _REPORTS:
            continue
        name = reference.name[:12]
        if is_proven:
            yield Flag(ERROR, index, problem=f"no commit {name} in this repository", advice=_CORRECT_IT)
        elif target.detail:
            problem = f"commit {name} {target.detail}"
            yield Flag(HINT, index, problem=problem, advice="cite the commit that `git log` shows")
        else:
            problem = f"commit {name} is not in this clone"
            yield Flag(HINT, index, problem=problem, advice="say where it is, or which commit replaced it")
