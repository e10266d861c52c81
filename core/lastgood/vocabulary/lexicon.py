"""Find known phrases in text. A table look-up, since a regular expression this size is slow to compile."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import compress, pairwise
from pathlib import Path

from lastgood.memo import memo
from lastgood.patterns import pattern

# Words in Latin or Cyrillic letters. Any other character beyond ASCII stands alone, which suits
# emoji, and scripts that are written without spaces.
_TOKEN = pattern(r"[a-z0-9\u00df-\u024f\u0430-\u045f]+|[^\x00-\xbf\u2010-\u2027\ufe0f]")
_ASCII_GAPS = bytes(ord(chr(code).lower() if chr(code).isalnum() else " ") for code in range(128)) * 2
_STEM = 4  # letters that a word and its stem must share
_LONGEST_PHRASE = 24  # tokens
_UNACCENTED = str.maketrans("áàâãéèêíîóôõúùûçñ", "aaaaeeeiiooouuucn")
_OFTEN_UNACCENTED = ("es", "pt", "fr")
_CYRILLIC = "\u0430"  # the first letter of the other scripts
_OTHER_SCRIPTS = ("zh", "ja", "ko", "ru")

type Hit = tuple[int, int, str, str]  # first token, token after the last, tag, language
type _Meanings = tuple[tuple[str, str], ...]  # tags, each with its language


def tokens(text: str) -> list[str]:
    if text.isascii():  # the same result, in a third of the time
        return text.encode().translate(_ASCII_GAPS).decode().split()
    return _TOKEN.findall(text.lower())


class Lexicon:
    """Phrases with tags. The data spells them as `tokens` would, and there `word*` matches every ending."""

    def __init__(self, name: str, extra: Iterable[tuple[str, Iterable[str]]] = ()) -> None:
        self._phrases: dict[str, _Meanings] = {}
        self._pairs: set[tuple[str, str]] = set()  # words that follow each other in a phrase
        self._stems: dict[str, list[str]] = {}
        self._words: set[str] = set()
        self._unloaded: list[tuple[str, str, str]] = []  # the lines in other scripts
        self.firsts: dict[tuple[str, str], str] = {}  # by language and tag: the usual phrase
        self._alone = memo(self._meanings_of)
        for tag, phrases in extra:
            self._add("", tag, _spelled(phrases))
        for line in Path(__file__).with_name(name).read_text("utf-8").split("\n"):
            head, _, body = line.rstrip().partition(": ")
            if body and head[0] != "#":
                language, tag = head.split()
                self._add_line(language, tag, body)

    def _add_line(self, language: str, tag: str, body: str) -> None:
        self.firsts.setdefault((language, tag), body.partition(", ")[0])
        if language in _OTHER_SCRIPTS:
            self._unloaded.append((language, tag, body))
            return
        listed = body.split(", ")
        if language in _OFTEN_UNACCENTED:
            plain = (phrase.translate(_UNACCENTED) for phrase in listed if not phrase.isascii())
            listed += [one for one in plain if one not in listed and one not in self._words]
        self._add(language, tag, listed)

    def _add(self, language: str, tag: str, phrases: list[str]) -> None:
        added: dict[str, _Meanings] = dict.fromkeys(phrases, ((tag, language),))
        for phrase in added.keys() & self._phrases.keys():
            added[phrase] = self._phrases[phrase] + added[phrase]
        self._phrases |= added
        joined = " , ".join(phrases)
        words = joined.split()
        self._words.update(words)
        self._pairs.update(pairwise(" , ".join([one for one in phrases if " " in one]).split()))
        if "*" in joined:
            for stem in (phrase[:-1] for phrase in phrases if phrase.endswith("*")):
                self._stems.setdefault(stem[:_STEM], []).append(stem)

    def _meanings_of(self, word: str) -> _Meanings:
        if word in self._phrases:
            return self._phrases[word]
        stems = dict.fromkeys(filter(word.startswith, self._stems.get(word[:_STEM], ())))
        return tuple(meaning for stem in stems for meaning in self._phrases[f"{stem}*"])

    def _load_scripts_of(self, words: list[str]) -> None:
        """Load the other scripts before the first word of one is looked up."""
        if max(filter(str.isalpha, words), default="") >= _CYRILLIC:  # an emoji or an arrow is no letter
            for language, tag, body in self._unloaded:
                self._add(language, tag, _spelled(body.split(", ")))
            self._unloaded = []  # only now, so that another thread never sees half of them

    def has(self, word: str) -> bool:
        """Whether an ASCII word can be part of any phrase."""
        return word in self._words or word[:_STEM] in self._stems

    def _long_phrases(self, words: list[str]) -> Iterator[tuple[int, int, _Meanings]]:
        """The longest phrase of several words at each place, with its start and end. They do not overlap."""
        linked = [*map(self._pairs.__contains__, pairwise(words)), False]  # each word with the next
        free = 0
        for start in compress(range(len(words)), linked):
            longest = min(linked.index(False, start) + 1, start + _LONGEST_PHRASE) if start >= free else start
            for end in range(longest, start + 1, -1):
                if meanings := self._phrases.get(" ".join(words[start:end])):
                    yield start, end, meanings
                    free = end
                    break

    def _read(self, words: list[str]) -> tuple[list[_Meanings], dict[int, int]]:
        """The meanings of the phrase that starts at each word, and by their starts the ends of the long ones."""
        if self._unloaded and not "".join(words).isascii():
            self._load_scripts_of(words)
        meanings, ends = list(map(self._alone, words)), {}
        if not self._pairs.isdisjoint(pairwise(words)):
            for start, end, phrase in self._long_phrases(words):
                meanings[start:end], ends[start] = [phrase] + [()] * (end - start - 1), end
        return meanings, ends

    def tags(self, words: list[str]) -> frozenset[str]:
        """The tags of what `find` finds."""
        return frozenset([tag for meanings in filter(None, self._read(words)[0]) for tag, _ in meanings])

    def find(self, words: list[str]) -> list[Hit]:
        """The longest phrase at each place, with all its tags. Phrases do not overlap."""
        meanings, ends = self._read(words)
        return [(at, ends.get(at, at + 1), *one) for at, found in enumerate(meanings) for one in found]


@cache
def lexicon(name: str) -> Lexicon:
    return Lexicon(name)


def _spelled(phrases: Iterable[str]) -> list[str]:
    return [one if one.endswith("*") else " ".join(tokens(one)) for one in phrases]
