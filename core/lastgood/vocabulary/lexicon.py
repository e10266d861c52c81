"""Find known phrases in text. A table look-up, since a regular expression this size is slow to compile."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from itertools import pairwise
from operator import iadd
from pathlib import Path

from lastgood.memo import memo
from lastgood.patterns import pattern

# Words in Latin or Cyrillic letters. Any other character beyond ASCII stands alone, which suits
# emoji, and scripts that are written without spaces.
_TOKEN = pattern(r"[a-z0-9\u00df-\u024f\u0430-\u045f]+|[^\x00-\xbf\u2010-\u2027\ufe0f]")
_STEM = 4
_UNACCENTED = str.maketrans("áàâãéèêíîóôõúùûçñ", "aaaaeeeiiooouuucn")

Hit = tuple[int, int, str, str]  # first token, token after the last, tag, language
Phrase = tuple[list[str], str, str]  # tokens, tag, language
Options = tuple[list[tuple[str, str]], dict[str, list[Phrase]]]  # a word alone, and by the word after it


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


class Lexicon:
    """Phrases with tags. In the data, `word*` matches every ending."""

    def __init__(self, name: str, extra: Iterable[tuple[str, Iterable[str]]] = ()) -> None:
        self._phrases: dict[str, list[Phrase]] = {}
        self._stems: dict[str, list[tuple[str, str, str]]] = {}
        self._later: list[tuple[str, str, list[str]]] = []  # lines that no ASCII text can match
        self.firsts: dict[tuple[str, str], str] = {}  # by language and tag: the usual phrase
        self._pairs: set[tuple[str, ...]] = set()  # how the phrases of several words begin
        self._words: set[str] = set()
        self._lookup = lru_cache(maxsize=20_000)(self._options)
        self._tags_of = memo(lambda word: [hit[2] for hit in self.find([word])])
        for tag, phrases in extra:
            self._add("", tag, phrases)
        with Path(__file__).with_name(name).open(encoding="utf-8") as file:
            for line in file:
                head, _, body = line.rstrip().partition(": ")
                if not body or head[0] == "#":
                    continue
                language, tag = head.split()
                listed = body.split(", ")
                self.firsts.setdefault((language, tag), listed[0])
                if language in ("zh", "ja", "ko", "ru"):
                    self._later.append((language, tag, listed))
                else:
                    self._add(language, tag, listed)
                    if language in ("es", "pt", "fr"):  # often typed without accents
                        plain = body.translate(_UNACCENTED).split(", ")
                        self._add(
                            language,
                            tag,
                            [one for one in plain if one not in listed and one not in self._words],
                        )

    def _add(self, language: str, tag: str, phrases: Iterable[str]) -> None:
        for phrase in phrases:
            if phrase.endswith("*"):
                self._stems.setdefault(phrase[:_STEM], []).append((phrase[:-1], tag, language))
            elif words := tokens(phrase):
                self._phrases.setdefault(words[0], []).append((words, tag, language))
                self._pairs.add(tuple(words[:2]))
                self._words.update(words)

    def _options(self, word: str) -> Options | None:
        """Work out, once for each word, the phrases that start with it."""
        phrases = self._phrases.get(word, ())
        alone = [(tag, language) for words, tag, language in phrases if len(words) == 1]
        stems = self._stems.get(word[:_STEM], ())
        alone = alone or [(tag, language) for stem, tag, language in stems if word.startswith(stem)]
        longer: dict[str, list[Phrase]] = {}
        for phrase in sorted(phrases, key=lambda phrase: -len(phrase[0])):
            if len(phrase[0]) > 1:
                longer.setdefault(phrase[0][1], []).append(phrase)
        return (alone, longer) if alone or longer else None

    def _prepare(self, words: list[str]) -> None:
        if self._later and not "".join(words).isascii() and max(words) >= "\u0430":
            for line in self._later:
                self._add(*line)
            self._later = []  # only now, so that another thread never sees half of them
            self._lookup.cache_clear()

    def has(self, word: str) -> bool:
        """Whether an ASCII word can be part of any phrase."""
        return word in self._words or word[:_STEM] in self._stems

    def tags(self, words: list[str]) -> frozenset[str]:
        """The tags of what `find` finds. Where no phrase of several words begins, each word answers alone."""
        self._prepare(words)
        if self._pairs.isdisjoint(pairwise(words)):
            return frozenset(reduce(iadd, map(self._tags_of, words), []))
        return frozenset([hit[2] for hit in self.find(words)])

    def find(self, words: list[str]) -> list[Hit]:
        """The longest phrase at each place, with all its tags. Phrases do not overlap."""
        self._prepare(words)
        hits: list[Hit] = []
        free, last = 0, len(words) - 1
        for at, options in enumerate(map(self._lookup, words)):
            if options is None or at < free:
                continue
            alone, longer = options
            if at < last and words[at + 1] in longer:
                for phrase, tag, language in longer[words[at + 1]]:
                    end = at + len(phrase)
                    if end >= free and words[at:end] == phrase:
                        hits.append((at, end, tag, language))
                        free = end
            if at >= free:
                for tag, language in alone:
                    hits.append((at, at + 1, tag, language))
        return hits
