from pathlib import Path

import pytest

from lastgood.interpret.reader import read
from lastgood.model.checkpoint import ReadingHints
from support.samples import parse

STEPS = "## Next\n- go\n"


@pytest.mark.parametrize(
    ("header", "iso"),
    [
        ("Date: 2026-03-09", "2026-03-09"),
        ("**Last updated:** 2026-03-09T14:05:00Z", "2026-03-09T14:05:00+00:00"),
        ("_Generated: 2026-03-09 14:05 JST_", "2026-03-09T14:05+09:00"),
        ("Updated: 2026/3/9 2:05 PM -05:00", "2026-03-09T14:05-05:00"),
        ("> Last updated: March 9th, 2026", "2026-03-09"),
        ("Fecha: 9 de marzo de 2026", "2026-03-09"),
        ("Datum: 09.03.2026", "2026-03-09"),
        ("Date: 25/03/2026", "2026-03-25"),
        ("Date: 03/25/2026", "2026-03-25"),
        ("日期：2026年3月9日", "2026-03-09"),
        ("# Handoff — 2026-03-09", "2026-03-09"),
        ("---\ncreated: 2026-01-01\nupdated: 2026-03-09\n---", "2026-03-09"),
        ("Updated: Mon Mar  9 14:05:00 UTC 2026", "2026-03-09T14:05:00+00:00"),
        ("_Last updated 2026-03-09_", "2026-03-09"),
        ("---\nlastUpdated: 1773065100000\n---", "2026-03-09T14:05:00+00:00"),
        pytest.param(
            "Last updated: 2026-03-09, " + "after a long night " * 40, "2026-03-09", id="long paragraph"
        ),
        ("# Handoff — 2026-03-08/09", "2026-03-09"),
        ("Date: March 8-9, 2026", "2026-03-09"),
        ("**Paused:** 2026-03-09", "2026-03-09"),
        ("_Paused Monday 9 Mar 2026, 23:10._", "2026-03-09T23:10"),
        ("Updated: Mar 9, 2026 @ 9:45 AM EST", "2026-03-09T09:45-05:00"),
        ("更新: 2026年3月9日(月) 18:00 JST", "2026-03-09T18:00+09:00"),
        ("[HANDOFF] Overseer — 2026-03-09T19:07Z", "2026-03-09T19:07+00:00"),
        ("[2026-03-08 22:10] Added the lexer\n[2026-03-09 06:02] Added the parser", "2026-03-09T06:02"),
        ("_Session closed 2026-03-09 23:10. Replaces the last note._", "2026-03-09T23:10"),
        ("Snapshot taken 2026-03-09", "2026-03-09"),
        ("`2026-03-09` · `feat/x`", "2026-03-09"),
        ("The session expires 2026-03-09", None),
        ("**Date:** 8-9 mars 2026", "2026-03-09"),
        ("📅 9th March 2026", "2026-03-09"),
        ("Last updated by Ana: 2026-03-09", "2026-03-09"),
        ("2026-03-09\n\n- 2026-04-10: customer demo", "2026-03-09"),
        ("Previous session: 2026-03-09", None),
        ("Status: waiting until 2026-03-09", None),
        ("Deadline: 2026-03-09", None),
        ("We may bump to 1.2.3 in May 2026, or on 2026-03-09.", None),
        ("See docs/2026-03-09-plan.md", None),
        ("Date: 2026-13-45", None),
    ],
)
def test_the_date_a_file_states(header, iso):
    stamp = parse(f"{header}\n\n{STEPS}").stamp
    assert (stamp and stamp.iso) == iso


def test_day_and_month_are_never_guessed():
    checkpoint = parse(f"Date: 03/04/2026\n\n{STEPS}")
    assert (checkpoint.stamp, checkpoint.unclear_date) == (None, (1, "03/04/2026"))


def test_a_name_dates_its_file():
    assert parse(STEPS, "handoffs/20260309-auth.md").next_step.stamp.iso == "2026-03-09"


def test_dates_come_from_above_and_never_from_a_sibling():
    text = "Date: 2026-03-01\n\n## Done\n- one (checked 2026-03-05)\n  - inside\n- two\n## Evidence (2026-03-03)\n- three\n"
    dates = {entry.text[:3]: entry.stamp.iso for entry in parse(text).entries[1:]}
    assert dates == {"one": "2026-03-05", "ins": "2026-03-05", "two": "2026-03-01", "thr": "2026-03-03"}
    assert parse("## Done\n- 2026-03-05 one\n- two\n").entries[1].stamp is None


