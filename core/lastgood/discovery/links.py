"""Links out of a project. Only those that git does not track are followed, since a clone can bring the others."""

from pathlib import Path

from lastgood.discovery.search import Search, search
from lastgood.files import inside, relative
from lastgood.git import Git
from lastgood.paths import may_be_checkpoint


class Links:
    def __init__(self, deadline: float | None) -> None:
        self._deadline = deadline
        self._targets: dict[Path, Path | None] = {}  # None for a link that is not followed

    def search(self, top: Path, root: Path, deep: bool) -> Search:
        """Search a folder, and behind its links. Only a deep search asks git again about a link."""
        result = search(top, root, deep)
        if unasked := {
            relative(link, root): link for link in result.links_out if deep or link not in self._targets
        }:
            tracked = Git(root, self._deadline).run("ls-files", "-z", "--", *unasked)
            for name, link in unasked.items():
                is_followed = tracked is not None and name not in tracked.split("\0")
                self._targets[link] = link.resolve() if is_followed else None
        for link in filter(self._targets.get, result.links_out):
            if link.is_dir():
                behind = search(link, root, deep)
                result.files.extend(behind.files)
                result.folders.extend(behind.folders)
            elif may_be_checkpoint(str(link)):
                result.files.append(link)
        return result

    def through(self, path: Path) -> Path:
        """A file's path through the followed link that leads to it, if one does."""
        for link, target in self._targets.items():
            if target and inside(path, target):
                return link / path.relative_to(target)
        return path

    def before(self, folder: Path) -> Path:
        """The folder that holds the link behind which this one lies; else the folder itself."""
        links = (link for link, target in self._targets.items() if target and inside(folder, link))
        return next((link.parent for link in links), folder)
