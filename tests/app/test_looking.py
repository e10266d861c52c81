"""Every action that only looks, and the screen at every size."""

import re
from importlib import import_module

import pytest
from rich.cells import cell_len
from rich.color import Color

import lastgood_themes
from lastgood_tui.actions import ACTIONS, MODULES
from lastgood_tui.attention import Attention
from support import inputs
from support.driving import agent_writes, shop, still_app, type_in
from support.samples import CAREFUL, DOUBTFUL, NOW, PLAIN

LONG = "## Next\n- go\n## Done\n" + "".join(f"- Added part `p{number}`\n" for number in range(100))


def under_cursor(app):
    return " ".join(
        line.partition("┃")[2].partition("│")[0].strip()
        for line in app.canvas.text.splitlines()
        if "┃" in line
    )


@pytest.fixture
def app(box):
    shop(box, DOUBTFUL)
    return still_app(box)


async def test_the_first_screen_answers_the_questions(app):
    async with app.run_test(size=(60, 24)):
        for part in (
            "Switch the write path",
            "Two admin routes",
            "no evidence",
            "no commit 9be01d2",
            "BLOCKED  ✗ 1  ! 2",
            "4 Goal",
        ):
            assert part in app.canvas.text


@pytest.mark.parametrize(
    ("keys", "entry"),
    [
        ("j", "Delete the legacy"),
        ("down up", "Switch"),
        ("G", "Delete"),
        ("G g", "Switch"),
        ("tab", "Two admin"),
        ("shift+tab", "Updated"),
        ("4", "Keep sessions"),
        ("5", "SQLite"),
        ("6", "Signed"),
        ("7", "How long"),
        ("8 1", "Switch"),
        ("n", "Staging"),
        ("n n", "Session table"),
        ("n n n n", "Staging"),
        ("N", "Cookie shim"),
        ("! enter", "Cookie shim"),
    ],
)
async def test_moving(app, keys, entry):
    async with app.run_test(size=(60, 24)) as pilot:
        await pilot.press(*keys.split())
        assert entry in under_cursor(app)


async def test_search_filter_and_zoom_each_end_with_escape(app):
    async with app.run_test(size=(60, 24)) as pilot:
        whole = app.canvas.text
        await type_in(pilot, "/legacy")
        await pilot.press("enter")
        assert app.canvas.text.count("legacy") == 3 and "Session table" not in app.canvas.text
        await pilot.press("escape", "f")
        assert "Session table" in app.canvas.text and "Two admin" not in app.canvas.text
        await pilot.press("escape", "3", "z")
        assert app.canvas.text.count("╭") == 1 and "Read path" in app.canvas.text
        await pilot.press("escape")
        assert app.canvas.text.count("╭") == whole.count("╭")


async def test_details_and_the_raw_view(app):
    async with app.run_test(size=(80, 30)) as pilot:
        await pilot.press("3", "g", "j", "enter")
        assert "return SESSIONS.get" in app.canvas.text and "Dated 2026-03-09" in app.canvas.text
        await pilot.press("escape", "v", "g")
        assert " 1 # Migrate auth" in app.canvas.text


async def test_a_reload_moves_neither_cursor_nor_view(box):
    box.write("HANDOFF.md", LONG)
    app = still_app(box)
    async with app.run_test(size=(60, 24)) as pilot:
        await pilot.press("3", "pagedown", "pagedown", "pagedown", "pageup")
        entry, view = under_cursor(app), app.canvas.text.splitlines()[6:-2]
        await agent_writes(app, box, LONG.replace("## Done\n", "## Done\n- New one\n- And two\n"))
        assert (under_cursor(app), app.canvas.text.splitlines()[6:-2]) == (entry, view) and "p0 " not in view[
            0
        ]
        await agent_writes(app, box, LONG.replace(f"`{entry.split()[-1]}`", f"`{entry.split()[-1]}` again"))
        assert under_cursor(app).endswith(f"{entry.split()[-1]} again")


