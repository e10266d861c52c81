"""The manual's examples run, its links lead somewhere, and its generated pages are current."""

import re
import subprocess
from pathlib import Path

import pytest
import yaml

import lastgood_themes
from docs.generate import DOCS, pages
from lastgood.project.catalog import Project
from lastgood_tui.actions import Keymap
from lastgood_tui.cli.parser import COMMANDS
from support.samples import PLAIN, judged
from support.sandbox import LASTGOOD

ROOT = DOCS.parent


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / name).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("name", pages())
def test_generated_pages_are_current(name):
    assert (DOCS / name).read_text(encoding="utf-8") == pages()[name]


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *DOCS.glob("*.md")):
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"(?m)^.*bin/pytest.*$", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert command in (ROOT / ".ci/run").read_text()


def test_every_command_is_documented():
    text = (DOCS / "commands.md").read_text(encoding="utf-8")
    assert [name for name in COMMANDS if f"| `{name}" not in text] == []


def test_the_tour_prints_what_it_says(box):
    box.commit("Start", {"src/export.py": "ROWS = 100\n"})
    env = box.env | {"PATH": f"{Path(LASTGOOD).parent}:{box.env['PATH']}"}
    for block in blocks("getting-started.md", "console"):
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", block):
            done = subprocess.run(
                command,
                shell=True,
                cwd=box.root,
                env=env,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            assert re.fullmatch(re.escape(shown).replace("…", ".*"), done.stdout, re.DOTALL), (
                command,
                done.stdout,
            )


def test_the_model_checkpoint_has_no_finding():
    assert judged(blocks("good-checkpoints.md", "markdown")[0]).findings == ()


def test_the_example_settings_load(box):
    project, user, keys, theme = blocks("settings.md", "toml")
    box.write(".lastgood.toml", project)
    box.write("../.config/lastgood/config.toml", user + keys)
    box.write("../.config/lastgood/themes/mine.toml", theme)
    settings = Project(box.root).settings
    assert (
        settings.problems == ()
        and Keymap(settings.keys).problems == []
        and lastgood_themes.load("mine")[1] == []
    )


def test_the_pre_commit_hook(box):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    box.write("HANDOFF.md", PLAIN + "- It works\n")
    assert re.search(hook["files"], "HANDOFF.md") and box.run(*hook["entry"].split()[1:]).returncode == 1
