"""What counts as a claim, and what as a state that can change."""

import pytest

from lastgood.analysis.references import references
from lastgood.analysis.standing import assess
from lastgood.base import DAY
from lastgood.model.repository import Reference, ReferenceKind
from lastgood.model.standing import Standing
from support.samples import NOW, judged, parse, serious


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
        ("Next", "- test_sync.py (9 failures)", "test"),
        ("Evidence", "- `npm test` must pass before every commit", None),
        ("Evidence", "- Security review: approved", "approval"),
        ("Done", "- Ran the approved plan", None),
        ("Done", "- Root cause: the worker is down whenever it is idle", None),
        ("Status", "| Disk | **70GB** |", "status"),
        ("Notes", "- runner PID: 67600", "service"),
        ("Remaining", "- `test-handoff.sh`: 12/12 passed", "test"),
        ("Done", "- Committed as `649258f7`", None),
        ("Done", "- Added dirty state tracking", None),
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
        ("Watch out", "- Staging is running the old build (checked 2026-03-06)", "service"),
        ("Next", "- Tests pass: `uv run pytest` exits 0", None),
        ("Done", "- [ ] Add the cart\n  - Criteria\n    - 12 tests passing", None),
        ("Done", "- [ ] Add the cart\n  - [x] Model\n    - 12 tests passing", "test"),
        ("Goal", "- Staging is running build 412", None),
        ("Decisions", "- CI is green on main", None),
        ("Next", "- [ ] All 42 tests pass", None),
        ("Verify before merging", "- The suite is green", None),
        ("Status", "- Make sure the server is running on port 3000", None),
        ("Done", "- Added a guard against a dirty working tree", None),
        ("Done", "- Added the guard, and the tests pass", "test"),
        ("Blockers", "- The signing certificate has expired", "status"),
        ("Notes", "- The worker is currently stopped", "service"),
        ("Status", "- Sync: 12/12", "test"),
        ("Next", "- Fix the 9 failures", None),
        ("Next", "- Target: 50/50 tests passing", None),
    ],
)
def test_states(section, entry, kind):
    assert standing(section, entry).perishable == kind


@pytest.mark.parametrize("name", ["82283d1", "7467537"])
def test_a_line_of_the_log_cites_its_commit(name):
    assert references(f"Done: {name} feat(sync): add retries") == (
        Reference(kind=ReferenceKind.COMMIT, name=name),
    )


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


@pytest.mark.parametrize(
    "claim",
    [
        "All tests pass",
        "auth refactored",
        "✅ dark mode",
        "deployed and working",
        "CI is green",
        "[x] AUTH-01 Keyring storage",
        "Alle Tests bestanden",
        "测试全部通过",
        "ログイン機能を実装",
        "Se corrigió el error de inicio de sesión",
        "Исправлена ошибка входа",
    ],
)
def test_a_plain_claim_is_bare(claim):
    assert standing("Done", f"- {claim}").support == "bare"


@pytest.mark.parametrize("handle", ["in src/auth.py", "in `login()`", "(a1b2c3d)", "in PR #12", "(SHOP-112)"])
def test_a_claim_with_a_handle_is_cited(handle):
    assert standing("Done", f"- Everything works and is deployed {handle}").support == "cited"


def test_a_standing_carries_its_reasons():
    found = standing("Done", "- 42 tests passed")
    assert found.is_claim
    assert (found.why_claim, found.why_perishable) == (
        "it says that something is done or works",
        "it counts passes or failures",
    )
    assert standing("Notes", "- The queue has two lanes") == Standing()


@pytest.mark.parametrize(
    "state", ["The database is on schema v49", "Dev server on port 3000", "Waiting for legal sign-off"]
)
def test_a_state_told_in_prose_ages_and_gets_only_a_hint(state):
    report = judged(
        f"# H\nUpdated: 2026-03-09\n## Next\n- Ship it\n## State\n- {state}\n", now=NOW + 60 * DAY
    )
    assert report.standings[-1].perishable == "status"
    assert "expired" in [finding.rule for finding in report.findings]
    assert serious(report) == []


@pytest.mark.parametrize(
    ("text", "support"),
    [
        ("- Invoice export works\n## Evidence\n- `pytest tests/export`: the invoice export passed", "cited"),
        ("- Invoice export works\n## Evidence\n- `pytest tests/export` for the invoice export", "bare"),
        (
            "- Invoice export works\n## Evidence\n```\ninvoice import: passed\nuser export: failed\n```",
            "bare",
        ),
        ("- Invoice export works\n\n```\n$ shop export\n12 rows\n```", "cited"),
        ("```\n$ shop export\n12 rows\n```\n\nInvoice export works.", "cited"),
        ("- Invoice export works\n- Output: `12 rows`", "cited"),
        ("- `pytest`: 42 passed\n- Invoice export works", "bare"),
        ("- `pytest`: 42 passed\n- `ruff check .` passes\n- All tests pass", "cited"),
        ("- `pytest`: 42 passed\n- `ruff check .` passes\n- All checks pass", "cited"),
        ("- `ruff check .` passes\n- All tests pass", "bare"),
    ],
)
def test_output_beside_a_claim_or_a_result_that_it_sums_up_backs_it(text, support):
    report = judged(f"# H\n## Done\n{text}\n")
    (claim,) = (
        found
        for entry, found in zip(report.checkpoint.entries, report.standings, strict=True)
        if entry.text.startswith(("Invoice", "All "))
    )
    assert claim.support == support and bool(claim.evidence) is (support == "cited")
