"""After a tool call: record the checks that it ran and the checkpoints that it wrote, and doubt those."""

from pathlib import Path

from lastgood.agents.checks_run import checks_run
from lastgood.agents.doubts import new_doubts
from lastgood.agents.quoting import path_name, quote_lines
from lastgood.agents.run import FIRST_REVIEW, Run
from lastgood.agents.touched import may_hide_checks, may_write
from lastgood.files import inside
from lastgood.history.sessions import written_by_another
from lastgood.model.report import Report
from lastgood.model.revision import Author
from lastgood.model.task import LoadedFile, Status
from lastgood.project.check_runs import record_check
from lastgood.project.recording import record

_MOST_CHANGED = 20  # checkpoints that one pass looks at
_SLACK = 5.0  # seconds; a call that ran beside a command hides when that began
_SETTLED_BY_A_CHECK = ("failing-check", "contradicted")


def _record_checks(run: Run, earlier_folder: str) -> bool:
    """Returns whether the outcome of any was seen."""
    checks = checks_run(run.event, run.client, earlier_folder, run.root)
    if may_hide_checks(run.event) or any(check.folder is None for check in checks):
        run.session.sees_checks = False
    for check in checks:
        if check.folder and any(inside(check.folder, top) for top in run.project.tops(worktrees=True)):
            repositories = run.inspector.repositories
            record_check(
                run.project,
                check.folder,
                check.command,
                check.passed,
                check.output,
                repositories=repositories,
            )
    return any(check.passed is not None for check in checks)


def is_anothers_write(run: Run, file: LoadedFile) -> bool:
    """Whether the developer, through lastgood, or another run is known to have written the file as it is."""
    if written_by_another(run.store, run.event.session, file.signature):
        return True
    latest = run.store.revisions(file.path, latest=1)
    if not (file.checkpoint and latest and latest[0].author == Author.DEVELOPER):
        return False
    return run.store.content(latest[0].id) == file.checkpoint.data


def _has_written(run: Run, file: LoadedFile) -> bool:
    if any(Path(path).resolve() == file.path.resolve() for path in run.event.written_paths()):
        return True
    return run.ran_command_at(file.written, _SLACK) and not is_anothers_write(run, file)


def _take_as_own(run: Run, file: LoadedFile) -> None:
    """The checkpoint that a run writes is its task's, and covers its work so far."""
    session, place = run.session, run.place(file)
    lead = run.project.load(place.lead or file.path)
    is_side_task = run.bound and (run.passed_by_resume or (place.idle and run.place(run.bound).in_use))
    if run.is_main and lead.checkpoint and not is_side_task:
        run.bind(lead)
    if session.bound in ("", str(lead.path)):
        session.asked_to_record, session.review_at = False, FIRST_REVIEW
        run.activity.clear_edits()
    session.wrote = file.signature


def _ask_for_step(run: Run, report: Report) -> list[str]:
    checkpoint = report.checkpoint
    is_guess = checkpoint.next_step and not checkpoint.sure and not report.facts.follows
    if not (is_guess and report.facts.status == Status.ACTIVE and run.tell_once(f"{report.path} guess")):
        return []
    indexes = [candidate.index for candidate in checkpoint.candidates] or [checkpoint.step or 0]
    guesses = quote_lines((checkpoint.entries[index].full for index in indexes), checkpoint.redactor, 160)
    return [
        f"{path_name(report.path, run.root)} does not state its next step, so a fresh run would have to guess:\n"
        f"{guesses}\nState one concrete action in it, under the label `Next step`."
    ]


def _after_write(run: Run, file: LoadedFile, report: Report | None) -> list[str]:
    if file.checkpoint is None:
        is_news = run.tell_once(f"{file.path} {file.problem}")
        name = path_name(file.path, run.root)
        return [f"lastgood cannot read {name}:\n{quote_lines([file.problem])}"] if is_news else []
    report = report or run.inspector.full(file, run.place(file))
    return [*new_doubts(run, report), *_disagreements(run, file), *_ask_for_step(run, report)]


def _disagreements(run: Run, file: LoadedFile) -> list[str]:
    """The file that leads a task carries the flags for what its other files deny."""
    place = run.place(file)
    lead = run.project.load(place.lead) if place.follows and place.lead else None
    if lead is None or lead.checkpoint is None:
        return []
    return new_doubts(run, run.inspector.full(lead, run.place(lead)), rules=("contradicted",))


def _changed_files(run: Run) -> list[LoadedFile]:
    """The checkpoints that have changed since the last pass, those that the tool call names first."""
    known, marks = run.session.files, run.signatures
    written = [path for path in run.named if may_write(run.event) and marks[path] != run.session.wrote]
    changed = [path for path, mark in marks.items() if mark not in ("", known.get(str(path)))]
    paths = dict.fromkeys(written if run.is_new or run.has_moved else [*written, *changed])
    files = map(run.project.load, list(paths)[:_MOST_CHANGED])
    return [file for file in files if file.recognised or str(file.path) == run.session.bound]


def _follow_brief(run: Run) -> None:
    """A run that has no task, and prints the brief of one, has chosen it."""
    if run.is_main and run.bound is None and "lastgood brief" in run.event.command:
        files = [file for file in run.project.recognised(run.named) if file.checkpoint]
        if len(files) == 1:
            run.bind(files[0])


def after_tool(run: Run, earlier_folder: str) -> list[str]:
    session = run.session
    as_stored = (session.bound, session.sees_checks)
    saw_outcome = _record_checks(run, earlier_folder)
    _follow_brief(run)
    changed = _changed_files(run)
    own = [file for file in changed if _has_written(run, file)]
    for file in own:
        if file.checkpoint:
            _take_as_own(run, file)
    if own and (run.is_new or as_stored != (session.bound, session.sees_checks)):
        run.save()  # the rules ask the store which runs may have written a file
    said = []
    for file in changed:
        report = record(run.inspector, file, seen_written=file in own)
        if file in own:
            said += _after_write(run, file, report)
    if saw_outcome and session.wrote and run.bound and not said:
        said += new_doubts(run, run.inspector.full(run.bound), _SETTLED_BY_A_CHECK)
    return said
