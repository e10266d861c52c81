"""What the screen says beyond the file's own words: git, progress, runs, and what could not be read."""

import re
import time

from lastgood.agents.hook_fast_path import answer
from lastgood_tui.attention import Attention
from support.driving import PLAN, shop, using
from support.samples import DOUBTFUL, NOW, PLAIN


async def test_the_since_pane_has_the_commits_and_the_diff(box):
    box.commit("Start", {"HANDOFF.md": PLAIN, "parser.py": "old = 1\n"})
    for number in range(4):
        box.commit(f"Part {number}", {f"src/{number}.py": ""})
    box.write("parser.py", "new = 2\n", when=time.time() + 60)
    async with using(box, size=(60, 40), clock=time.time) as user:
        assert '4 commits, the last "Part 3"' in user.text and "1 file not committed" in user.text
        await user.press("0 enter")
        assert "Part 0" in user.text and "-old = 1" in user.text and "+new = 2" in user.text


async def test_a_key_opens_the_cited_file_at_its_line(box, monkeypatch):
    shop(box, DOUBTFUL)
    monkeypatch.setenv("EDITOR", "vi")
    async with using(box) as user:
        opened = []
        monkeypatch.setattr(user.app, "hand_over", lambda words, *_: opened.append(words))
        await user.press("3 j j j b")
        assert opened == [["vi", "+2", str(box.root / "src/store.py")]]


async def test_a_password_that_only_its_column_gives_away_is_masked_everywhere(box):
    text = PLAIN + "\n## Notes\n| User | Password |\n|-|-|\n| ana | correcthorse7 |\n"
    box.commit("Start", {"HANDOFF.md": text, "parser.py": ""})
    async with using(box, size=(120, 40), clock=time.time) as user:
        await user.agent_writes(PLAIN)
        box.write("parser.py", "changed = 1\n")
        await user.agent_writes("", "other.txt")
        for keys in ("8", "0 enter", "H", "H G v"):
            await user.press(keys)
            assert "correcthorse7" not in user.text, keys
            await user.press("escape")


async def test_a_wide_screen_follows_the_cursor_with_details_and_receipts(box):
    shop(box, DOUBTFUL)
    async with using(box, size=(160, 45)) as user:
        await user.press("3 j j j")
        await user.until("return SESSIONS.get")
        assert user.text.splitlines()[-2].count("╰") == 2  # both columns reach the footer


async def test_header_panes_and_list_count_alike(box):
    shop(box, DOUBTFUL.replace("- Logout", "- Cart fixed\n- Search fixed\n- Export works\n- Logout"))
    async with using(box) as user:
        header, *rest = [line for line in user.text.splitlines() if "BLOCKED" in line or "╭" in line]
        assert "✗ 1  ! 5" in header and sum(map(int, re.findall(r"! (\d+)", "".join(rest)))) == 5
        assert "4 no evidence" in user.text
        await user.press("!")
        assert re.search("Findings ─+ ✗ 1  ! 5", user.text)


async def test_a_plan_shows_its_progress_and_folds_finished_phases(box):
    box.write("specs/001-cart/tasks.md", PLAN, when=NOW - 100)
    box.write("specs/001-cart/plan.md", "# Plan: Cart\n\nKeep the totals in cents.\n", when=NOW - 200)
    async with using(box) as user:
        assert "━━━━━━── 3/4" in user.text and re.search("▸ Phase 1: Setup +━+ 2/2", user.text)
        assert "Create the package" not in user.text
        await user.press("3 g enter")
        assert "Create the package" in user.text
        await user.press("o")
        assert "1 task " in user.text
        await user.press("escape F enter")
        assert "Keep the totals in cents" in user.text


async def test_runs_show_in_the_header_and_the_overview_and_ring_once_when_waiting(box):
    def hook(event):
        answer({"hook_event_name": event, "session_id": "one", "cwd": str(box.root), "tool_name": "Bash"})

    async with using(box, size=(130, 24), clock=time.time) as user:
        attention = Attention(0)
        hook("SessionStart")
        hook("UserPromptSubmit")
        await user.agent_writes("", "other.txt")
        assert "working" in user.text.splitlines()[0] and attention.news(user.app.snapshot) == []
        hook("PermissionRequest")
        await user.agent_writes("", "other.txt")
        assert [len(attention.news(user.app.snapshot)) for _ in range(2)] == [1, 0]
        await user.press("o")
        assert re.search("waiting .* no checkpoint yet", user.text)


async def test_with_no_client_installed_the_brief_says_why(box, monkeypatch):
    shop(box, DOUBTFUL)
    monkeypatch.setattr("lastgood.agents.launch.shutil.which", lambda _: None)
    async with using(box) as user:
        await user.press("r")
        assert "no agent can be started" in user.words


async def test_a_file_that_cannot_be_read_is_named_beside_one_that_can(box):
    box.write("CHECKPOINT.md", b"# caf\xe9\n", when=NOW - 500)
    box.write("HANDOFF.md", PLAIN, when=NOW - 100)
    async with using(box) as user:
        assert re.search("CHECKPOINT.md.*not UTF-8", user.words)


async def test_git_that_cannot_be_run_is_named(box, monkeypatch):
    shop(box, PLAIN)
    monkeypatch.setenv("PATH", str(box.home / "nothing"))
    async with using(box) as user:
        assert re.search("! .*git", user.text) and "READY" not in user.text


async def test_a_task_that_is_a_heading_shows_its_title_once_with_its_bar(box):
    tasks = (f"### T-{name}: Add {name}\n- [ ] Write {name}.py\n- [ ] Test it\n" for name in ("cart", "tax"))
    box.write("HANDOFF.md", "# Work\n## Next steps\n" + "".join(tasks))
    async with using(box) as user:
        assert user.text.count("Add tax") == 1 and re.search("Add tax .*0/2", user.text), user.text
