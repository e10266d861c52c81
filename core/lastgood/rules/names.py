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
    checked = case.facts.repository.checked if case.facts.repository else {}
    if not checked:
        return
    for index, entry, _ in case.current:
        lookups = checked.get(entry.key, ())
        if names := [one.name for one in lookups if not one.found and one.kind == ReferenceKind.SYMBOL]:
            yield Flag(
                WARNING,
                index,
                problem=f"{some(names)} {'is' if len(names) == 1 else 'are'} not in the code",
                advice="check the claim, and correct it",
                many="{n} claims name things that are not in the code ({names})",
                name=names[0],
            )


@rule(
    WARNING,
    bad='"Change src/search.py to leave out hidden items" is ticked off, and that file is as it was.',
    good="The task is ticked when the file has changed.",
)
def untouched_file(case: Case) -> Iterator[Flag]:
    """A task was ticked off, or a change newly reported, and the file that it names has not changed since the task
    was set. Tasks that only read or check a file are left alone."""
    untouched = case.facts.repository.untouched if case.facts.repository else {}
    if not untouched:
        return
    for index, entry, _ in case.current:
        if path := untouched.get(entry.key):
            yield Flag(
                WARNING,
                index,
                problem=f"recorded as done, but {path} has not changed",
                advice="do the work, or say why no change was needed",
                many="{n} tasks are recorded as done, but their files have not changed ({names})",
                name=path,
            )


def denied_but_present(case: Case) -> Iterator[Flag]:
    """Entries that say that something does not exist, when it does. Part of the rule `contradicted`."""
    present = case.facts.repository.present if case.facts.repository else {}
    if not (present and case.active):
        return
    for index, entry, _ in case.current:
        if found := present.get(entry.key):
            place = f" in {found.path}:{found.line}" if found.line else ""
            yield Flag(
                WARNING,
                index,
                problem=f"says that {found.name} is not there, but it exists{place}",
                advice="look at it, and correct the entry",
                many="{n} entries say that something is not there, but it exists ({names})",
                name=found.name,
            )
