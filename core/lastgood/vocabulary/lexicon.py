"""Find known phrases in text. A table look-up, since a regular expression this size is slow to compile."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from lastgood.memo import memo
from lastgood.patterns import pattern

# Words in Latin or Cyrillic letters. Any other character beyond ASCII stands alone, which suits
# emoji, and scripts that are written without spaces.
_TOKEN = pattern(r"[a-z0-9\u00df-\u024f\u0430-\u045f]+|[^\x00-\xbf\u2010-\u2027\ufe0f]")
_ASCII_GAPS = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256))
_STEM = 4
_UNACCENTED = str.maketrans("áàâãéèêíîóôõúùûçñ", "aaaaeeeiiooouuucn")

type Hit = tuple[int, int, str, str]  # first token, token after the last, tag, language
type _Meanings = list[tuple[str, str]]  # tags, each with its language


def tokens(text: str) -> list[str]:
    if text.isascii():  # the same result, in a third of the time
        return text.lower().encode().translate(_ASCII_GAPS).decode().split()
    return _TOKEN.findall(text.lower())


class Lexicon:
    """Phrases with tags. In the data, `word*` matches every ending."""

    def __init__(self, name: str, extra: Iterable[tuple[str, Iterable[str]]] = ()) -> None:
        self._phrases: dict[tuple[str, ...], _Meanings] = {}
        self._longest: dict[
            tuple[str, ...], int
        ] = {}  # by the first two words: the length of the longest phrase
        self._stems: dict[str, list[tuple[str, str, str]]] = {}
        self._words: set[str] = set()
        self._later: list[tuple[str, str, list[str]]] = []  # lines that no ASCII text can match
        self.firsts: dict[tuple[str, str], str] = {}  # by language and tag: the usual phrase
        self._alone = memo(self._meanings_of)
        for tag, phrases in extra:
            self._add("", tag, phrases)
        for line in Path(__file__).with_name(name).read_text("utf-8").splitlines():
            head, _, body = line.rstrip().partition(": ")
            if body and head[0] != "#":
                language, tag = head.split()
                self._add_line(language, tag, body)

    def _add_line(self, language: str, tag: str, body: str) -> None:
        listed = body.split(", ")
        self.firsts.setdefault((language, tag), listed[0])
        if language in ("zh", "ja", "ko", "ru"):
            self._later.append((language, tag, listed))
            return
        self._add(language, tag, listed)
        if language in ("es", "pt", "fr"):  # often typed without accents
            plain = (phrase.translate(_UNACCENTED) for phrase in listed if not phrase.isascii())
            self._add(language, tag, [one for one in plain if one not in listed and one not in self._words])

    def _add(self, language: str, tag: str, phrases: Iterable[str]) -> None:
        meaning = (tag, language)
        for phrase in phrases:
            if phrase.isascii() and phrase.isalpha() and phrase.islower():  # most are one plain word
                self._phrases.setdefault((phrase,), []).append(meaning)
                self._words.add(phrase)
            elif phrase.endswith("*"):
                self._stems.setdefault(phrase[:_STEM], []).append((phrase[:-1], tag, language))
            elif words := tuple(tokens(phrase)):
                self._phrases.setdefault(words, []).append(meaning)
                self._words.update(words)
                if len(words) > self._longest.get(words[:2], 1):
                    self._longest[words[:2]] = len(words)

    def _meanings_of(self, word: str) -> _Meanings:
        stems = self._stems.get(word[:_STEM], ())
        by_stem = [(tag, language) for stem, tag, language in stems if word.startswith(stem)]
        return self._phrases.get((word,)) or by_stem

    def _prepare(self, words: list[str]) -> None:
        """Load the other scripts before the first word of one is looked up."""
        if self._later and not "".join(words).isascii() and max(words) >= "\u0430":
            for line in self._later:
                self._add(*line)
            self._later = []  # only now, so that another thread never sees half of them

    def has(self, word: str) -> bool:
        """Whether an ASCII word can be part of any phrase."""
        return word in self._words or word[:_STEM] in self._stems

    def tags(self, words: list[str]) -> frozenset[str]:
        """The tags of what `find` finds. Where no phrase of several words begins, each word answers alone."""
        self._prepare(words)
        if self._longest.keys().isdisjoint(pairwise(words)):
            return frozenset([tag for meanings in map(self._alone, words) for tag, _ in meanings])
        return frozenset([hit[2] for hit in self.find(words)])

    def find(self, words: list[str]) -> list[Hit]:
        """The longest phrase at each place, with all its tags. Phrases do not overlap."""
        self._prepare(words)
        hits: list[Hit] = []
        free = 0
        lengths = map(self._longest.get, pairwise([*words, ""]))
        for at, (meanings, length) in enumerate(zip(map(self._alone, words), lengths, strict=True)):
            if at < free or not (meanings or length):
                continue
            free = at + 1
            for end in range(min(at + length, len(words)), at + 1, -1) if length else ():
                if phrase := self._phrases.get(tuple(words[at:end])):
                    meanings, free = phrase, end
                    break
            hits += [(at, free, tag, language) for tag, language in meanings]
        return hits
