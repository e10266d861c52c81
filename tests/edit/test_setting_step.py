"""Setting the step. What it writes stands between two @, and what it replaces is OLD."""

import json
from pathlib import Path

import pytest

from lastgood.base import UserError
from lastgood.edit.intents import Intent, Op, Outcome
from lastgood.edit.splicer import Splicer
from lastgood.vocabulary.labels import vocabulary


def splicer(text, name="a.md"):
    return Splicer(text.encode(), Path(name), vocabulary())


def set_step(text, name="a.md", step="NEW", **options):
    edit = splicer(text, name).edit(Intent(op=Op.SET_NEXT, text=step), **options)
    assert edit.after.sure and edit.after.next_step.text == step
    return edit.after.data.decode(), edit.outcome


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "## Next\n1. OLD\n2. two\n\n## Done\n* [x] one\n"),
        ("a.md", "\ufeff## Next\r\n- OLD  \r\n\r\n## Notes\r\n<!-- c -->"),
        ("a.md", "**Next:** OLD\nDone: x\n"),
        ("a.md", "<next>OLD</next>\n"),
        ("a.md", '---\nnext: "OLD"\n---\n'),
        ("a.md", "**Next: OLD**\n"),
        ("a.json", '{ "next" :["OLD",  "b"], "n": 1.50 }'),
        ("a.json", '{"next": "1. OLD\\n2. two"}'),
        ("a.json", '[{"session":1,"next":"a"},{"session":2,"next":"OLD"}]'),
        ("a.yaml", "# c\nnext: OLD  # why\nz: 1\n"),
        ("a.yaml", "next: |\n  1. OLD\n  2. two\ngoal: x\n"),
        ("a.toml", "next = 'OLD' # why\n[[a]]\nb=1\n[c]\n[[a]]\n"),
        ("a.toml", 'next = """\n- OLD\n- two"""\n'),
    ],
)
@pytest.mark.parametrize("old", ["Port it", "Bump v1.2 of a.py, e.g. by hand."])
def test_a_plain_step_is_replaced(name, text, old):
    assert set_step(text.replace("OLD", old), name) == (text.replace("OLD", "NEW"), Outcome.REPLACED)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.md", "**Next:** old\n  wrapped\nDone: x\n", "**Next:** NEW\nDone: x\n"),
        ("a.yaml", "next: |  # soon\n  old\n  one\ngoal: x\n", "next: NEW  # soon\ngoal: x\n"),
        ("a.yaml", "next:\n  - Fix parser: handle blanks\n  - two\n", "next:\n  - NEW\n  - two\n"),
        ("a.yaml", "next:\n- Review PR #4 now\n", "next:\n- NEW\n"),
    ],
)
def test_a_plain_step_is_replaced_whole(name, before, after):
    assert set_step(before, name)[0] == after


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "## Next\n@* NEW\n@* one\n  - detail\n* two\n"),
        ("a.md", "## Next\n@- NEW\n@- Port it\n  It fails on blanks\n"),
        ("a.md", "## Next\n@- NEW\n@- Port it <!-- Ana asked -->\n"),
        ("a.md", "## Next\r\n@- [ ] NEW\r\n@- [ ] old\r\n"),
        ("a.md", "## Next\n@- NEW\n@- Port it. Do not touch legacy.py.\n"),
        ("a.md", "## Next\n@- NEW\n\n@Port it.\n\nThe vendor must be told first.\n"),
        ("a.md", "## Next\n@- NEW\n\n@```sh\nmake\n```\n"),
        ("a.md", "## Next\n@- NEW\n\n@Run these:\n```\nmake\n```\n"),
        ("a.md", "## Next\n@- NEW\n@- Migrate\n\n```\nmake\n```\n"),
        ("a.md", "## Next\n@- NEW\n\n@### Keys\nIn Redis.\n- a day\n### Deploy\n"),
        ("a.md", "@**Next step: NEW**\n@**Next: Port it. Tell Ana.**\n"),
        (
            "a.md",
            "## Next\n| # | Task | Notes |\n|-|-|-|\n@| | NEW | |\n@| 1 | Port | waits for the vendor |\n",
        ),
        ("a.md", "## Next\n| Step | Who | Job |\n|-|-|-|\n@| | | NEW |\n@| 1 | Ana | Port it |\n"),
        ("a.json", '{"next": [@{"id": 8, "title": "NEW"}, @{"id": 7, "title": "old", "run": "make"}]}'),
        ("a.json", '{"next": [@"[ ] NEW", @"[ ] old"]}'),
        ("a.json", '{"next_step":@ "NEW", "remaining":@ "Port it. Tell Ana."}'),
        (
            "a.yaml",
            "next:\n@  - task: NEW\n    status: todo\n@  - task: old\n    status: todo\n    owner: Ana\n",
        ),
        ("a.yaml", 'next_action:@ "NEW"\nremaining:@ |\n  Port it.\n  Tell Ana.\n'),
        ("a.toml", '[next_step]@\ntitle = "NEW"\n\n[remaining]@\ntitle = "old"\nrun = "make"\n'),
        ("a.toml", '@[[next]]\ntask = "NEW"\n\n@[[next]]\ntask = "old"\n[[next]]\ntask = "two"\n'),
        (
            "a.md",
            "## Done\n- one@\n\n## Next step\n- NEW@\n\n## Remaining\n- Port it\n\n## Pending\n- Ask Ana\n",
        ),
    ],
)
def test_any_other_step_is_kept_behind_the_new_one(name, text):
    before, added, after = text.split("@")
    assert set_step(before + after, name) == (before + added + after, Outcome.PUT_IN_FRONT)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# T\n\n### DONE\n\n* one@\n\n### NEXT STEP\n\n* NEW@\n"),
        ("a.md", "Goal: g\r\nDone: one@\r\nNext step: NEW@"),
        ("a.md", "**Done:**\n- one@\n**Next step:**\n- NEW@\n"),
        ("a.md", "<done>\none\n</done>@\n<next_step>\n- NEW\n</next_step>@\n"),
        ("a.md", "## 已完成\n- 一@\n## 下一步\n- NEW@\n"),
        ("a.md", "## Next@\n- NEW@\n\n## Done\n- one\n"),
        ("a.md", "## Next\n@- NEW\n@- None yet\n"),
        ("a.json", '{"next_step":@ "NEW", "remaining":@ null}'),
        ("a.json", '{"next_resume_at": null@, "next_step": "NEW"@}'),
        ("a.md", "## Next\n- [x] one@\n- [ ] NEW@\n"),
        ("a.md", "## 2026-03-02\nDone: b@\nNext step: NEW@\n\n## 2026-03-01\nNext: a\n"),
        ("a.md", "@## Next step\n\n- NEW\n@"),
        ("a.json", '{\n\t"goal": "g"@,\n\t"next_step": "NEW"@\n}\n'),
        ("a.json", '{"next": [@"NEW"@], "a": 1}'),
        ("a.json", '{@"next_step": "NEW"@}'),
        ("a.yaml", '# empty\n@next_step: "NEW"\n@'),
        ("a.yaml", 'next:@ "NEW"@\nz: 1\n'),
        ("a.yaml", 'done:\n  - one # c@\nnext_step: "NEW"@\n'),
        ("a.toml", 'goal = "g"@\nnext_step = "NEW"@\n[extra]\na = 1\n'),
    ],
)
def test_a_file_without_a_step_gets_one_in_its_own_style(name, text):
    before, added, after = text.split("@")
    assert set_step(before + after, name) == (before + added + after, Outcome.ADDED)


