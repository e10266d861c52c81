"""What a text says of a check's result, and whether two texts speak of one check."""

import re

from lastgood.analysis.claims import check_kinds
from lastgood.analysis.references import commands
from lastgood.checks import plain_command
from lastgood.model.checkpoint import Entry
from lastgood.model.checks import CheckRun
from lastgood.model.repository import Repository
from lastgood.patterns import pattern
from lastgood.vocabulary.cues import clauses, cues, gist

_FAILURES = pattern(
    r"(?<![\w.=])[1-9]\d* (?:tests? )?(?:failed|failing|failures?|fail)\b(?!:? 0\b)|\bFAIL(?:ED)?\b|❌|\bFailures: [1-9]"
    r"|`\W{0,4}exit(?:ed)?(?: with)?(?: code| status)?:? [1-9]|[:→] *(?:Found )?[1-9]\d* errors?\b"
    r"|: failed\W*$|failed=[1-9]"
    r"|(?<![\d.])[1-9]\d* ?[个個件项개]? ?"
    r"(?:失败|失敗|실패|fallaron|fallid[oa]s|falharam|fehlgeschlagen|échecs?|упал)(?!\w?[:： ]{1,3}0\b)"
)
_MENDED = pattern(
    r"(?i)\b(?:fix(?:es|ing)?|resolv(?:es?|ed|ing)|repair(?:s|ed)?):? (?:the |all )?\d+ (?:\w+ )?(?:fail|error)"
    r"|(?:→|->|down to) 0\b|--fix\b|\bno issues|(?-i:[-—(\[] ?RESOLVED)"
)
_END_TO_END = pattern("playwright|cypress")
_CODE = pattern(r"`[^`\n]+`")
_OUT_OF = pattern(r"\b\d+/(\d+)\b")
_PASSED = pattern(r"(?i)\b(\d+) (?:\w+ ){0,2}pass|\bpass(?:ing|ed)[*:]+ \**\d")
_SHARE_PASSED = pattern(r"(?:^|[:(—] ?)\**(\d{1,6}) ?(?:/|of|out of) ?(\d{1,6})\** (?:tests? )?(?:are )?pass")
_COUNTED = pattern(
    r"(?:(?<![\w.=#-])[1-9]\d* (?:\w+ )?tests? (?:in \S+ )?(?:are )?(?:still )?|[:(,] ?[1-9]\d* )"
    r"fail(?:ed|ing|s)?\b(?!:? 0\b)"
)
_LEFT_OUT = pattern(r"(?i)skip|ignor|pending|todo|disabled|xfail|deselect|→|->")
_ALL_PASS = pattern(r"(?i)\W*all (?:the )?(?:\d+ )?tests (?:are )?pass\w*")
_IN_ENGLISH = pattern(
    r"(?i)\b(?:pass(?:e[sd]|ing)?|green|clean|ok|succe\w+|compiles|exit|errors|failures|failing)\b"
)
_VERDICTS = """failed passed 失败 失敗 个個件项 개 실패 fallaron fallidos pasados pasaron falharam passaram
    fehlgeschlagen échec échecs réussis упал упали прошли"""
_BAR_SOME = pattern(r"(?i)\b(?:not all|except|apart from|other than)\b")
_OTHER_CODE = pattern(  # than the code as it stands
    r"(?i)origin/|\bon (?:main|master|v\d)|stash|\bpre-|\brepro|revert|mutat|sanity check|\bbroke |on purpose|old code"
    r"|session start|\bdropped"
)
_PLACE = pattern(
    r"(?i)\b(?:on|in|under) (?!this\b)([^\W\d][\w./-]*(?: \d[\d.]*)?)|\b(CI(?=:)|local(?=ly\b|:))"
)
_GENERAL = """all test suite pass passing passes green full build lint clean ok succeeds
    every still status ci no failures failing type check typecheck 所有全部测试測試通过過均已
    テストはすべて全て成功件 todas todos las los pruebas testes pasan passam passando alle bestanden
    grün tous passent все тесты проходят 모든 테스트 통과"""


def witnessed(entry: Entry, repository: Repository | None) -> tuple[CheckRun, frozenset[str] | None] | None:
    """The last run that lastgood saw of a check the entry names, and the files changed since."""
    if not (repository and repository.runs):
        return None
    named = (plain_command(command) for command in commands(entry.full))
    runs = [repository.runs[command] for command in named if command in repository.runs]
    return min(runs, key=lambda run: (run[0].passed, run[1] == frozenset()), default=None)


def says_passed(text: str) -> bool:
    found = cues(text)
    return "pass" in found and not found & {"fail", "gap"} and not _BAR_SOME.search(text)


