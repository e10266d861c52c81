"""A new section in Markdown or plain text, which looks like its neighbours."""

import re
from collections.abc import Iterator

from lastgood.edit.insertion_point import is_usual
from lastgood.edit.prose import LISTED, as_bullet, line_end, spellings, splice, under
from lastgood.interpret.reader import body_start
from lastgood.model.checkpoint import Checkpoint, Role, Section
from lastgood.vocabulary.labels import Vocabulary

_TRADITIONAL = str.maketrans("来办标验证决项确认备", "來辦標驗證決項確認備")


def _model(checkpoint: Checkpoint, in_log: bool, words: Vocabulary) -> Section | None:
    """The section to copy. Among headings, a field serves only where such fields carry the checkpoint."""
    has_headings = any(
        one.style == "heading" and one.label != checkpoint.title for one in checkpoint.sections
    )
    keyed = {entry.section for entry in checkpoint.entries if entry.syntax != "text"}
    models = [
        section
        for index, section in enumerate(checkpoint.sections)
        if section.named and section.current and section.style != "key" and index not in keyed
        if section.role != "notes" and (section.episode >= 0 or not in_log)
        if section.label != checkpoint.title or len(checkpoint.sections) == 2
        if section.style != "field" or not has_headings or is_usual(section.label, words)
    ]
    return min(models, key=lambda section: (section.style == "field", section.parent), default=None)


def _ends(checkpoint: Checkpoint, in_log: bool, model: Section | None) -> list[int]:
    """Where it may go: beside the fields that it copies, above a footer or an unclosed fence, or at the end."""
    data, sections = checkpoint.data, checkpoint.sections
    own = [
        one
        for one in checkpoint.entries
        if one.current and (sections[one.section].episode >= 0 or not in_log)
    ]
    fenced = next((one.section for one in own if one.shape != "code" and one.text.startswith("```")), None)
    if model and model.style == "field":
        above = [
            one
            for one in own
            if sections[one.section].style == "field" and sections[one.section].parent == model.parent
        ]
    else:
        above = [one for one in own if sections[one.section].label not in ("", checkpoint.title)]
        above = [one for one in above if fenced is None or one.section < fenced]
    groups = () if model and model.style == "tag" else filter(None, (above, own))
    ends = [line_end(data, max(entry.end for entry in group)) for group in groups]
    return list(dict.fromkeys([*ends, len(data.rstrip(b"\r\n"))]))


def _titles(checkpoint: Checkpoint, role: Role, as_step: bool, language: str, words: Vocabulary) -> list[str]:
    taken = {section.tag for section in checkpoint.sections if section.named and section.current}
    queued = (*(tag for tag in ("next", "todo") if tag not in taken), "later")
    titles = [
        words.title(tag, language)
        for tag in ((role,) if role != "next" else ("step",) if as_step else queued)
    ]
    text = checkpoint.data[:20000].decode(errors="ignore") if language == "zh" else ""
    is_traditional = sum(map(text.count, "這個為開發與")) > sum(map(text.count, "这个为开发与"))
    return [title.translate(_TRADITIONAL) for title in titles] if is_traditional else titles


def with_section(
    checkpoint: Checkpoint, role: Role, text: str, words: Vocabulary, as_step: bool
) -> Iterator[bytes]:
    """Put the text in the role's empty section, or in a new one. In a log that belongs to the newest checkpoint."""
    data, filled = checkpoint.data, {entry.section for entry in checkpoint.entries}
    for index, section in enumerate(checkpoint.sections if role == "next" else ()):
        if (
            section.named
            and section.current
            and section.role == role
            and section.style != "key"
            and index not in filled
        ):
            yield from under(checkpoint, section, text)
    in_log = any(one.current and checkpoint.sections[one.section].episode >= 0 for one in checkpoint.entries)
    model = _model(checkpoint, in_log, words)
    ends = _ends(checkpoint, in_log, model)
    titles = _titles(checkpoint, role, as_step, words.meaning(model.label).language if model else "en", words)
    blocks, last_resorts = [], []
    for title in titles:
        fields = [
            f"\n\n{title}: {spelling}" for spelling in spellings(text, "  ", True)
        ]  # whatever the text says
        blocks += [*(_like(checkpoint, model, title, text) if model else ()), *fields * in_log]
        blocks += [f"\n\n## {title}\n\n{bullet}" for bullet in as_bullet(checkpoint, "", text)]
        last_resorts += fields
    for block in blocks + last_resorts:
        for at in ends:
            yield splice(data, at, at, block.lstrip("\n") + "\n" if at <= body_start(data) else block)


def _like(checkpoint: Checkpoint, model: Section, title: str, text: str) -> Iterator[str]:
    data = checkpoint.data
    title = title.upper() if model.label.isupper() else title.lower() if model.label.islower() else title
    gap = (
        "\n\n"
        if data[: model.start].rstrip(b" \r").endswith((b"\n\n", b"\n\r\n")) or re.search(rb"\n\s*\n", data)
        else "\n"
    )
    if model.style == "tag":
        tag = title.lower().replace(" ", "_")
        yield from (f"{gap}<{tag}>\n{bullet}\n</{tag}>" for bullet in as_bullet(checkpoint, "", text))
        return
    field = next((entry for entry in checkpoint.entries if entry.start == model.start and entry.label), None)
    line = (
        data[model.start : field.text_start if field else model.end]
        .decode()
        .replace("\r", "")
        .replace(model.label, title, 1)
    )
    if field:
        yield from (f"\n{line}{spelling}" for spelling in spellings(text, "  ", True))
    else:
        spaced = re.match(rb"[ \r]*\n[ \r]*\n", data[model.end : model.end + 20])
        for bullet in as_bullet(checkpoint, "  " if LISTED.match(line) and line[0] in "-*" else "", text):
            yield gap + line + ("\n\n" if spaced else "\n") + bullet
