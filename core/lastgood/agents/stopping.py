"""Keep the checkpoint current: a reminder in a long run, and sending a run back once when it stops."""

from lastgood.agents.doubts import unanswered_errors
from lastgood.agents.quoting import command, path_name, quote_lines
from lastgood.agents.run import Run
from lastgood.agents.unrecorded import FAR_BEHIND, REAL_WORK, Work, unrecorded_work
from lastgood.formatting import count, some
from lastgood.project.recording import record

_SOME_FILES = 8
_LATEST_COMMITS = 5
_TO_RECORD = (
    "what you did and how you verified it (write 'not tested' where you did not), any check that fails, "
    "one concrete next step, and anything that the next run must watch out for"
)


def _describe(work: Work) -> str:
    lines = [
        f"This run has changed {count(len(work.files), 'file')}:",
        quote_lines([some(work.files, _SOME_FILES)], most=400),
    ]
    if work.commits:
        lines += [
            f"in {count(len(work.commits), 'commit')}:",
            quote_lines(work.commits[:_LATEST_COMMITS], most=90),
        ]
    return "\n".join(lines)


def _request(run: Run, work: Work, when: str) -> str:
    if run.bound:
        name = path_name(run.bound.path, run.root)
        return f"The checkpoint {name} is behind the code. {_describe(work)}\nUpdate it {when} with {_TO_RECORD}."
    existing = f", or use the one from {command('list')} that this work belongs to" if run.tasks else ""
    return (
        f"No checkpoint records this run's work. {_describe(work)}\nStart one {when} with "
        f"{command('new "TITLE"')}{existing}. Give the goal, {_TO_RECORD}."
    )


def reminder(run: Run) -> list[str]:
    """Once between two writes of the checkpoint, so that a compaction does not find it far behind."""
    session, edits = run.session, run.activity.edit_count()
    if not 0 < session.review_at <= edits:
        return []
    session.review_at = edits + max(2, edits // 4)  # each look costs a call to git
    if not (run.is_main and run.bound and run.project.settings.send_back):
        return []
    work = unrecorded_work(run)
    if not work.reaches(FAR_BEHIND):
        return []
    session.review_at = 0
    return [_request(run, work, "at your next pause")]


def reasons_to_go_back(run: Run) -> list[str]:
    """What a stopping run has yet to do about its checkpoint. Each reason is given once."""
    session, reasons = run.session, []
    if not session.asked_to_record and (work := unrecorded_work(run)).reaches(REAL_WORK):
        session.asked_to_record = True
        reasons.append(_request(run, work, "before you stop"))
    if run.bound and (session.has_errors or run.activity.edit_count()):
        report = record(run.inspector, run.bound) or run.inspector.full(run.bound, run.place(run.bound))
        reasons += unanswered_errors(run, report)
    session.has_errors = False
    return reasons