async def test_changes_are_marked_until_seen(box):
    box.write("HANDOFF.md", PLAIN)
    app = still_app(box)
    async with app.run_test(size=(60, 24)) as pilot:
        await agent_writes(app, box, PLAIN.replace("- Write the guide\n", "") + "- Tuned `cache`\n")
        assert re.search(r"│- +Write the guide", app.canvas.text) and "│+ ✓ Tuned cache" in app.canvas.text
        await pilot.press("m")
        assert "Write the guide" not in app.canvas.text and "│  ✓ Tuned cache" in app.canvas.text


async def test_it_follows_the_newest_write_until_one_is_picked(box):
    for name in ("auth", "billing"):
        box.write(f"handoff-{name}.md", PLAIN.replace("Task", f"Do {name} work"), when=NOW - 100)
    box.write(
        "handoff-search.md",
        PLAIN.replace("Task", "Do search work") + "## Open\n- Which index?\n",
        when=NOW - 200,
    )
    app = still_app(box)
    async with app.run_test(size=(80, 24)) as pilot:
        await agent_writes(
            app, box, PLAIN.replace("Task", "Do billing work") + "- `x` too\n", "handoff-billing.md"
        )
        assert "Do billing work" in app.canvas.text
        await pilot.press("o")
        assert "Do search work" in under_cursor(app) and "question waiting" in app.canvas.text
        await type_in(pilot, "/ath")
        await pilot.press("enter")
        await agent_writes(app, box, PLAIN.replace("Task", "Do billing work"), "handoff-billing.md")
        assert "Do auth work" in app.canvas.text


async def test_attention_is_asked_for_once(box):
    box.write("HANDOFF.md", PLAIN + "## Open\n- Old question?\n", when=NOW - 100)
    app, attention = still_app(box), Attention(NOW)
    async with app.run_test():
        assert attention.news(app.board.snapshot.views) == []
        for expected in (
            ["a question waits: Which index?", "an approval waits: Awaiting approval to drop it"],
            [],
        ):
            await agent_writes(
                app,
                box,
                box.read().partition("- Which")[0] + "- Which index?\n- Awaiting approval to drop it\n",
            )
            assert attention.news(app.board.snapshot.views) == expected


async def test_it_says_when_the_code_has_moved_far(box):
    box.commit("Start", {"HANDOFF.md": PLAIN})
    for number in range(6):
        box.commit("More", {f"src/{number}.py": ""})
    app = still_app(box)
    async with app.run_test():
        assert "the code has moved on since: 6 commits, 6 files" in app.canvas.text


@pytest.mark.parametrize("size", [(40, 12), (41, 13), (60, 24), (99, 15), (100, 30), (160, 45), (250, 70)])
async def test_every_screen_fits_every_size(box, size):
    odd = (
        "- 日本語の長い文章、" * 9
        + "\n- "
        + "very/long/path/" * 12
        + "x.py 🚀 ⚠️ 👩‍💻\n\n| a | b |\n|-|-|\n| 1 | 二 |\n\n```\n\tcode\n```\n"
    )
    box.write("handoff-other.md", PLAIN, when=NOW)
    box.write("HANDOFF.md", inputs.checkpoint(3000).replace("## Done\n", f"## Done\n{odd}"))
    app = still_app(box)
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.resize_terminal(*size)
        assert "STEPMARK" in app.canvas.text
        for key in [
            "3",
            "g",
            "j",
            "enter",
            "escape",
            "8",
            "z",
            "z",
            *(key for screen in "?Hrov!se" for key in (screen, "escape")),
        ]:
            await pilot.press(key)
            assert len(app.canvas.lines) == size[1], key
            assert max(cell_len("".join(text for text, _ in line)) for line in app.canvas.lines) <= size[0], (
                key
            )
            assert app.canvas.text.count("╰") >= 1


@pytest.mark.parametrize("content", [None, b"\xff", b"# Only a title\n"])
async def test_with_nothing_to_act_on_every_action_says_why(box, content):
    if content:
        box.write("HANDOFF.md", content)
    app = still_app(box)
    async with app.run_test() as pilot:
        for name in ACTIONS.keys() - {"quit", "suspend"}:
            await app.do(lambda name=name: app.board.act(name))
            await pilot.press("escape")
        await pilot.press("d")
        assert re.search("no checkpoint yet|cannot be read|no entry here", app.canvas.text)
        await pilot.press("%")
        assert "% does nothing" in app.canvas.text
    assert content is None or (box.root / "HANDOFF.md").read_bytes() == content


