"""What a checkpoint should and should not contain."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from lastgood.model.checkpoint import Entry, Role, Shape, Tag
from lastgood.patterns import pattern
from lastgood.rules.rule import ERROR, HINT, WARNING, Case, Flag, rule
from lastgood.secrets.credentials import secrets
from lastgood.vocabulary.cues import cues
from lastgood.vocabulary.placeholders import is_placeholder
from lastgood.vocabulary.states import says_nothing_pending

_UNWRITTEN = pattern(r"\W*(?:TODO|TBD)\W*|(?:TODO: )?fill (?:this )?in\W*|\[在此[^\]]*\]")
_SAMPLE_KEY = pattern(r"(?:[a-z]{2,4}[-_])+(?:abc123def|abcdefgh)")
_EXPLANATION = pattern(r"[:;(—–→（：]| - |[.,] \w+ \w+ \w")
_TERSE_DECISION = 120  # characters: a longer one explains itself
_EXPECTED = frozendict(
    {
        Role.GOAL: "goal",
        Role.WATCH_OUT: "watch-outs",
        Role.DECISIONS: "decisions",
        Role.DEAD_ENDS: "dead ends",
    }
)
_MAX_WORDS = 2500
_MAX_ENTRIES = 280
_MAX_PASTED_LINES = 80


@rule(
    WARNING,
    bad='`handoff.json` ends in `"next": "Add coupon codes",}`, with a comma too many.',
    good='`"next": "Add coupon codes"}`',
)
def syntax_error(case: Case) -> Iterator[Flag]:
    """A JSON, YAML or TOML file does not parse. lastgood reads it as plain text, which may misplace entries, and
    will not edit it. Other tools may not read it at all."""
    if error := case.checkpoint.syntax_error:
        advice = "fix the syntax; until then it is read as text and cannot be edited"
        yield Flag(WARNING, None, problem=error.message, advice=advice, line=error.line)


@rule(WARNING, bad="## Goal\n[TODO: one sentence on the goal]", good="## Goal\nMove sessions out of cookies")
def placeholder(case: Case) -> Iterator[Flag]:
    """Template text was left in, so part of the checkpoint was never written."""
    for index, entry, _ in case.current:
        if entry.shape not in (Shape.CODE, Shape.COMMENT) and _is_unfilled(entry):
            yield Flag(WARNING, index, problem="unfilled template text", advice="fill it in, or delete it")


def _is_unfilled(entry: Entry) -> bool:
    return is_placeholder(entry.text) or (entry.role == Role.GOAL and bool(_UNWRITTEN.fullmatch(entry.text)))


@rule(
    ERROR,
    WARNING,
    bad="## Notes\n- Connect with postgres://app:" + "Tr0ub4dor3@db.internal/app",
    good="## Notes\n- Connect with the URL in $DATABASE_URL",
)
def secret(case: Case) -> Iterator[Flag]:
    """A credential is written in the file, which gets committed and sent to models. It is reported in old
    checkpoints too, and masked wherever lastgood shows it. It is a warning for what looks like a made-up key:
    one in no provider's format, that counts through the alphabet."""
    text = case.checkpoint.data.decode()
    line, counted, offset = 1, 0, 0  # the line and the byte offset of the character `counted`
    for start, end, kind in secrets(text):
        line += text.count("\n", counted, start)
        offset += len(text[counted:start].encode())
        counted = start
        index = _entry_at(case.checkpoint.entries, offset)
        if kind == "password or key" and _SAMPLE_KEY.match(text, start, end):
            problem = "a key is written here, perhaps made up"
            yield Flag(WARNING, index, problem=problem, advice="remove it", line=line)
        else:
            problem = f"a credential is written here ({kind})"
            yield Flag(ERROR, index, problem=problem, advice="remove it and rotate it", line=line)


def _entry_at(entries: Sequence[Entry], offset: int) -> int | None:
    """The innermost current entry at a byte."""
    index = bisect_right(entries, offset, key=attrgetter("start")) - 1
    while index >= 0 and entries[index].end <= offset:
        index = entries[index].parent
    return index if index >= 0 and entries[index].current else None


@rule(HINT, bad="## Decisions\n- Use SQLite", good="## Decisions\n- Use SQLite, because there is one writer")
def no_reason(case: Case) -> Iterator[Flag]:
    """A decision has no reason, so the next run cannot tell whether it still holds."""
    for index in case.checkpoint.having(Role.DECISIONS):
        entry = case.checkpoint.entries[index]
        if entry.depth or entry.shape not in (Shape.ITEM, Shape.FIELD):
            continue
        if len(case.checkpoint.family(index)) == 1 and not _gives_reason(entry.text):
            yield Flag(HINT, index, problem="no reason given", advice="say why this was decided")


def _gives_reason(text: str) -> bool:
    return len(text) >= _TERSE_DECISION or bool(
        _EXPLANATION.search(text) or "because" in cues(text) or says_nothing_pending(text)
    )


@rule(
    HINT,
    bad="## Next\n- Add tests/test_login.py",
    good="Goal: log in by e-mail\nDecisions: none\nRuled out: none\nWatch out: none\nNext: add tests/test_login.py",
)
def missing_section(case: Case) -> Iterator[Flag]:
    """There is no goal, or no watch-outs, decisions or dead ends. The last three are what people leave out,
    and what the next run pays for. A plan is not expected to have them."""
    if case.checkpoint.is_plan or case.facts.follows or not case.active:
        return
    present = set(case.facts.companions)
    for section in case.checkpoint.sections:
        if section.current:
            is_current_task = section.tag == Tag.DOING and "task" in section.label.lower()
            present.add(Role.GOAL if is_current_task else section.role)
    if missing := [name for role, name in _EXPECTED.items() if role not in present]:
        *first, last = missing
        names = f"{', '.join(first)} or {last}" if first else last
        yield Flag(HINT, None, problem=f"no {names}", advice="add what the next run should know")


@rule(HINT, bad="Three hundred lines of pasted test output.", good="`pytest`: 42 passed")
def too_long(case: Case) -> Iterator[Flag]:
    """The current checkpoint is a transcript. One that reads in fifteen seconds gets read. A plan may be long."""
    if case.checkpoint.is_plan:
        return
    advice = "keep what the next run needs, and link to the rest"
    words = sum(entry.text.count(" ") + 1 for _, entry, _ in case.current)
    if words > _MAX_WORDS:
        yield Flag(HINT, None, problem=f"about {round(words, -2):,} words long", advice=advice)
    elif len(case.current) > _MAX_ENTRIES:
        yield Flag(HINT, None, problem=f"{len(case.current)} entries long", advice=advice)
    else:
        advice = "keep the result, and link to the rest"
        for index, entry, _ in case.current:
            if entry.text.count("\n") > _MAX_PASTED_LINES:
                yield Flag(HINT, index, problem="long pasted output", advice=advice)


@rule(
    HINT,
    bad="HANDOFF.md lies in a project whose agent has no hook and no instruction that names it.",
    good="`lastgood setup claude` has been run, or AGENTS.md says to read HANDOFF.md.",
)
def not_loaded(case: Case) -> Iterator[Flag]:
    """No agent would load this checkpoint by default, so the next run will not see it."""
    if case.facts.loaded is False and case.active and not case.facts.follows:
        advice = "connect one with `lastgood setup CLIENT`"
        yield Flag(HINT, None, problem="no agent loads this file by default", advice=advice)
