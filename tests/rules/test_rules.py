from pathlib import Path

import pytest

from lastgood.base import DAY, HOUR
from lastgood.model.report import Facts
from lastgood.rules.judge import RULES, judge
from lastgood.secrets.redact import mask
from lastgood.settings import Settings
from support.samples import CAREFUL, NOW, judged, of_rule, parse, serious

TOKEN = "ghp_" + "a1B2c3D4" * 5
NAMES = """no-evidence only-attempted contradicted no-date expired wrong-date carried-over missing-file bad-line
unknown-commit git-mismatch drifted stale-approval overtaken no-next-step vague-next-step next-already-done
next-ruled-out risky-next-step placeholder secret edit-overwritten dropped-warning reopened goal-changed no-reason
missing-section too-long not-loaded duplicate syntax-error git-unavailable behind missing-symbol untouched-file
not-run failing-check lost-work""".split()


def test_the_rule_names_are_stable():
    assert set(RULES) == set(NAMES)


@pytest.mark.parametrize(
    "rule", [rule for rule in RULES.values() if "\n" in rule.bad], ids=lambda rule: rule.name
)
def test_a_rules_own_examples_hold(rule):
    assert of_rule(judged(rule.bad), rule.name)
    assert not of_rule(judged(rule.good), rule.name)


def test_a_careful_checkpoint_gets_nothing():
    report = judged(CAREFUL)
    assert (report.findings, report.verdict) == ((), "ready")


@pytest.mark.parametrize(
    ("entry", "support"),
    [
        ("auth refactored", "bare"),
        ("tests passing", "bare"),
        ("Moved the GitHub and JavaScript parts", "bare"),
        ("578 passed", "cited"),
        ("Fixed in src/auth.py", "cited"),
        ("Landed in 3f2a91c", "cited"),
        ("Merged PR #12", "cited"),
        ("Renamed parse_header", "cited"),
        ("Login works\n  - `curl -I localhost` gives 200", "cited"),
        ("Logout is not tested", None),
        ("Dark mode in progress", None),
        ("[ ] Dark mode", None),
    ],
)
def test_support(entry, support):
    assert judged(f"## Done\n- {entry}\n").standings[0].support == support


@pytest.mark.parametrize(
    ("text", "claim", "evidence"),
    [
        ("## Done\n- Changed `auth.py`\n  - login works\n", 1, 0),
        ("## Done\n- Rate limiter fixed\n## Evidence\n- rate limiter: `pytest tests/limit` 4 passed\n", 0, 1),
        (
            "## Done\n- Tests pass\n## Verification\n| Check | Result |\n|-|-|\n| `pytest` | 42 passed |\n",
            0,
            2,
        ),
    ],
)
def test_evidence_that_stands_away_is_linked(text, claim, evidence):
    standing = judged(text).standings[claim]
    assert (standing.support, standing.evidence) == ("cited", (evidence,))


def test_unrelated_evidence_backs_nothing():
    assert (
        judged("## Done\n- Billing page fixed\n## Evidence\n- `pytest tests/auth` 4 passed\n")
        .standings[0]
        .support
        == "bare"
    )


def test_not_tested_is_a_gap_and_no_flag():
    report = judged("## Done\n- Login fixed, but not tested\n")
    assert report.standings[0].gap and not of_rule(report, "no-evidence")


@pytest.mark.parametrize(
    ("entry", "kind"),
    [
        ("`pytest` 42 passed", "test"),
        ("CI is green", "ci"),
        ("PR #12 is open", "ci"),
        ("Two commits are not pushed", "branch"),
        ("Staging is running build 412", "service"),
        ("Ana approved the migration", "approval"),
        ("API quota: 120 calls left", "value"),
        ("Finished the hardening pass", None),
        ("Returns `pushed` and `success` keys", None),
        ("Added a parser", None),
        ("The badge turns red when the worker is down", None),
        ("The sliders now live only in the grading tab", None),
    ],
)
def test_what_can_go_out_of_date(entry, kind):
    assert judged(f"## Done\n- {entry}\n").standings[0].perishable == kind


