"""What a section label means."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from lastgood.model import Role
from lastgood.words.lexicon import Lexicon, tokens


class Tag(NamedTuple):
    role: Role
    weight: float  # where a label has several known words, the heaviest decides
    rank: int = 0  # the next step comes from the section of highest rank


TAGS = {
    "step": Tag("next", 5, 5),
    "next": Tag("next", 4, 4),
    "todo": Tag("next", 3.5, 3),
    "resume": Tag("next", 3, 2),
    "tasks": Tag("next", 0.8, 1),
    "stages": Tag("notes", 0.8, 1),
    "later": Tag("next", 3.2),
    "goal": Tag("goal", 3),
    "subject": Tag("goal", 0.85),
    "limits": Tag("goal", 3),
    "done": Tag("done", 2.6),
    "doing": Tag("done", 2),
    "state": Tag("done", 1),
    "status": Tag("done", 1.6),
    "log": Tag("done", 1.2),
    "evidence": Tag("evidence", 2.5),
    "gap": Tag("open", 5),
    "open": Tag("open", 4),
    "issues": Tag("open", 2),
    "decisions": Tag("decisions", 4),
    "dead_ends": Tag("dead_ends", 5),
    "watch_out": Tag("watch_out", 4),
    "lore": Tag("watch_out", 4),  # a mixed bag: the labels inside it speak for themselves
    "artifacts": Tag("artifacts", 2.8),
    "git": Tag("artifacts", 1.4),
    "notes": Tag("notes", 0.9),
    "topic": Tag("notes", 1.5),
    "howto": Tag("notes", 4),
    "updated": Tag("notes", 0.7),
    "date": Tag("notes", 0.6),
    "created": Tag("notes", 0.5),
    "session": Tag("notes", 0.2),
    "cv": Tag("notes", 0.1),
    "": Tag("notes", 0),
}
_BRACKETS = re.compile(r"[(（]([^()（）]*)[)）]?")
_ASIDE = re.compile(r"[:：]| [—–-]+ |—")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_CODE = re.compile(r"`[^`]*`|\S*\w\.[a-z]{1,4}\b|\bnext-(?!step|action|task|session|up)\w+")


class Meaning(NamedTuple):
    tag: str = ""
    exact: bool = False  # the label says nothing else
    language: str = "en"
    unknown: float = 0  # how many of its words are not known


class Vocabulary:
    def __init__(self, extra: tuple[tuple[str, tuple[str, ...]], ...]) -> None:
        self._own = {tuple(tokens(label)): role for role, labels in extra for label in labels}
        self._lexicon = Lexicon("labels.txt", extra)
        self.meaning = lru_cache(maxsize=4096)(self._meaning)

    def title(self, tag: str, language: str) -> str:
        """The usual label for a new section."""
        firsts = self._lexicon.firsts
        return (firsts.get((language, tag)) or firsts["en", tag]).capitalize()

    def _meaning(self, label: str) -> Meaning:
        if own := self._own.get(tuple(tokens(label[:200]))):
            return Meaning(own, True)
        label = _CODE.sub(" code ", label[:200])
        main, *asides = _ASIDE.split(
            _BRACKETS.sub(" ", label) if " " in label or "（" in label else _CAMEL.sub(" ", label)
        )
        asides += [part for inside in _BRACKETS.findall(label) for part in _ASIDE.split(inside)]
        meaning = self._weigh(main)
        if TAGS[meaning.tag].weight < 0.75:
            for aside in asides:
                if (other := self._weigh(aside)).exact and TAGS[other.tag].weight > 0.75:
                    return other._replace(exact=not tokens(main.strip("0123456789. ")))
        if TAGS[meaning.tag].role == "next" and label.endswith(("_at", "_id", "_count", "_path")):
            return Meaning()  # bookkeeping, such as next_run_at
        if TAGS[meaning.tag].role == "notes" and "✅" in label and not meaning.exact:
            return Meaning("done", False, meaning.language, 1)
        return meaning

    def _weigh(self, text: str) -> Meaning:
        words = [
            word for word in tokens(text) if word.isalpha() or (word.isalnum() and not word[0].isdigit())
        ]
        hits = self._lexicon.find(words)
        known = [hit for hit in hits if hit[2] != "filler"]
        if not known:
            return Meaning()
        if words[0] in ("never", "don") or words[:2] == ["do", "not"]:  # "Do not do next"
            known = [hit for hit in known if TAGS[hit[2]].role != "next"] or [(0, 1, "watch_out", "en")]
        _, _, tag, language = max(known, key=lambda hit: TAGS[hit[2]].weight)
        covered = {at for start, end, _, _ in hits for at in range(start, end)}
        unknown = sum(0.4 if word > "\u2e80" else 1 for at, word in enumerate(words) if at not in covered)
        # In "Continuation coverage" the first word only says which coverage.
        qualifies = len(words) == len(known) == 2 and [TAGS[hit[2]].role for hit in known] == [
            "next",
            "evidence",
        ]
        return Meaning(tag, unknown < 1 and not qualifies, language, unknown)


@cache
def vocabulary(extra: tuple[tuple[str, tuple[str, ...]], ...] = ()) -> Vocabulary:
    return Vocabulary(extra)
