"""The functions, classes, tests, flags and files that entries say are there, or are not."""

from collections.abc import Iterator

from lastgood.rules.rule import Case, Flag


def denied_but_present(case: Case) -> Iterator[Flag]:
    """Entries that say that something does not exist, when it does. Part of the rule `contradicted`."""
    repository = case.facts.repository
    if repository is None or not repository.present or not case.active:
        return
    for index, entry, _ in case.current:
        if found := repository.present.get(entry.key):
            place = "" if found.name == found.path else f" in {found.path}"
            yield Flag(
                severity="warning",
                at=index,
                problem=f"says that {found.name} is not there, but it exists{place}",
                advice="look at it, and correct the entry",
                many="{n} entries say that something is not there, but it exists ({names})",
                name=found.name,
            )
