"""A new section in Markdown or plain text, which looks like its neighbours."""

import re
from collections.abc import Iterator
from itertools import product

from lastgood.edit.insertion_point import is_usual, labelled_sections
from lastgood.edit.lines import Ways, line_end, line_start, splice
from lastgood.edit.prose import LISTED, as_bullet, closing_markup, spellings, under
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Section, Shape, Style, Tag
from lastgood.parse.document import body_start, front_matter
from lastgood.vocabulary.labels import Vocabulary

_TRADITIONAL = str.maketrans("来办标验证决项确认备", "來辦標驗證決項確認備")


def _is_log(checkpoint: Checkpoint) -> bool:
    return any(
        entry.current and checkpoint.sections[entry.section].episode >= 0 for entry in checkpoint.entries
    )


def _model(checkpoint: Checkpoint, words: Vocabulary) -> Section | None:
    """The section to copy. Among headings, a field serves only where such fields carry the checkpoint."""
    sections, is_log = checkpoint.sections, _is_log(checkpoint)
    has_headings = any(one.style == Style.HEADING and one.label != checkpoint.title for one in sections)

    def serves(section: Section) -> bool:
        is_title = section.label == checkpoint.title and len(sections) > 2
        is_aside = section.style == Style.FIELD and has_headings and not is_usual(section.label, words)
        is_outside_log = is_log and section.episode < 0
        return not (is_title or is_aside or is_outside_log or section.role == Role.NOTES)

    models = filter(serves, labelled_sections(checkpoint).values())
    return min(models, key=lambda section: (section.style == Style.FIELD, section.parent), default=None)


def _above_step(checkpoint: Checkpoint, model: Section | None) -> list[int]:
    """The end of the text above the section that has the step, if that section is like the model."""
    if model is None or checkpoint.next_step is None:
        return []
    section = checkpoint.sections[checkpoint.next_step.section]
    while section.parent > model.parent:
        section = checkpoint.sections[section.parent]
    is_alike = (section.parent, section.style) == (model.parent, model.style)
    above = checkpoint.data[: line_start(checkpoint.data, section.start)]
    return [len(above.rstrip(b"\r\n"))] if is_alike else []


def _own_entries(checkpoint: Checkpoint) -> list[tuple[Entry, Section]]:
    """The current entries with their sections. Of a log, only those of its newest checkpoint."""
    is_log = _is_log(checkpoint)
    placed = ((entry, checkpoint.sections[entry.section]) for entry in checkpoint.entries if entry.current)
    return [(entry, section) for entry, section in placed if section.episode >= 0 or not is_log]


def _ends(checkpoint: Checkpoint, model: Section | None) -> list[int]:
    """Where it may go: beside the fields that it copies, above a footer or an unclosed fence, or at the end."""
    data, own = checkpoint.data, _own_entries(checkpoint)
    last = len(data.rstrip(b"\r\n"))
    if model and model.style == Style.TAG:
        return [last]
    if model and model.style == Style.FIELD:
        above = [entry.end for entry, home in own if (home.style, home.parent) == (Style.FIELD, model.parent)]
    else:
        unclosed = (one.section for one, _ in own if one.shape != Shape.CODE and one.text.startswith("```"))
        limit = next(unclosed, len(checkpoint.sections))
        above = [
            one.end for one, home in own if one.section < limit and home.label not in ("", checkpoint.title)
        ]
    return [*(line_end(data, max(ends)) for ends in (above, [entry.end for entry, _ in own]) if ends), last]


def _title(checkpoint: Checkpoint, tag: Tag, model: Section | None, words: Vocabulary) -> str:
    language = words.meaning(model.label).language if model else "en"
    title = words.title(tag, language)
    text = checkpoint.data.decode() if language == "zh" else ""
    is_traditional = sum(map(text.count, "這個為開發與")) > sum(map(text.count, "这个为开发与"))
    return title.translate(_TRADITIONAL) if is_traditional else title