def test_a_step_in_a_heading_is_replaced_only_if_nothing_stands_under_it():
    text = "# T\n\n## Next step: Port it\n\n## Done\n- one\n"
    assert set_step(text, step="Tag it")[0] == text.replace("Port it", "Tag it")
    assert "Port it\n" in set_step(text.replace("## Done", "### How"), step="Tag it")[0]


def test_a_sentence_among_others_is_kept():
    paragraph = "The schema is approved. The next step is to fix the parser. Do not touch legacy.py.\n"
    assert paragraph in set_step(f"# Handoff\n\n## Status\n{paragraph}")[0]


def test_the_developers_own_sentences_are_replaced():
    assert set_step("## Next\n- Port it. Tell Ana.\n", step_is_theirs=True)[0] == "## Next\n- NEW\n"


def test_a_long_step_does_not_take_in_the_plain_line_below():
    step = "Add touch controls, since the paddles work only with a keyboard"
    after = splicer("Next: sound\nbuild_sha: f3\n", "a.txt").edit(Intent(op=Op.SET_NEXT, text=step)).after
    assert [entry.full for entry in after.entries] == [f"Next: {step}", "build_sha: f3"]


@pytest.mark.parametrize(
    ("name", "text"), [("a.md", "## Next\n- old\n"), ("a.json", '{"next": ["old", "later"]}')]
)
@pytest.mark.parametrize(
    ("step", "message"), [("Port it — done", "as done already"), ("None yet", "not read as the step")]
)
def test_a_text_that_is_no_step_is_refused(name, text, step, message):
    with pytest.raises(UserError, match=message):
        set_step(text, name, step)


