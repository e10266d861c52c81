"""Text that a template leaves for its user to replace."""

import re

from lastgood.patterns import pattern

_PLACEHOLDER = pattern(
    r"\[(?:TODO|TBD|FILL|INSERT|PLACEHOLDER)\b(?:[^\]]{1,200}\](?!\()|\]\W*$)|^[Ll]orem ipsum|^\[?YYYY-MM-DD"
    r"|^\[(?!\w+, \w+, )[A-Za-z][^\]\[]{0,200} [^\]\[]{1,200}\]\.?$"
    r"|^<[A-Za-z][^<>=/]{0,200}[ |][^<>=]{1,200}>$|^\{\{[^{}]{1,60}\}\}$"
    r"|^\[(?!CI/CD|N/A)[A-Z]+(?:/[A-Z]+)+\]$|\[A/B(?:/[C-F])*\]|(?<![\"“])\[[Yy]our \w+\](?![(\[])"
    r"|\[(?:PROJECT|FEATURE|TASK|BRANCH)[ _]NAME\]|^<[a-z]+[-_]name>$|^\{[a-z]+(?:_[a-z]+)+\}$"
    r"|(?i:^\[(?:待填写|待补充|待補充|[请請]填[写寫]|ここに|여기에|preencher|rellenar|à compléter|заполнить)[^\]]*\]$)"
    r"|(?i:^\[(?:title|name|description)\]$)"
    r"|(?i:^\W*(?:to be filled in|your \w+ here|TODO: (?:write|fill in) this(?: section)?)\W*$)"
)
_SHORT_TEXT = 40


def is_placeholder(text: str) -> bool:
    """Whether a text, or the value after its label, is one such as "[Describe the goal]"."""
    has_sign = "[" in text or "<" in text or "{" in text or "YYYY" in text or "orem ipsum" in text
    has_phrase = len(text) < _SHORT_TEXT and any(phrase in text for phrase in (" here", "filled in", "TODO"))
    if not (has_sign or has_phrase):
        return False
    text = re.sub(r"`[^`]*`", "code", text[:1000])
    label, _, value = text.rpartition(": ")
    if "]" in label or text.startswith(("[", "<")):
        value = text
    return bool(_PLACEHOLDER.search(text) or _PLACEHOLDER.match(value.strip("*_ ")))
