"""Numbers and names that only look like this repository's."""

from datetime import UTC, datetime, timedelta

import pytest

from support.samples import handoff, inspect, of_rule


@pytest.mark.parametrize(("days", "is_overtaken"), [(1, True), (24, False)])
def test_a_pull_request_merged_long_before_is_not_the_one_awaited(box, days, is_overtaken):
    then = (datetime.now(UTC) - timedelta(days)).isoformat(timespec="seconds")
    box.commit("Bump the cache (#9)", {"app.py": "a = 1\n"}, GIT_AUTHOR_DATE=then, GIT_COMMITTER_DATE=then)
    box.write("HANDOFF.md", handoff("Added app.py", step="Merge PR #9"))
    assert bool(of_rule(inspect(box), "overtaken")) is is_overtaken


@pytest.mark.parametrize(
    ("claim", "is_missing"),
    [("Created function `make_order()`", True), ('Created event "TEST_ORDER_7"', False)],
)
def test_a_value_that_was_typed_in_is_no_name_in_the_code(box, claim, is_missing):
    box.commit("Start", {"app.py": "a = 1\n"})
    box.write("HANDOFF.md", handoff(claim))
    assert bool(of_rule(inspect(box), "missing-symbol")) is is_missing
