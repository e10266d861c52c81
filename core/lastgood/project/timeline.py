"""A checkpoint's stored revisions and its commits, as one timeline to choose from."""

from copy import replace
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

from msgspec import Struct

from lastgood.base import UserError
from lastgood.files import relative, shown_path
from lastgood.formatting import count
from lastgood.git import Git
from lastgood.history.changes import changes
from lastgood.model.checkpoint import Checkpoint
from lastgood.model.memory import LastWrite
from lastgood.model.report import Report, Verdict
from lastgood.model.revision import SHORT_COMMIT, Author, CodeStatus, Revision, SeenCheck, Snapshot, Summary
from lastgood.model.task import Place
from lastgood.project.catalog import Project
from lastgood.secrets.redact import Redactor
lazy from lastgood.history import snapshots, summaries
lazy from lastgood.history.code_diff import code_diffs, read_objects
lazy from lastgood.project.inspector import Inspector
lazy from lastgood.project.recording import step_line
lazy from lastgood.repo.repositories import Repositories
lazy from lastgood.rules.judge import judge

LAST_GOOD = "last-good"
SUGGESTED = "suggested"

_SHORTEST_COMMIT = 7
_WHY_NO_CODE = frozendict(
    {
        CodeStatus.NONE: "has no code: it is kept only when the app or a hook sees the write, in a git repository",
        CodeStatus.PRUNED: "has no code any more: it was pruned to keep the store within its limit",
        CodeStatus.COMMIT_GONE: "needs commit {commit}, which this repository no longer has: fetch it, if it was pushed",
    }
)


class TimelineRow(Struct, frozen=True, kw_only=True):
    revision: Revision
    step: str  # masked, on one line; empty if it had none
    verdict: Verdict | None  # as it was then; None if it was not judged
    checks: tuple[SeenCheck, ...]  # oldest first
    entries_changed: int  # since the revision before
    files_changed: int | None  # of code; None if that is not known
    code: CodeStatus

    @property
    def last_check(self) -> SeenCheck | None:
        return self.checks[-1] if self.checks else None

    @property
    def is_good(self) -> bool:
        """Checks were seen to pass on its code, none failed on it, and it had no error."""
        results = {check.passed for check in self.checks if check.on_its_code}
        return results == {True} and self.verdict not in (None, Verdict.BLOCKED)

    @property
    def change(self) -> str:
        """The size of the change, such as "2 entries, 3 files"."""
        entries = count(self.entries_changed, "entry", "entries") if self.entries_changed else ""
        files = count(self.files_changed, "file") if self.files_changed else ""
        return ", ".join(filter(None, (entries, files)))