def _tags(checkpoint: Checkpoint, role: Role, is_step: bool) -> list[Tag]:
    if role != Role.NEXT:
        return [Tag(role)]
    taken = {section.tag for section in checkpoint.sections if section.named and section.current}
    return [Tag.STEP] if is_step else [*(tag for tag in (Tag.NEXT, Tag.TODO) if tag not in taken), Tag.LATER]


def with_section(checkpoint: Checkpoint, role: Role, text: str, words: Vocabulary, is_step: bool) -> Ways:
    """Put the text in the role's empty section, or in a new one. In a log that belongs to the newest checkpoint."""
    data, filled = checkpoint.data, {entry.section for entry in checkpoint.entries}
    for index, section in enumerate(checkpoint.sections if role == Role.NEXT else ()):
        is_empty = index not in filled and section.style != Style.KEY
        if is_empty and section.named and section.current and section.role == role:
            yield from under(checkpoint, section, text)
    model = _model(checkpoint, words)
    blocks: list[str] = []
    fields: list[str] = []
    for title in (_title(checkpoint, tag, model, words) for tag in _tags(checkpoint, role, is_step)):
        fields += [f"\n\n{title}: {spelling}" for spelling in spellings(text, "  ", is_labelled=True)]
        blocks += _like(checkpoint, model, title, text) if model else ()
        blocks += fields if _is_log(checkpoint) else ()
        blocks += [f"\n\n## {title}\n\n{bullet}" for bullet in as_bullet(checkpoint, "", text)]
    ends = [*(_above_step(checkpoint, model) if is_step else ()), *_ends(checkpoint, model)]
    for block in blocks + fields:
        for at in ends:
            is_at_top = at <= body_start(data)
            yield splice(data, at, at, block.lstrip("\n") + "\n" if is_at_top else block)


def with_step_line(checkpoint: Checkpoint, text: str, words: Vocabulary) -> Ways:
    """A `Next step:` line above all sections, which is the step whatever else the file has."""
    data, front = checkpoint.data, front_matter(checkpoint.data)
    top = front.end() if front else body_start(data)
    title = re.match(rb"\s*(?:#[^\n]*|[^\n]+\n=+\s*?)\n(?:[ \r]*\n)?", data[top:])
    own_label = _title(checkpoint, Tag.STEP, _model(checkpoint, words), words)
    places = (top + title.end(), top) if title else (top,)
    # Not every language has a label for one step that differs from that for several.
    for label, at in product((own_label, words.title(Tag.STEP, "en")), places):
        for spelling in spellings(text, "  ", is_labelled=True):
            yield splice(data, at, at, f"{label}: {spelling}\n\n")


def _like(checkpoint: Checkpoint, model: Section, title: str, text: str) -> Iterator[str]:
    data = checkpoint.data
    if model.label.isupper() or model.label.islower():
        title = title.upper() if model.label.isupper() else title.lower()
    gap = "\n\n" if re.search(rb"\n\s*\n", data) else "\n"
    if model.style == Style.TAG:
        tag = title.lower().replace(" ", "_")
        yield from (f"{gap}<{tag}>\n{bullet}\n</{tag}>" for bullet in as_bullet(checkpoint, "", text))
        return
    field = next((entry for entry in checkpoint.entries if entry.start == model.start and entry.label), None)
    line = data[model.start : field.text_start if field else model.end].decode()
    line = line.replace("\r", "").replace(model.label, title, 1)
    if field:
        closing = closing_markup(data, field)
        yield from (f"\n{line}{spelling}{closing}" for spelling in spellings(text, "  ", is_labelled=True))
        return
    below = "\n\n" if re.compile(rb"[ \r]*\n[ \r]*\n").match(data, model.end) else "\n"
    indent = "  " if LISTED.match(line) and line[0] in "-*" else ""
    yield from (gap + line + below + bullet for bullet in as_bullet(checkpoint, indent, text))
