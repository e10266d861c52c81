"""The manual's examples run, its links lead somewhere, and what it lists is complete."""

import re
import subprocess
from pathlib import Path

import pytest
import yaml

import lastgood
import lastgood_themes
from docs.generate import DOCS, pages
from lastgood.project.catalog import Project
from lastgood.settings import Settings
from lastgood_tui.actions import Keymap
from lastgood_tui.cli.parser import COMMANDS
from support.samples import PLAIN, judged
from support.sandbox import LASTGOOD

ROOT = DOCS.parent
MANUAL = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
SHOP = {
    "export.py": 'def export(rows):\n    return ",".join(rows)\n',
    "test_export.py": 'from export import export\n\nassert export(["a", "b"]) == "a,b"\n',
    ".gitignore": "__pycache__/\n",
}
# Two kinds of comment stand for what the agent does between the commands of an example.
STEP = re.compile(
    r"<!-- file: (?P<name>\S+) -->\n```\w+\n(?P<content>.*?)```"
    r"|<!-- run: (?P<hidden>[^\n]*) -->"
    r"|```console\n(?P<console>.*?)```",
    re.DOTALL,
)


def read(page):
    return (DOCS / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL)


def prose(page):
    return re.sub(r"(?ms)^(`{3,}).*?^\1$", "", read(page))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def shell(box, command):
    return subprocess.run(
        command,
        shell=True,
        cwd=box.root,
        env=box.env | {"PATH": f"{Path(LASTGOOD).parent}:{box.env['PATH']}"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def play(box, page):
    """Run a page's examples in order. In the output that it shows, … stands for any text."""
    for step in STEP.finditer(read(page)):
        if step["name"]:
            box.write(step["name"], step["content"])
        if step["hidden"]:
            shell(box, step["hidden"]).check_returncode()
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", step["console"] or ""):
            expected = ".*".join(map(re.escape, re.split(r"(?m)^…\n|…", shown)))
            output = shell(box, command).stdout
            assert re.fullmatch(expected, output, re.DOTALL), f"$ {command}\n{output}"


def keys_in(value):
    if isinstance(value, dict):
        return set(value) | keys_in(list(value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


@pytest.mark.parametrize("name", pages())
def test_generated_pages_are_current(name):
    assert read(name) == pages()[name]


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_lead_to_a_page_and_a_heading(page):
    for link in re.findall(r"\]\(([^):]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize("page", ["contributing.md", "safety.md"])
def test_the_source_files_that_a_page_names_exist(page):
    folders = [ROOT, ROOT / "core/lastgood", ROOT / "tui/lastgood_tui"]
    names = re.findall(r"`([\w/]+/[\w.]*|\w+\.py)`", prose(page))
    assert names
    assert [name for name in names if not any((folder / name).exists() for folder in folders)] == []


def test_the_readme_lists_every_page():
    readme = read(ROOT / "README.md")
    assert [page.name for page in DOCS.glob("*.md") if f"(docs/{page.name})" not in readme] == []


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"(?m)^.*bin/pytest.*$", read(ROOT / "README.md"))
    assert command in read(ROOT / ".ci/run")


def test_the_changelog_has_this_version():
    assert f"\n## {lastgood.__version__}\n" in read(ROOT / "CHANGELOG.md")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_is_documented_with_exactly_its_options(box, name):
    usage = box.run(name, "--help").stdout.partition("\n\n")[0]
    synopsis = re.search(rf"(?m)^\| `{name}\b(.*?)`", read("commands.md"))[1]
    assert set(re.findall(r"--\w[\w-]*", synopsis)) == set(re.findall(r"--\w[\w-]*", usage))


def test_every_setting_is_documented():
    settings = set(Settings.__struct_fields__) - {"problems", "origins"}
    assert set(re.findall(r"(?m)^\| `([a-z_]+)` \|", read("settings.md"))) == settings


def test_the_day_of_getting_started_and_the_history_that_it_leaves(box):
    box.commit("Start", SHOP)
    play(box, "getting-started.md")
    documented = set(
        re.findall(r"\w+", " ".join(re.findall(r"`.*?`", prose("commands.md") + prose("history.md"))))
    )
    box.hook("SessionStart", source="startup")
    for command in ("list", "show", "check", "history", "diff", "runs", "doctor"):
        fields = keys_in(box.json(command))
        assert fields and fields <= documented, (command, fields - documented)
    play(box, "history.md")


def test_the_examples_of_commands(box):
    box.commit("Start", SHOP)
    play(box, "commands.md")


def test_no_other_page_has_an_example_to_run():
    played = {"getting-started.md", "history.md", "commands.md"}
    assert {page.name for page in MANUAL if blocks(page, "console")} == played


def test_the_model_checkpoint_has_no_finding():
    assert judged(blocks("good-checkpoints.md", "markdown")[0]).findings == ()


def test_the_example_settings_load(box):
    project, user, keys, theme = blocks("settings.md", "toml")
    box.write(".lastgood.toml", project)
    box.write("../.config/lastgood/config.toml", user + keys)
    box.write("../.config/lastgood/themes/mine.toml", theme)
    settings = Project(box.root).settings
    assert settings.problems == ()
    assert Keymap(settings.keys).problems == []
    assert lastgood_themes.load("mine")[1] == []


def test_the_pre_commit_hook(box):
    (hook,) = yaml.safe_load(read(ROOT / ".pre-commit-hooks.yaml"))
    box.write("HANDOFF.md", PLAIN + "- It works\n")
    assert re.search(hook["files"], "HANDOFF.md")
    assert box.run(*hook["entry"].split()[1:]).returncode == 1
