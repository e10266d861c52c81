"""Make untrusted text safe to show: mask credentials, and replace characters that drive a terminal."""

import re
from collections.abc import Iterator

from lastgood.model import Refusal
from lastgood.patterns import pattern

DOTS = "••••••"
_CONTROLS = pattern("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
_LONE_SURROGATES = pattern("[\ud800-\udfff]")

# Name, cheap clues (in lower case), pattern. A pattern is compiled only once a clue turns up.
# The last group is the part to hide.
_SECRETS = (
    ("GitHub token", ("ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_"),
     r"\b(?:gh[posur]_|github_pat_)(\w{20,})"),
    ("GitLab token", ("glpat-",), r"\bglpat-([\w-]{20,})"),
    ("API key", ("sk-",), r"(?<![\w-])sk-(?=[\w-]{0,200}?[A-Za-z0-9]{16})([\w-]{20,})"),
    ("Stripe key", ("k_live_", "sk_test_", "whsec_"), r"\b(?:[sr]k_live|sk_test|whsec)_(\w{16,})"),
    ("AWS access key", ("akia", "asia"), r"\bA[KS]IA([A-Z0-9]{16})\b"),
    ("Slack token", ("xox",), r"\bxox[abeprs]-([\w-]{16,})"),
    ("Slack webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/([\w/]{24,})"),
    ("Google API key", ("aiza",), r"\bAIza([\w-]{30,})"),
    ("access token", ("npm_", "hf_", "pypi-"), r"\b(?:npm_|hf_|pypi-(?=AgE))([A-Za-z0-9][A-Za-z0-9-]{29}[\w-]*)"),
    ("signed token", ("eyj",), r"(?<![\w-])eyJ([\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,})"),
    ("private key", ("private key-",),
     r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\n)*+([A-Za-z0-9+/=]{20,}+(?:(?:\s|\\n)++[A-Za-z0-9+/=]{8,}+)*+)"),
    ("password in a URL", ("@",), r"://[^\s:/@]{0,64}:([^\s/@][^\s/`,]{3,200})@[\w\[]"),
    ("password in a command", (" -u ", "--user"), r"""(?: -u |--user[ =])["']?[\w.@-]{1,64}:([^\s"'`]{8,})"""),
    ("password in a header", ("authorization",), r"""(?i)authorization["']?: ["']?basic ([a-z0-9+/]{12,}=*)"""),
    ("passphrase", ("passw", "_pass", "_pwd"), r"""(?:PASSWORD|PASSWD|_PASS|_PWD)=["'](?! )([^"'\n$]{8,100})["']"""),
    ("Azure key", ("accountkey=",), r"AccountKey=([A-Za-z0-9+/]{40,}=*)"),
    ("password in a command", ("mysql",), r"""\bmysql\w* [^\n|;&]{0,80}?(?<= )-p(?!ort)["']?([^\s"'`]{8,})"""),
    ("password or key", ("password ",),
     r"""(?i)\bpassword(?: (?:for|of|on|to) [\w .@'-]{1,40}?(?::| is)| is(?: now)?:?)"""
     r""" [`"'*]{0,3}(?=\S{0,40}(?-i:[A-Z!@#$%]))([^\s"'`,;|)*]{7,}[^\s"'`,;|)*.])"""),
    ("password or key", ("login:", "login*", "credentials", "creds"),
     r"""(?i)\b(?:login|credentials|creds)\**:\** `?[\w.+-]+@[\w.-]+`? / `?([^\s"'`,;|)]{8,})"""),
    ("password or key",
     ("密码", "密碼", "パスワード", "비밀번호", "contraseña", "senha", "passwort", "mot de passe", "пароль"),
     r"""(?i)(?:密[码碼]|パスワード|비밀번호|contraseña|senha|passwort|mot de passe|пароль)[`*]{0,3} ?[:：=][ "'`*]{0,4}"""
     r"""([!#-&(*+\--:<-_a-{}~]{8,})"""),
    ("bearer token", ("bearer ",), r"[Bb]earer ([\w.~+/=-]{20,})"),
    ("password or key",
     ("passw", "_pass", "_pwd", "secret", "token", "api_key", "apikey", "api key", "api-key", "access_key"),
     r"""(?i)(?:password|passwd|(?-i:(?<=[A-Z])(?<!_TO)_(?:PASS|PWD))|(?<!\d{12}:)secret"""
     r"""|(?<!progress)(?<!page)(?<!page_)(?<!next)(?<!next_)token"""
     r"""|(?:api|secret|access)[_ -]?key)["'`*]{0,3} ?[:=](?:(?: [>|][-+]?)? *\r?\n {1,40}(?=\S+\r?(?:\n|\Z)))?"""
     r"""[ "'`*]{0,4}([^\s"'`,;|)]{8,})"""),
    ("password or key", ("--passw", "secret ", "token ", "-key "),
     r"""--(?:[a-z]+-)?(?:password|passwd|secret|token|(?:api|secret|access)-key) ["']?([^\s"'`,;|)]{8,})"""),
)  # fmt: skip
_ANY_CLUE = pattern("|".join(clue for _, clues, _ in _SECRETS for clue in clues))
# A variable, a path, a call or a name such as db-credentials-v2 says where the secret is, not what it is.
_REFERS = pattern(
    r"[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$|[~.]?/|\w+://|[\w.]+[(\[]|[a-z_]+\.[a-z_]+\."
    r"|[a-z_]+\.(?:[A-Z][A-Z0-9]*_[A-Z0-9_]+|[a-z]+_[a-z_]+\d?)$|[a-z]+(?:[-_][a-z]+)*[-_]v\d+$"
    r"|[a-z-]+(?:/[a-z-]+\d?){2,}$|--[a-z]+(?:-[a-z0-9]+)+$|1Password(?:/[A-Za-z]+)?$"
    r"|(?i:(?:argon2(?:id)?|bcrypt|pbkdf2|sha-?\d{3}|aes-?\d{3}|base\d\d|hmac|[hre]s256)(?:-(?:[a-z]+|sha\d+))*)$"
)
_MADE_UP = ("example", "xxxx", "your", "redacted", "changeme", "dummy", "placeholder", "...", "…", "**", "•")


def _is_real(name: str, value: str) -> bool:
    if name == "private key":
        return True
    if any(word in value.lower() for word in _MADE_UP) or value[0] in "$<{[%" or len(set(value)) < 4:
        return False
    if name == "password in a URL":
        return value.lower() not in (
            "password",
            "pass",
            "postgres",
            "secret",
            "token",
            "root",
            "test",
            "guest",
        )
    if name in ("password or key", "password in a command", "passphrase", "bearer token"):
        is_mixed = re.search(r"\d", value) and re.search("[A-Za-z]", value)
        return bool(is_mixed and value.isascii() and not _REFERS.match(value))
    return True


def secrets(text: str) -> list[tuple[int, int, str]]:
    """The start, end and kind of each credential, in order."""
    lower = text.lower()
    found = sorted(
        (*match.span(1), order, name)
        for order, (name, clues, source) in enumerate(_SECRETS)
        if any(clue in lower for clue in clues)
        for match in re.finditer(source, text)
        if _is_real(name, match[1])
    )
    merged: list[tuple[int, int, str]] = []
    for start, end, _, name in found:
        if merged and start < merged[-1][1]:  # the inner match has the more exact name
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]), name)
        else:
            merged.append((start, end, name))
    return merged


