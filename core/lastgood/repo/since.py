"""What happened in the repository after a checkpoint was written, and how much of it the checkpoint leaves out."""

import re
from collections.abc import Collection
from functools import cached_property
from itertools import islice

from lastgood.base import DAY, HOUR
from lastgood.files import mtime
from lastgood.model.checkpoint import Role
from lastgood.model.code_state import SOURCE_ENDINGS, is_document
from lastgood.model.repository import ENOUGH_WORK, Baseline, Commit, Since
from lastgood.repo.baselines import Baselines, Origin
from lastgood.repo.covering import subject_words
from lastgood.repo.log import Message
from lastgood.repo.receipts import file_content
from lastgood.vocabulary.cues import gist

_MAX_OPENED = 60  # commits whose files are looked at; older ones are only listed
_MAX_LATE = 120 * DAY  # a stated date that is further from the write is more likely a wrong guess
_SAME_WORK = 0.6  # the share of a subject's words that a done entry has, if it reports that commit


class LaterWork:
    def __init__(self, baselines: Baselines, package: str, companions: Collection[str]) -> None:
        """`companions` are the files whose record of the task also speaks for this one."""
        self.baselines, self.package, self.companions = baselines, package, companions
        self.code, self.checkpoint = baselines.code, baselines.checkpoint

    def summary(self) -> Since | None:
        code, origin = self.code, self.baselines.origin_of_file()
        baseline = self.baselines.at(origin)
        if baseline is None or code.state is None:
            return None
        later = self._work(code.log.after(baseline.commit, code.head))
        dated_base = self._base_at_stated_date(origin, baseline)
        earlier = self._work(code.log.after(dated_base, baseline.commit)) if dated_base else []
        left_out = self._left_out(earlier, None)
        if not left_out or self._was_extended_after_its_date():
            earlier, left_out = [], []
        recorded = self._companions_written()
        left_out = [
            commit for commit in (*self._left_out(later, baseline), *left_out) if commit.time > recorded
        ]
        files = sorted(baseline.changed & code.state.changed.keys())
        unnamed = [path for path in filter(self._is_source, files) if not self._is_named(path)]
        unnamed = [path for path in unnamed if code.touched(path) > recorded]
        stamp = self.checkpoint.stamp
        return Since(
            commits=(*later, *earlier),
            files=tuple(files),
            base=dated_base if earlier else baseline.commit,
            stated_date=stamp.iso[:10] if stamp and earlier else "",
            unmentioned_commits=tuple(left_out),
            unmentioned_files=tuple(unnamed),
            unmentioned_lines=self._lines_changed(unnamed, baseline) if len(unnamed) < ENOUGH_WORK else 0,
        )

    def _lines_changed(self, paths: list[str], baseline: Baseline) -> int:
        """Lines of source that differ from HEAD, in the files that did not when the checkpoint was written."""
        code, before = self.code, baseline.then.changed if baseline.then else {}
        paths = [path for path in paths if path.endswith(SOURCE_ENDINGS) and path not in before]
        new = [path for path in paths if code.is_untracked(path)]
        total = sum((file_content(code.git, path) or b"").count(b"\n") for path in new)
        if len(new) == len(paths) or not code.head:
            return total
        counted = code.git.run_on_files("diff-index", "--numstat", "--no-textconv", code.head, "--", *paths)
        return total + sum(max(map(int, pair)) for pair in re.findall(r"(?m)^(\d+)\t(\d+)\t", counted or ""))

    def _companions_written(self) -> float:
        committed = self.code.commit_times(self.companions) if self.companions else {}
        return max(
            (committed.get(name) or mtime(self.code.root / name) for name in self.companions), default=0.0
        )

    def _work(self, messages: list[Message]) -> list[Commit]:
        """Without merges, and without commits that only wrote checkpoints."""
        commits = [message.commit for message in messages if not message.is_merge]
        files = self.code.log.files_of([commit.id for commit in commits[:_MAX_OPENED]])
        notes = {id for id, paths in files.items() if paths and not any(map(self.code.is_code, paths))}
        return [commit for commit in commits if commit.id not in notes]

    def _base_at_stated_date(self, origin: Origin, baseline: Baseline) -> str:
        """The commit of the stated date, where the checkpoint was saved or committed well after it."""
        stamp = self.checkpoint.stamp
        if not (stamp and baseline.commit and HOUR < origin.time - stamp.latest < _MAX_LATE):
            return ""
        return self.code.log.newest_before(stamp.latest)

    def _was_extended_after_its_date(self) -> bool:
        """Whether work was added to the checkpoint later than its date, which someone then forgot to update."""
        stamp, entries = self.checkpoint.stamp, self.checkpoint.entries
        if stamp is None:
            return False
        holder = next((entry for entry in entries if entry.line == stamp.line), None)
        line = stamp.line or 1
        dated = self.baselines.origin(holder) if holder else self.baselines.origin_of_lines(line, line)
        reports = (entries[index] for index in self.checkpoint.having(Role.DONE, Role.EVIDENCE))
        return dated is not None and any(
            self.baselines.origin(one).time > dated.time + HOUR for one in reports
        )

    def _left_out(self, commits: list[Commit], baseline: Baseline | None) -> list[Commit]:
        """The first few that change code and that the checkpoint does not account for.

        `baseline` is given for commits that followed the write. Those before it may be told by their files.
        """
        files = self.code.log.files_of([commit.id for commit in commits[:_MAX_OPENED]])

        def is_left_out(commit: Commit) -> bool:
            paths = files.get(commit.id)
            if paths is None:  # one of very many
                return not self.package and not self._is_reported(commit)
            sources = list(filter(self._is_source, paths))
            if baseline:  # work that was there when it was written, and only committed later, is not new
                is_new = not baseline.changed.isdisjoint(sources)
            else:
                is_new = self.baselines.name not in paths and not all(map(self._is_named, sources))
            return is_new and not self._is_reported(commit)

        return list(islice(filter(is_left_out, commits), ENOUGH_WORK))

    def _is_source(self, path: str) -> bool:
        return path.startswith(self.package) and self.code.is_code(path) and not is_document(path)

    def _is_named(self, path: str) -> bool:
        return path.rpartition("/")[2].encode(errors="replace") in self.checkpoint.data

    @cached_property
    def _reports(self) -> list[str]:
        entries = self.checkpoint.entries
        return [
            entry.full
            for entry in entries
            if entry.role in (Role.DONE, Role.EVIDENCE) and entry.ticked is not False
        ]

    def _is_reported(self, commit: Commit) -> bool:
        if commit.short_id.encode() in self.checkpoint.data:
            return True
        request = re.search(r"\((#\d+)\)$", commit.subject)
        if request and any(
            re.search(rf"{request[1]}\b", text) for text in self._reports if request[1] in text
        ):
            return True
        words = subject_words(commit.subject)
        needed = max(2, _SAME_WORK * len(words))
        holding = (text for text in self._reports if sum(word in text.lower() for word in words) >= needed)
        return any(len(words & gist(text)) >= needed for text in holding)
