"""The timeline, and the way back."""

import re
import time

from lastgood.project.catalog import Project
from lastgood.project.check_runs import record_check
from support.driving import shop, using
from support.samples import CAREFUL, PLAIN

WRONG = PLAIN.replace("Wire the exporter", "Finish the cache") + "- Added a cache in `parser.py`\n"


async def take_a_wrong_turn(box, user):
    box.write("parser.py", "good = 1\n")
    record_check(Project(box.root), box.root, "pytest", True)
    await user.agent_writes(PLAIN)
    box.write("parser.py", "wrong = 2\n")
    record_check(Project(box.root), box.root, "pytest", False)
    await user.agent_writes(WRONG)


async def test_it_compares_marks_and_restores_undoably(box):
    shop(box, CAREFUL)
    async with using(box, size=(120, 30)) as user:
        await user.agent_writes(second := CAREFUL.replace("- Logout", "- Tuned the cache\n- Logout"))
        await user.agent_writes(third := second.replace("Two admin", "Three admin"))
        await user.press("H")
        assert "Three admin" in user.text and "Tuned" not in user.text
        await user.press("space G")
        assert "Three admin" in user.text and "+ Tuned the cache" in user.text
        await user.press("* r")
        assert "revision 1 of" in user.words
        await user.press("escape")
        assert "last good" in user.selected
        await user.press("R n")
        assert box.read() == third
        await user.press("R y escape")
        assert box.read() == CAREFUL
        await user.press("u")
        assert box.read() == third


async def test_it_has_a_logs_earlier_checkpoints(box):
    box.write("HANDOFF.md", "".join(f"## 2026-03-0{day}\nNext: build part {day}\n" for day in (1, 2, 3)))
    async with using(box) as user:
        assert "part 2" not in user.text
        await user.press("H j")
        assert "2026-03-02" in user.selected and "build part 2" in user.selected


async def test_a_worktree_gets_the_suggested_revisions_code_and_the_abandoned_path(box):
    box.commit("Start", {"parser.py": "start = 0\n"})
    async with using(box, size=(150, 30), clock=time.time) as user:
        await take_a_wrong_turn(box, user)
        await user.press("H")
        assert "suggested" in user.selected
        await user.press("k")
        assert re.search("pytest failed .* 1 file .* Finish the cache", user.selected)
        await user.press("j")
        assert re.search("suggested .* pytest passed .* Wire the exporter", user.selected)
        await user.until("+wrong = 2")
        await user.press("W")
        assert "The worktree is ready" in user.text and "Added a cache" in user.text
        await user.type("Xit broke the tests")
        await user.press("enter")
        assert "The worktree is ready" in user.text and "rule it out" not in user.footer
    (folder,) = box.home.glob("shop-back-*")
    assert (folder / "parser.py").read_text() == "good = 1\n"
    assert re.search(
        "## Ruled out\n- .*Added a cache.*it broke the tests", (folder / "HANDOFF.md").read_text()
    )
    assert (box.read(), box.read("parser.py")) == (WRONG, "wrong = 2\n")


async def test_restoring_the_checkpoint_offers_to_rule_out_what_followed(box):
    box.commit("Start", {"parser.py": "start = 0\n"})
    async with using(box, clock=time.time) as user:
        await take_a_wrong_turn(box, user)
        await user.press("H R y X n o enter")
    assert box.read().startswith(PLAIN) and re.search("## Ruled out\n- .*Added a cache.* no", box.read())


async def test_a_git_filter_runs_only_after_a_yes(box):
    box.commit("Start", {"parser.py": "start = 0\n", ".gitattributes": "*.py filter=mark\n"})
    box.git("config", "filter.mark.smudge", f"touch {box.home / 'ran'}; cat")
    async with using(box, clock=time.time) as user:
        await user.agent_writes(PLAIN)
        await user.press("H W")
        assert "Run the filters?" in user.text
        await user.press("n")
        assert "The worktree is ready" in user.text and not (box.home / "ran").exists()