def test_one_cause_is_one_finding_and_an_error_comes_first():
    report = judged(
        "## Done\n"
        + "".join(f"- Feature {n} works\n" for n in range(60))
        + f"- key {TOKEN}\n## Next\n- Run `make`\n"
    )
    assert serious(report) == [("secret", "error"), ("no-evidence", "warning")]
    assert report.findings[1].lines == tuple(range(2, 62)) and len(report.findings[1].marks) == 60


def test_flags_age_with_the_clock_and_shelf_lives_can_be_set():
    text = "Updated: 2026-03-09 14:00 UTC\n## State\n- Staging is running build 412\n"
    assert not of_rule(judged(text), "expired")
    assert of_rule(judged(text, now=NOW + 2 * DAY), "expired")
    assert of_rule(judged(text, Settings(shelf_life={"service": "30m"})), "expired")
    assert not of_rule(judged(text, now=NOW + 2 * DAY, status="finished"), "expired")


def test_an_undated_entry_ages_from_the_write_time():
    (finding,) = of_rule(
        judged("## State\n- Staging is running build 412\n", written=NOW - 3 * DAY), "expired"
    )
    assert "about 3d old" in finding.message


@pytest.mark.parametrize("zone", [-12, 0, 14])
@pytest.mark.parametrize("hour", [0, 23.9])
def test_a_day_is_neither_expired_nor_wrong_because_of_a_time_zone(zone, hour):
    written = NOW + (hour - 15 - zone) * HOUR  # on 9 March, where the writer is
    report = judged(
        "Date: 2026-03-09\n## State\n- Staging is running `b412`\n## Next\n- Run `make`\n",
        Settings(shelf_life={"service": "1h"}),
        now=written + 60,
        written=written,
    )
    assert serious(report) == []


def test_an_ambiguous_date_is_named():
    (finding,) = of_rule(
        judged("Date: 03/04/2026\n## Done\n- `pytest` 4 passed\n", written=NOW - 3 * DAY), "no-date"
    )
    assert (
        "03/04/2026 can be read day first or month first" in finding.message and finding.severity == "warning"
    )


@pytest.mark.parametrize(
    ("claim", "evidence", "fires"),
    [
        ("`npm test` passes", "`npm test` failed", True),
        ("Tests pass", "pytest: 2 failed, 10 passed", True),
        ("Tests pass", "`pytest`: 0 failed, 10 passed", False),
        ("Tests pass", "`pytest`: 2 failed\n- `pytest`: 12 passed", False),
        ("Tests pass", "`pytest`: 2 failed before the fix", False),
        ("Auth tests pass", "`pytest tests/billing`: 2 failed", False),
        ("Unit tests pass", "`npm run test:e2e`: 2 failed", False),
        ("Lint is clean", "`pytest`: 2 failed", False),
        ("18 tests passing", "20 tests failing", False),
        ("**11 tests PASS** (78%)", "**4 tests FAIL** (22%)", False),
        ("All 18 tests passing", "2 tests failing", True),
        ("42 tests pass", "`pytest`: 3 failed, 39 passed", True),
    ],
)
def test_contradiction_needs_the_same_check_and_the_last_word(claim, evidence, fires):
    assert bool(of_rule(judged(f"## Done\n- {claim}\n## Evidence\n- {evidence}\n"), "contradicted")) is fires


