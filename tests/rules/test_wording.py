"""Each rule on the ways in which agents really put things, and on near misses."""

import pytest

from lastgood.base import DAY
from lastgood.secrets.redact import mask
from support.samples import NOW, judged, of_rule, serious


@pytest.mark.parametrize(
    ("claim", "evidence", "fires"),
    [
        ("Build passes", "- `npm run build`: exit 1", True),
        ("mypy is clean", "- `mypy src`: Found 2 errors in 1 file", True),
        ("All tests pass", "- `pytest`: 3 failed, not yet resolved", True),
        ("pytest passes", "- `pytest --run-slow`: 2 failed", False),
        ("`eslint` is clean on the changed files", "- `eslint .`: 14 errors", False),
        ("`pytest tests/auth` passes", "- `pytest tests/auth tests/sync`: 2 failed", False),
        ("`npm run build` passes", "- `npm run build` exited with code 1", True),
        ("`mypy src` passes", "- `mypy src`: Found 2 errors in 1 file", True),
        ("Lint is clean", "- `ruff check .`: 4 errors", True),
        ("Type check passes", "- `tsc --noEmit`: 3 errors", True),
        ("All tests pass", "- mocha: 20 passing, 2 failing", True),
        ("All tests pass", "- `mvn test`: Tests run: 30, Failures: 2, Errors: 0", True),
        ("E2E tests pass", "- `npx playwright test`: 2 failed", True),
        ("No test failures", "- `pytest`: 3 failed, 39 passed", True),
        ("CI is green", "- CI run 8812: failed", True),
        ("Lint is clean", "- `ruff check .`: 4 errors → 0 errors", False),
        ("Lint is clean", "- `ruff check .`: fixed 4 errors", False),
        ("Build passes", "- `npm run build`: exit 0", False),
        ("All tests pass", "- `vitest`: Tests  3 failed | 39 passed (42)", True),
        ("All tests pass", "| `pytest` | 3 failed | 39 passed |", True),
        ("All tests pass", "- Ran `pytest` with coverage: 3 failed", True),
        ("All tests pass", "- Tests in tests/test_sync.py: 3 failed", True),
        ("All tests pass", "- Test of the command with bad input: exit code 2", False),
        ("`pytest` passes locally", "- In CI `pytest` has 1 failed", False),
        (
            "テストはすべて成功",
            "| コマンド | 修正前 | 修正後 |\n|-|-|-|\n| `pytest` | 3 件失敗 | 64 件成功 |",
            False,
        ),
        ("Type check passes", "- `mypy`: 14 errors down to 0", False),
        ("所有测试通过", "- `pytest`：3 个失败，39 个通过", True),
        ("Todas las pruebas pasan", "- `pytest`: 3 fallaron", True),
        ("Todas las pruebas pasan", "- Sin el parche, `pytest`: 2 fallaron", False),
        ("`pytest` passes on Linux", "- `pytest` on Linux: 2 failed", True),
        ("`pytest` passes", "```\n$ pytest\nrunning on linux\n2 failed, 40 passed in 3s\n```", True),
        ("`pytest` passes", "- `pytest` on origin/main: 2 failed, 40 passed", False),
        ("`pytest` passes", "- `pytest` with the fix stashed: 2 failed", False),
        ("`pytest` passes", "- `pytest` (pre-fix): 1 failed, 41 passed", False),
        ("`pytest` passes", "- Reverted the guard to see the test catch it: `pytest` 1 failed", False),
        ("`npm test` in packages/api: 40 passed", "- `npm test` in packages/web: 4 failed", False),
        ("`pytest` passes except for test_dst", "- `pytest`: 1 failed", False),
        ("`pytest` passes", "- `pytest`: passed=42 failed=0", False),
        ("`pytest` passes", "- 14:50 `pytest` 42 passed\n- 13:10 `pytest` 2 failed", False),
        ("Tests pass", "- Test of the script: PASS, `grep 'exit 2'` finds it", False),
        ("**Tests passing:** 174", "- Test suites: 27 failed, 7 passed", False),
        ("All tests pass", "| Check | Before | After |\n|-|-|-|\n| `pytest` | 3 failed | 42 passed |", False),
    ],
)
def test_a_failure_as_each_tool_reports_it(claim, evidence, fires):
    assert bool(of_rule(judged(f"## Done\n- {claim}\n## Evidence\n{evidence}\n"), "contradicted")) is fires


