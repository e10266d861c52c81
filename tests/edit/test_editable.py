"""What the editor shows, and that only what is typed changes."""

from pathlib import Path

import pytest

from lastgood.base import UserError
from lastgood.edit.drafts import Typing
from lastgood.edit.editable import editable_text
from lastgood.edit.intents import Conflict, Intent, Op
from lastgood.edit.splicer import Splicer
from lastgood.vocabulary.labels import vocabulary
from support.samples import parse


def apply(text, intent, name="a.md"):
    return Splicer(text.encode(), Path(name), vocabulary()).apply(intent).decode()


def retype(text, old, new, name="a.md"):
    checkpoint = parse(text, name)
    shown = editable_text(checkpoint, checkpoint.step)
    assert old in shown
    return apply(text, Intent.on(checkpoint, checkpoint.step, Op.CHANGE, shown.replace(old, new)), name)


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("a.md", "## Next\n- Fix the\n  parser\n  - keep\n    tabs\n", "Fix the parser\n- keep\n  tabs"),
        ("a.md", "## Next\r\n> - Fix the\r\n>   parser\r\n", "Fix the parser"),
        (
            "a.md",
            "## Next\n### Fix the parser\n\n> A quote\n\n<!-- c -->\n\n### Tag\n",
            "Fix the parser\n\n> A quote\n\n<!-- c -->",
        ),
        ("a.md", "## Next\n|#|Task|\n|-|-|\n|  1 | Fix the a\\|b parser |  |\n", "1 | Fix the a\\|b parser"),
        ("a.md", "## Next\n```bash\nFix the\n  parser\n```\n", "Fix the\n  parser"),
        ("a.json", '{"next": "Fix the caf\\u00e9 \\/ parser"}', "Fix the café / parser"),
        ("a.yaml", "next: >  # c\n  Fix the\n  parser\nz: 1\n", "Fix the parser"),
        ("a.yaml", "next: |\n  Fix the\n  parser\nz: 1\n", "Fix the\nparser"),
        ("a.toml", "next = '''\nFix the \\ parser\n'''\n", "Fix the \\ parser"),
    ],
)
def test_typing_changes_only_what_was_typed(name, text, shown):
    checkpoint = parse(text, name)
    assert editable_text(checkpoint, checkpoint.step) == shown
    assert retype(text, "parser", "parser now", name) == text.replace("parser", "parser now")
    assert retype(text, "Fix the", "Mend é", name) == text.replace("Fix the", "Mend é")


def test_two_changes_leave_the_wrapping_between_them():
    text = "## Next\n- Fix the\n  parser and\n  the lexer\n"
    after = retype(text, "Fix the parser and the lexer", "Port the parser and the reader")
    assert after == text.replace("Fix", "Port").replace("lexer", "reader")


@pytest.mark.parametrize(
    ("text", "typed", "written"),
    [
        ("## Next\r\n1. Port it\r\n", "it\n- soon", "it\r\n   - soon"),
        ("## Next\n### Port it\nSoon.\n### Tag\n", "it\n## Done", "it\n\\## Done"),
        ("## Next\n|a|b|\n|-|-|\n|Port it|Ana|\n", "it | or\nnot", "it \\| or<br>not"),
    ],
)
def test_what_is_typed_is_spelled_for_its_place(text, typed, written):
    assert retype(text, "it", typed) == text.replace("it", written)


def test_a_row_that_is_typed_over_keeps_its_columns():
    table = "## Next\n| # | Task | Owner |\n|-|-|-|\n"
    assert (
        retype(f"{table}| 1 | Port it | Ana |\n", "1 | Port it | Ana", "Tag it") == f"{table}| | Tag it | |\n"
    )


def test_a_step_that_only_its_wording_made_the_step_stays_the_step():
    text = "## Status\nThe schema is approved. The next step is to fix the parser.\n"
    after = parse(retype(text, "The next step is to fix", "Look at"))
    assert after.next_step.text == "Look at the parser." and b"The schema is approved." in after.data


STAGING = "## Next\n- Use STAGING_PASSWORD=Tr0ub4dor9Zq on staging\n"
PRODUCTION = "## Next\n- Rotate PROD_PASSWORD=Xk29vLm4Qw7z\n"


def typing_on(text, stored=None):
    checkpoint = parse(text)
    return Typing(checkpoint, Intent.on(checkpoint, checkpoint.step, Op.CHANGE), stored)


def test_secrets_and_control_characters_are_hidden_and_saved_as_they_were():
    text = STAGING.replace(" on ", " \x1b ")
    typing = typing_on(text)
    assert "Tr0ub" not in typing.text and "\x1b" not in typing.text and typing.draft(typing.text) is None
    assert apply(text, typing.intent(f"{typing.text} today")) == text.replace("staging", "staging today")


@pytest.mark.parametrize(("old", "new"), [("••••••1•", "•••••1•"), ("1•", "2•"), ("staging", "••••••")])
def test_dots_that_stand_for_nothing_are_refused(old, new):
    typing = typing_on(STAGING)
    with pytest.raises(UserError, match="hide a secret"):
        typing.intent(typing.text.replace(old, new))


def test_a_draft_for_a_step_that_has_changed_raises_the_conflict_and_keeps_its_own_secret():
    first = typing_on(STAGING)
    resumed = typing_on(PRODUCTION, first.draft(f"{first.text} today"))
    assert resumed.is_draft and resumed.text == f"{first.text} today"
    intent = resumed.intent(resumed.text)
    with pytest.raises(Conflict) as caught:
        apply(PRODUCTION, intent)
    mine = STAGING.replace("staging", "staging today")
    assert apply(PRODUCTION, intent.over(caught.value)) == mine
    assert apply(PRODUCTION, intent.beside(caught.value, is_step=True)) == mine + PRODUCTION.removeprefix(
        "## Next\n"
    )


def test_a_draft_for_an_unchanged_step_is_saved():
    first = typing_on(STAGING)
    resumed = typing_on(STAGING, first.draft(f"{first.text} today"))
    assert apply(STAGING, resumed.intent(resumed.text)) == STAGING.replace("staging", "staging today")


def test_a_schema_1_draft_opens_and_is_never_saved_blindly():
    plain = typing_on(PRODUCTION, "Tag it")
    assert plain.text == "Tag it"
    with pytest.raises(Conflict):
        apply(PRODUCTION, plain.intent(plain.text))
    masked = typing_on(PRODUCTION, "Use STAGING_PASSWORD=••••••1•")
    with pytest.raises(UserError, match="hide a secret"):
        masked.intent(masked.text)