@pytest.mark.parametrize(
    ("text", "fires"),
    [
        (TOKEN, True),
        ("AKIA" + "Q7R2" * 4, True),
        ("DB_PASSWORD=" + "s3cr3tValue9", True),
        ("-----BEGIN RSA " + "PRIVATE KEY-----\n" + "MIIEow1x" * 8, True),
        ("DB_PASS=" + "Hunter6Xyz99", True),
        ("MYSQL_PWD=" + "Hunter6Xyz99", True),
        ('DB_PASSWORD="correct ' + 'horse battery9"', True),
        ("deploy --password " + "Hunter6Xyz99", True),
        ("curl -u admin:" + "Hunter6Xyz99", True),
        ("Authorization: Basic " + "YWRtaW46SHVudGVy", True),
        ("postgres://app:Tr0@" + "b4dor3xx@db.internal/app", True),
        ("`api_key = settings.STRIPE_KEY_V2`", False),
        ("k8s `secret: db-credentials-v2`", False),
        ("FAIL_TO_PASS: tests/test_a1.py", False),
        ("docker run -u 1000:1000 app", False),
        ("deploy --token $DEPLOY_TOKEN_2", False),
        ("grep '^DB_PASSWORD=' .env | cut -f2 -d'='", False),
        ("API_KEY=$OPENAI_API_KEY", False),
        ("token: see vault/prod2", False),
        ('"progressToken": "operation_12345"', False),
        ("next_page_token=CiAKGjBpNDd2", False),
        ("sk-" + "x" * 30, False),
        ("commit 3f2a91c3f2a91c3f2a91c3f2a91c3f2a91c3f2a9", False),
        ("postgres://postgres:postgres@localhost/db", False),
    ],
)
def test_secrets(text, fires):
    assert bool(of_rule(judged(f"## Notes\n{text}\n"), "secret")) is fires


def test_a_secret_in_an_old_checkpoint_of_a_log_is_reported():
    (finding,) = of_rule(judged(f"## 2026-03-01\n- used {TOKEN}\n## 2026-03-02\n- more\n"), "secret")
    assert finding.lines == (2,)


def test_a_transcript_is_too_long():
    assert of_rule(judged("## Evidence\n```\n" + "a line of output\n" * 300 + "```\n"), "too-long")


def test_a_rule_can_be_turned_off():
    assert not of_rule(judged("## Done\n- It works\n", Settings(rules_off=("no-evidence",))), "no-evidence")


@pytest.mark.parametrize("dash", ["-", "—"])
def test_typography_does_not_turn_a_description_into_a_claim(dash):
    report = judged(f"## Done\nThe queue has two lanes {dash} one for each tenant.\n## Next\n- Run `make`\n")
    assert not of_rule(report, "no-evidence")


@pytest.mark.parametrize(("earlier", "severity"), [("", "hint"), ("Next: add the lexer\n", "warning")])
def test_a_log_lacks_a_step_only_if_it_used_to_name_one(earlier, severity):
    report = judged(f"## 2026-03-08\n- Added a.py\n\n{earlier}## 2026-03-09\n- Added b.py\n")
    assert [finding.severity for finding in of_rule(report, "no-next-step")] == [severity]


def test_a_secret_is_marked_on_its_own_entry_even_where_several_share_a_line():
    text = '{"notes":{"é":"é","password":"Hunter' + '4Xyz99"},"done":["Added a.py"]}'
    report = judge(Path("a.json"), parse(text, "a.json"), Facts(), Settings())
    (finding,) = of_rule(report, "secret")
    assert [report.checkpoint.entries[index].label for index in finding.marks] == ["password"]


@pytest.mark.parametrize(
    ("text", "fires"),
    [
        ("- All tests pass (39 passed, 3 failed)", True),
        ("- All tests pass: `pytest` 3 failed, 39 passed", True),
        ("- All tests pass except 3 failing ones", False),
        ("- All tests pass: 42 passed, 0 failed", False),
        ("<<<<<<< HEAD\n- Added a.py\n=======\n- Added b.py\n>>>>>>> work", True),
        ("```\n<<<<<<< HEAD\n```", False),
    ],
)
def test_an_entry_or_a_file_can_contradict_itself(text, fires):
    assert bool(of_rule(judged(f"## Done\n{text}\n"), "contradicted")) is fires


def test_a_date_that_is_the_subject_dates_nothing():
    assert not of_rule(judged("## Done\n- Added support for the date 2099-12-31 in a.py\n"), "wrong-date")