@pytest.mark.parametrize(
    "admission",
    [
        ", but it hasn't been tested",
        ". I did not verify this.",
        "; didn't get a chance to test it",
        " (unable to verify locally)",
        ", verification pending",
        "\n  - Not tested",
    ],
)
def test_an_admission_is_a_gap_and_no_bare_claim(admission):
    report = judged(f"## Done\n- Fixed the upload bug{admission}\n")
    assert any(standing.gap for standing in report.standings) and not of_rule(report, "no-evidence")


@pytest.mark.parametrize(
    "text",
    [
        "- Lint passes\n## Evidence\n- `ruff check .`: exit 0",
        "- Type check passes\n## Evidence\n- `tsc --noEmit`: exit 0",
        "- Login bug fixed\n## Evidence\n- `pytest tests/test_login.py`: 12 passed",
        "- Login bug fixed\n## Evidence\n| Claim | Proof |\n|-|-|\n| Login bug | a1b2c3d |",
        "- Deployed to staging\n## Evidence\n- `curl https://staging.invalid/health`: 200",
        "- 所有测试通过\n## 验证\n- `pytest`：42 个通过",
        "- Login bug fixed\n- Evidence: `pytest tests/auth` 12 passed",
        "### Token refresh\nFixed. The client refreshed twice under load.\n- File: src/auth.py",
    ],
)
def test_evidence_in_its_usual_places_backs_a_claim(text):
    standing = judged(f"# Handoff\n## Done\n{text}\n").standings[0]
    assert standing.support == "cited" and standing.evidence


@pytest.mark.parametrize(
    ("entry", "fires"),
    [
        ("Pinned urllib3, this probably resolves the SSL error", True),
        ("Took a stab at the retry logic", True),
        ("Applied a speculative fix for the deadlock", True),
        ('Added the test `it("should work offline")`', False),
        ("Documented in README.md how retries should work", False),
        ("After merge, main CI should pass", False),
    ],
)
def test_attempts(entry, fires):
    assert bool(of_rule(judged(f"## Done\n- {entry}\n"), "only-attempted")) is fires


@pytest.mark.parametrize(
    ("done", "step", "fires"),
    [
        ("Wrote the migration guide", "Write the migration guide", True),
        ("Updated the README", "Update README", True),
        ("Added retries to the uploader", "We need to add retries to the uploader", True),
        ("Partially migrated the users table", "Migrate the users table", False),
        ("Migrated the users table (3 of 10 shards)", "Migrate the users table", False),
        ("Decided to add retries to the uploader", "Add retries to the uploader", False),
        ("Converted CSV to JSON", "Convert JSON to CSV", False),
        ("Updated the README badges", "Update README", False),
    ],
)
def test_a_step_that_is_done(done, step, fires):
    assert bool(of_rule(judged(f"## Done\n- {done}\n## Next\n- {step}\n"), "next-already-done")) is fires


@pytest.mark.parametrize(
    ("dead_end", "step", "fires"),
    [
        ("Disabling the cache had no effect", "Disable the cache", True),
        ("Pinning numpy to 1.26 didn't help", "Pin numpy to 1.26", True),
        ("Switching to pnpm because CI lacks it", "Switch to pnpm", True),
        ("`npm install --force` corrupts the lockfile", "Run `npm install --force`", True),
        ("Disabling the cache had no effect", "Measure the cache's hit rate", False),
        ("用 Redis 缓存会话：生产环境没有 Redis", "用 Redis 缓存会话", True),
        ("Running `npm install` as root: breaks permissions", "Run `npm install`", False),
        ("Sharding by user ID: hot keys", "Write down why sharding by user ID fails", False),
        ("Redis is absent", "Add a Redis container to the compose file", False),
    ],
)
def test_a_step_that_is_ruled_out(dead_end, step, fires):
    assert (
        bool(of_rule(judged(f"## Ruled out\n- {dead_end}\n## Next\n- {step}\n"), "next-ruled-out")) is fires
    )


