"""The rules, on what is written in the other eight languages."""

import pytest

from lastgood.secrets.redact import mask
from support.samples import judged, of_rule, parse


@pytest.mark.parametrize(
    "text",
    [
        "No se ha probado con archivos grandes",
        "Não foi verificado em produção",
        "Nicht manuell verifiziert",
        "Le correctif n’a pas été testé",
        "Не было проверено на проде",
        "동작 확인은 하지 않았습니다",
        "動作確認はまだしていない",
        "還沒測過",
    ],
)
def test_not_tested_is_a_gap_and_no_claim(text):
    (standing,) = judged(f"## Done\n- {text}\n").standings
    assert (standing.gap, standing.support) == (True, None)


@pytest.mark.parametrize(
    ("text", "warns"),
    [
        ("Todavía no está corregido", False),
        ("Ya está corregido", True),
        ("Ainda não corrigido", False),
        ("Fehler ist noch nicht behoben", False),
        ("Fehler ist behoben", True),
        ("Bug pas encore corrigé", False),
        ("Баг пока не исправлен", False),
        ("Баг исправлен", True),
    ],
)
def test_a_negated_outcome_needs_no_evidence(text, warns):
    findings = of_rule(judged(f"## Done\n- {text}\n"), "no-evidence")
    assert any(finding.severity == "warning" for finding in findings) is warns


@pytest.mark.parametrize(
    ("claim", "result", "fires"),
    [
        ("Todos los tests pasan", "3 fallidos, 39 pasados", True),
        ("Tous les tests passent", "3 échecs, 39 réussis", True),
        ("Все тесты проходят", "3 упали, 39 прошли", True),
        ("모든 테스트 통과", "3개 실패, 39개 통과", True),
        ("Alle Tests grün", "3 failed, 39 passed", True),
        ("Los tests no pasan", "3 failed", False),
        ("Tous les tests passent", "3 échecs\n- `pytest` : 42 réussis, 0 échecs", False),
        ("No todos los tests pasan", "3 failed", False),
        ("`pytest` ne passe pas", "3 failed", False),
        ("`pytest` nicht OK", "3 failed", False),
        ("所有测试通过", "通过：42 失败：0", False),
        ("All tests pass", "passed 42 failed 0", False),
        ("`pytest` OK", "vorher 3 failed, jetzt 42 passed", False),
    ],
)
def test_contradicted(claim, result, fires):
    report = judged(f"## Done\n- {claim}\n## Evidence\n- `pytest`: {result}\n")
    assert bool(of_rule(report, "contradicted")) is fires


@pytest.mark.parametrize(
    "text", ["Todos los tests pasan", "Изменения не закоммичены", "Modifications non commitées"]
)
def test_a_state_can_go_stale(text):
    assert judged(f"## Done\n- {text}\n").standings[0].perishable


@pytest.mark.parametrize(
    "text",
    [
        "令牌是ghp_{0}{0}{0}请保密",
        "Contraseña de la BD: {0}",
        "Пароль от БД: {0}",
        "password：{0}请保密",
        "密码为 `{0}`",
        "パスワードは {0}",
        "Kennwort: {0}",
    ],
)
def test_a_secret_is_reported_and_masked(text):
    text = text.format("Wint3r" + "Moon42")
    assert of_rule(judged(f"## Notes\n- {text}\n"), "secret")
    assert "Moon" not in mask(text) and mask(text).endswith("保密") == text.endswith("保密")


@pytest.mark.parametrize(
    ("step", "finished"),
    [
        ("Nada pendiente", True),
        ("Sem pendências", True),
        ("Nichts mehr zu tun", True),
        ("Rien à faire", True),
        ("Всё сделано", True),
        ("無待辦事項", True),
        ("特になし。ただし本番デプロイは未実施", False),
        ("Nada pendiente, salvo desplegar", False),
        ("Alles erledigt, nur noch deployen", False),
        ("Всё сделано, осталось задеплоить", False),
        ("| 1 | Add tests | Nothing blocking |", False),
        ("Ninguna ruta valida el token: añadir middleware", False),
    ],
)
def test_nothing_pending(step, finished):
    assert parse(f"## Next\n- {step}\n").finished is finished


@pytest.mark.parametrize(
    ("first", "is_done"),
    [
        ("加索引 —— 已完成", True),
        ("【済】索引追加", True),
        ("Crear la tabla (ya hecha)", True),
        ("Создать индекс (выполнено)", True),
        ("Crear el índice (hecho a medias)", False),
        ("索引追加（未完了）", False),
    ],
)
def test_a_step_marked_done(first, is_done):
    assert parse(f"## Next\n- {first}\n- Tag it\n").next_step.text == ("Tag it" if is_done else first)


@pytest.mark.parametrize(
    ("line", "iso"),
    [
        ("Дата: 20 дек. 2026", "2026-12-20"),
        ("Fecha: 28 de diciembre del 2026", "2026-12-28"),
        ("Data: 1º de dezembro de 2026", "2026-12-01"),
        ("Data: 20/dez/2026", "2026-12-20"),
        ("Zuletzt geändert: 3. Mrz. 2026", "2026-03-03"),
        ("截止日期：2027-02-01", None),
        ("次回更新日: 2027-02-01", None),
        ("Fecha límite: 2027-02-01", None),
        ("Date de livraison : 2027-02-01", None),
    ],
)
def test_dates_and_deadlines(line, iso):
    stamp = parse(f"# Handoff\n{line}\n## Next\n- go\n").stamp
    assert (stamp and stamp.iso) == iso
