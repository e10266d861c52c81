"""Every action that only looks, and the screen at every size."""

import re

import pytest
from rich.cells import cell_len
from rich.color import Color

import lastgood_themes
from lastgood_tui.actions import ACTIONS
from lastgood_tui.attention import Attention
from support import inputs
from support.driving import shop, still_app, using
from support.samples import CAREFUL, DOUBTFUL, NOW, PLAIN

LONG = "## Next\n- go\n## Done\n" + "".join(f"- Added part `p{number}`\n" for number in range(100))


@pytest.fixture
def doubtful(box):
    shop(box, DOUBTFUL)


async def test_the_first_screen_answers_the_questions(box, doubtful):
    async with using(box) as user:
        for part in (
            "Switch the write path",
            "Two admin routes",
            "no evidence",
            "no commit 9be01d2",
            "BLOCKED  ✗ 1  ! 2",
            "4 Goal",
            "How long should a session last?",
        ):
            assert part in user.text


MOVES = (
    ("j", "Delete the legacy"),
    ("down up", "Switch"),
    ("G", "Delete"),
    ("G g", "Switch"),
    ("tab", "Staging"),
    ("shift+tab", "Updated"),
    ("4", "Keep sessions"),
    ("5", "SQLite"),
    ("6", "Signed"),
    ("7", "How long"),
    ("8 1", "Switch"),
    ("n", "Staging"),
    ("n n", "Cookie shim"),
    ("n n n n", "Staging"),
    ("N", "Session table"),
    ("! enter", "Cookie shim"),
)


async def test_moving(box, doubtful):
    async with using(box) as user:
        for keys, entry in MOVES:
            await user.press(f"1 g {keys}")
            assert entry in user.selected, keys


async def test_search_filter_and_zoom_each_end_with_escape(box, doubtful):
    async with using(box) as user:
        whole = user.text
        await user.type("/legacy")
        await user.press("enter")
        assert user.text.count("legacy") == 3 and "Session table" not in user.text
        await user.press("escape f")
        assert "Session table" in user.text and "Two admin" not in user.text
        await user.press("escape 3 z")
        assert user.text.count("╭") == 1 and "Read path" in user.text
        await user.press("escape")
        assert user.text.count("╭") == whole.count("╭")


async def test_the_details_fill_when_the_terminal_becomes_wide(box, doubtful):
    async with using(box) as user:
        await user.resize((120, 30))
        assert "It is the step because" in user.text


async def test_details_and_the_raw_view(box, doubtful):
    async with using(box, size=(80, 30)) as user:
        await user.press("3 g j j j enter")
        assert "return SESSIONS.get" in user.text and "Dated 2026-03-09" in user.text
        await user.press("escape v g")
        assert " 1 # Migrate auth" in user.text


async def test_a_reload_moves_neither_cursor_nor_view(box):
    box.write("HANDOFF.md", LONG)
    async with using(box) as user:
        await user.press("3 pagedown pagedown pagedown pageup")
        entry, view = user.selected, user.text.splitlines()[6:-2]
        await user.agent_writes(LONG.replace("## Done\n", "## Done\n- New one\n- And two\n"))
        assert (user.selected, user.text.splitlines()[6:-2]) == (entry, view) and "p0 " not in view[0]
        await user.agent_writes(LONG.replace(f"`{entry.split()[-1]}`", f"`{entry.split()[-1]}` again"))
        assert user.selected.endswith(f"{entry.split()[-1]} again")


async def test_a_reload_leaves_the_steps_where_the_wheel_put_them(box):
    text = "## Next\n" + "".join(f"- Do part {number}\n" for number in range(60))
    box.write("HANDOFF.md", text)
    async with using(box) as user:
        user.app.focused.scroll_lines(30)
        await user.agent_writes(text + "- Do the rest\n")
        assert "part 30" in user.text and "part 0" not in user.text


async def test_changes_are_marked_until_seen(box):
    box.write("HANDOFF.md", PLAIN)
    async with using(box) as user:
        await user.agent_writes(PLAIN.replace("- Write the guide\n", "") + "- Tuned `cache`\n")
        assert re.search(r"│ - Write the guide", user.text) and "│+› Tuned cache" in user.text
        await user.press("m")
        assert "Write the guide" not in user.text and "│ › Tuned cache" in user.text


async def test_it_follows_the_newest_write_until_one_is_picked(box):
    for name in ("auth", "billing"):
        box.write(f"handoff-{name}.md", PLAIN.replace("Task", f"Do {name} work"), when=NOW - 100)
    box.write(
        "handoff-search.md",
        PLAIN.replace("Task", "Do search work") + "## Open\n- Which index?\n",
        when=NOW - 200,
    )
    async with using(box, size=(80, 24)) as user:
        await user.agent_writes(
            PLAIN.replace("Task", "Do billing work") + "- `x` too\n", "handoff-billing.md"
        )
        assert "Do billing work" in user.text
        await user.press("o")
        assert "Do search work" in user.selected and "question waiting" in user.text
        await user.type("/Auth do")
        await user.press("enter enter")
        await user.agent_writes(PLAIN.replace("Task", "Do billing work"), "handoff-billing.md")
        assert "Do auth work" in user.text


