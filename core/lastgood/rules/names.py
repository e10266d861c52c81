"""The functions, classes, tests, flags and files that entries say are there, are not, or were changed."""

from collections.abc import Iterator

from lastgood.formatting import some
from lastgood.model.repository import ReferenceKind
from lastgood.rules.rule import WARNING, Case, Flag, rule


@rule(
    WARNING,
    bad='"Added `load_rates()` in app.py", and the code has no such function.',
    good="The entry gives the name that the code has.",
)
def missing_symbol(case: Case) -> Iterator[Flag]:
    """A done entry says that a function, class, test, flag or script was added or is there, and the code has none.
    Uncommitted code is searched too. Checkpoints, documents and comments do not count, and a name that was removed,
    renamed, planned or is another project's raises nothing."""
    for index, _, lookups in case.keyed(case.repository.checked):
        if names := [one.name for one in lookups if not one.found and one.kind == ReferenceKind.SYMBOL]:
            problem = f"{some(names)} {'is' if len(names) == 1 else 'are'} not in the code"
            yield Flag(WARNING, index, problem=problem, advice="check the claim, and correct it")


@rule(
    WARNING,
    bad='"Change src/search.py to leave out hidden items" is ticked off, and that file is as it was.',
    good="The task is ticked when the file has changed.",
)
def untouched_file(case: Case) -> Iterator[Flag]:
    """A task was ticked off, or a change newly reported, and the file that it names has not changed since the task
    was set. Tasks that only read or check a file are left alone."""
    for index, _, path in case.keyed(case.repository.untouched):
        problem = f"recorded as done, but {path} has not changed"
        yield Flag(WARNING, index, problem=problem, advice="do the work, or say why no change was needed")


def denied_but_present(case: Case) -> Iterator[Flag]:
    """Entries that say that something does not exist, when it does. Part of the rule `contradicted`."""
    if not case.active:
        return
    for index, _, found in case.keyed(case.repository.present):
        place = f" in {found.path}:{found.line}" if found.line else ""
        problem = f"says that {found.name} is not there, but it exists{place}"
        yield Flag(WARNING, index, problem=problem, advice="look at it, and correct the entry")
