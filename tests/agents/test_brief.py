import json
from pathlib import Path

import pytest

from lastgood.agents.brief import brief
from lastgood.model.report import Facts
from lastgood.rules.judge import judge
from lastgood.settings import Settings
from support import inputs
from support.samples import CAREFUL, DOUBTFUL, PLAIN, handoff, judged, parse


def test_the_order_and_the_labels(box):
    box.write("HANDOFF.md", DOUBTFUL)
    text = box.run("brief").stdout
    order = (
        "Next step:\nSwitch",
        "Goal and limits",
        "Check again",
        "Watch out",
        "Ruled out",
        "Decisions",
        "The full checkpoint is HANDOFF.md",
        "Inspect the project",
    )
    assert sorted(order, key=text.index) == list(order) and text.startswith(order[0])
    assert "[unverified] Session table migrated" in text and "[unverified] Logout is not tested" in text


@pytest.mark.parametrize(
    "text",
    [
        inputs.checkpoint(300_000),
        CAREFUL.replace("\n- ", "\n- " + "字" * 5000).replace("1. ", "1. " + "🚀" * 9000),
    ],
    ids=["long", "wide"],
)
def test_it_fits_whatever_the_size_and_says_what_it_left_out(box, text):
    box.write("HANDOFF.md", text)
    brief = box.run("brief").stdout
    assert len(brief.encode()) < 9000 and "Left out: " in brief and "Watch out:" in brief


def test_an_overtaken_step_is_marked(box):
    box.commit("Hand off", {"HANDOFF.md": handoff(step="Create src/report.py")})
    box.commit("Report", {"src/report.py": ""})
    assert "looks done already" in box.run("brief").stdout.splitlines()[2]


def test_from_an_earlier_revision(box):
    box.write("HANDOFF.md", PLAIN)
    box.run("next", "--set", "A wrong turn")
    text = box.run("brief", "--revision", "1").stdout
    assert text.startswith("Next step:\nWire the exporter") and "wrong turn" not in text


def test_resume_passes_the_brief_without_a_shell_and_asks_when_blocked(box):
    box.write("../bin/gemini", '#!/bin/sh\nprintf "%s|" "$#" "$1" "$2" "$LASTGOOD_CHECKPOINT"\n').chmod(0o755)
    box.env["PATH"] = f"{box.home}/bin:/usr/bin:/bin"
    path = box.write("HANDOFF.md", "Next: run `x`; $(touch pwned)\n")
    done = box.run("resume", "gemini")
    assert done.stdout.startswith("2|-i|Next step:\nrun `x`; $(touch pwned)") and done.stdout.endswith(
        f"|{path}|"
    )
    assert not (box.root / "pwned").exists()
    box.write("HANDOFF.md", "Next: use ghp_" + "a1B2c3D4" * 5)
    assert (box.run("resume", "gemini").returncode, box.run("resume", "gemini", stdin="y\n").returncode) == (
        2,
        0,
    )


def test_a_label_that_turns_its_entries_around_is_kept():
    text = "## Goal\n- Web app\n## Out of scope\n- Mobile app\n## Do not\n- Touch prod\n## In progress\n- Parser\n"
    said = brief(judged(text), Path("/p"))
    assert "Goal and limits:\n- Web app\n(Out of scope)\n- Mobile app" in said
    assert "Watch out:\n(Do not)\n- Touch prod" in said and "(In progress)\n- Parser" in said


def test_a_step_that_is_a_record_comes_with_its_fields():
    checkpoint = parse('{"next": {"description": "Rebuild it", "command": "make index"}}', "a.json")
    said = brief(judge(Path("/p/a.json"), checkpoint, Facts(), Settings()), Path("/p"))
    assert said.startswith("Next step:\nRebuild it\n  - command: make index\n")


@pytest.mark.parametrize(
    ("text", "part"),
    [
        (
            "## Next\nOnly if Ana approves:\n\n1. Drop it\n",
            "Drop it\n(It stands under: Only if Ana approves:)\n\nThis",
        ),
        ("## Next\n### After the release\n- Drop it\n", "Drop it\n(It stands under: After the release)"),
        ("## Next task: the demo\n1. Add the hook\n", "Next step:\nthe demo\n- Add the hook\n"),
        (
            "## Next\n- Go\n- Reset:\n  ```\n  # staging\n  make all\n  ```\n",
            "  ```\n  # staging\n  make all\n  ```",
        ),
        ("## Status\n| Part | Tested |\n|-|-|\n| auth | no |\n", "(Part | Tested)\n- [unverified] auth | no"),
        ("## State\n- Done: wrote a.py\n- Now: b.py\n", "Under way, not done:\n- Now: b.py\n\nDone"),
        ("Next: go\n## Done\n- [x] a.py\n- [ ] b.py\n", "Under way, not done:\n- [ ] b.py\n\nDone"),
        ("## Blockers\n- [x] The token expired\n", "Open:\n- [x] The token expired"),
        ("# T\n## Context\n- The runners are slow\n", "Notes:\n- The runners are slow"),
        ("## Gotchas\n- " + "It is slow. " * 60 + "Never in production.\n", "Never in production."),
    ],
)
def test_an_entry_keeps_what_gives_it_its_sense(text, part):
    assert part in brief(judged(text), Path("/p"))


def test_nothing_of_a_record_is_dropped_unsaid():
    step = {"task": "Port it", "details": "Slowly. " * 250 + "Never on prod."}
    text = json.dumps({"date": "2026-03-09", "host": "shop-2", "next": step})
    said = brief(judge(Path("/p/a.json"), parse(text, "a.json"), Facts(), Settings()), Path("/p"))
    assert "Never on prod." in said and "Notes:\n- host: shop-2\n\n" in said