async def test_attention_is_asked_for_once(box):
    box.write("HANDOFF.md", PLAIN + "## Open\n- Old question?\n", when=NOW - 100)
    attention = Attention(NOW)
    async with using(box) as user:
        assert attention.news(user.app.snapshot) == []
        for expected in (
            ["a question waits: Which index?", "an approval waits: Awaiting approval to drop it"],
            [],
        ):
            await user.agent_writes(
                box.read().partition("- Which")[0] + "- Which index?\n- Awaiting approval to drop it\n",
            )
            assert attention.news(user.app.snapshot) == expected


async def test_every_screen_fits_every_size(box):
    odd = (
        "- 日本語の長い文章、" * 9
        + "\n- "
        + "very/long/path/" * 12
        + "x.py 🚀 ⚠️ 👩‍💻\n\n| a | b |\n|-|-|\n| 1 | 二 |\n\n```\n\tcode\n```\n"
    )
    box.write("handoff-other.md", PLAIN, when=NOW)
    box.write("HANDOFF.md", inputs.checkpoint(3000).replace("## Done\n", f"## Done\n{odd}"))
    async with using(box, size=(80, 24)) as user:
        for size in ((40, 12), (110, 15)):  # the least of each layout; the snapshots have the usual sizes
            await user.resize(size)
            await user.press("1")
            assert "STEPMARK" in user.text
            for keys in ("3 g j", "enter", "8 z", *"?Hrov!se"):
                await user.press(keys)
                lines = user.text.split("\n")
                assert len(lines) == size[1] and max(map(cell_len, lines)) <= size[0], keys
                assert "╰" in user.text
                await user.press("escape")
        await user.resize((250, 70))
        assert "STEPMARK" in user.text and user.text.splitlines()[-2].count("╰") == 2


@pytest.mark.parametrize("content", [None, b"\xff", b"# Only a title\n"])
async def test_with_nothing_to_act_on_every_action_says_why(box, content):
    if content:
        box.write("HANDOFF.md", content)
    async with using(box) as user:
        for name in ACTIONS.keys() - {"quit", "suspend"}:
            await user.app.run_on_board(name)
            if user.app.screen is not user.app.board:
                await user.press("escape")
        await user.press("d")
        assert re.search("no checkpoint yet|cannot be read|no entry here", user.text)
        await user.press("%")
        assert "% does nothing" in user.text
    assert content is None or (box.root / "HANDOFF.md").read_bytes() == content


async def test_every_action_has_a_method_and_is_in_help_and_the_palette(box, doubtful):
    async with using(box, size=(100, 100)) as user:
        await user.press("?")
        commands = " ".join(command.title for command in user.app.get_system_commands(user.app.board))
        for name, action in ACTIONS.items():
            owner, _, call = (action.call or name).partition("(")[0].rpartition(".")
            owners = {"": user.app.board, "app": user.app, "focused": user.app.board.focused}
            assert hasattr(owners[owner], f"action_{call}")
            assert action.title in user.text and (action.title in commands or name == "palette")


async def test_keys_can_be_remapped_and_a_bad_setting_names_its_file_and_key(box):
    box.write("HANDOFF.md", CAREFUL)
    box.write("../.config/lastgood/config.toml", 'theme = "mine"\nalert = 3\n[keys]\ndown = "d"\nfly = "f"\n')
    box.write("../.config/lastgood/themes/mine.toml", 'accent = "#ff00ff"\ntext = "reddish"\n')
    async with using(box, size=(200, 40)) as user:
        await user.press("d")
        assert "Delete the legacy" in user.selected and box.read() == CAREFUL
        for problem in ("config.toml: alert:", "config.toml: keys.fly:", "mine.toml: text:"):
            assert problem in user.text
        assert user.app.colours.colours["accent"] == "#ff00ff"


async def test_a_chosen_theme_is_remembered_and_no_color_wins(box, monkeypatch):
    async with using(box) as user:
        await user.press("T j j j enter")
    assert still_app(box).colours.name == "light"
    monkeypatch.setenv("NO_COLOR", "1")
    assert set(still_app(box).colours.colours.values()) == {"default", ""}


def luminance(colour):
    parts = [part / 255 for part in Color.parse(colour).get_truecolor()]
    linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize(
    ("name", "least"), [("dark", 4.5), ("light", 4.5), ("colour-blind", 4.5), ("high-contrast", 7)]
)
def test_text_contrast(name, least):
    theme, problems = lastgood_themes.load(name)
    assert problems == []
    for front in theme.keys() - {"background", "selection", "border"}:
        for back in ("background", "selection"):
            darker, lighter = sorted((luminance(theme[front]), luminance(theme[back])))
            assert (lighter + 0.05) / (darker + 0.05) >= least, (front, back)


