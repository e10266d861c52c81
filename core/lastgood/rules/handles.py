"""Whether a text gives a fresh run something to follow up."""

import re

from lastgood.checks import RUNNERS, TOOLS
from lastgood.memo import memo
from lastgood.patterns import pattern
from lastgood.words.cues import READ, cues

_HANDLE = pattern(
    r"`[^`\n]{2}|https?://|(?<![\d.] )#\d|\w\(\)|(?<!\w)--[a-z]{2}|[A-Za-z0-9]_[A-Za-z0-9]|::\w"
    r"|\w\.(?:[a-z]{2,5}|[chRm])\b(?<!\.com)(?<!\.org)(?<!\.net)(?<!\.io)(?<!\.so)(?<!\.ai)"
    r"|\w\.[a-z]{2,8}/\w|(?<![\w.])\.[a-z]{3}|\w/(?![\w/])|(?<![\w/])[~.]{0,2}/[a-z]\w|\b(?:src|lib|tests?|docs|app|scripts)/\w"
    r"|\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b|\b(?:PR|[Ii]ssue|[Rr]un|[Jj]ob|[Cc]ommit) \d{2}"
    r"|\b[A-Z]{2,10}-\d{2}|\b[a-z]{2,}[A-Z][a-z]{2}|\b[A-Z][a-z]{2,}[A-Z][a-z]{2}|\b(?:README|CHANGELOG|LICENSE|Makefile|Dockerfile)"
    rf"|\b(?:{RUNNERS})\b|\b(?:{TOOLS}) (?:run|test|build|check|vet|lint|clippy|ci|analyze)\b"
    r"|\b(?:git|gh|curl|kubectl) [a-z-]|\b\d{7}|\b[a-z]{2,3}-(?=[a-z]{0,3}\d)[a-z0-9]{3,5}\b"
    r"|\b(?:feat|feature|fix|claude|codex|origin)/\w",
    re.ASCII,
)
_BRANDS = pattern(
    r"Git[HL][ua]b|(?:Java|Type|Power)S\w+|Web[A-Z]\w+|You[Tt]ube|(?:Node|Next|Vue|Three|Chart|D3|Express)\.js|PayPal|LinkedIn"
)
COUNTED = pattern(
    r"\d\+?\** ?(?:[a-z0-9/-]+ ){0,2}\**(?:pass|fail|green|skipped|errors?\b|ok\b|个|個|项|項|件|개|통과|通过|通過)"
    r"|\d ?/ ?\d|\bHTTP \d{3}"
    r"|(?:pass|fail)\w*\W{1,3}\d|\d\+? (?:[\w-]+ ){0,2}(?:tests|specs|checks|pruebas|testes|тест)"
    r"|exit(?:ed|s)?(?: code)? \d|\d ?(?:ms|K? ops|req)\b",
    re.IGNORECASE,
)


@memo
def has_handle(text: str) -> bool:
    """Whether a fresh run could follow the text up: it names a path, commit, command or counted result."""
    text = text[:READ]
    if (found := _HANDLE.search(text)) and (
        not _BRANDS.search(text) or _HANDLE.search(_BRANDS.sub("", text))
    ):
        return bool(found)
    return bool(cues(text) & {"check", "pass", "fail", "ci"} and COUNTED.search(text))
