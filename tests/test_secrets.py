"""Where a credential ends."""

import pytest

from lastgood.secrets.redact import DOTS, mask

VALUE = "Kq7v" + "Xm2w9z"


@pytest.mark.parametrize("label", ["password: ", "ana@corp.invalid / "])
@pytest.mark.parametrize("after", ["", " (old)", "—rotate it", "を使う", "\u2003now"])
def test_a_value_is_masked_whatever_follows_it(label, after):
    assert mask(f"{label}{VALUE}{after}") == f"{label}{DOTS}{after}"


@pytest.mark.parametrize("text", [f"token: {VALUE}…", "token: version12périmée"])
def test_a_value_that_is_cut_short_or_is_a_word_is_none(text):
    assert mask(text) == text
