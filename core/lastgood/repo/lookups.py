"""Look up the paths, commits and names that one checkpoint's entries cite."""

from collections.abc import Sequence
from functools import cached_property

from lastgood.analysis.references import references
from lastgood.analysis.stance import Form, Stance, says_removed
from lastgood.analysis.symbols import Mention, denials, is_about_another_repository, mentions, symbols
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Shape
from lastgood.model.code_state import is_document
from lastgood.model.repository import Baseline, Lookup, Presence, Reference, ReferenceKind, Target
from lastgood.repo.resolver import Resolver
from lastgood.repo.symbol_search import Hit
from lastgood.repo.versions import Versions
from lastgood.vocabulary.cues import cues

NOT_PROSE = (Shape.CODE, Shape.COMMENT)
_PLAIN_WORD = 12  # letters; a shorter name of one word is likely to be defined somewhere for another purpose


def references_of(entry: Entry) -> tuple[Reference, ...]:
    return () if entry.shape in NOT_PROSE else references(entry.full)


def _is_claimed(mention: Mention, has_file: bool) -> bool:
    """Whether a report of done work says that a name is there. A ticked task still reads "Add x"."""
    if mention.stance == Stance.NAMED:
        return has_file and mention.form in (Form.FUNCTION, Form.TYPE)
    return mention.stance in (Stance.THERE, Stance.TO_CREATE, Stance.TO_WRITE)


class Lookups:
    def __init__(
        self, resolver: Resolver, checkpoint: Checkpoint, targets: dict[Reference, Target], package: str
    ):
        self.code, self.search = resolver.code, resolver.search
        self.checkpoint, self.targets = checkpoint, targets
        self.versions = Versions(self.code, package)

    def cited(self, entry: Entry) -> list[tuple[Reference, Target]]:
        return [(reference, self.targets[reference]) for reference in references_of(entry)]

    def _files(self, entry: Entry) -> list[str]:
        """The files that an entry, or else the one above it, cites."""
        paths = [
            target.path
            for one, target in self.cited(entry)
            if target.state == Presence.FOUND and "." in one.name
        ]
        parent = self.checkpoint.entries[entry.parent] if entry.parent >= 0 else None
        return list(filter(None, paths)) or (self._files(parent) if parent and parent.current else [])

    def _above(self, entry: Entry) -> tuple[str, str]:
        """The entry that it belongs to, and its heading."""
        parent = self.checkpoint.entries[entry.parent].full if entry.parent >= 0 else ""
        return parent, self.checkpoint.sections[entry.section].label

    def is_elsewhere(self, entry: Entry) -> bool:
        """Whether an entry, the one above it or its heading places it in another repository."""
        texts = (entry.full, *self._above(entry))
        return any(
            "foreign" in cues(text) or is_about_another_repository(text, self.code.root.name)
            for text in texts
        )

    def find_symbols(
        self, claims: Sequence[Entry], others: Sequence[tuple[Entry, Mention]]
    ) -> dict[str, dict[Mention, Hit | None]]:
        """By entry key: the names that a claim says are there, and where. `others` are searched for with them."""
        found = {entry.key: self._in_cited_files(entry) for entry in claims}
        wanted = {one for hits in found.values() for one, hit in hits.items() if hit is None}
        wanted |= {one for entry, one in others if self._needs_search(entry, one)}
        anywhere = self.search.anywhere(wanted)
        return {
            key: {one: hit or anywhere[one] for one, hit in hits.items() if hit or one in anywhere}
            for key, hits in found.items()
        }

    def _in_cited_files(self, entry: Entry) -> dict[Mention, Hit | None]:
        """The names that are in an entry's files, and those that it claims and that are not."""
        names = [one for one in symbols(entry.full) if one.stance != Stance.REMOVED]
        paths = self._files(entry) if names else []
        sources = [path for path in paths if not is_document(path)]
        hits = {one: self.search.in_files(one, sources or paths) for one in names}
        return {one: hit for one, hit in hits.items() if hit or _is_claimed(one, bool(sources))}

    def _needs_search(self, entry: Entry, mention: Mention) -> bool:
        """A name to come is sought in the file that it is meant for. With no file, it must be distinctive."""
        if mention.form == Form.FILE or mention.stance not in (Stance.TO_CREATE, Stance.ABSENT):
            return False
        word = mention.word
        is_distinctive = len(word) > _PLAIN_WORD or not (word.isalpha() and word[1:].islower())
        has_file = any(one.form == Form.FILE for one in mentions(entry.full)) or self._files(entry)
        return is_distinctive and not has_file and mention.name.removeprefix("--") == word

    def existing(self, entry: Entry, mention: Mention) -> Lookup | None:
        """Where something that an entry asks for or denies is already, as more than a stub."""
        if mention.form == Form.FILE:
            return self._existing_file(entry, mention)
        if self._needs_search(entry, mention):
            hit = self.search.anywhere([mention]).get(mention)
        else:
            hit = self.search.in_files(mention, self._files(entry))
        if not (hit and self.search.is_real_definition(hit)):
            return None
        return Lookup(kind=ReferenceKind.SYMBOL, name=mention.name, found=True, path=hit.path, line=hit.line)

    def _existing_file(self, entry: Entry, mention: Mention) -> Lookup | None:
        paths = (
            target.path
            for one, target in self.cited(entry)
            if one.name == mention.name and target.state == Presence.FOUND
        )
        path = next(paths, "")
        is_that_file = path == mention.name or ("/" in mention.name and path.endswith(f"/{mention.name}"))
        if not is_that_file or not self.code.is_code(path) or self.search.is_stub(path, 0):
            return None
        return Lookup(kind=ReferenceKind.PATH, name=mention.name, found=True, path=path)

    def denials(self, entries: Sequence[Entry]) -> list[tuple[Entry, Mention]]:
        """What entries say is not there now. A goal or a decision tells how things were, and a closed task too."""
        past = (Role.GOAL, Role.DEAD_ENDS, Role.DECISIONS)
        present = (
            one for one in entries if not (one.role in past or one.is_closed or one.shape in NOT_PROSE)
        )
        said = [(one, mention) for one in present for mention in denials(one.full, self._above(one)[1])]
        return [(entry, mention) for entry, mention in said if not self.is_elsewhere(entry)]

    @cached_property
    def _removed_words(self) -> set[str]:
        entries = (entry for entry in self.checkpoint.entries if entry.current and entry.role != Role.NEXT)
        return {one.word for entry in entries for one in symbols(entry.full) if one.stance == Stance.REMOVED}

    def _is_part_of_a_path(self, mention: Mention) -> bool:
        """As a migration's name is, after its number."""
        return mention.form == Form.NAME and mention.word in self.code.listing

    def invented(
        self, missing: Sequence[tuple[Entry, Mention]], baselines: dict[str, Baseline]
    ) -> set[tuple[str, str]]:
        """Of the names that were not found: the entry keys and names that nothing excuses.

        A name is excused if it is in another repository, if the checkpoint says that it was removed, or if the code
        had it when the entry was written.
        """
        suspects = [
            (entry, one)
            for entry, one in missing
            if not (self.is_elsewhere(entry) or any(map(says_removed, self._above(entry))))
            if one.word not in self._removed_words and not self._is_part_of_a_path(one)
        ]
        commits = {baselines[entry.key].commit for entry, _ in suspects if entry.key in baselines} - {""}
        once_there = self.search.words_at(commits, {one.word for _, one in suspects})
        return {(entry.key, one.name) for entry, one in suspects if one.word not in once_there}