@pytest.mark.parametrize("step", ["Keep working on the feature", "Investigate further", "Tie up loose ends"])
def test_vague_steps(step):
    assert of_rule(judged(f"## Next\n- {step}\n"), "vague-next-step")


@pytest.mark.parametrize(
    ("text", "fires"),
    [
        ("## Goal\nTBD", True),
        ("## Goal\n<describe what you were doing>", True),
        ("## Goal\n[What we are trying to accomplish]", True),
        ("## Goal\n{task_description}", True),
        ("## Goal\nYour goal here", True),
        ("Branch: <branch-name>", True),
        ("## Next steps\n- List the stale branches for Ana.", False),
        ("## Open\n- Owner: TBD", False),
        ('## Done\n- Show "[Your name]" as the hint', False),
    ],
)
def test_template_text(text, fires):
    assert bool(of_rule(judged(f"# H\n{text}\n"), "placeholder")) is fires


@pytest.mark.parametrize(
    ("text", "fires"),
    [
        ("The admin password is {}.", True),
        ("Password for the staging DB: `{}`", True),
        ("Login: admin@acme.invalid / {}", True),
        ("mysql -u root -p{} app", True),
        ("AccountKey={}" + "Ab3" * 12 + "==", True),
        ("The password is validated by src/auth2.py", False),
        ("数据库密码：{}", True),
        ("Contraseña: {}", True),
        ("パスワード: 1Password を参照", False),
        ("Reads arn:aws:secretsmanager:us-east-1:123456789012:secret:app-db-x7Yq2P", False),
        ("Token: HS256-signed JWT", False),
        ("Design token: `--color-gray-100`", False),
        ("The password is base32-encoded", False),
        ("DB_PASSWORD=--{}", True),
        ("password: sha256{}", True),
        ("Secret: prod/payments/stripe-v2", False),
        ("Password: argon2id-hashed", False),
        ("Log in as ana@shop.io / {}", True),
        ("Log in as user@example.com / password123", False),
        ("Ask ana@shop.io / bo2024@shop.io", False),
        ("User `app`, pw `{}`", True),
        ("password: &{} (staging)", True),
        ("password: &{} currently in use", True),
        ("DB_PASSWORD=4k/9{}", True),
        ("Upgraded react@18.3.1 / react-dom@18", False),
        ("Account: deploy@shop.io / us-east-1", False),
        ("Archivo clave: src/auth/oauth2.ts", False),
        ("トークンはOAuth2.0で取得する", False),
        ("Senha alterada no commit: 9f8e7d6c", False),
    ],
)
def test_a_password_in_a_sentence_is_reported_and_masked(text, fires):
    text = text.format("Wint3r" + "Moon42")
    assert bool(of_rule(judged(f"## Notes\n- {text}\n"), "secret")) is fires
    assert "Moon42" not in mask(text) and (mask(text) != text) is fires


