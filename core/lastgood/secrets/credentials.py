"""Find the credentials in a text."""

import re
from collections.abc import Iterator

from lastgood.patterns import pattern

_ABROAD = "密码,密碼,パスワード,비밀번호,contraseña,senha,passwort,kennwort,mot de passe,пароль".split(",")
_KEYS_ABROAD = (*_ABROAD, *"密钥,金鑰,令牌,apiキー,トークン,토큰,токен".split(","))
# The name of a pattern that leaves some doubt, so that its value must look like no other kind of name.
_GUESSED = "password"
_PASSWORD = "|".join(("password", "passwd", "passphrase", *_ABROAD))
SHORTEST = 8
# ASCII without spaces and "'`,;|)*. Leaving out other scripts by a range instead is slow to compile.
_CHARACTERS = r"\x00-\x08\x0e-\x1b!#-&(+\--:<-_a-{}~\x7f"
_WORD = rf"[{_CHARACTERS}]{{{SHORTEST},200}}"
_ENDS = r"(?-i:(?![…•\xc0-\u04ff]))"  # it is not cut short, and is no word with accents
_VALUE_ABROAD = r"""[ "'`*]{0,4}([!#-&(*+\--:<-_a-{}~]{8,})"""

# Name, cheap clues (in lower case), pattern. A pattern is compiled only once a clue turns up.
# The last group is the part to hide. With (?a), a token may touch the letters of a script that has no spaces.
_SECRETS = (
    ("GitHub token", ("ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_"),
     r"(?a)\b(?:gh[posur]_|github_pat_)(\w{20,})"),
    ("GitLab token", ("glpat-",), r"(?a)\bglpat-([\w-]{20,})"),
    ("API key", ("sk-",), r"(?a)(?<![\w-])sk-(?=[\w-]{0,200}?[A-Za-z0-9]{16})([\w-]{20,})"),
    ("Stripe key", ("k_live_", "sk_test_", "whsec_"), r"(?a)\b(?:[sr]k_live|sk_test|whsec)_(\w{16,})"),
    ("AWS access key", ("akia", "asia"), r"(?a)\bA[KS]IA([A-Z0-9]{16})\b"),
    ("Slack token", ("xox",), r"(?a)\bxox[abeprs]-([\w-]{16,})"),
    ("Slack webhook", ("hooks.slack.com",), r"(?a)hooks\.slack\.com/services/([\w/]{24,})"),
    ("Google API key", ("aiza",), r"(?a)\bAIza([\w-]{30,})"),
    ("access token", ("npm_", "hf_", "pypi-"),
     r"(?a)\b(?:npm_|hf_|pypi-(?=AgE))([A-Za-z0-9][A-Za-z0-9-]{29}[\w-]*)"),
    ("signed token", ("eyj",), r"(?a)(?<![\w-])eyJ([\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,})"),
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
    (_GUESSED, ("pw `", "password `"), rf"(?i), (?:pw|password) `({_WORD})`"),  # after a user's name
    (_GUESSED, (" / ",),  # after an e-mail address
     rf"\w@(?!example\.|test\.)[a-z][\w-]*\.[\w.-]+[`*]{{0,3}} / [`*]{{0,3}}(?![^\s@]*@[\w-]+\.)({_WORD}+){_ENDS}"),
    ("password or key", _KEYS_ABROAD, rf"(?i)(?:{'|'.join(_KEYS_ABROAD)})[`*]{{0,3}} ?[:：=]{_VALUE_ABROAD}"),
    (_GUESSED, _ABROAD,  # "of the database:", or "is"
     rf"(?i)(?:{'|'.join(_ABROAD)})(?:(?: (?:de|del|do|da|du|für|от|для)(?: [\w'’]{{1,12}}){{1,3}}| (?-i:[A-Z]{{2,4}}))"
     rf"[`*]{{0,3}} ?[:：=]|[是为為は는은]){_VALUE_ABROAD}"),
    (_GUESSED, ("passw", "passphrase", "_secret", "_token", "api_key", "api key", *_ABROAD),  # in a row
     rf"(?im)(?<![/-])(?:{_PASSWORD}|(?-i:_SECRET|_TOKEN)|api[_ ]key)[`*:]{{0,4}} {{1,60}}\| {{1,60}}`?({_WORD})`? *"
     r"(?:\||\r?$)(?![^\n]*+\n[ >]*+\|?[ :]*-+[ :]*\|)"),
    ("bearer token", ("bearer ",), r"[Bb]earer ([\w.~+/=-]{20,})"),
    ("password or key",
     ("passw", "_pass", "_pwd", "secret", "token", "api_key", "apikey", "api key", "api-key", "access_key"),
     r"""(?i)(?:password|passwd|(?-i:(?<=[A-Z])(?<!_TO)_(?:PASS|PWD))|(?<!\d{12}:)secret"""
     r"""|(?<!progress)(?<!page)(?<!page_)(?<!next)(?<!next_)(?<!resume_)(?<!continuation_)token"""
     r"""|(?:api|secret|access)[_ -]?key)["'`*]{0,3} ?[:=：](?:(?: [>|][-+]?)? *\r?\n {1,40}(?=\S+\r?(?:\n|\Z)))?"""
     rf"""(?: &[a-z_-]+(?= \w{{8}}))?[ "'`*]{{0,4}}([{_CHARACTERS}*]{{8,}}+){_ENDS}"""),
    ("password or key", ("--passw", "secret ", "token ", "-key "),
     r"""--(?:[a-z]+-)?(?:password|passwd|secret|token|(?:api|secret|access)-key) ["']?([^\s"'`,;|)]{8,})"""),
)  # fmt: skip
_CLUES = sorted({clue for _, clues, _ in _SECRETS for clue in clues}, key=lambda clue: (len(clue), clue))
# Each scan of a large file counts, so "token " is looked for only where "token" was found.
_WITHIN = {clue: next(filter(clue.__contains__, _CLUES)) for clue in _CLUES}
_ROOTS = sorted(set(_WITHIN.values()))
# Without their first letters, which may be capitals.
_NAMES = "assword,ASSWORD,assphrase,PI key,PI Key,pi_keys,API_KEY,_SECRET,_TOKEN".split(",")
_NAMES += [word[word < "\u2e80" :] for word in _ABROAD]
_UNDER_HEADING = pattern(
    rf"([*`:： \t]{{0,9}})\r?\n(?:(?:```\w*|~~~)?[ \t\r]*\n){{0,4}}[-*> \t]*+`?(?P<value>{_WORD})[`* \t\r]*(?:\n|\Z)"
)
_VALUE_KEY = pattern(
    rf"""["']? {{0,9}}(?:,|\r?\n)\s{{0,40}}"?value"? ?[:=] ?["']?(?P<value>{_WORD}?)(?:["',}}\s]|\Z)"""
)
_ABOVE_COLUMN = pattern(r"[*`: \t]{0,60}(?:\|[^\n]{0,500})?\r?\n[ >]*+(?=[-: ]*\|)[-|: ]{3,}\r?\n")
# A path, a place, a setting, a ticket, a slug, a commit or a date.
_OTHER_NAME = pattern(
    r"(?!(?=.*[A-Z].*[A-Z].*[A-Z])[\w+/]{20,}=*$)"  # unless it is base64
    r"(?:#[-\da-z]+$|.*[/=:].|.*\.[a-z]{1,4}$|[A-Z]+-\d+$|[a-z]+\d*(?:[-.][\da-z_]{1,15}){1,2}$"
    r"|[\da-f]{7,12}$|[\da-f]{40}$|20\d\d-)"
)
_A_FEATURE = pattern(r"(?i)\b(?:reset|forgot|change|update|validate|show|confirm)\W*\w?$")  # before the word
_DELIMITER = pattern(r"(?=.*(?:--|-\|))[-|: >]*\r?\n?")  # of the next table
_CELL = pattern(rf"[ `*]*(?P<value>{_WORD})[ `*]*(?:\||\r?\n|\Z)")
# A variable, a path, a call or a name such as db-credentials-v2 says where the secret is, not what it is.
_REFERS = pattern(
    r"[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$|[~.]?/|\w+://|[\w.]+[(\[]|[a-z_]+\.[a-z_]+\."
    r"|[a-z_]+\.(?:[A-Z][A-Z0-9]*_[A-Z0-9_]+|[a-z]+_[a-z_]+\d?)$|[a-z]+(?:[-_][a-z]+)*[-_]v\d+$"
    r"|[a-z-]+(?:/[a-z-]+\d?){2,}$|--[a-z]+(?:-[a-z0-9]+)+$|1Password(?:/[A-Za-z]+)?$|\d+[kKM]/\d+[kKM]$"
    r"|(?i:(?:argon2(?:id)?|bcrypt|pbkdf2|sha-?\d{3}|aes-?\d{3}|base\d\d|hmac|[hre]s256)(?:-(?:[a-z]+|sha\d+))*)$"
)
_MADE_UP = ("example", "xxxx", "your", "redacted", "changeme", "dummy", "placeholder", "...", "…", "**", "•")