def _pieces(text: str, label: str) -> Iterator[tuple[str, bool]]:
    at = len(label) + 2
    text = f"{label}: {text}"
    for start, end, _ in secrets(text):
        if start >= at:
            yield text[at:start], False
            yield text[start:end], True
            at = end
    yield text[at:], False


def mask(text: str, label: str = "") -> str:
    """The text without its credentials, on the same number of lines.

    A value that is shown apart from its field's label needs the label: only `password` makes it a secret.
    """
    if len(text) < 300 and not _ANY_CLUE.search(f"{label} {text}".lower()):
        return text
    pieces = _pieces(text, label)
    return "".join(DOTS + "\n" * piece.count("\n") if secret else piece for piece, secret in pieces)


def _picture(character: str) -> str:
    return chr(0x2400 + ord(character)) if character < " " else f"‹{ord(character):04X}›"


def printable(text: str) -> str:
    """The text with a visible stand-in for each control character except tab and newline."""
    if text.isprintable():
        return text
    text = _CONTROLS.sub(lambda match: _picture(match[0]), text.replace("\r\n", "\n"))
    return text if text.isascii() else _LONE_SURROGATES.sub("\ufffd", text)


def veil(text: str, label: str = "") -> str:
    return printable(mask(text, label))


def is_veiled(text: str) -> bool:
    """Whether a text has, or would be shown with, a stand-in for something."""
    return veil(text) != text or not text.isprintable() or bool(re.search(f"{DOTS}|[␀-␟]", text))


def one_line(text: str) -> str:
    return re.sub("[\t\n]", lambda match: _picture(match[0]), text)


class Veiled:
    """Text as an editor shows it, and the way back from what was typed to the real characters."""

    def __init__(self, original: str, label: str = "") -> None:
        self._real: dict[str, str] = {}
        shown = []
        for piece, secret in _pieces(original, label):
            if secret:
                shown.append(f"{DOTS}{len(self._real) + 1}•")
                self._real[shown[-1]] = piece
            else:
                shown.append(printable(piece))
        self._real |= {_picture(character): character for character in _CONTROLS.findall(original)}
        self.shown = "".join(shown)
        self._had_dots = "••" in original

    def unveil(self, typed: str) -> str:
        for stand_in, real in self._real.items():
            typed = typed.replace(stand_in, real)
        if "••" in typed and not self._had_dots and DOTS in self.shown:
            raise Refusal("a masked secret was partly changed: keep its dots whole, or delete them all")
        return typed
