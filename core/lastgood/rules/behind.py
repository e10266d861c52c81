"""Checkpoints that the code has moved past."""

from collections.abc import Iterator

from lastgood.rules.rule import Case, Flag, rule


@rule(
    "warning",
    bad='The next step is "Create src/report.py", and a later commit created it.',
    good="The next step is the first thing that the repository does not have yet.",
)
def overtaken(case: Case) -> Iterator[Flag]:
    """The next step looks done already: a later commit made the file or the code that it names, or merged
    its pull request. Handoffs are often acted on without being updated."""
    how = case.facts.repository.overtaken if case.facts.repository else {}
    for index, entry, _ in case.current if how else ():
        if entry.key in how:
            yield Flag(
                "warning",
                index,
                f"looks done already ({how[entry.key]})",
                "look before doing it again",
                "{n} steps look done already ({names})",
                next(iter(how.values())),
            )
