"""Short ways to make a history, in this process."""

from lastgood.project.catalog import Project
from lastgood.project.check_runs import record_check
from lastgood.project.inspector import Inspector
from lastgood.project.recording import record
from lastgood.project.timeline import History


def note(step, *done):
    listed = "".join(f"- {line}\n" for line in done)
    return f"# Ledger\n\n## Next\n- {step}\n" + (f"\n## Done\n{listed}" if done else "")


def history(root, name="HANDOFF.md"):
    return History(Project(root), root / name)


def written(root, text, name="HANDOFF.md"):
    """Write a checkpoint while lastgood watches. Returns the new revision."""
    (root / name).write_text(text)
    project = Project(root)
    record(Inspector(project), project.load(root / name))
    assert not project.store.problem
    return project.store.revisions(root / name)[0]


def checked(root, passed, command="pytest"):
    record_check(Project(root), root, command, passed)
