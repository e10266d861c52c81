"""What a section label means."""

import re
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

from lastgood.model.checkpoint import Role
from lastgood.patterns import pattern
from lastgood.vocabulary.lexicon import Hit, Lexicon, tokens


class Tag(NamedTuple):
    role: Role
    weight: float  # where a label has several known words, the heaviest decides
    rank: float = 0  # the next step comes from the section of highest rank


TAGS = {
    "step": Tag("next", 5, 5),
    "next": Tag("next", 4, 4),
    "todo": Tag("next", 3.5, 3),
    "resume": Tag("next", 3, 2),
    "plan": Tag("next", 2.7, 1.5),  # what is laid out to be done, which may be done by now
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
    "why": Tag("decisions", 1.3),  # inside another section it only explains an entry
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
_SPEAKS_ANYWHERE = frozenset(("step", "next", "todo", "gap", "dead_ends"))
_LEADING = _SPEAKS_ANYWHERE.union(
    "done doing open watch_out later plan why decisions howto session updated".split()
)
# By a label's first word: "Not solved" is not done, and "Then, to merge" does not come first.
_TURNED = {
    ("not", "done"): "open",
    ("not", "next"): "limits",
    ("before", "done"): "todo",
    **{(word, tag): "later" for word in ("then", "after", "once") for tag in ("done", "todo")},
}
_HEAD_FIRST = ("es", "pt", "fr", "it", "ru", "")  # languages whose noun comes before what qualifies it
_JOINS = frozenset(("and", "or", "与", "與", "和", "及", "と", "및"))
_LINKS = frozenset(
    "for of to in on at from with without after before through via by that which worth about requiring".split()
)
_NUMBERED = pattern(r"(?i)\W*(task|step|priority|p|优先级|優先級)(?: ?#?\d| (?-i:[A-H])\b)")
_OUTLINE_MARK = pattern(r"§?[A-Z](?:\.\d+)*")
_BRACKETS = pattern(r"[(（]([^()（）]*)[)）]?")
_ASIDE = pattern(r"[:：]| [—–-]+ |—")
_CAMEL = pattern(r"(?<=[a-z])(?=[A-Z][a-z])")
_CODE = pattern(r"`[^`]*`|\S*\w\.[a-z]{1,4}\b|\bnext-(?!step|action|task|session|up)\w+")


class Meaning(NamedTuple):
    tag: str = ""
    exact: bool = False  # the label says nothing else
    language: str = "en"
    unknown: float = 0  # how many of its words are not known
    passing: bool = False  # the known word is only part of a subject, as in "GitLab CI support"
    verdict: bool = False  # the tag says how the subject stands, as in "Cache layer — DONE"


def _is_head(hit: Hit, words: list[str], covered: set[int]) -> bool:
    """Whether a phrase says what a label is about: it ends a noun phrase, or is of a kind that leads one."""
    start, end, tag, language = hit
    first = next((at + 1 for at in reversed(range(start)) if words[at] in _JOINS), 0)
    last = next((at for at in range(end, len(words)) if words[at] in _JOINS | _LINKS), len(words))
    if (
        language == "en"
        and not _LINKS.isdisjoint(words[first + 1 : start + 1])
        and tag not in _SPEAKS_ANYWHERE
    ):
        return False  # "Contact for security issues"
    closes = all(at in covered or words[at].endswith("ed") for at in range(end, last))
    opens = covered.issuperset(range(first, start)) or (end - start > 1 and language == "en")
    return closes or (opens and (tag in _LEADING or language in _HEAD_FIRST))


def _heaviest(heads: list[Hit], known: list[Hit], words: list[str]) -> tuple[str, str]:
    """The tag and the language that a label's phrases add up to."""
    if known[0][0] == 0 and known[0][1] > 1 and TAGS[known[0][2]].rank >= 3:
        return known[0][2:]  # "Remaining tasks, in the order agreed"
    if (
        known[-1][2] == "todo"
        and known[-1][1] == len(words)
        and words[known[-1][0]] == "to"
        and known[0][2] in ("lore", "watch_out")
    ):
        return known[-1][2:]  # "Findings to fix"
    resuming = [hit for hit in known if hit[2] == "resume" and hit[1] - hit[0] > 1]
    is_slight = all(TAGS[hit[2]].weight < 1 or hit[2] in ("goal", "later") for hit in heads)
    choices = heads + resuming if is_slight else heads  # "Notes for next time"
    _, _, tag, language = max(choices or known, key=lambda hit: TAGS[hit[2]].weight)
    if tag in ("goal", "later") and resuming and "next" in words and "criteria" not in words:
        return "next", language  # "Next session recommendations"
    if (
        tag == "open"
        and not _JOINS.isdisjoint(words)
        and (steps := [hit for hit in heads if TAGS[hit[2]].rank >= 3])
    ):
        return steps[0][2:]  # "Blockers and next steps"
    if tag == "open" and words[0] == "open" and known[-1][2] in ("todo", "tasks"):
        return "todo", language  # "Open phase 1 tasks"
    if (
        tag in ("goal", "open", "issues", "plan")
        and known[-1][2] == "done"
        and re.fullmatch("met|.*ed", words[-1])
    ):
        return "done", language  # "Goals achieved"
    return tag, language


def _gives_way(meaning: Meaning, text: str, verdict: str) -> bool:
    """In "Cache layer — DONE", how the work stands says more than what it is about."""
    role = TAGS[meaning.tag].role
    is_subject = role == "notes" or meaning.tag == "subject" or bool(re.search(r"[ #A-Z]\d", text))
    if verdict == "todo":
        return role != "next" and (is_subject or not meaning.exact or meaning.tag == "state")
    return verdict in ("done", "doing") and (
        is_subject or meaning.passing or (meaning.tag == "plan" and not meaning.exact)
    )


class Vocabulary:
    def __init__(self, extra: tuple[tuple[str, tuple[str, ...]], ...]) -> None:
        self._own = {tuple(tokens(label)): role for role, labels in extra for label in labels}
        self._lexicon = Lexicon("labels.txt", extra)
        self.meaning = lru_cache(maxsize=4096)(self._meaning)

    def title(self, tag: str, language: str) -> str:
        """The usual label for a new section."""
        firsts = self._lexicon.firsts
        usual = firsts.get((language, tag)) or firsts["en", tag]
        return usual.title() if language == "de" else usual.capitalize()

    def is_label(self, text: str) -> bool:
        """Whether a text's meaning is exact. Most sentences show by their first words that it cannot be."""
        opening = takewhile(lambda word: word.isascii() and word.isalpha(), text.lower().split()[:4])
        return (" " not in text or all(map(self._lexicon.has, opening))) and self.meaning(text).exact

    def _meaning(self, label: str) -> Meaning:
        if own := self._own.get(tuple(tokens(label[:200]))):
            return Meaning(own, True)
        label = _CODE.sub(" code ", label[:200]).replace("[x]", "").replace("[ ]", "")
        main, *asides = _ASIDE.split(
            _BRACKETS.sub(" ", label) if " " in label or "（" in label else _CAMEL.sub(" ", label)
        )
        asides += [part for inside in _BRACKETS.findall(label) for part in _ASIDE.split(inside)]
        meaning, others = (
            self._weigh(main),
            [other for aside in asides if (other := self._weigh(aside)).exact],
        )
        is_blank = not tokens(main.strip("0123456789. "))
        if asides and _OUTLINE_MARK.fullmatch(main):  # "§B.2 — Run evidence"
            return self._meaning(label[len(main) :].lstrip(" :：—–-"))
        verdict = "done" if "✅" in label else others[-1].tag if others else ""
        if _gives_way(meaning, main, verdict):
            return Meaning(verdict, is_blank, meaning.language, 1, verdict=True)
        if asides and (numbered := _NUMBERED.match(main)):
            return Meaning("stages" if numbered[1].lower() == "task" else "plan", False, meaning.language, 3)
        if main.strip().lower() == "open" and any(other.tag in ("resume", "next") for other in others):
            return meaning._replace(tag="next")  # "Open — next session"
        if meaning.tag in ("resume", "plan", "tasks"):  # "Next session: start here"
            return max([meaning, *others], key=lambda one: TAGS[one.tag].rank)
        if TAGS[meaning.tag].weight < 0.75:
            for other in others:
                if TAGS[other.tag].weight > 0.75:
                    return other._replace(exact=is_blank)
        if TAGS[meaning.tag].role == "next" and label.endswith(("_at", "_id", "_count", "_path")):
            return Meaning()  # bookkeeping, such as next_run_at
        return meaning

    def _weigh(self, text: str) -> Meaning:
        words = [
            word
            for word in tokens(re.sub("[&/,+、]", " and ", text))
            if word.isalpha() or (word.isalnum() and not word[0].isdigit())
        ]
        hits = self._lexicon.find(words)
        known = [hit for hit in hits if hit[2] != "filler"]
        if not known:
            return Meaning()
        if (
            words[0] in ("never", "don", "no") or words[:2] == ["do", "not"] or words[-2:] == ["not", "next"]
        ):  # "Do not do next"
            known = [hit for hit in known if TAGS[hit[2]].role != "next"] or [(0, 1, "watch_out", "en")]
        covered = {at for start, end, _, _ in hits for at in range(start, end)}
        heads = [hit for hit in known if _is_head(hit, words, covered)]
        tag, language = _heaviest(heads, known, words)
        if known[0][:1] != (0,) or known[0][1] == 1:  # no phrase of its own says otherwise
            tag = _TURNED.get((words[0], tag), tag)
        unknown = sum(0.4 if word > "\u2e80" else 1 for at, word in enumerate(words) if at not in covered)
        # In "Continuation coverage" the first word only says which coverage.
        qualifies = len(words) == len(known) == 2 and [TAGS[hit[2]].role for hit in known] == [
            "next",
            "evidence",
        ]
        return Meaning(tag, unknown < 1 and not qualifies, language, unknown, not heads and unknown >= 1)


@cache
def vocabulary(extra: tuple[tuple[str, tuple[str, ...]], ...] = ()) -> Vocabulary:
    return Vocabulary(extra)
