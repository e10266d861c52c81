"""The next step. A fault in its wording is only a hint where the step is a guess, since it may be the wrong entry."""

from collections.abc import Iterator

from lastgood.analysis.handles import has_handle
from lastgood.analysis.references import references
from lastgood.formatting import clip, count
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Tag
from lastgood.model.report import Severity
from lastgood.patterns import pattern
from lastgood.rules.rule import HINT, WARNING, Case, Flag, rule
from lastgood.vocabulary.cues import READ, clauses, coverage, cues, gist, hits, likeness
from lastgood.vocabulary.lexicon import tokens

_DESTRUCTIVE = pattern(
    r"(?i)\breset --hard|\bhard[- ]reset|\bclean -\w*f|\bpush\b[^`\n]{0,40} (?:--force|-f)\b|\bforce[- ]push"
    r"|\b(?:checkout|restore) (?:-- )?\.(?![\w/])|\bstash (?:drop|clear)"
    r"|\brm -\w*r\w*f(?! \S*(?:node_modules|dist|build|target|venv|cache|tmp))"
    r"|(?<!and )(?<!-)\bdrop (?:the )?(?:\w+ )?(?:table|database|schema)\b"
)
_PREAMBLE = pattern(r"(?i)^\W*(?:next|now|first|(?:we |you |i )?(?:still )?(?:need to|should|must))\b,? ")
_PART_WAY = pattern(r"\b(\d+) of (?!\1\b)\d|\bso far\b|^\W*(?:Decided|Agreed|Planned) ")
_WHAT_CAME_OF_IT = pattern(  # where a dead end's idea ends
    r": |：| (?:[-–→]|->) |, | \(|(?<=`) (?=[a-z]{3,}s\b)"
    r"| (?:because|but|had no|has no|made|did|didn|does|doesn|won|fail(?:s|ed)|br(?:oke|eaks)|cause[sd]|was|is)\b"
)
_FILLER = "try tried use using switch attempt run do don t not"
_RECORD_TITLE = pattern(r"(?i)(?<!in )progress|log\b|journal|ledger|summary|report|[进進][度捗]")
_READY = pattern(
    r"(?i)\bready (?:to (?:plan|execute|start|begin|implement)|for (?:verification|planning|phase|/))"
)
_STEP_COVERED = 0.9  # the share of a step's words that a done entry must have
_DONE_ALIKE = 0.55  # and how alike they must be, so that a long entry does not cover everything
_IDEA_COVERED = 0.85  # the share of a dead end's words that a step must have
_STEP_IS_IDEA = 0.4  # and the share of the step's words that those must be


def _severity(case: Case) -> Severity:
    return WARNING if case.checkpoint.sure else HINT


@rule(
    WARNING,
    HINT,
    bad="## Done\n- Added src/auth.py",
    good="## Done\n- Added src/auth.py\n\n## Next\n- Call `login()` from src/app.py",
)
def no_next_step(case: Case) -> Iterator[Flag]:
    """The task is not said to be finished, and nothing says what to do next, so the next run has to guess.
    It is a hint where no step is to be expected: in a plan, in a log or a report that has never named a
    step, under a status such as "ready to plan", in a file that reports no work, and where a run of all the
    tests closes the work. It is also a hint where some entry could be the step."""
    checkpoint = case.checkpoint
    if checkpoint.next_step or checkpoint.finished or case.facts.follows or not case.active:
        return
    is_excused = checkpoint.is_plan or _is_only_a_record(checkpoint) or _is_between_stages(checkpoint)
    yield Flag(
        HINT if is_excused or checkpoint.candidates or not _stops_midway(case) else WARNING,
        None,
        problem="no next step",
        advice="name one action, or say that nothing is pending",
    )


def _stops_midway(case: Case) -> bool:
    """Whether the file has a goal or reports work, and no test run closes that."""
    has_goal = any(entry.role == Role.GOAL for _, entry, _ in case.current)
    return case.test_run is None and (has_goal or any(entry.role == Role.DONE for _, entry, _ in case.claims))


def _is_only_a_record(checkpoint: Checkpoint) -> bool:
    is_log = any(section.episode >= 0 for section in checkpoint.sections)
    if not (is_log or _RECORD_TITLE.search(checkpoint.title)):
        return False
    return all(entry.role != Role.NEXT for entry in checkpoint.entries)


def _is_between_stages(checkpoint: Checkpoint) -> bool:
    return any(
        checkpoint.sections[entry.section].tag in (Tag.STATUS, Tag.STATE) and _READY.search(entry.text)
        for entry in checkpoint.entries
        if entry.current
    )


