"""Whether the next step is done already."""

import re

from lastgood.analysis.stance import Form, Stance
from lastgood.analysis.symbols import Mention, mentions
from lastgood.base import DAY
from lastgood.formatting import some
from lastgood.model.checkpoint import Checkpoint, Entry, Role, Shape
from lastgood.model.repository import Baseline
from lastgood.patterns import pattern
from lastgood.repo.lookups import Lookups
from lastgood.repo.versions import released_past
from lastgood.vocabulary.cues import READ, clauses, coverage, cues, gist

_STEPS = 3  # the step and those right after it
_MAX_ENTRIES = 40  # with their sub-items
_MIN_WORDS = 3
_UNNOTICED = 7 * DAY  # how long a merge may have escaped the checkpoint's writer
_SAME_WORK = 0.8  # the share of a step's words that a commit's subject has
_REQUEST = pattern(r"(?i)(?:\b(?:PR|MR|pull request) ?[#!]?|\bpr merge |\bmerge #|/pull/)(\d{1,6})\b")
_AWAITS = pattern(r"(?i)\b(?:merge|land|approve|react|wait|await)")
_KNOWS_MERGED = pattern(r"(?i)\b(?:merged|landed)\b")
_NOT_THE_WORK = pattern(r"(?i)handoff|checkpoint|\b(?:wip|plan|revert|prepare)\b")
_RENAMES = pattern(r"(?i)\b(?:renam|mov)(?:e|ed|es|ing)\b")


def steps_of(checkpoint: Checkpoint) -> list[Entry]:
    if checkpoint.step is None:
        return []
    steps: list[Entry] = []
    for entry in checkpoint.entries[checkpoint.step : checkpoint.step + _MAX_ENTRIES]:
        if entry.role != Role.NEXT or not entry.current:
            break
        if not (entry.is_closed or (entry.shape == Shape.HEADING and steps)):
            steps.append(entry)
        if sum(not step.depth for step in steps) > _STEPS:
            return steps[:-1]
    return steps


def how_done(lookups: Lookups, step: Entry, baseline: Baseline | None) -> str:
    """The first sign that a step is done already, or nothing."""
    signs = (_merged, _exists, _released, _made_since, _committed)
    return next(filter(None, (sign(lookups, step, baseline) for sign in signs)), "")


def _merged(lookups: Lookups, step: Entry, baseline: Baseline | None) -> str:
    """Its pull request was merged since, or shortly before if the step still waits for that.

    A much older one with that number is more likely to be another repository's.
    """
    code, numbers = lookups.code, _REQUEST.findall(step.text[:READ])
    if not (numbers and code.head) or lookups.is_elsewhere(step):
        return ""
    awaits = _AWAITS.search(step.text) and not _KNOWS_MERGED.search(step.text)
    base = "" if awaits else (baseline.commit if baseline else code.head)
    earliest = baseline.time - _UNNOTICED if baseline else 0
    for message in code.log.after(base, code.head):
        merged = re.search(r"\(#(\d+)\)$|^Merge (?:pull request|PR) #(\d+)\b", message.commit.subject)
        if merged and (number := merged[1] or merged[2]) in numbers and message.commit.time >= earliest:
            return f"PR #{number} was merged in {message.commit.short_id}"
    return ""


def _exists(lookups: Lookups, step: Entry, baseline: Baseline | None) -> str:
    """All that it asks to create is there, whenever it came."""
    wanted = [one for one in mentions(step.text) if one.stance == Stance.TO_CREATE]
    found = [lookup for one in wanted if (lookup := lookups.existing(step, one))]
    if not found or len(found) < len(wanted):
        return ""
    first = found[0]
    return f"{first.path} exists" if first.line == 0 else f"{first.name} is in {first.path}:{first.line}"


def _released(lookups: Lookups, step: Entry, baseline: Baseline | None) -> str:
    return released_past(lookups.versions, step.text)


def _made_since(lookups: Lookups, step: Entry, baseline: Baseline | None) -> str:
    """The files or names that it asks for have appeared since. What was only renamed or moved has not."""
    wanted = [one for one in mentions(step.text) if one.stance in (Stance.TO_CREATE, Stance.TO_WRITE)]
    if not (wanted and baseline and baseline.commit and baseline.changed):
        return ""
    for mention in wanted:
        if mention.form == Form.FILE and (path := _new_file(lookups, mention, baseline)):
            return f"a later commit added {path}"
    return _new_symbols(lookups, [one for one in wanted if one.form != Form.FILE], baseline)


def _new_symbols(lookups: Lookups, symbols: list[Mention], baseline: Baseline) -> str:
    if not symbols or (baseline.then and baseline.then.changed):  # it may have been there, uncommitted
        return ""
    search = lookups.search
    defined = [one for one in symbols if search.is_real_definition(search.in_files(one, baseline.changed))]
    old = search.words_at([baseline.commit], {one.word for one in defined})
    new = [one.name for one in defined if one.word not in old]
    return f"{some(new)} was added since" if new and len(new) * 2 >= len(symbols) else ""


def _new_file(lookups: Lookups, mention: Mention, baseline: Baseline) -> str:
    diff = lookups.code.diff(baseline.commit) or {}
    existed = baseline.then.changed if baseline.then else {}
    matches = {path: blobs for path, blobs in diff.items() if f"/{path}".endswith(f"/{mention.name}")}
    if len(matches) != 1:
        return ""
    ((path, (then, now)),) = matches.items()
    deleted = {old.rpartition("/")[2]: blob for old, (blob, left) in diff.items() if not left}
    is_renamed = path.rpartition("/")[2] in deleted or now in deleted.values()
    return path if not (then or is_renamed) and path in baseline.changed and path not in existed else ""


def _committed(lookups: Lookups, step: Entry, baseline: Baseline | None) -> str:
    """A later commit's subject says what the step says."""
    goal = clauses(step.text)[0]
    if step.depth or not (baseline and baseline.changed) or len(gist(goal)) < _MIN_WORDS:
        return ""
    if "again" in cues(goal.partition(" ")[0]):
        return ""
    for message in reversed(lookups.code.log.after(baseline.commit, lookups.code.head)):
        subject = message.commit.subject
        is_only_a_rename = _RENAMES.search(subject) and not _RENAMES.search(goal)
        if coverage(goal, subject) >= _SAME_WORK and not (_NOT_THE_WORK.search(subject) or is_only_a_rename):
            return f"commit {message.commit.short_id} says so"
    return ""