async def test_every_action_has_a_handler_and_is_in_help_and_the_palette(app):
    async with app.run_test(size=(100, 100)) as pilot:
        await pilot.press("?")
        helped = app.canvas.text
        await pilot.press("escape", "ctrl+p")
        for name, action in ACTIONS.items():
            assert name.startswith("pane_") or hasattr(
                import_module(f"lastgood_tui.handlers.{MODULES[name]}"), name
            )
            assert action.title in helped and action.title in app.canvas.text


async def test_keys_can_be_remapped_and_a_bad_setting_names_its_file_and_key(box):
    box.write("HANDOFF.md", CAREFUL)
    box.write("../.config/lastgood/config.toml", 'theme = "mine"\nalert = 3\n[keys]\ndown = "d"\nfly = "f"\n')
    box.write("../.config/lastgood/themes/mine.toml", 'accent = "#ff00ff"\ntext = "reddish"\n')
    app = still_app(box)
    async with app.run_test(size=(200, 40)) as pilot:
        await pilot.press("d")
        assert "Delete the legacy" in under_cursor(app) and box.read() == CAREFUL
        for problem in ("config.toml: alert:", "config.toml: keys.fly:", "mine.toml: text:"):
            assert problem in app.canvas.text
        assert app.colours["accent"] == "#ff00ff"


async def test_a_chosen_theme_is_remembered_and_no_color_wins(box, monkeypatch):
    async with still_app(box).run_test() as pilot:
        await type_in(pilot, "T/light")
        await pilot.press("enter")
    assert still_app(box).theme_name == "light"
    monkeypatch.setenv("NO_COLOR", "1")
    assert set(still_app(box).colours.values()) == {"default", ""}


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
    app = still_app(box)
    async with app.run_test(size=(60, 24)) as pilot:
        assert "no evidence" in app.canvas.text and words[-1] not in app.canvas.text
        seen = ""
        for key in "3jjjj":
            await pilot.press(key)
            seen += app.canvas.text
        assert [word for word in words if word not in seen] == []


async def test_a_blank_step_says_how_to_set_one(box):
    shop(box, "# State\n## Done\n- Added `a.py`\n## Pending todos\nNone yet.\n")
    app = still_app(box)
    async with app.run_test(size=(60, 24)):
        assert "No next step. Press e" in app.canvas.text
        assert "None yet." in under_cursor(app)


@pytest.mark.parametrize(
    ("text", "keys", "shown"),
    [
        ("## Next\nOnly if Ana approves:\n\n1. Drop it\n", "", r"· Only if Ana approves: +│\n┃ +→ Drop it"),
        ("## Next\n- Go\n\nIt must not add:\n- routing\n", "", r"│  · It must not add: +│\n│    · routing"),
        (
            "## Done\n| Fix | Built | Live |\n|-|-|-|\n| " + "Long " * 12 + "| yes | no |\n",
            "",
            "Built: yes │ Live: no",
        ),
        ("## Done\n- Login fixed\n- Cart fixed\n", "!", r"2  Login fixed +│\n│ +3  Cart fixed"),
        ("## Done\n- Fixed in `retry()`\n", "3 enter", r"followed up by `retry\(\)`"),
        ("## Done\n- Mode: **on** now\n- Other\n", "slash e colon space o n", r"Mode: on now +│\n╰"),
        ("## Done\n- 42 tests passed" + ", and more" * 150 + "\n", "", "│  … no date"),
    ],
)
async def test_an_entry_is_shown_with_what_explains_it(box, text, keys, shown):
    shop(box, text)
    app = still_app(box)
    async with app.run_test(size=(60, 24)) as pilot:
        await pilot.press(*keys.split())
        assert re.search(shown, app.canvas.text), app.canvas.text
