"""The sections and entries of a file, from which its tasks, step, status and title are worked out."""

from collections.abc import Iterator

from msgspec import Struct

from lastgood.interpret.labelling import label_matches
from lastgood.model.checkpoint import Entry, ReadingHints, Section, Style
from lastgood.vocabulary.labels import Vocabulary


def field_name(entry: Entry) -> str:
    """What stands before an entry's first colon, whether or not it is a known label."""
    name, colon, _ = entry.full.partition(":")
    return name if colon else ""


class Reading(Struct, frozen=True, kw_only=True):
    name: str  # of the file
    sections: tuple[Section, ...]
    entries: tuple[Entry, ...]
    title: int  # the section that the title opens, or 0
    first_heading: int  # the first section under a heading other than the title, or one past the last
    words: Vocabulary
    hints: ReadingHints

    def children(self, index: int) -> Iterator[int]:
        depth = self.entries[index].depth
        for below in range(index + 1, len(self.entries)):
            if self.entries[below].depth <= depth:
                break
            if self.entries[below].parent == index:
                yield below

    def after(self, index: int) -> Entry | None:
        return self.entries[index + 1] if index + 1 < len(self.entries) else None

    def enclosing(self, section: int) -> Iterator[int]:
        """A section and those around it, from the inside out, short of the title."""
        while section > 0 and section != self.title:
            yield section
            section = self.sections[section].parent

    def around(self, section: int) -> list[Section]:
        """The sections that `enclosing` numbers."""
        return [self.sections[index] for index in self.enclosing(section)]

    def sections_under(self, *labels: str) -> set[int]:
        """The sections that have one of these labels, or stand in one that has."""
        found: set[int] = set()
        if labels:
            for index, section in enumerate(self.sections):
                if section.parent in found or (index != self.title and label_matches(section.label, *labels)):
                    found.add(index)
        return found

    def is_file_wide(self, section: int) -> bool:
        """Whether a section is the top of the file, or of its current checkpoint."""
        one = self.sections[section]
        is_record = one.style == Style.KEY and not one.label and one.parent == 0
        return is_record or section in (0, self.title, one.episode)

    def in_header(self, section: int) -> bool:
        """Whether a field stands above the first section, or is a key of the top level."""
        return section < self.first_heading and self.sections[section].parent in (0, self.title)
