"""The names that entries cite, set against the code."""

import time

import pytest

from lastgood.base import DAY
from support.samples import handoff, inspect, of_rule, serious, tick

SOURCES = {
    "app.py": "class Ledger:\n    def total(self):\n        return 1\n\n# TODO: load_later\ndef soon():\n"
    '    raise NotImplementedError\n\nparser.add_argument("--strict")\n',
    "src/cli.rs": "struct Args {\n    dry_run: bool,\n}\npub fn parse_args() {}\n",
    "src/cart.ts": "export class CouponRule {\n  applyCoupon(code: string): void {\n  }\n}\n",
    "tests/test_app.py": "def test_total(): ...\n",
    "package.json": '{"scripts": {"build:web": "vite"}}',
    "CHANGELOG.md": "Added load_rates\n",
    ".claude/hooks/guard.py": "def require_env(): ...\n",
    "commands/ship.md": "Pass --auto-approve to skip the question.\n",
    "docs/HANDOFF.md": "Next: load_rates\n",
}


@pytest.fixture
def shop(box):
    box.commit("Start", SOURCES)
    tick(box)
    return box


def flagged(box, rule, text):
    """The texts of the entries that a rule flags."""
    box.write("HANDOFF.md", text)
    report = inspect(box)
    return {
        report.checkpoint.entries[index].text for finding in of_rule(report, rule) for index in finding.marks
    }


INVENTED = [
    "Added `load_rates()` in `app.py`",
    "Implemented load_later() in app.py",
    "Added `fill_gaps()` for missing rows, replacing the old loop",
    "`Ledger.refresh_all()` now caches",
    "Created the RateTable class",
    "Added `Ghost::total`",
    "Replaced `sum_all()` with `fetch_rates()`",
    "Added `load_rates()` to app.py, as CHANGELOG.md says",
    "New `cli::parse_flags`",
    "Covered by `tests/test_app.py::test_legacy_csv`",
    "`--base` flag added to `app.py`",
    "Added the `build:docs` script",
    "Renamed `sum_all()` to `grand_total()`",
    "Fixed `applyDiscount()` in src/cart.ts",
    "新增 `export_rows()`",
    "The CLI now accepts `--quiet`",
    "Moved the retries into `with_backoff()`",
    'Added a "typecheck" script to package.json',
]
INNOCENT = [
    "Added `Ledger.total()` and `test_total`",
    "Added `cli::parse_args()`, `CouponRule#applyCoupon` and the `build:web` script",
    "Added `--dry-run` and `--strict`",
    "Added `fresh_helper()`, not committed yet",
    "Added the `test_app` module",
    "Added `require_env()` and `--auto-approve`",
    "Removed `old_total()` from `app.py`",
    "Renamed `sum_rows()` to `total()`",
    "Added `probe_once()`, then removed it",
    "Did not add `median_of()`",
    "Added retries using `tenacity.retry_if()`",
    "Added `patch_client()` in the billing repo",
    "Ran `pytest --lf` and `git status --porcelain`",
    "Added a retry (`RemoteTimeout` was ending the run)",
    "Added a guard because `os.getcwd()` can fail",
    "Fixed a `KeyError` in app.py",
    "Added the parser with npm install --save-dev",
    "Added `MAIL_KEY` to the Render dashboard",
    "Created branch `fix_login_loop`",
    "Saw `ERR_MODULE_NOT_FOUND` in app.py",
]


def test_invented_names_are_caught_and_others_spared(shop):
    shop.write("src/new.py", "def fresh_helper(): ...\n")
    text = handoff(*INVENTED, *INNOCENT, step="Add `median()` to app.py")
    assert flagged(shop, "missing-symbol", text) == set(INVENTED)


def test_a_ticked_task_is_a_claim_and_an_open_one_is_not(shop):
    text = "# Plan\n\n## Tasks\n- [x] Add `load_rates()`\n- [x] Add `total()`\n- [ ] Add `save_rates()`\n"
    assert flagged(shop, "missing-symbol", text) == {"Add `load_rates()`"}


def test_names_under_a_removal_are_not_missing(shop):
    assert not flagged(shop, "missing-symbol", handoff("Removed:\n  - `load_rates()` in app.py"))


