import os
import random
from pathlib import Path

from lastgood.history import pruning
from lastgood.history.store import Store
from lastgood.model.revision import Author, CodeStatus
from support.history import history, note, written


def add(store, path, data):
    return store.add_revision(Path(path), data, 0, None, Author.OTHER)


def test_a_file_keeps_its_newest_revisions_and_the_last_good_one(monkeypatch):
    monkeypatch.setattr(pruning, "MAX_REVISIONS", 3)
    store = Store()
    store.mark_last_good(Path("/a"), add(store, "/a", b"good"))
    for number in range(8):
        add(store, "/a", b"%d" % number)
    assert [store.content(one.id) for one in store.revisions(Path("/a"))] == [b"7", b"6", b"5", b"good"]


def test_at_the_size_limit_the_oldest_goes_first_whatever_its_path(monkeypatch):
    monkeypatch.setattr(pruning, "MAX_BYTES", 500_000)
    store, noise = Store(), random.Random(1)
    store.mark_last_good(Path("/good"), add(store, "/good", b"good"))
    added = [add(store, path, noise.randbytes(50_000)) for path in ["/z"] * 6 + ["/m", "/a"] * 4]
    kept = [number for number in added if store.content(number)]
    assert 5 < len(kept) < 10 and kept == added[-len(kept) :]
    assert store.content(1) == b"good" and os.path.getsize(store.path) < 600_000


def test_large_code_is_pruned_before_any_checkpoint_and_never_the_last_good(box, monkeypatch):
    monkeypatch.setattr(pruning, "MAX_BYTES", 470_000)
    box.commit("Start", {"app.py": "x = 1\n"})
    noise = random.Random(2)
    for number in range(7):
        box.write("model.bin", noise.randbytes(100_000))
        revision = written(box.root, note(f"Train round {number}"))
        if number == 1:
            history(box.root).mark_last_good(revision)
    whole, pruned = CodeStatus.WHOLE, CodeStatus.PRUNED
    assert [row.code for row in history(box.root).rows] == [
        whole,
        whole,
        pruned,
        pruned,
        pruned,
        whole,
        pruned,
    ]
    assert Store().value("SELECT count(*) FROM blobs") == 3
    assert "pruned" in box.run("diff", "1", "--code").stderr