def denies_itself(text: str) -> bool:
    found = cues(text)
    said = _ALL_PASS.match(text) if "fail" in found and "excuse" not in found else None
    return said is not None and bool(_FAILURES.search(clauses(text[said.end() :])[0]))


def says_all_pass(text: str) -> bool:
    return bool(_ALL_PASS.match(text)) and says_passed(text) and not particulars(text)


def counts_failed_tests(text: str) -> bool:
    return (
        "<tests>" in check_kinds(text)
        and (bool(_COUNTED.search(text)) or falls_short(text))
        and not ("excuse" in cues(text) or _MENDED.search(text) or _OTHER_CODE.search(text))
    )


def particulars(claim: str) -> set[str]:
    """The words that narrow a claim: "auth", in "the auth tests pass"."""
    return {word for word in gist(claim) - gist(_GENERAL) if not word.isdigit()}


def _may_have_failed(text: str) -> bool:
    return "fail" in cues(text) or (
        ("exit" in text or "error" in text)
        and "pass" not in cues(text)
        and bool(_FAILURES.search(_CODE.sub("`", text)))
    )


def gives_verdict(text: str) -> bool:
    return "pass" in cues(text) or _may_have_failed(text)


def shows_failure(text: str) -> bool:
    if not _may_have_failed(text) or "excuse" in cues(text) or _MENDED.search(text):
        return False
    last = next(filter(gives_verdict, reversed(re.split(r"(?<!` )(?=→)|->|\n", text))), "")
    if found := _FAILURES.search(last):
        return not (found[0][0] == "`" and "pass" in cues(last))  # another command's exit status
    return bool(commands(text) and re.search(r"\bfail(ed|s)\W*$", last))


def _covers(claimed: str, ran: str, is_whole: bool) -> bool:
    """A program's bare name speaks for a run of it on any files: "mypy is clean", for `mypy src`."""
    is_general = is_whole and " " not in claimed and " -" not in ran and " format" not in ran
    return claimed == ran or (is_general and ran.startswith(f"{claimed} "))


def falls_short(text: str) -> bool:
    """Whether a result is such as "38/40 passed", and does not say that the rest were left out."""
    found = _SHARE_PASSED.findall(text) if "/" in text or " of " in text else []
    return bool(found) and int(found[-1][0]) < int(found[-1][1]) and not _LEFT_OUT.search(text)


def same_check(claim: Entry, result: Entry, nested: bool) -> bool:
    named = {
        plain_command(command) for command in commands(claim.full) if check_kinds(command) or " " in command
    }
    if named:
        ran = [plain_command(command) for command in commands(result.full)]
        is_whole = particulars(claim.full) <= gist(" ".join(named))
        return any(_covers(one, other, is_whole) for one in named for other in ran) or (nested and not ran)
    totals = [set(_OUT_OF.findall(one.full)) for one in (claim, result)]
    if totals[0] and (totals[1] or (claim.depth and not nested)) and totals[0].isdisjoint(totals[1]):
        return False  # 24/24 and 65/74 are two suites, and one part's 24/24 does not speak for the rest
    counted, found = _PASSED.search(claim.full), _PASSED.search(result.full)
    if (
        counted
        and not re.search(r"(?i)\ball\b|/", claim.full)
        and not (found and counted[1] and found[1] != counted[1])
    ):
        return False  # "18 tests pass" does not deny that 20 others fail
    for clause in clauses(claim.full):
        if (
            says_passed(clause)
            and (kinds := set(check_kinds(clause)))
            and (nested or kinds & set(check_kinds(result.full)))
        ):
            # "The tests pass" covers every test; "the auth tests pass" only a result that mentions auth.
            mentioned = gist(result.full) | (gist("e2e") if _END_TO_END.search(result.full) else frozenset())
            if particulars(clause) <= mentioned:
                return True
    return False


def ran_elsewhere(claim: str, failure: str) -> bool:
    """Whether a failure is of other code, another place or another time than a claim speaks of."""
    if not _IN_ENGLISH.search(claim):  # excuses are known only in English, so any other word may be one
        others = particulars(_CODE.sub(" ", failure)) - gist(_VERDICTS) - gist(claim)
        return any(not word[0].isdigit() for word in others)
    found = _FAILURES.search(failure)
    setting = _CODE.sub(" ", (failure[: found.start()] if found else failure).rpartition("\n")[2])
    if (other := _OTHER_CODE.search(setting)) and other[0] not in claim:
        return True
    here, there = (set(_PLACE.findall(text)) for text in (_CODE.sub(" ", claim), setting))
    return bool(here and there) and here.isdisjoint(there)