def test_a_name_that_was_renamed_since(shop):
    shop.commit("Notes", {"HANDOFF.md": handoff("Added `parse_args()` and `load_rates()`")})
    shop.commit("Rename", {"src/cli.rs": "pub fn parse() {}\n"})
    (finding,) = of_rule(inspect(shop), "missing-symbol")
    assert finding.message.startswith("load_rates is not")


def test_names_are_looked_up_without_a_repository(box):
    box.write("app.py", SOURCES["app.py"])
    assert flagged(box, "missing-symbol", handoff("Added `total()`", "Added `mean()`")) == {"Added `mean()`"}


def test_what_was_looked_up_is_listed(shop):
    shop.write("HANDOFF.md", handoff("Added `total()` and `mean()` to app.py:2"))
    report = inspect(shop)
    found = report.facts.repository.checked[report.checkpoint.entries[-1].key]
    assert [(one.kind, one.name, one.found, one.path, one.line) for one in found] == [
        ("path", "app.py", True, "app.py", 2),
        ("symbol", "total", True, "app.py", 2),
        ("symbol", "mean", False, "", 0),
    ]


@pytest.mark.parametrize(
    ("step", "fires"),
    [
        ("Add `CouponRule` to `src/cart.ts`", True),
        ("Add an `applyCoupon()` method", True),
        ("Create src/cli.rs", True),
        ("Add a `--strict` flag to app.py", True),
        ("Add `CouponRule` to `app.py`", False),
        ("Add `CouponRule` to the registry", False),
        ("Add tests for `parse_args()`", False),
        ("Add `parse_args()` calls", False),
        ("Add src/cli.rs to the build", False),
        ("Add `soon()` to app.py", False),
        ("Implement `parse_args()`", False),
        ("Implement `parse_args()` in src/cli.rs", True),
        ("Implement `soon()` in app.py", False),
    ],
)
def test_a_step_to_add_what_exists(shop, step, fires):
    assert bool(flagged(shop, "overtaken", handoff(step=step))) is fires


@pytest.mark.parametrize("step", ["Write cli.rs", "Implement `parse_args()`", "Rework the argument package"])
def test_a_rename_is_not_the_work(shop, step):
    shop.commit("Notes", {"HANDOFF.md": handoff(step=step)})
    shop.git("mv", "src", "lib")
    shop.commit("Rename the argument package before its rework")
    assert not of_rule(inspect(shop), "overtaken")


def test_what_is_said_not_to_exist(shop):
    false = [
        "src/cli.rs does not exist",
        "`parse_args()` is not built yet",
        "There is no `CouponRule` class yet",
    ]
    false += ["We haven't written `parse_args()` yet", "`parse_args()` still needs to be written"]
    false += ["Not built yet: `applyCoupon()`", "The parser (src/cli.rs) is not written yet"]
    true = [
        "Not built yet: `parse_args()` error handling",
        "src/export.py does not exist",
        "`soon()` in app.py is not implemented yet",
        "Tests for src/cart.ts are not written yet",
        "The tool fails if app.py does not exist",
        "app.py does not exist on the release branch",
    ]
    text = handoff(more="\n## Open\n" + "".join(f"- {line}\n" for line in false + true))
    assert flagged(shop, "contradicted", text) == set(false)


def test_a_heading_can_say_that_something_is_not_built(shop):
    text = handoff(more="\n## Not built yet\n- `total()` in app.py\n- `mean()` in app.py\n")
    assert flagged(shop, "contradicted", text) == {"`total()` in app.py"}


PLAN = "# Plan\n\n## Tasks\n- [ ] Change app.py to round\n- [ ] Fix src/cli.rs\n- [ ] Review src/cart.ts\n- [ ] Ship\n"


@pytest.mark.parametrize("seen", [False, True])
@pytest.mark.parametrize("committed", [False, True])
def test_a_tick_without_a_change(shop, seen, committed):
    shop.commit("Plan", {"HANDOFF.md": PLAN})
    inspect(shop, seen=seen)
    shop.write("src/cli.rs", "fn fixed() {}\n")
    if committed:
        shop.commit("Fix")
    assert flagged(shop, "untouched-file", PLAN.replace("[ ]", "[x]", 3)) == {"Change app.py to round"}


