"""`lastgood doctor`"""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from lastgood.agents.doctor import Diagnosis, diagnose
from lastgood.clients.known import CLIENTS
from lastgood.error_log import log_path, recent_errors
from lastgood.files import from_home
from lastgood_tui.cli.arguments import JSON, Command
from lastgood_tui.cli.choosing import open_project, report_store
from lastgood_tui.cli.output import note, print_json, print_table, say

_LATEST_ERRORS = 10


def _rows(results: list[Diagnosis]) -> Iterator[list[tuple[str, str]]]:
    for result in results:
        answer = ("yes", "ok") if result.loads else ("no", "warning")
        yield [(CLIENTS[result.client].title, "bold"), answer, (result.detail, "")]
        if result.fix:
            yield [("", ""), ("", ""), (f"→ {result.fix}", "accent")]


def run(options: Namespace) -> None:
    project = open_project()
    results = diagnose(project, Path.cwd())
    if options.json:
        print_json([result._asdict() for result in results])
    else:
        print("Would a fresh run here get the checkpoint?\n")
        print_table(_rows(results))
    if errors := recent_errors()[-_LATEST_ERRORS:]:
        title = f"\nThe latest errors of hooks and the watcher, from {from_home(log_path())}:"
        write = note if options.json else say
        write("\n  ".join([title, *errors]))
    report_store(project)


COMMAND = Command(summary="say whether a fresh run would get the checkpoint", arguments=[JSON], run=run)