def test_a_chosen_candidate_is_stated_and_stays_where_it_was():
    text = "# T\n\n## Backlog\n- Add themes\n\n## Remaining work\n- Port it\n\n## Pending\n- Ask Ana\n"
    guess = splicer(text)
    assert not guess.checkpoint.sure and len(guess.checkpoint.candidates) > 1
    for candidate in guess.checkpoint.candidates:
        after = guess.edit(Intent.on(guess.checkpoint, candidate.index, Op.CHOOSE)).after
        chosen = guess.checkpoint.entries[candidate.index].text
        assert after.sure and after.next_step.text == chosen
        assert after.data.decode().replace(f"\n\n## Next step\n- {chosen}", "") == text


def test_a_step_in_ralphs_list_is_a_story_that_comes_first(box):
    stories = [
        {"id": "US-001", "title": "Add the table", "priority": 1, "passes": True},
        {"id": "US-002", "title": "Mail the receipt", "priority": 3, "passes": False},
        {"id": "US-003", "title": "Add the route", "priority": 2, "passes": False},
    ]
    box.write(
        "prd.json", json.dumps({"project": "Shop", "branchName": "a", "userStories": stories}, indent=2)
    )
    assert "in front of “Add the route”, which is kept" in box.run("next", "--set", "Fix the rounding").stdout
    stories.insert(2, {"id": "US-004", "title": "Fix the rounding", "priority": 2, "passes": False})
    assert box.read("prd.json") == json.dumps(
        {"project": "Shop", "branchName": "a", "userStories": stories}, indent=2
    )
    assert box.json("show")["next_step"]["yours"]


def test_a_step_in_a_feature_list_is_a_failing_feature(box):
    features = [
        {"category": "ui", "description": "The page loads", "steps": ["Open it"], "passes": True},
        {"category": "ui", "description": "A user logs in", "steps": ["Log in"], "passes": False},
    ]
    box.write("feature_list.json", json.dumps(features, indent=2))
    box.run("next", "--set", "Fix the rounding")
    features.insert(1, {"description": "Fix the rounding", "passes": False})
    assert json.loads(box.read("feature_list.json")) == features


def test_a_plan_that_is_all_done_gets_an_open_task(box):
    stories = [{"id": "US-001", "title": "Add the table", "priority": 1, "passes": True}]
    box.write("prd.json", json.dumps({"project": "Shop", "branchName": "a", "userStories": stories}))
    box.write("TODO.md", "# Plan\n\n- [x] Add the table\n- [x] Add the route\n")
    for name in ("prd.json", "TODO.md"):
        box.run("next", name, "--set", "Tag it")
    stories.append({"id": "US-002", "title": "Tag it", "priority": 1, "passes": False})
    assert json.loads(box.read("prd.json"))["userStories"] == stories
    assert box.read("TODO.md").endswith("- [x] Add the route\n- [ ] Tag it\n")


def test_a_step_in_a_checklist_is_a_box(box):
    before, after = (
        "# Tasks\n\n- [x] 1. Add the table\n- [ ] 2. Redeem a card\n",
        "  - [-] 2.1 Look it up\n  - [ ] 2.2 Show it\n",
    )
    box.write(".kiro/specs/cards/tasks.md", before + after)
    box.run("next", "--set", "Fix the rounding")
    assert box.read(".kiro/specs/cards/tasks.md") == f"{before}  - [-] Fix the rounding\n{after}"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "## Next\n- Port it; legacy.py stays frozen\n"),
        ("a.md", "Next: port it | Blocked: vendor key | Owner: Ana\n"),
        ("a.md", "**Next step:** Port it\n- keep tabs\n- keep CRLF\n"),
        ("a.md", "## Next\n- Port it\n> Mind legacy.py while you do\n"),
        ("a.yaml", "next: &step Port it\nlast_attempt: *step\n"),
    ],
)
def test_a_step_that_other_text_hangs_on_is_kept(name, text):
    after, outcome = set_step(text, name)
    assert outcome == Outcome.PUT_IN_FRONT and "ort it" in after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("1. [x] a\n2. [ ] b\n   1. c\n3. [ ] d\n", "1. [x] a\n2. [ ] NEW\n3. [ ] b\n   1. c\n4. [ ] d\n"),
        ("1. [ ] a\n1. [ ] b\n", "1. [ ] NEW\n1. [ ] a\n1. [ ] b\n"),
        ("1. [ ] a\n7. [ ] b\n", "1. [ ] NEW\n2. [ ] a\n7. [ ] b\n"),
    ],
)
def test_a_list_that_counts_up_is_renumbered(before, after):
    assert set_step(f"## Next\n{before}")[0] == f"## Next\n{after}"


@pytest.mark.parametrize("status", ["todo", "in progress"])
def test_a_plan_that_is_a_table_gains_a_row(status):
    above, below = "| # | Task | Status |\n|-|-|-|\n| 1 | Read | done |\n", f"| 2 | Port it | {status} |\n"
    assert set_step(above + below, "TODO.md")[0] == f"{above}| | NEW | |\n{below}"
