"""Checkpoints that the code has moved past."""

from collections.abc import Iterator

from lastgood.formatting import clip, count
from lastgood.model.repository import ENOUGH_WORK, Since
from lastgood.rules.rule import HINT, WARNING, Case, Flag, rule
from lastgood.secrets.redact import mask

_AT_WORK = 600  # seconds after a change to the code in which an agent counts as still working
_MANY_LINES = 200
_SUBJECT_WIDTH = 60


def is_being_worked_on(case: Case) -> bool:
    """Whether the checkpoint is likely to be written again soon. Without hooks, the app goes by the last change."""
    facts = case.facts
    return facts.run_is_working or (facts.watching and (facts.now or 0) - case.repository.moved < _AT_WORK)


def _is_much(since: Since) -> bool:
    """Uncommitted work counts as one commit, or as enough by itself where it spans as many files or many lines."""
    commits, files = len(since.unmentioned_commits), len(since.unmentioned_files)
    return max(commits + min(files, 1), files) >= ENOUGH_WORK or since.unmentioned_lines >= _MANY_LINES


@rule(
    WARNING,
    HINT,
    bad="The checkpoint was written on Monday. Eight commits have followed, and it mentions none of them.",
    good="The checkpoint is updated with what was done since.",
)
def behind(case: Case) -> Iterator[Flag]:
    """Work that the checkpoint does not mention followed its last write or its stated date: three commits of code, or
    as much uncommitted. It is a hint while its run is working. Documents do not count, and neither does work that
    was there when it was written and has only been committed since."""
    since = case.repository.since
    if since is None or not case.active or not _is_much(since):
        return
    amounts = [count(len(since.commits), "commit")] if since.commits else []
    amounts += [count(len(since.files), "uncommitted file")] if since.files else []
    start = f"its date, {since.stated_date}" if since.stated_date else "it was written"
    if since.unmentioned_commits:
        example = f'"{clip(mask(since.unmentioned_commits[0].subject), _SUBJECT_WIDTH)}"'
    else:
        example = since.unmentioned_files[0]
    yield Flag(
        HINT if is_being_worked_on(case) else WARNING,
        None,
        problem=f"{' and '.join(amounts)} since {start}, such as {example}",
        advice="read what happened since, and update the checkpoint",
    )


@rule(
    WARNING,
    bad='The next step is "Create src/report.py", and that file exists.',
    good="The next step is the first thing that the repository does not have yet.",
)
def overtaken(case: Case) -> Iterator[Flag]:
    """The next step looks done already: the file or the name that it is to add exists, a later commit says what it
    says, its pull request was merged, or the manifest has passed its version. Handoffs are often acted on without
    being updated. A stub or a rename is not the work."""
    for index, entry, how in case.keyed(case.repository.overtaken):
        if case.active and not entry.is_closed:
            problem = f"looks done already ({how})"
            yield Flag(WARNING, index, problem=problem, advice="check that, and set the real next step")
