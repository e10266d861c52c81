"""What counts as a claim, and what as a state that can change."""

import pytest

from lastgood.analysis.references import references
from lastgood.analysis.standing import assess
from lastgood.model.repository import Reference
from support.samples import judged, parse


def standing(section, entry):
    return judged(f"# H\n## {section}\n{entry}\n").standings[-1]


@pytest.mark.parametrize(
    ("section", "entry", "support"),
    [
        ("Done", "- Root cause: the token is shared", None),
        ("Done", "- Issue: the token leak is fixed", "bare"),
        ("Done", "- Completed plans: 1", None),
        ("Done", "- Completed: 2026-02-25 UTC", None),
        ("Status", "- Session status: 🟡 IN PROGRESS (70% complete)", None),
        ("Done", "- Coverage: 77% of statements", "cited"),
        ("Done", "- Should the commands keep their prefix?", None),
        ("Done", "- Created tasks for the remaining phases", "bare"),
        ("Done", "- Closed vc-92da", "cited"),
        ("Done", "- Helm chart, in 4896483", "cited"),
        ("Evidence", "| Repo guardian | PASS |", "cited"),
        ("Evidence", "- Validated: all 5 strategies are present", "cited"),
        ("Evidence", "- 2026-03-09: rewrote and checked the plan", "bare"),
        ("Evidence", "- Public leak audit — pass", "cited"),
        ("Done", "- Cut the lint findings, 82 → 0", "cited"),
        ("Current state", "- The client must always send both headers", None),
        ("Done", "- Per-user launch kits", "bare"),
        ("Timeline", "- 04:00 - (Planned) First successful build", None),
        ("Success criteria", "- [x] All tests pass", "bare"),
        ("Success criteria", "- ✅ All tests pass", None),
        ("Success criteria", "- [ ] All tests pass", None),
    ],
)
def test_claims(section, entry, support):
    assert standing(section, entry).support == support


@pytest.mark.parametrize(
    ("section", "entry", "kind"),
    [
        ("Notes", "| **Branch** | `feat/x` |", "branch"),
        ("Notes", "- Working branch: `feat/x`", "branch"),
        ("Done", "- Fixed the sort (committed: 70e3da1)", None),
        ("Done", "- Fixed the sort, committed but not reviewed", "branch"),
        ("Done", "- Phase 3 is ahead of schedule", None),
        ("Done", "| Blog | https://blog.invalid | ✅ Live |", "service"),
        ("Done", "- Coverage: 88%", "test"),
        ("Done", "- PR #18 is ready for review", "ci"),
        ("Known issues", "- #1518 — CLOSED", "ci"),
        ("Next", "- test_sync.py (9 failures)", "test"),
        ("Evidence", "- `npm test` must pass before every commit", None),
        ("Evidence", "- Security review — **APPROVE**", "approval"),
        ("Done", "- Ran the approved plan", None),
        ("Done", "- Root cause: the worker is down whenever it is idle", None),
        ("Status", "| Disk | **70GB** |", "status"),
        ("Notes", "- runner PID: 67600", "service"),
        ("Remaining", "- `test-handoff.sh`: 12/12 passed", "test"),
        ("Done", "- Committed as `649258f7`", None),
        ("Done", "- Added dirty state tracking", None),
        ("Done", "- Mainnet: still on the old key (pending)", "status"),
        ("Evidence", "- the binary's hash matched the build", "test"),
        ("Done", "- Detects the port from `server listening on http://`", None),
        ("Done", "- Fixed HTTP 500 errors on the zones endpoint", None),
        ("Done", "- A penalty of 0.2 for consecutive failures", None),
        ("Status", "- SDK connection to running servers", None),
        ("Status", "- Verify the worker is running", None),
        ("Status", "- The site is now running in Frankfurt", "service"),
        ("Deliverables", "- [ ] 30+ integration tests passing", None),
        ("Status", "- ❌ 3 tests failing", "test"),
        ("Evidence", "- Does the full suite pass on `main`?", None),
        ("Status", "- Requires the backend running on port 8765", None),
        ("Next", "- Fix the 9 failures", None),
        ("Next", "- Target: 50/50 tests passing", None),
    ],
)
def test_states(section, entry, kind):
    assert standing(section, entry).perishable == kind


@pytest.mark.parametrize("name", ["82283d1", "7467537"])
def test_a_line_of_the_log_cites_its_commit(name):
    assert references(f"Done: {name} feat(sync): add retries") == (Reference("commit", name),)


@pytest.mark.parametrize(
    ("text", "firm"),
    [
        ("Moved the parser to src/b.py", ["src/b.py"]),
        ("Renamed src/a.py to src/b.py", ["src/b.py"]),
        ("Landed the retry fix in 9227665", ["9227665"]),
        ("See commit `9227665`", ["9227665"]),
        ("Merged the rows in 9227665 ms", []),
        ("Pinned actions/checkout to commit 8e5e7e5", []),
    ],
)
def test_what_a_claim_says_is_here_now(text, firm):
    assert [reference.name for reference in references(text) if reference.firm] == firm


def test_a_record_of_a_check_is_backed_by_its_verdict():
    checkpoint = parse("validation:\n  - command: chart lint\n    result: passed\n", "handoff.yaml")
    assert assess(checkpoint)[0].support != "bare"


def test_no_in_a_column_of_checks_is_a_gap():
    table = "## Done\n| Fix | Deployed | Tested |\n|-|-|-|\n| Login fixed | no | yes |\n| Cart fixed | yes | not yet |\n"
    _, login, cart = assess(parse(table))
    assert (login.gap, cart.gap, cart.support) == (False, True, None)
