"""Use vocabulary.states.marked_state."""

from lastgood.model.checkpoint import CLOSED
from lastgood.vocabulary.states import marked_state


def says_done(text: str) -> bool:
    return marked_state(text) in CLOSED
