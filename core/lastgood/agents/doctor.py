"""Whether a fresh run of each client would get the checkpoint."""

import shutil
from pathlib import Path
from typing import NamedTuple

from lastgood.agents.run import in_play
from lastgood.base import UserError
from lastgood.clients.client import Client, Obstacle
from lastgood.clients.known import CLIENTS
from lastgood.clients.loading import pointer
from lastgood.files import from_home, read_text, relative
from lastgood.formatting import some
from lastgood.project.catalog import Project
from lastgood.project.inspector import Inspector


class Diagnosis(NamedTuple):
    client: str
    loads: bool
    checkpoint: str | None
    detail: str
    fix: str


class _Examination:
    """Of one client, for a run that starts in `here`."""

    def __init__(self, client: Client, root: Path, here: Path) -> None:
        self.client, self.root, self.paths = client, root, client.hook_files(root)
        self.setup = (
            f"lastgood setup {client.name}{' --user' if self.paths == [client.user_settings()] else ''}"
        )
        self.installed: set[str] = set()  # the events that have a hook
        self.obstacles: list[Obstacle] = []
        self.is_hooked = False
        for path in self.paths:
            self._examine(path, here)

    def _examine(self, path: Path, here: Path) -> None:
        try:
            programs = self.client.hooks_in(read_text(path))
        except UserError as error:
            self.obstacles.append(Obstacle(f"it cannot load {from_home(path)}: {error}", "correct that file"))
            return
        self.installed.update(programs)
        if not all(shutil.which(program) for program in programs.values() if program):
            self.obstacles.append(Obstacle("its hook cannot find lastgood", self.setup))
        elif obstacle := self.client.obstacle(path, self.root, here):
            self.obstacles.append(obstacle)
        elif "SessionStart" in programs:
            self.is_hooked = True

    def diagnosis(self, tasks: list[Path], own: list[Path]) -> Diagnosis:
        """`own` are the tasks that the worktree did not merely inherit."""
        if self.obstacles and not self.is_hooked:
            return self._result(False, self.obstacles[0].cause, self.obstacles[0].fix)
        if not tasks:
            fix = 'lastgood new "TITLE"' if self.is_hooked else f'lastgood new "TITLE"; then {self.setup}'
            return self._result(False, "there is no active checkpoint from the last 14 days", fix)
        names = {path: relative(path, self.root) for path in tasks}
        if not self.is_hooked:
            return self._without_hooks(names)
        if len(own) == 1:
            return self._result(True, f"its hook gives a brief of {names[own[0]]}", "", names[own[0]])
        fix = f"lastgood resume {self.client.name} FILE, to start with one"
        if own:
            return self._result(True, f"its hook lists the {len(names)} active checkpoints", fix)
        return self._result(
            True, f"its hook only offers {some(names.values())}, which this worktree inherited", fix
        )

    def _without_hooks(self, names: dict[Path, str]) -> Diagnosis:
        instructions = self.client.instructions(self.root)
        for path, name in names.items():
            if source := pointer(instructions, path, self.root):
                detail = f"{source} points to {name}, but no hook will bring it your edits"
                return self._result(True, detail, self.setup, name)
        return self._result(False, f"nothing tells it to read {next(iter(names.values()))}", self.setup)

    def _result(self, loads: bool, detail: str, fix: str, checkpoint: str | None = None) -> Diagnosis:
        """With a note on the hooks that an older set-up lacks."""
        missing = [event for event in self.client.events if event not in self.installed]
        if self.installed and missing:
            is_borrowed = self.client.name != "claude" and all(
                ".claude" in path.parts[-2:] for path in self.paths
            )
            cause = "it runs only the hooks of Claude Code" if is_borrowed else "its set-up is out of date"
            detail += f"; {cause}, with no hook for {some(missing)}"
            fix = self.setup if loads or self.setup in fix else f"{self.setup}; then {fix}"
        return Diagnosis(client=self.client.name, loads=loads, checkpoint=checkpoint, detail=detail, fix=fix)


def diagnose(project: Project, here: Path) -> list[Diagnosis]:
    inspector, files = Inspector(project), project.survey()
    places = inspector.places(files)
    tasks = [file.path for file in in_play(files, places, inspector.clock())]
    own = [path for path in tasks if not places[path].inherited]
    return [_Examination(one, project.root, here.resolve()).diagnosis(tasks, own) for one in CLIENTS.values()]