def test_a_doubted_tick_outlasts_the_next_write_and_ends_with_the_work(shop):
    shop.write("HANDOFF.md", PLAN)
    for text in (PLAN, PLAN.replace("[ ]", "[x]", 1), PLAN.replace("[ ]", "[x]", 1) + "- [ ] Rest\n"):
        tick(shop)
        shop.write("HANDOFF.md", text)
        report = inspect(shop, seen=True)
    assert of_rule(report, "untouched-file")
    shop.write("app.py", "rounded = True\n")
    assert not of_rule(inspect(shop), "untouched-file")


@pytest.mark.parametrize(("days_ago", "fires"), [(3, True), (0, False)])
def test_a_change_that_is_newly_reported(box, days_ago, fires):
    date = f"@{int(time.time() - days_ago * DAY)} +0000"
    box.commit("Start", SOURCES | {"HANDOFF.md": handoff()}, GIT_COMMITTER_DATE=date)
    assert bool(flagged(box, "untouched-file", handoff("Updated app.py to round"))) is fires


def test_a_new_entry_may_start_with_a_long_number(box):
    box.commit("Start", SOURCES | {"HANDOFF.md": handoff()}, GIT_COMMITTER_DATE="@1700000000 +0000")
    text = handoff("1234567890" * 8, "20270105194211 Updated app.py to round")
    assert flagged(box, "untouched-file", text) == {"20270105194211 Updated app.py to round"}


def test_no_run_of_repeated_text_hangs_the_judging_of_a_new_entry(shop):
    units = [*"1aA -./_`*([|#<=", "a ", "a.", "a/", "1.", "a-", "a_", "aA", ": ", ", ", "T1", "[a]"]
    runs = [f"{start}{unit * 80}!" for unit in units for start in ("", "Added ", "Fixed `", "pytest ")]
    for text in (handoff(), handoff(*runs, "Added `load_rates()` in `app.py`")):
        shop.write("HANDOFF.md", text)
        report = inspect(shop, seen=True)
    assert any("load_rates" in finding.message for finding in of_rule(report, "missing-symbol"))


def test_a_commit_that_plainly_covers_a_bare_claim(shop):
    shop.commit("fix(auth): stop the login redirect loop", {"src/auth.py": "a = 1\n"})
    shop.commit("Polish", {"src/theme.ts": "export function darkModeToggle() {}\n"})
    shop.commit("Remove the coupon banner", {"src/cart.ts": ""})
    shop.commit("Migrate the session table", {"docs/HANDOFF.md": "Next: rest\n"})
    claims = ["Fixed the login redirect loop", "Added the dark mode toggle", "Added the coupon banner"]
    shop.write("HANDOFF.md", handoff(*claims, "Migrated the session table", "Fixed the logout loop"))
    report = inspect(shop)
    covering = report.facts.repository.covering
    assert {
        entry.text: covering[entry.key].subject
        for entry in report.checkpoint.entries
        if entry.key in covering
    } == {
        claims[0]: "fix(auth): stop the login redirect loop",
        claims[1]: "Polish",
    }


@pytest.mark.parametrize(
    "claim",
    [
        "Raised the limit in the infra repo, commit 9be01d2",
        "Fixed in `../billing` at commit 9be01d2",
        "In the `deploy` repository:\n  - Shim removed in 9be01d2",
    ],
)
def test_a_commit_in_another_repository_is_no_error(shop, claim):
    shop.write("HANDOFF.md", handoff(claim))
    assert not of_rule(inspect(shop), "unknown-commit")


def test_a_commit_in_this_repository_by_name_is_one(shop):
    shop.write("HANDOFF.md", handoff("Raised the limit in the shop repo, commit 9be01d2"))
    assert serious(inspect(shop)) == [("unknown-commit", "error")]


def test_files_that_a_plan_is_yet_to_create_are_not_missing(shop):
    files = "\n## Files\n- Create: `src/export.rs`\n- src/report.rs\n- src/lost.rs\n"
    assert flagged(shop, "missing-file", handoff(step="Write src/report.rs", more=files)) == {"src/lost.rs"}
