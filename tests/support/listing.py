"""A project's rows, as `list` orders them, without starting a process."""

from lastgood.files import relative
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector


def places(start, worktrees=False):
    """Each checkpoint's place, by its path from the project's root, in order."""
    project = Project(start)
    placed = Inspector(project).places(project.survey(worktrees))
    in_order = sorted(placed, key=lambda path: placed[path].order())
    return {relative(path, project.root): placed[path] for path in in_order}


def listed(start, worktrees=False):
    return {path: place.status for path, place in places(start, worktrees).items() if not place.follows}


def in_use(start):
    return [path for path, place in places(start).items() if place.in_use]
