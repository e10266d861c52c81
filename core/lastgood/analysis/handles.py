"""Whether a text gives a fresh run something to follow up."""

import re

from lastgood.checks import RUNNERS, TOOLS
from lastgood.memo import memo
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import READ, cues

_IN_A_WORD = pattern(  # a URL, a flag, an identifier, a path, a commit, an id or a program
    r"https?://|\w\(\)|(?<!\w)--[a-z]{2}|[A-Za-z0-9]_[A-Za-z0-9]|::\w"
    r"|\w\.(?:[a-z]{2,5}|[chRm])\b(?<!\.com)(?<!\.org)(?<!\.net)(?<!\.io)(?<!\.so)(?<!\.ai)"
    r"|\w\.[a-z]{2,8}/\w|(?<![\w.])\.[a-z]{3}|\w/(?![\w/])|(?<![\w/])[~.]{0,2}/[a-z]\w"
    r"|\b(?:(?:src|lib|tests?|docs|app|scripts|feat|feature|fix|claude|codex|origin)/\w"
    r"|(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b|\d{7}|[a-z]{2,3}-(?=[a-z]{0,3}\d)[a-z0-9]{3,5}\b"
    r"|[a-z]{2,}[A-Z][a-z]{2}|(?:[A-Z][a-z]{2,}){2}[A-Z][a-z]{2}|Makefile|Dockerfile"
    rf"|(?:{RUNNERS})\b)",
    re.ASCII,
)
# A class or a brand; a ticket, but not an item that the file numbers itself, such as AUTH-01.
_FAINT = pattern(r"\b(?:[A-Z][a-z]{2,}[A-Z][a-z]{2}|[A-Z]{2,10}-[1-9]\d)", re.ASCII)
_NUMBERED, _PROGRAMS = "PR|[Ii]ssue|[Rr]un|[Jj]ob|[Cc]ommit", "git|gh|curl|kubectl"
_MAY_START = pattern(rf"#\d|\b(?:{_NUMBERED}|{TOOLS}|{_PROGRAMS})$", re.ASCII)
_ACROSS_WORDS = pattern(
    rf"(?<![\d.] )(?<!^)#\d|^#\d\d|\b(?:(?:{_NUMBERED}) \d\d|(?:{_PROGRAMS}) [a-z-]"
    rf"|(?:{TOOLS}) (?:run|test|build|check|vet|lint|clippy|ci|analyze)\b)",
    re.ASCII,
)
_CODE = pattern(r"`[^`\n]{2}")
_BRANDS = pattern(
    r"Git[HL][ua]b|(?:Java|Type|Power)S\w+|Web[A-Z]\w+|You[Tt]ube|(?:Node|Next|Vue|Three|Chart|D3|Express)\.js|PayPal|LinkedIn"
)
COUNTED = pattern(  # a result with a number in it
    r"\d(?<!\d\.\d)\+?\** ?(?:[a-z0-9/-]+ ){0,2}\**"
    r"(?:pass|fail|green|skipped|errors?\b|ok\b|个|個|项|項|件|개|통과|通过|通過)"
    r"|\d ?/ ?\d|\bHTTP \d{3}"
    r"|(?:pass|fail)\w*\W{1,3}\d|\d\+? (?:[\w-]+ ){0,2}(?:tests|specs|checks|pruebas|testes|тест)"
    r"|exit(?:ed|s)?(?: code)? \d|\d ?(?:ms|K? ops|req)\b",
    re.IGNORECASE,
)
_OBSERVED = pattern(
    r"[:：|→—][\s*✅]*PASS|\w \w+ ?[:—] pass\b|(?<![\w.#-])\d[\d,.]*(?![\w.-]*[:.)] )|\bv\d+\.\d+\.\d"
)
_MEASURED = pattern(r"\d(?:(?:%| \w+)? ?(?:→|->) ?\d|/\d+ \(\d+%|\.\d%)|overage\W{1,4}\d|(?:--|—|:) PASS\b")
_DATE_OR_STAGE = pattern(r"20\d\d-\d\d-\d\d[\dT:Z]*|(?:Phase|Step|Task|Milestone) \d+")


@memo
def _is_handle(word: str) -> bool | None:
    """None where it depends on the words around. Words repeat far more often than entries do."""
    if _IN_A_WORD.search(word) and (word.islower() or _IN_A_WORD.search(_BRANDS.sub("", word))):
        return True
    return None if _MAY_START.search(word) else False


@memo
def has_firm_handle(text: str) -> bool:
    """Whether a fresh run could follow the text up: it names a path, commit, command or counted result."""
    text = text[:READ]
    if "`" in text and _CODE.search(text):
        return True
    words = set(map(_is_handle, text.split()))
    if True in words or (None in words and _ACROSS_WORDS.search(text)):
        return True
    return bool(cues(text) & {"check", "pass", "fail", "ci"} and COUNTED.search(text))


@memo
def has_handle(text: str) -> bool:
    """Whether a text has a firm handle, or a name that may be one."""
    if has_firm_handle(text):
        return True
    return bool(_FAINT.search(text, 0, READ) and _FAINT.search(_BRANDS.sub("", text[:READ])))


def gives_figure(text: str, *, is_evidence: bool) -> bool:
    """Whether a text gives a measured change. Among the evidence, any figure or a verdict will do."""
    figure = _OBSERVED if is_evidence else _MEASURED
    return bool(figure.search(text) and figure.search(_DATE_OR_STAGE.sub("", text)))