def _is_real(name: str, value: str) -> bool:
    if name == "private key":
        return True
    if any(word in value.lower() for word in _MADE_UP) or value[0] in "$<{[%" or len(set(value)) < 4:
        return False
    if name == "password in a URL":
        return value.lower() not in "password pass postgres secret token root test guest".split()
    if name == _GUESSED and _OTHER_NAME.match(value):
        return False
    if name in (_GUESSED, "password or key", "password in a command", "passphrase", "bearer token"):
        is_mixed = re.search(r"\d", value) and re.search("[A-Za-z]", value)
        return bool(is_mixed and value.isascii() and not _REFERS.match(value))
    return True


def _named_by(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The values under a word such as "password", where it ends a heading, a column's name or a record's name."""
    before = text[max(0, start - 500) : start].rpartition("\n")[2].lstrip(" >|")
    if header := _ABOVE_COLUMN.match(text, end):
        row, at = re.compile(rf"[ >]*+\|?+((?:[^|\n]*+\|){{{before.count('|')}}})[^\n]*+\n?"), header.end()
        while (found := row.match(text, at)) and "|" in found[0] and not _DELIMITER.fullmatch(found[0]):
            if cell := _CELL.match(text, found.end(1)):
                yield cell
            at = found.end()
    elif beside := _VALUE_KEY.match(text, end):
        yield beside
    elif below := _UNDER_HEADING.match(text, end):
        if (before.startswith("#") or below[1].strip(" \t`")) and not _A_FEATURE.search(before):
            yield below


def named_from_above(text: str) -> Iterator[tuple[int, int]]:
    """The span of each password that only a heading or a table's column names as one."""
    text = text.replace("\xa0", " ")
    for name in _NAMES:
        at = text.find(name)
        while at >= 0:
            for found in _named_by(text, at, at + len(name)):
                if _is_real(_GUESSED, found["value"]):
                    yield found.span("value")
            at = text.find(name, at + 1)


def secrets(text: str) -> list[tuple[int, int, str]]:
    """The start, end and kind of each credential, in order."""
    text = text.replace("\xa0", " ")
    lower = text.lower()
    roots = set(filter(lower.__contains__, _ROOTS))
    if not roots:
        return []
    found = [
        (*match.span(1), order, name)
        for order, (name, clues, source) in enumerate(_SECRETS)
        if any(_WITHIN[clue] in roots and clue in lower for clue in clues)
        for match in re.finditer(source, text)
        if _is_real(name, match[1])
    ]
    if not roots.isdisjoint(("passw", "passphrase", "secret", "token", "api_key", "api key", *_ABROAD)):
        found += [(*span, len(_SECRETS), _GUESSED) for span in named_from_above(text)]
    return merged([(start, end, name) for start, end, _, name in sorted(found)])


def merged(found: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """Spans in order, with those that overlap made one."""
    spans: list[tuple[int, int, str]] = []
    for start, end, name in found:
        if spans and start < spans[-1][1]:  # the inner match has the more exact name
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]), name)
        else:
            spans.append((start, end, name))
    return spans