class History:
    """One look at a file's history, newest first. Make a new one after a change."""

    def __init__(self, project: Project, path: Path) -> None:
        self.project, self.path, self.root = project, path, project.root_of(path)
        self.git, self.name = Git(self.root), relative(path, self.root)
        self._last_read: tuple[Revision, Checkpoint] | None = None
        project.store.open_project(self.root)
        self._stored = project.store.revisions(path)

    @cached_property
    def revisions(self) -> list[Revision]:
        copied = {(revision.commit, revision.time) for revision in self._stored}
        commits = [
            Revision(id=commit[:SHORT_COMMIT], time=time, commit=commit)
            for commit, time in self.git.file_history(self.name)
            if (commit, time) not in copied
        ]
        return sorted(self._stored + commits, key=lambda revision: -revision.time)

    def find(self, name: str) -> Revision:
        """By its id, a longer or shorter form of a commit's, `last-good` or `suggested`."""
        if name == SUGGESTED and self.suggested:
            return self.suggested
        for revision in self._stored:
            if name == revision.id or (name == LAST_GOOD and revision.last_good):
                return revision
        for revision in self.revisions if len(name) >= _SHORTEST_COMMIT else ():
            if revision.is_commit and (revision.commit or "").startswith(name):
                return revision
        advice = "see `lastgood history`"
        if name == LAST_GOOD and self.suggested:
            advice = (
                f"none is marked, but checks passed on revision {self.suggested.id}, which is `{SUGGESTED}`"
            )
        raise UserError(
            self.project.store.problem or f"{shown_path(self.path)} has no revision {name}: {advice}"
        )

    def content(self, revision: Revision) -> bytes:
        if revision.is_commit:
            data = self.git.file_at(revision.commit or "", self.name)
        else:
            data = self.project.store.content(revision.id)
        if data is None:
            raise UserError(self.project.store.problem or f"revision {revision.id} is no longer available")
        return data

    def checkpoint(self, revision: Revision) -> Checkpoint:
        return self.project.parse(self.content(revision), self.path)

    def report(self, inspector: Inspector, revision: Revision) -> Report:
        """A revision, judged against the code as it is now."""
        checkpoint = self.checkpoint(revision)
        file = replace(self.project.load(self.path), checkpoint=checkpoint, written=revision.time, problem="")
        facts = inspector.full(file, Place()).facts
        facts = replace(
            facts, memory=replace(facts.memory, step=None, instructions=()), last_write=LastWrite()
        )
        return judge(self.path, checkpoint, facts, self.project.settings)

    def before(self, data: bytes | None) -> Revision | None:
        """The newest revision that differs from this content."""
        return next((revision for revision in self.revisions if self.content(revision) != data), None)

    def mark_last_good(self, revision: Revision | None) -> None:
        """One from git is copied into the store, so that it outlives a rebase."""
        store = self.project.store
        copied = self.content(revision) if revision and revision.is_commit else None

        def work() -> bool:
            number = int(revision.id) if revision and copied is None else None
            if revision and copied is not None:
                number = store.add_revision(
                    self.path, copied, revision.time, revision.commit, Author.OTHER, aside=True
                )
                snapshots.save(store, number or 0, self.root, Snapshot(commit=revision.commit or ""), None)
            store.mark_last_good(self.path, number)
            return True

        if not store.atomically(work):
            raise UserError(store.problem)

    # The timeline.

    @cached_property
    def rows(self) -> list[TimelineRow]:
        """One for each of `revisions`."""
        pairs = zip_longest(self.revisions, self.revisions[1:])
        made = {one: self._summarise(one, earlier) for one, earlier in pairs if not self._about(one).summary}
        summaries.save_missing(self.project.store, {one.id: made[one] for one in made if not one.is_commit})
        return [
            self._row(revision, self._about(revision).summary or made[revision])
            for revision in self.revisions
        ]

    @property
    def suggested(self) -> Revision | None:
        """The newest revision whose checks were seen to pass on its code, with no error."""
        return next((row.revision for row in self.rows if row.is_good), None)

    def _about(self, revision: Revision) -> summaries.Details:
        return self._details.get(revision.id, summaries.Details())

    def _row(self, revision: Revision, summary: Summary) -> TimelineRow:
        details = self._about(revision)
        return TimelineRow(
            revision=revision,
            step=summary.step,
            verdict=details.verdict,
            checks=details.checks,
            entries_changed=summary.entries_changed,
            files_changed=summary.files_changed,
            code=self.code_status(revision),
        )

    @cached_property
    def _details(self) -> dict[str, summaries.Details]:
        return summaries.load(self.project.store, self.path)

    @cached_property
    def _committed(self) -> dict[str, bytes]:
        """The file's content in each commit, by git's name for that."""
        return read_objects(
            self.git, [f"{one.commit}:{self.name}" for one in self.revisions if one.is_commit]
        )

    def _summarise(self, revision: Revision, earlier: Revision | None) -> Summary:
        """For a commit, and for a revision that was stored without one."""
        new = self._readable(revision)
        old = self._readable(earlier) if earlier else None
        if new is None:
            return Summary()
        return Summary(step=step_line(new), entries_changed=len(changes(old, new)) if old else 0)

    def _readable(self, revision: Revision) -> Checkpoint | None:
        """The last one is kept, since each row reads its own revision and the next row's."""
        if self._last_read is None or self._last_read[0] != revision:
            try:
                data = self._committed.get(f"{revision.commit}:{self.name}") if revision.is_commit else None
                self._last_read = revision, self.project.parse(data or self.content(revision), self.path)
            except UserError:
                return None
        return self._last_read[1]

    # The code.

    def code_status(self, revision: Revision) -> CodeStatus:
        if revision.is_commit:
            return CodeStatus.WHOLE
        status = self._about(revision).code
        is_gone = status.can_restore and revision.commit in self._lost_commits
        return CodeStatus.COMMIT_GONE if is_gone else status

    @cached_property
    def _lost_commits(self) -> set[str]:
        commits = {revision.commit for revision in self._stored if revision.commit}
        if not (commits and self.git.is_repository):
            return commits
        output = self.git.run("cat-file", "--batch-check", stdin="\n".join(commits))
        return {line.split()[0] for line in (output or "").splitlines() if line.endswith(" missing")}

    def snapshot(self, revision: Revision) -> Snapshot:
        """The code of a revision. That of a commit is the commit."""
        if revision.is_commit:
            return Snapshot(commit=revision.commit or "")
        status, store = self.code_status(revision), self.project.store
        if snapshot := snapshots.load(store, int(revision.id)) if status.can_restore else None:
            return snapshot
        why = _WHY_NO_CODE.get(status, _WHY_NO_CODE[CodeStatus.PRUNED])
        commit = (revision.commit or "")[:_SHORTEST_COMMIT]
        raise UserError(store.problem or f"revision {revision.id} {why.format(commit=commit)}")

    def code_diffs(self, revision: Revision, later: Revision | None = None) -> dict[str, str]:
        """By path, what the code has done since: up to now, or to a later revision. It is masked and printable."""
        old = self.snapshot(revision)
        new = self.snapshot(later) if later else self._present_code(old)
        checkpoint = self.project.load(self.path).checkpoint
        diffs = code_diffs(self.git, old, new, (checkpoint.redactor if checkpoint else Redactor()).mask)
        return {name: diff for name, diff in diffs.items() if name != self.name}

    def _present_code(self, old: Snapshot) -> Snapshot:
        """The files of `old` are read too, since git may have come to ignore them."""
        code = Repositories().code_at(self.root)
        if code.dirty_paths is None:
            raise UserError(code.git.problem or f"{shown_path(self.root)} is not a git repository")
        return snapshots.capture(self.root, code.head, {*code.dirty_paths, *old.files})
