"""How far each entry can be relied on: whether it is a claim, what backs it, and whether it can go stale."""

import copy

from lastgood.analysis.backing import Backing
from lastgood.analysis.claims import why_claim
from lastgood.analysis.handles import gives_figure, has_handle
from lastgood.analysis.staleness import why_perishable
from lastgood.analysis.statement import Statement, statement_of
from lastgood.memo import memo
from lastgood.model.checkpoint import Checkpoint, Role, Shape, Syntax, Tag, TaskState
from lastgood.model.standing import Standing, Support

_PLAIN = Standing()
_NO_STATEMENTS = frozenset((Shape.HEADER, Shape.COMMENT))
_PLANNING_ROLES = frozenset((Role.GOAL, Role.NEXT, Role.DECISIONS, Role.DEAD_ENDS))
_TERSE = 60  # characters: a gap this short, such as "Not tested", speaks of the entry above it


def assess(checkpoint: Checkpoint, *, current_only: bool = True) -> tuple[Standing, ...]:
    """The standing of each entry, by the file's text alone."""
    backing = Backing(checkpoint, current_only)
    standings = [_PLAIN] * len(checkpoint.entries)
    unstarted: set[int] = set()  # open tasks and what describes them, such as their acceptance criteria
    for index, entry in enumerate(checkpoint.entries):
        describes_task = entry.parent in unstarted and entry.state is None
        if describes_task or (entry.boxed and entry.state == TaskState.OPEN):
            unstarted.add(index)
        if describes_task or entry.shape in _NO_STATEMENTS or (current_only and not entry.current):
            continue
        standing = _by_own_words(statement_of(entry, checkpoint.sections[entry.section]))
        if entry.depth and entry.syntax != Syntax.TEXT:
            standing = _as_no_claim(standing)  # a field of a record
        elif standing.support == Support.BARE and (evidence := backing.of(index)) is not None:
            standing = copy.replace(standing, support=Support.CITED, evidence=evidence)
        standings[index] = standing
        is_admission = standing.gap and entry.parent >= 0 and len(entry.full) < _TERSE
        if is_admission and standings[entry.parent].support == Support.BARE:
            standings[entry.parent] = _as_no_claim(standings[entry.parent])
    return tuple(standings)


@memo
def _by_own_words(statement: Statement) -> Standing:
    claim_reason = why_claim(statement)
    kind, state_reason = why_perishable(statement)
    return Standing(
        support=_support(statement) if claim_reason else None,
        perishable=kind,
        gap=statement.role not in _PLANNING_ROLES and (statement.says("gap") or statement.tag == Tag.GAP),
        why_claim=claim_reason,
        why_perishable=state_reason,
    )


def _support(claim: Statement) -> Support:
    if claim.shape == Shape.CODE or has_handle(claim.text):
        return Support.CITED
    has_figure = gives_figure(claim.text, is_evidence=claim.role == Role.EVIDENCE)
    return Support.CITED if has_figure else Support.BARE


def _as_no_claim(standing: Standing) -> Standing:
    return copy.replace(standing, support=None, why_claim="")
