"""The fitted weights: what they add to the cues, and what they may never overrule."""

import re
from pathlib import Path

import pytest

from lastgood import vocabulary
from lastgood.vocabulary.terms import terms
from support.samples import NOW, judged, serious
from weights.examples import made_up, repositories

DAY = 86400


def standing(section, entry):
    return judged(f"# H\n## {section}\n- {entry}\n").standings[-1]


@pytest.mark.parametrize(
    "claim",
    [
        "All tests pass",
        "tests passing",
        "auth refactored",
        "✅ dark mode",
        "deployed and working",
        "Fixed it",
        "CI is green",
        "Alle Tests bestanden",
        "测试全部通过",
        "ログイン機能を実装",
        "Se corrigió el error de inicio de sesión",
        "Исправлена ошибка входа",
    ],
)
def test_a_plain_claim_is_bare(claim):
    assert standing("Done", claim).support == "bare"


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
    ("section", "entry"),
    [
        ("Goal", "Staging is running build 412"),
        ("Decisions", "CI is green on main"),
        ("Next", "[ ] All 42 tests pass"),
        ("Status", "Make sure the server is running on port 3000"),
    ],
)
def test_an_aim_does_not_age_whatever_its_words(section, entry):
    assert standing(section, entry).perishable is None


@pytest.mark.parametrize("handle", ["in src/auth.py", "in `login()`", "(a1b2c3d)", "in PR #12"])
def test_a_claim_with_a_firm_handle_is_never_bare(handle):
    assert standing("Done", f"Everything works and is deployed {handle}").support == "cited"


@pytest.mark.parametrize(
    ("evidence", "support"),
    [
        ("- `pytest tests/export`: the invoice export passed", "cited"),
        ("- `pytest tests/export` for the invoice export", "bare"),
        ("```\ninvoice import: passed\nuser export: failed\nbilling: passed\n```", "bare"),
    ],
)
def test_only_a_result_about_the_claim_backs_it(evidence, support):
    report = judged(f"# H\n## Done\n- Invoice export works\n## Evidence\n{evidence}\n")
    assert report.standings[0].support == support


def test_particulars_are_weighed_by_their_kind():
    assert terms("Merged #12 as a1b2c3d on 2026-03-09, 9/9 in src/a.py") == [
        *("merged", "<ticket>", "as", "<commit>", "on", "<date>", "<ratio>", "in", "<path>")
    ]


@pytest.mark.parametrize("name", ["bare", "perishable"])
def test_a_table_gives_each_sign_one_weight(name):
    lines = (Path(vocabulary.__file__).parent / f"{name}.txt").read_text("utf-8").splitlines()
    rows = [re.fullmatch(r"[+-]\d+ (.+)", line) for line in lines if not line.startswith("# ")]
    assert all(rows)
    signs = [sign for row in rows for sign in row[1].split(", ")]
    assert len(set(signs)) == len(signs) > 1000


def test_the_examples_can_be_read_for_a_new_fit():
    rows = [row for files in repositories().values() for row in files]
    assert rows
    assert all(re.fullmatch(r"[0-9a-f]{12}\.\w+(?: +(?:\||\d+[bk?-][p?-]))+", row) for row in rows)
    assert {one.labels["perishable"] for one in made_up()} >= {True, False}
