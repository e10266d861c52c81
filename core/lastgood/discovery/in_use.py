"""Which of a worktree's open tasks are being worked on."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from lastgood.base import HOUR
from lastgood.discovery.archiving import PARALLEL, is_started_plan
from lastgood.discovery.groups import Task
from lastgood.files import read_text
from lastgood.layouts.layout import Layout
from lastgood.paths import has_checkpoint_name

_TOGETHER = 60.0  # seconds between writes that one commit or checkout may have made
_MAX_PARALLEL = 3  # more plans than this, all with boxes left open, are leftovers


def pointed_at(tasks: Sequence[Task], branch_of: Callable[[Path], str]) -> list[Task]:
    """The tasks that their tool's pointer names. With no pointer, a task's folder may be named for the branch."""
    by_layout: dict[Layout, dict[str, Task]] = {}
    for task in tasks:
        if task.layout and task.layout.pointer and task.folder:
            by_layout.setdefault(task.layout, {})[task.folder.name] = task
    chosen = []
    for layout, by_name in by_layout.items():
        if len(by_name) > 1:
            root = next(iter(by_name.values())).lead.root
            names = read_text(root / layout.pointer).replace('"', " ").replace("/", " ").split()
            names = names or [branch_of(root).rpartition("/")[2]]
            chosen += [by_name[name] for name in names if name in by_name][-1:]
    return chosen


def idle(newest_first: Sequence[Task], pointed: Sequence[Task], times: Mapping[Path, float]) -> set[Path]:
    """The leads of the open tasks that are not in use. At least one task always is."""
    pointed_by_layout = {task.layout: task for task in pointed}
    tasks = [task for task in newest_first if pointed_by_layout.get(task.layout, task) is task]
    plans = [task for task in tasks if _is_plan(task)]
    handoffs = [task for task in tasks if not _is_plan(task)]
    plans = _plans_in_use(plans, times)
    if handoffs:  # a handoff says where the work stands, unless a plan has been ticked off since
        handed_off = max(times[task.lead.path] for task in handoffs)
        plans = [task for task in plans if times[task.lead.path] > handed_off + _wrapping_up(task)]
    if plans:
        ticked = max(times[task.lead.path] for task in plans)
        handoffs = [task for task in handoffs if times[task.lead.path] > ticked - PARALLEL]
    return {task.lead.path for task in newest_first} - {task.lead.path for task in (*plans, *handoffs)}


def _wrapping_up(plan: Task) -> float:
    """For how long after a handoff a write to a plan is only tidying. A loose to-do list is tidied for longer."""
    return HOUR if plan.layout is None else HOUR / 12


def _is_plan(task: Task) -> bool:
    """A handoff that is mostly a checklist is a handoff still."""
    lead = task.lead
    if lead.checkpoint is None or not lead.checkpoint.is_plan:
        return False
    return task.layout is not None or not has_checkpoint_name(lead.path.name)


def _plans_in_use(newest_first: list[Task], times: Mapping[Path, float]) -> list[Task]:
    """The plan that was worked on last, and those that are being ticked off beside it."""
    if not newest_first:
        return []
    newest = max(times[task.lead.path] for task in newest_first)
    together = [task for task in newest_first if newest - times[task.lead.path] < _TOGETHER]
    first = min(together, key=lambda task: (not is_started_plan(task.lead), task.layout is None))
    beside = [
        task
        for task in newest_first
        if task is not first and is_started_plan(task.lead) and newest - times[task.lead.path] < PARALLEL
    ]
    return [first, *beside] if len(beside) < _MAX_PARALLEL else [first]
