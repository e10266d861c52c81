from support.sandbox import LASTGOOD
from support.terminal import Terminal


def start(box, pace):
    (scratch := box.home / "scratch").mkdir()
    return Terminal([LASTGOOD, "demo", "--pace", pace], box.root, box.env | {"TMPDIR": str(scratch)})


def test_it_tells_the_whole_story_by_itself_and_cleans_up(box):
    with start(box, "0.1") as terminal:
        terminal.until("That is all", timeout=90)
        [back] = box.home.glob("scratch/*/shop-back-*")
        assert "cache" in (back.parent / "shop/auth/store.py").read_text()
        assert "def read" in (good := (back / "auth/store.py").read_text()) and "cache" not in good
        assert "and leave reads alone" in (checkpoint := (back / "HANDOFF.md").read_text())
        assert "— a revoked session stayed valid" in checkpoint and "9be01d2" not in checkpoint
        terminal.send("q")
        assert terminal.ended() == 0 and terminal.is_restored()
    assert not any((box.home / "scratch").iterdir()) and not box.store.exists()


def test_after_a_key_it_waits_for_the_viewer(box):
    with start(box, "0.4") as terminal:
        terminal.until("Next step")
        terminal.send("k")
        terminal.until("Your turn")
        terminal.send("e my way\r")
        terminal.until("` my way")
        terminal.until(lambda: "Press H" in terminal.text and "BLOCKED" in terminal.text)
        terminal.settle(0.6, most=0.6)  # longer than it would wait before pressing H itself
        assert "Press H" in terminal.text