@rule(
    WARNING,
    HINT,
    bad="## Next\n- Continue implementing",
    good="## Next\n- Switch the write path in src/session/store.py",
)
def vague_next_step(case: Case) -> Iterator[Flag]:
    """The next step names no action that a fresh run could start on. It is a hint where the step is a guess."""
    if case.step is None:
        return
    index, step = case.step
    if len(case.checkpoint.family(index)) == 1 and not has_handle(step.text) and _says_nothing(step.text):
        yield Flag(_severity(case), index, problem="too vague to act on", advice="say what to do, and where")


def _says_nothing(text: str) -> bool:
    words = tokens(text[:READ])
    empty = {at for start, end, tag, _ in hits(words) if tag in ("vague", "stop") for at in range(start, end)}
    return all(at in empty or not word.isalnum() for at, word in enumerate(words))


@rule(
    WARNING,
    HINT,
    bad="## Done\n- Added retries to the upload client\n\n## Next\n- Add retries to the upload client",
    good="## Done\n- Added retries to the upload client\n\n## Next\n- Add retries to the download client",
)
def next_already_done(case: Case) -> Iterator[Flag]:
    """The next step repeats an entry among the finished work, so the next run would do it twice. It is a hint
    where the step is a guess."""
    if case.step is None:
        return
    index, step = case.step
    text = _PREAMBLE.sub("", step.text)
    if len(gist(text)) < 2 or "again" in cues(text):
        return
    for at, entry, _ in case.claims:
        if (
            at != index
            and entry.role == Role.DONE
            and _repeats(text, entry)
            and _is_finished_work(entry, case.checkpoint)
        ):
            problem = f"line {entry.line} says that this is done"
            yield Flag(_severity(case), index, problem=problem, advice="set the real next step")
            return


def _repeats(step: str, done: Entry) -> bool:
    if coverage(step, done.full) < _STEP_COVERED:
        return False
    if likeness(step, done.text) < (_DONE_ALIKE if len(gist(step)) > 2 else 1):
        return False
    return not _is_reversed(step, done.text) and all(one.name in done.text for one in references(step))


def _is_reversed(step: str, done: str) -> bool:
    """CSV to JSON is not JSON to CSV."""
    target = gist(step.partition(" to ")[2])
    source, to, _ = done.partition(" to ")
    return bool(to and target) and target <= gist(source)


def _is_finished_work(entry: Entry, checkpoint: Checkpoint) -> bool:
    if checkpoint.sections[entry.section].tag == Tag.DOING:
        return False
    return not _PART_WAY.search(entry.text) and cues(entry.full).isdisjoint(("undone", "gap"))


@rule(
    WARNING,
    HINT,
    bad="## Ruled out\n- Caching sessions in Redis: no Redis in production\n\n## Next\n- Cache sessions in Redis",
    good="## Ruled out\n- Caching sessions in Redis: no Redis in production\n\n## Next\n- Cache sessions in SQLite",
)
def next_ruled_out(case: Case) -> Iterator[Flag]:
    """The next step is something that the file lists as a dead end. It is a hint where the step is a guess."""
    if case.step is None:
        return
    index, step = case.step
    if "never" in cues(step.text) or " why " in step.text:
        return
    for at in case.checkpoint.having(Role.DEAD_ENDS):
        dead_end = case.checkpoint.entries[at]
        if _retries(step.text, dead_end.text):
            advice = "choose another step, or say what has changed"
            yield Flag(_severity(case), index, problem=f"line {dead_end.line} rules this out", advice=advice)
            return


def _retries(step: str, dead_end: str) -> bool:
    idea = gist(_WHAT_CAME_OF_IT.split(clauses(dead_end)[0])[0]) - gist(_FILLER)
    wanted = gist(step) - gist(_FILLER)
    if len(idea) < 2:
        return bool(idea) and idea == wanted
    return len(idea & wanted) >= max(_IDEA_COVERED * len(idea), _STEP_IS_IDEA * len(wanted))


@rule(
    WARNING,
    bad='The next step is "`git reset --hard origin/main`", with changes in the working tree.',
    good="The changes are committed or stashed first.",
)
def risky_next_step(case: Case) -> Iterator[Flag]:
    """The next step destroys something (a force-push, a hard reset, a dropped table) while work is uncommitted."""
    state = case.repository.state
    if not (case.step and state and state.changed):
        return
    index, _ = case.step
    for at in case.checkpoint.family(index):
        if action := _destructive_action(case.checkpoint.entries[at].text):
            shown = clip(case.checkpoint.redactor.mask(action), 30)
            problem = f"“{shown}” is destructive, with {count(len(state.changed), 'file')} uncommitted"
            yield Flag(WARNING, index, problem=problem, advice="commit or stash first")
            return


def _destructive_action(text: str) -> str:
    """The first one that the text does not forbid."""
    for found in _DESTRUCTIVE.finditer(text, 0, READ):
        if "never" not in cues(clauses(text[: found.start()])[-1]):
            return found[0]
    return ""
