"""Match the labels that a layout names against those of a file."""

from lastgood.memo import memo
from lastgood.patterns import pattern
from lastgood.vocabulary.lexicon import tokens

_CAMEL = pattern(r"(?<=[a-z])(?=[A-Z])")
_LONGEST = 80  # characters of a label that are compared


@memo
def plain_label(label: str) -> str:
    """A label's words in lower case, without its number and markup: "2. **next_Action**" is "next action"."""
    words = [word for word in tokens(_CAMEL.sub(" ", label[:_LONGEST])) if word.isalnum()]
    return " ".join(words).lstrip("0123456789 ")


def label_matches(label: str, *wanted: str) -> bool:
    return bool(wanted) and plain_label(label).startswith(tuple(map(plain_label, wanted)))
