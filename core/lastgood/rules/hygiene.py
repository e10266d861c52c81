"""What a checkpoint should and should not contain."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from lastgood.analysis.handles import has_handle
from lastgood.model.checkpoint import Checkpoint, Entry, Role
from lastgood.patterns import pattern
from lastgood.rules.rule import Case, Flag, rule
from lastgood.secrets.credentials import secrets
from lastgood.vocabulary.cues import clauses, coverage, cues

_PLACEHOLDER = pattern(
    r"\[(?:TODO|TBD|FILL|INSERT|PLACEHOLDER)\b(?:[^\]]{1,200}\](?!\()|\]\W*$)|^[Ll]orem ipsum|^\[?YYYY-MM-DD"
    r"|^\[(?!\w+, \w+, )[A-Za-z][^\]\[]{0,200} [^\]\[]{1,200}\]\.?$"
    r"|^<[A-Za-z][^<>=/]{0,200}[ |][^<>=]{1,200}>$|^\{\{[^{}]{1,60}\}\}$"
    r"|^\[(?!CI/CD|N/A)[A-Z]+(?:/[A-Z]+)+\]$|\[A/B(?:/[C-F])*\]|(?<![\"“])\[[Yy]our \w+\](?![(\[])"
    r"|\[(?:PROJECT|FEATURE|TASK|BRANCH)[ _]NAME\]|^<[a-z]+[-_]name>$|^\{[a-z]+(?:_[a-z]+)+\}$"
    r"|(?i:^\[(?:待填写|待补充|待補充|[请請]填[写寫]|ここに|여기에|preencher|rellenar|à compléter|заполнить)[^\]]*\]$)"
    r"|(?i:^\W*(?:to be filled in|your \w+ here|TODO: (?:write|fill in) this(?: section)?)\W*$)"
)
_UNWRITTEN = pattern(r"\W*(?:TODO|TBD)\W*|(?:TODO: )?fill (?:this )?in\W*|\[在此[^\]]*\]")
_PROMPT = pattern(r"(?:List|Describe|Summari[sz]e|Outline) (?:the|any|all|your|what|key) ")
_SAMPLE_KEY = pattern(r"(?:[a-z]{2,4}[-_])+(?:abc123def|abcdefgh)")
_EXPECTED: dict[Role, str] = {
    "goal": "goal",
    "watch_out": "watch-outs",
    "decisions": "decisions",
    "dead_ends": "dead ends",
}
_LONG_WORDS, _MANY_ENTRIES, _LONG_BLOCK = 2500, 280, 80


def is_placeholder(text: str) -> bool:
    has_sign = "[" in text or "<" in text or "{" in text or "YYYY" in text or "orem ipsum" in text
    if not (has_sign or (len(text) < 40 and (" here" in text or "filled in" in text or "TODO" in text))):
        return False
    text = re.sub(r"`[^`]*`", "code", text[:1000])
    value = (
        text.rpartition(": ")[2]
        if "]" not in text.rpartition(": ")[0] and not text.startswith(("[", "<"))
        else text
    )
    return bool(_PLACEHOLDER.search(text) or _PLACEHOLDER.match(value.strip("*_ ")))


def is_unfilled(entry: Entry, checkpoint: Checkpoint) -> bool:
    """Also where it says what belongs in its place: "List the next steps", under "Next steps"."""
    if entry.role == "goal" and _UNWRITTEN.fullmatch(entry.text):
        return True
    if entry.text[:1] in "LDSO" and _PROMPT.match(entry.text):
        label = entry.label or checkpoint.sections[entry.section].label
        if " " in label and coverage(label, clauses(entry.text)[0]) >= 0.6 and not has_handle(entry.text):
            return True
    return is_placeholder(entry.text)


@rule(
    "warning", bad="## Goal\n[TODO: one sentence on the goal]", good="## Goal\nMove sessions out of cookies"
)
def placeholder(case: Case) -> Iterator[Flag]:
    """Template text was left in, so part of the checkpoint was never written."""
    for index, entry, _ in case.current:
        if entry.shape not in ("code", "comment") and is_unfilled(entry, case.checkpoint):
            yield Flag(
                "warning", index, "template text", "fill it in, or delete it", "{n} entries are template text"
            )


def _holder(entries: Sequence[Entry], offset: int) -> int | None:
    """The innermost current entry at a byte."""
    index = bisect_right(entries, offset, key=attrgetter("start")) - 1
    while index >= 0 and entries[index].end <= offset:
        index = entries[index].parent
    return index if index >= 0 and entries[index].current else None


@rule(
    "error, warning",
    bad="## Notes\n- Connect with postgres://app:" + "Tr0ub4dor3@db.internal/app",
    good="## Notes\n- Connect with the URL in $DATABASE_URL",
)
def secret(case: Case) -> Iterator[Flag]:
    """A credential is written in the file, which gets committed and sent to models. It is reported in old
    checkpoints too, and masked wherever lastgood shows it. It is a warning for what looks like a made-up key:
    one in no provider's format, that counts through the alphabet."""
    text = case.checkpoint.data.decode()
    line, at, offset = 1, 0, 0
    for start, end, kind in secrets(text):
        line, offset, at = line + text.count("\n", at, start), offset + len(text[at:start].encode()), start
        holder = _holder(case.checkpoint.entries, offset)
        if kind == "password or key" and _SAMPLE_KEY.match(text, start, end):
            many = "{n} keys are written here, perhaps made up"
            yield Flag(
                "warning", holder, "a key is written here, perhaps made up", "remove it", many, line=line
            )
        else:
            problem, many = (
                f"a credential is written here ({kind})",
                "{n} credentials are written here ({names})",
            )
            yield Flag("error", holder, problem, "remove it and rotate it", many, kind, line)


