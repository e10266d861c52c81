from lastgood.history.changes import changes, word_changes
from support.samples import CAREFUL, inspect, of_rule, parse


def diff(old, new):
    return [(change.kind, (change.new or change.old).text) for change in changes(parse(old), parse(new))]


def test_changes_are_by_meaning():
    old = "## Next\n- Add the retry budget\n- [ ] Write the guide\n- Ask Ana\n## Done\n- Parser reads nested tables\n"
    new = "## Done\n* Added the retry budget\n* Parser now reads nested tables\n\n## Next\n- [x] Write the guide\n- Ship\n"
    assert diff(old, new) == [
        ("moved", "Added the retry budget"),
        ("reworded", "Parser now reads nested tables"),
        ("ticked", "Write the guide"),
        ("added", "Ship"),
        ("removed", "Ask Ana"),
    ]


def test_order_wrapping_and_line_ends_are_no_change():
    assert diff("## Done\n- one two\n- three\n", "## Done\r\n* three\r\n* one\r\n  two\r\n") == []


def test_a_log_that_grows_removes_nothing():
    old = "## 2026-03-01\nDone: one\n## 2026-03-02\nDone: two\n"
    assert diff(old, old + "## 2026-03-03\nNext: three\n") == [("added", "three")]


def test_words():
    assert list(word_changes("keep the old path", "keep the new path")) == [
        (" ", "keep the "),
        ("-", "old "),
        ("+", "new "),
        (" ", "path "),
    ]


def test_an_entrys_age_survives_rewording_and_reordering(box):
    box.write("HANDOFF.md", "## Watch out\n- The cache is shared between tenants\n", when=1000)
    inspect(box, seen=True)
    box.write("HANDOFF.md", "## Watch out\n- New\n- The cache is still shared between tenants\n", when=5000)
    report = inspect(box, seen=True)
    sightings = [report.facts.memory.sightings[entry.key] for entry in report.checkpoint.entries]
    assert [(seen.born, seen.worded) for seen in sightings] == [(5000, 5000), (1000, 5000)]


def test_rules_on_the_last_revision(box):
    box.write("HANDOFF.md", CAREFUL)
    inspect(box, seen=True)
    added = "- Added the session table in `src/store.py:2`\n"
    box.write(
        "HANDOFF.md",
        CAREFUL.replace("- Two admin routes still use the legacy handler\n", "")
        .replace(added, "")
        .replace("2. Delete", f"{added}2. Delete")
        .replace("Keep sessions on the server, without logging anyone out", "Redesign billing"),
    )
    for seen in (False, True):
        report = inspect(box, seen=seen)
        assert "Two admin routes" in of_rule(report, "dropped-warning")[0].message
        assert of_rule(report, "reopened") and "Keep sessions" in of_rule(report, "goal-changed")[0].message