def test_a_blank_in_place_of_the_step_is_no_step():
    report = judged("# State\n## Done\n- Added a.py\n## Pending todos\nNone yet.\n")
    assert [finding.rule for finding in report.findings if finding.severity != "hint"] == ["no-next-step"]


def test_a_grade_of_review_is_no_hope():
    assert not of_rule(judged("## Done\n- Closed the should-fix findings in a.py\n"), "only-attempted")


@pytest.mark.parametrize(
    "entries",
    [
        "- All tests pass\n- Commits\n  - 8a6f94e: fix: resolve 3 failing config tests",
        "- Parser\n  - Tests: 24/24 passing\n- Sync\n  - Tests: 65/74 passing, 9 failures",
        "- Parser\n  - Tests: 24/24 passing\n## Evidence\n- Tests: 65 passed, 9 failed",
        "- Chose the new certificate in `ios/` (Mar 29, 2099 expiry)",
        "- Set `tools` in a.md: [Read, Write, Bash]",
    ],
)
def test_what_only_looks_wrong(entries):
    report = judged(f"Updated: 2026-03-09\n## Done\n{entries}\n## Next\n- Tag `v2`\n")
    assert {finding.rule for finding in report.findings if finding.severity != "hint"} <= {"no-evidence"}


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("# Handoff\n## Done\n- Added a.py\n", "warning"),
        ("# Icon progress\n## Done\n- Added a.py\n", "hint"),
        ("# State\nStatus: Ready to plan\n## Pending todos\nNone yet.\n", "hint"),
    ],
)
def test_a_step_is_only_asked_for_where_the_tasks_may_be_kept(text, severity):
    assert [finding.severity for finding in of_rule(judged(text), "no-next-step")] == [severity]


@pytest.mark.parametrize(
    ("entry", "warns"),
    [
        ("The app is fully functional", True),
        ("Pipeline operational on both sites", True),
        ("Wrote the functional requirements", False),
        ("Added a fixed seed", False),
    ],
)
def test_an_adjective_is_no_outcome(entry, warns):
    assert (("no-evidence", "warning") in serious(judged(f"## Done\n- {entry}\n"))) is warns


def test_several_expired_entries_make_one_finding_with_the_oldest_first():
    text = "## State\n- 2026-03-06: CI is green\n- 2026-02-27: staging is running build 412\n"
    (finding,) = of_rule(judged(text), "expired")
    assert finding.message.startswith("service state is 10d old; CI") and finding.lines == (2, 3)


@pytest.mark.parametrize(
    ("days", "summary"),
    [
        ((1, 1), "service state is 8d old (2 entries)"),
        ((1, 2, 3, 4), "service state is 8d old; service state is 7d old; … (4 entries)"),
    ],
)
def test_a_finding_counts_the_entries_that_it_does_not_spell_out(days, summary):
    listed = "".join(f"- 2026-03-0{day}: staging is running build {at}\n" for at, day in enumerate(days))
    (finding,) = of_rule(judged(f"## State\n{listed}"), "expired")
    assert finding.message == f"{summary}: check again"


@pytest.mark.parametrize(
    ("value", "severity"),
    [
        ("sk-proj-" + "abc123def456", "warning"),
        ("sk-proj-" + "Zq81Lm40Xt", "error"),
        ("abc123" + "def456", "error"),
    ],
)
def test_a_sample_key_is_masked_and_blocks_nothing(value, severity):
    text = f'api_key = "{value}"'
    assert [finding.severity for finding in of_rule(judged(f"## Notes\n{text}\n"), "secret")] == [severity]
    assert value not in mask(text)


@pytest.mark.parametrize(
    ("entry", "fires"),
    [
        ("Status: [WORKING/BROKEN]", True),
        ("Build option [A/B/C]", True),
        ("Author: [Your name] at HQ", True),
        ("[CI/CD]", False),
    ],
)
def test_a_choice_left_open_is_template_text(entry, fires):
    assert bool(of_rule(judged(f"## Notes\n- {entry}\n"), "placeholder")) is fires