LOGS = {
    "headings": lambda day, step: f"## 2026-03-0{day}\n### Done\n- work {day}\n### Next\n- {step}\n",
    "flat headings": lambda day, step: f"## 2026-03-0{day}\n## Done\n- work {day}\n## Next\n- {step}\n",
    "banners": lambda day, step: (
        f"--- Session {day} ---\nDate: 2026-03-0{day}\nDone: work {day}\nNext: {step}\n"
    ),
    "date lines": lambda day, step: f"Date: 2026-03-0{day}\nDone: work {day}\nNext: {step}\n\n",
    "same title": lambda day, step: f"## Checkpoint\nDate: 2026-03-0{day}\nDone: work {day}\nNext: {step}\n",
}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("style", LOGS)
def test_the_newest_checkpoint_of_a_log_is_current(style, order):
    parts = [LOGS[style](1, "old"), LOGS[style](2, "older"), LOGS[style](3, "new")][::order]
    log = parse("# Log\n\nGoal: ship it\n\n" + "".join(parts))
    current = [entry.text for entry in log.entries if entry.current and entry.role != "notes"]
    assert (current, log.stamp.iso) == (["ship it", "work 3", "new"], "2026-03-03")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", "date: 2026-03-01\nnext: old\n---\ndate: 2026-03-03\nnext: new\n"),
        ("a.json", '[{"date": "2026-03-03", "next": "new"}, {"date": "2026-03-01", "next": "old"}]'),
        (
            "a.toml",
            '[[checkpoint]]\ndate = 2026-03-01\nnext = "old"\n[[checkpoint]]\ndate = 2026-03-03\nnext = "new"\n',
        ),
    ],
)
def test_structured_logs(name, text):
    log = parse(text, name)
    assert (log.next_step.text, log.stamp.iso) == ("new", "2026-03-03")


def test_a_goal_stated_once_in_a_log_still_stands():
    log = parse("## 2026-03-01\nGoal: ship it\nNext: old\n## 2026-03-02\nNext: new\n")
    assert [entry.text for entry in log.entries if entry.current] == ["ship it", "new"]


def test_a_row_is_dated_by_its_first_date_and_not_by_its_expiry():
    (entry,) = parse("## Evidence\n| schema | 2026-03-09 | 30d | 2026-04-08 |\n").entries
    assert entry.stamp.iso == "2026-03-09"


def test_of_two_dates_in_a_footer_the_update_counts():
    text = "# Handoff\n## Notes\n- one\n\n---\n*Created 2026-06-23 by a script. Last updated 2026-06-26.*\n"
    assert parse(text).stamp.iso == "2026-06-26"


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize(
    "headings",
    [
        ("2027-01-04T11:00Z", "2027-01-04T08:00-05:00"),
        ("31/12/2026", "04/01/2027"),
        ("12/31/2026", "01/04/2027"),
        ("13/02/2027", "11/03/2027", "01/04/2027"),
        ("Jan 3", "Jan 4"),
        ("11:30", "1:30"),
        ("23:30", "00:45"),
        ("9:15 AM", "2:30 PM"),
        ("2027-01-04 (session 1)", "2027-01-04 (session 2)"),
        ("Session 2 (2027-01-02)", "Session 3"),
        ("第2次会话", "第3次会话"),
        ("セッション2", "セッション3"),
        ("30 December", "2 January"),
        ("09:00", "11:00", "13:00"),
        ("2027-01-04 (morning)", "2027-01-04 (afternoon)", "2027-01-04 (evening)"),
    ],
    ids=lambda headings: headings[0],
)
def test_a_log_is_ordered_by_whatever_its_headings_say_of_time(headings, order):
    parts = [f"## {heading}\n- Added a.py\n\nNext: step {at}\n" for at, heading in enumerate(headings, 1)]
    assert parse("# Log\n" + "".join(parts[::order])).next_step.text == f"step {len(headings)}"


def test_a_log_without_a_title_goes_by_its_newest_heading():
    assert parse("## 2026-03-08: lexer\n- a\n## 2026-03-09: parser\n- b\n").title == "2026-03-09: parser"


@pytest.mark.parametrize("first", ["(afternoon)", "— migration part 1", "— night mode"])
def test_a_word_of_time_on_one_side_orders_nothing(first):
    text = f"# Log\n## 2026-03-09 {first}\nNext: old\n## 2026-03-09 — login\nNext: new\n"
    assert parse(text).next_step.text == "new"


@pytest.mark.parametrize(
    ("below", "iso"),
    [
        ("checked 2026-03-09", "2026-03-09"),
        ("**Last verified:** 2026-03-09 14:00 UTC", "2026-03-09T14:00+00:00"),
        ("expires 2026-03-09", None),
        ("checked 2026-03-09 that the old build stopped", None),
    ],
)
def test_a_sub_item_that_is_only_a_date_dates_its_parent(below, iso):
    first, *_, sibling = parse(f"## State\n- Staging is up\n  - {below}\n- Production is up\n").entries
    assert (first.stamp and first.stamp.iso, sibling.stamp) == (iso, None)


SAME_DAY = "## 2026-03-09 — taxes\nNext: top\n## 2026-03-09 — totals\nNext: bottom\n"


@pytest.mark.parametrize(
    ("head", "by_history", "step"),
    [
        ("# Log", None, "bottom"),
        ("# Log (newest first)", None, "top"),
        ("# Log\nThe latest entry goes at the top.", None, "top"),
        ("# Log", True, "top"),
        ("# Log (newest first)", False, "bottom"),
    ],
)
def test_within_a_day_history_tells_the_newest_and_else_the_title(head, by_history, step):
    hints = ReadingHints(written_later=lambda first, last: by_history)
    assert read(f"{head}\n{SAME_DAY}".encode(), Path("LOG.md"), hints=hints).next_step.text == step


def test_history_is_not_asked_where_dates_tell():
    hints = ReadingHints(written_later=lambda first, last: pytest.fail("asked"))
    text = SAME_DAY.replace("09", "10", 1)
    assert read(text.encode(), Path("LOG.md"), hints=hints).next_step.text == "top"
