"""The next step."""

import re
from collections.abc import Iterator

from lastgood.analysis.handles import has_handle
from lastgood.analysis.references import references
from lastgood.formatting import clip, count
from lastgood.model.checkpoint import Checkpoint
from lastgood.patterns import pattern
from lastgood.rules.rule import Case, Flag, rule
from lastgood.vocabulary.cues import clauses, coverage, cues, gist, hits, likeness
from lastgood.vocabulary.lexicon import tokens

_DESTRUCTIVE = (
    r"(?i)\breset --hard|\bhard[- ]reset|\bclean -\w*f|\bpush\b[^`\n]{0,40} (?:--force|-f)\b|\bforce[- ]push"
    r"|\b(?:checkout|restore) (?:-- )?\.(?![\w/])|\bstash (?:drop|clear)"
    r"|\brm -\w*r\w*f(?! \S*(?:node_modules|dist|build|target|venv|cache|tmp))"
    r"|(?<!and )(?<!-)\bdrop (?:the )?(?:\w+ )?(?:table|database|schema)\b"
)
_LEAD_IN = pattern(r"(?i)^\W*(?:next|now|first|(?:we |you |i )?(?:still )?(?:need to|should|must))\b,? ")
_PART_WAY = pattern(r"\b(\d+) of (?!\1\b)\d|\bso far\b|^\W*(?:Decided|Agreed|Planned) ")
_ITS_FATE = pattern(  # where a dead end goes on to say what came of it
    r": |：| (?:[-–→]|->) |, | \(|(?<=`) (?=[a-z]{3,}s\b)"
    r"| (?:because|but|had no|has no|made|did|didn|does|doesn|won|fail(?:s|ed)|br(?:oke|eaks)|cause[sd]|was|is)\b"
)
_RECORD = pattern(r"(?i)(?<!in )progress|\blog\b|[进進][度捗]")
_READY = pattern(
    r"(?i)\bready (?:to (?:plan|execute|start|begin|implement)|for (?:verification|planning|phase|/))"
)


def _in_one_order(step: str, done: str) -> bool:
    """Whether what comes after "to" in a step does so in a done entry. CSV to JSON is not JSON to CSV."""
    (_, _, wanted), (before, to, _) = step.partition(" to "), done.partition(" to ")
    return not (wanted and to and gist(wanted) and gist(wanted) <= gist(before))


@rule(
    "warning, hint",
    bad="## Done\n- Added src/auth.py",
    good="## Done\n- Added src/auth.py\n\n## Next\n- Call `login()` from src/app.py",
)
def no_next_step(case: Case) -> Iterator[Flag]:
    """The task is not said to be finished, and nothing says what to do next, so the next run has to guess.
    It is a hint where the tasks are plainly kept elsewhere: in a log or a progress file that has never named a
    step, and under a status such as "ready to plan"."""
    checkpoint = case.checkpoint
    if not checkpoint.asks and case.active and not case.facts.follows and not checkpoint.finished:
        advice = "name one action, or say that nothing is pending"
        yield Flag("hint" if _keeps_no_tasks(checkpoint) else "warning", None, "no next step", advice)


def _keeps_no_tasks(checkpoint: Checkpoint) -> bool:
    sections, entries = checkpoint.sections, checkpoint.entries
    is_record = any(section.episode >= 0 for section in sections) or _RECORD.search(checkpoint.title)
    statuses = (
        entry.text
        for entry in entries
        if entry.current and sections[entry.section].tag in ("status", "state")
    )
    return bool(is_record and not any(entry.role == "next" for entry in entries)) or any(
        map(_READY.search, statuses)
    )


@rule(
    "warning",
    bad="## Next\n- Continue implementing",
    good="## Next\n- Switch the write path in src/session/store.py",
)
def vague_next_step(case: Case) -> Iterator[Flag]:
    """The next step names no action that a fresh run could start on."""
    if case.step and len(case.checkpoint.family(case.step[0])) == 1 and not has_handle(case.step[1].text):
        words = tokens(case.step[1].text[:300])
        empty = {
            at for start, end, tag, _ in hits(words) if tag in ("vague", "stop") for at in range(start, end)
        }
        if all(at in empty or not word.isalnum() for at, word in enumerate(words)):
            yield Flag("warning", case.step[0], "too vague to act on", "say what to do, and where")


@rule(
    "warning",
    bad="## Done\n- Added retries to the upload client\n\n## Next\n- Add retries to the upload client",
    good="## Done\n- Added retries to the upload client\n\n## Next\n- Add retries to the download client",
)
def next_already_done(case: Case) -> Iterator[Flag]:
    """The next step repeats an entry among the finished work, so the next run would do it twice."""
    text = _LEAD_IN.sub("", case.step[1].text) if case.step else ""
    if case.step and len(gist(text)) >= 2 and not cues(text) & {"again", "nothing"}:
        for _, entry, _ in case.claims:
            if (
                entry.role == "done"
                and case.checkpoint.sections[entry.section].tag != "doing"
                and coverage(text, entry.full) >= 0.9
                and likeness(text, entry.text) >= (0.55 if len(gist(text)) > 2 else 1)
                and _in_one_order(text, entry.text)
                and not _PART_WAY.search(entry.text)
            ):
                if not cues(entry.full) & {"undone", "gap"} and all(
                    one.name in entry.text for one in references(text)
                ):
                    yield Flag(
                        "warning",
                        case.step[0],
                        f"line {entry.line} says that this is done",
                        "set the real next step",
                    )
                    return


@rule(
    "warning",
    bad="## Ruled out\n- Caching sessions in Redis: no Redis in production\n\n## Next\n- Cache sessions in Redis",
    good="## Ruled out\n- Caching sessions in Redis: no Redis in production\n\n## Next\n- Cache sessions in SQLite",
)
def next_ruled_out(case: Case) -> Iterator[Flag]:
    """The next step is something that the file lists as a dead end."""
    if case.step and "never" not in cues(text := case.step[1].text) and " why " not in text:
        filler = gist("try tried use using switch attempt run do don t not")
        for index in case.checkpoint.having("dead_ends"):
            entry = case.checkpoint.entries[index]
            idea = gist(_ITS_FATE.split(clauses(entry.text)[0])[0]) - filler
            wanted = gist(text) - filler
            if (len(idea) >= 2 or (idea and idea == wanted)) and len(idea & wanted) >= max(
                0.85 * len(idea), 0.4 * len(wanted)
            ):
                yield Flag(
                    "warning",
                    case.step[0],
                    f"line {entry.line} rules this out",
                    "choose another step, or say what has changed",
                )
                return


@rule(
    "warning",
    bad='The next step is "`git reset --hard origin/main`", with changes in the working tree.',
    good="The changes are committed or stashed first.",
)
def risky_next_step(case: Case) -> Iterator[Flag]:
    """The next step destroys something (a force-push, a hard reset, a dropped table) while work is uncommitted."""
    state = case.facts.repository.state if case.facts.repository else None
    if case.step and state and state.changed:
        for index in case.checkpoint.family(case.step[0]):
            for clause in clauses(case.checkpoint.entries[index].text.replace(" .", " .`")):
                if (found := re.search(_DESTRUCTIVE, clause)) and "never" not in cues(
                    clause[: found.start()]
                ):
                    files = count(len(state.changed), "file")
                    problem = f"“{clip(found[0], 30)}” is destructive, with {files} uncommitted"
                    yield Flag("warning", case.step[0], problem, "commit or stash first")
                    return