@rule(
    "hint", bad="## Decisions\n- Use SQLite", good="## Decisions\n- Use SQLite, because there is one writer"
)
def no_reason(case: Case) -> Iterator[Flag]:
    """A decision has no reason, so the next run cannot tell whether it still holds."""
    for index, entry, _ in case.current:
        if (
            entry.role == "decisions"
            and entry.shape in ("item", "field")
            and not entry.depth
            and len(entry.text) < 120
        ):
            explained = len(case.checkpoint.family(index)) > 1 or re.search(
                r"[:;(—–→（：]| - |[.,] \w+ \w+ \w", entry.text
            )
            if not explained and not cues(entry.text) & {"because", "nothing"}:
                yield Flag("hint", index, "no reason", "say why", "{n} decisions have no reason")


@rule(
    "hint",
    bad="## Next\n- Add tests/test_login.py",
    good="Goal: log in by e-mail\nDecisions: none\nRuled out: none\nWatch out: none\nNext: add tests/test_login.py",
)
def missing_section(case: Case) -> Iterator[Flag]:
    """There is no goal, or no watch-outs, decisions or dead ends. The last three are what people leave out,
    and what the next run pays for."""
    present = {
        section.role for section in case.checkpoint.sections if section.current
    } | case.facts.companions
    if any(
        section.tag == "doing" and "task" in section.label.lower() for section in case.checkpoint.sections
    ):
        present |= {"goal"}  # "Current task"
    missing = [name for role, name in _EXPECTED.items() if role not in present]
    if missing and case.active and not case.facts.follows:
        names = " or ".join(filter(None, (", ".join(missing[:-1]), missing[-1])))
        yield Flag("hint", None, f"no {names}", "add what the next run should know")


@rule("hint", bad="Three hundred lines of pasted test output.", good="`pytest`: 42 passed")
def too_long(case: Case) -> Iterator[Flag]:
    """The current checkpoint is a transcript. One that reads in fifteen seconds gets read."""
    words = sum(entry.text.count(" ") + 1 for _, entry, _ in case.current)
    if words > _LONG_WORDS or len(case.current) > _MANY_ENTRIES:
        yield Flag(
            "hint",
            None,
            f"about {round(words, -2):,} words long"
            if words > _LONG_WORDS
            else f"{len(case.current)} entries long",
            "keep what the next run needs, and link to the rest",
        )
        return
    for index, entry, _ in case.current:
        if entry.text.count("\n") > _LONG_BLOCK:
            yield Flag(
                "hint", index, "a long paste", "keep the result, and link to the rest", "{n} long pastes"
            )


@rule(
    "hint",
    bad="HANDOFF.md lies in a project whose agent has no hook and no instruction that names it.",
    good="`lastgood setup claude` has been run, or AGENTS.md says to read HANDOFF.md.",
)
def not_loaded(case: Case) -> Iterator[Flag]:
    """No agent would load this checkpoint by default, so it is a diary."""
    if case.facts.loaded is False and case.active and not case.facts.follows:
        yield Flag("hint", None, "no agent loads this file by default", "see `lastgood doctor`")