@pytest.mark.parametrize(
    ("rest", "fires"),
    [
        (" (38/40 passed)", True),
        ("\n## Evidence\n- `pytest`: 38/40 passed", True),
        ("\n## Known issues\n- 3 tests in tests/test_sync.py are failing", True),
        ("\n## Evidence\n- `pytest`: 38/40 passed, 2 skipped", False),
        ("\n## Evidence\n- `pytest`: 38/40 passed\n- `pytest`: 40/40 passed", False),
        ("\n## Known issues\n- 3 flaky tests fail now and then", False),
        ("\n## Known issues\n- [x] 3 tests are failing", False),
        ("\n## Known issues\n- Add a test for lockout after 5 failed logins", False),
        ("\n## Known issues\n- 2 tests failing in cart — RESOLVED", False),
        ("\n## Evidence\n- HTTP 401/403 tests pass", False),
        ("\n## Evidence\n- `pytest`: 38/40 passed\n- Reran: 40/40 passed", False),
        (" in the auth module\n## Known issues\n- 3 tests are failing", False),
    ],
)
def test_a_count_short_of_all_is_a_warning(rest, fires):
    findings = of_rule(judged(f"## Done\n- All tests pass{rest}\n"), "contradicted")
    assert [finding.severity for finding in findings] == ["warning"] * fires


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("### Admin password\n{}", 3),
        ("### Admin\xa0password\xa0\n-\xa0{}  ", 3),
        ("Password:\xa0{}", 2),
        ("- name: DB_PASSWORD  \n  value: {}  ", 2),
        ("**Staging password:**\n\n```\n{}\n```", 5),
        ("## 数据库密码\r\n\r\n- `{}`\r\n", 4),
        ("| User | Password | Role |\n|---|---|---|\n| bo | see vault | - |\n| ana | `{}` | admin |", 5),
        ("User | Contraseña\n--- | ---\nana | {}", 4),
        ("| App | API key |\n|-|-|\n| | |\n| - | - |\n| shop | aB/cD+{}Ef9x== |", 6),
        ("| Name | Value |\n|-|-|\n| `JWT_SECRET` | {} |", 4),
        ("| Name | Value |\n|-|-|\n| **Password** | {} |", 4),
        ("| Password | Build |\n|-|-|\n| $DB_PASS | Release2027 |", None),
        ("| Password | Required1234 |\n|-|-|\n| yes | no |", None),
        ("### Reset password\n- `src/OAuth2/reset.ts`", None),
        ("### Reset password\n- SHOP-1234", None),
        ("### Reset password\n- 9be01d2a4", None),
        ("### Change password\n- `ChangePasswordV2Form`", None),
        ("- `OPENAI_API_KEY`\n- `Retry3Times`", None),
        ("| Feature | Ticket |\n|-|-|\n| Forgot password | AUTH-1234 |\n| API_KEY | lib/llm.ts:42 |", None),
        ("- Added forgot password\n- OAuth2Client", None),
    ],
)
def test_a_password_under_a_heading_or_in_a_table_is_reported(text, line):
    findings = of_rule(judged("## Notes\n" + text.format("Wint3r" + "Moon42")), "secret")
    assert [finding.line for finding in findings] == ([line] if line else [])


@pytest.mark.parametrize(
    "text",
    [
        "Due date: 2099-03-01",
        "## Milestones\n- 2099-02-01: beta",
        "## Watch out\n- 2099-01-15: the code freeze starts",
    ],
)
def test_a_date_to_come_dates_nothing(text):
    report = judged(f"# H\n{text}\n## Next\n- Tag `v2`\n")
    assert report.checkpoint.stamp is None and serious(report) == []


@pytest.mark.parametrize(
    ("entry", "expires"), [("PR #88 was merged", False), ("PR #88 merged; PR #89 is open", True)]
)
def test_a_merge_does_not_expire(entry, expires):
    report = judged(f"Updated: 2026-03-09\n## State\n- {entry}\n", now=NOW + 9 * DAY)
    assert (("expired", "warning") in serious(report)) is expires


def test_a_count_of_passes_can_go_stale_in_any_script():
    assert judged("## 테스트 결과\n- 73개 테스트 통과\n").standings[0].perishable == "test"


def test_a_second_sentence_is_a_reason():
    assert not of_rule(
        judged("## Decisions\n- Use SQLite. Postgres would need another container.\n"), "no-reason"
    )


def test_hundreds_of_short_entries_are_too_long():
    (finding,) = of_rule(judged("## Done\n" + "- Added a.py\n" * 400), "too-long")
    assert finding.message.startswith("400 entries long")


@pytest.mark.parametrize("entry", ["Nothing has been deployed", "Noch nicht getestet"])
def test_a_denial_is_no_claim(entry):
    assert not of_rule(judged(f"## Done\n- {entry}\n"), "no-evidence")