async def test_an_entry_taller_than_its_pane_shows_its_reason_and_can_be_read_to_the_end(box):
    words = [f"word{number}x" for number in range(200)]
    shop(box, f"Updated: 2026-03-09\n## Next\n- Ship src/store.py\n## Done\n- Deployed {' '.join(words)}\n")
    async with using(box) as user:
        assert "no evidence" in user.text and words[-1] not in user.text
        await user.press("3")
        assert "no evidence" in user.selected
        seen = ""
        for key in ("enter", "pagedown", "pagedown"):
            await user.press(key)
            seen += user.text
        assert [word for word in words if word not in seen] == []


async def test_a_blank_step_says_how_to_set_one(box):
    shop(box, "# State\n## Done\n- Added `a.py`\n## Pending todos\nNone yet.\n")
    async with using(box) as user:
        assert "No next step. Press e" in user.text


@pytest.mark.parametrize(
    ("text", "keys", "shown"),
    [
        ("## Next\nOnly if Ana approves:\n\n1. Drop it\n", "", r"· Only if Ana approves: +│\n│┃ +→ Drop it"),
        ("## Next\n- Go\n\nIt must not add:\n- routing\n", "", r"│ · It must not add: +│\n│   · routing"),
        (
            "## Done\n| Fix | Built | Live |\n|-|-|-|\n| " + "Long " * 12 + "| yes | no |\n",
            "",
            "Built: yes │ Live: no",
        ),
        (
            "## Done\n- Login fixed\n- Cart fixed\n",
            "! j",
            r"(?s)! Login fixed +│\n│┃ +no evidence.*! Cart fixed",
        ),
        ("## Done\n- Fixed in src/store.py\n", "3 enter", "(?s)◆ found: all that it.*read as a claim"),
        (
            "## Done\n- Fixed in src/gone.py\n",
            "3 enter",
            "not found in the repository: src/gone.py",
        ),
        ("## Next\n- Go:\n  - a\n  - b\n  - last\n## Done\n" + "- Part fixed\n" * 30, "", "· last"),
        ("## Done\n- Mode: **on** now\n- Other\n", "/ e : space o n", r"(?s)Mode: on now(?!.*Other)"),
        ("## Done\n- Landed in 9be01d2" + ", and more" * 150 + "\n", "3", r"…[ │┃\n]+no commit 9be01d2"),
    ],
)
async def test_an_entry_is_shown_with_what_explains_it(box, text, keys, shown):
    shop(box, text)
    async with using(box) as user:
        await user.press(keys)
        assert re.search(shown, user.text), user.text


async def test_any_key_pins_the_view(box):
    box.write("handoff-b.md", PLAIN.replace("Task", "Do billing work"), when=NOW - 200)
    box.write("handoff-a.md", PLAIN.replace("Task", "Do auth work"), when=NOW - 100)
    async with using(box) as user:
        await user.press("%")
        await user.agent_writes(box.read("handoff-b.md") + "- `x` too\n", "handoff-b.md")
        assert "Do auth work" in user.text


async def test_a_key_after_the_selected_entry_was_removed_does_not_hit_its_neighbour(box):
    box.write("HANDOFF.md", LONG)
    async with using(box) as user:
        await user.press("3 j")
        await user.agent_writes(theirs := LONG.replace("- Added part `p1`\n", ""))
        await user.press("d")
        assert box.read() == theirs and "no entry here" in user.text


async def test_untrusted_text_stays_text_on_every_screen(box):
    odd = "[bold]x[/a/path] [@click=app.quit]y \x1b]0;z\x07 \u202e"
    box.write("HANDOFF.md", f"# {odd}\n## Next\n- Go {odd}\n## Done\n- Fixed {odd}\n## Open\n- {odd}?\n")
    async with using(box, size=(120, 30)) as user:
        for keys in ("", "enter", "v", "o", "H", "!", "r", "e", "Q", "3 c", "/ ["):
            await user.press(keys)
            assert "[bold]x[/a/path]" in user.text and not re.search("[\x1b\x07\u202e]", user.text), keys
            await user.press("escape")


async def test_text_selected_with_the_mouse_is_copied(box, doubtful):
    async with using(box) as user:
        y, line = next((y, line) for y, line in enumerate(user.text.splitlines()) if "admin" in line)
        x = line.index("admin")
        await user.pilot.mouse_down(offset=(x, y))
        await user.pilot.hover(offset=(x + 11, y))
        await user.pilot.mouse_up(offset=(x + 11, y))
        await user.wait()
        assert user.app.clipboard == "admin routes"


async def test_a_reload_leaves_each_pane_in_its_column(box):
    text = LONG.replace("- go\n", "".join(f"- Step {number}\n" for number in range(60)))
    box.write("HANDOFF.md", text)
    async with using(box, size=(160, 45)) as user:
        await user.press("3 j")
        before = user.app.focused.region.x, user.selected
        await user.agent_writes(text + "## Goal\n- Ship it\n")
        assert before[0] > 0 and (user.app.focused.region.x, user.selected) == before


async def test_news_of_the_file_does_not_undo_a_click_that_has_just_moved_the_focus(box):
    box.write("HANDOFF.md", "## Next\n- Ship it\n## Done\n- Added `a.py`\n")
    async with using(box) as user:
        board = user.app.board
        board.set_focus(board.panes.panes[3])
        user.app.take_snapshot()
        await user.wait()
        assert "Added a.py" in user.selected
