"""What a text says of a check: which kind it is, and how it came out."""

from enum import StrEnum, auto

from lastgood.analysis.references import commands
from lastgood.checks import plain_command
from lastgood.memo import memo
from lastgood.model.checkpoint import Entry
from lastgood.model.checks import CheckRun
from lastgood.model.repository import Repository
from lastgood.patterns import contains, pattern
from lastgood.vocabulary.cues import cues, gist


class CheckKind(StrEnum):
    TESTS = auto()
    BUILD = auto()
    LINT = auto()
    TYPES = auto()
    CI = auto()


_KIND_WORDS = (
    (
        CheckKind.TESTS,
        "test pytest unittest jest vitest rspec suite spec tox mocha playwright cypress pruebas",
    ),
    (CheckKind.BUILD, "build compile tsc"),
    (CheckKind.LINT, "lint linter ruff eslint clippy"),
    (CheckKind.TYPES, "typecheck type mypy tsc pyright"),
    (CheckKind.CI, "ci"),
)
_TEST_IN_OTHER_SCRIPTS = ("测试", "測試", "テスト", "테스트", "тесты")
_GENERAL_WORDS = """all test suite pass passing passes green full build lint clean ok succeeds
    everything every still status ci no failures failing type check typecheck
    todas todos las los pruebas testes pasan passam passando alle bestanden tous passent"""
_GENERAL_BEYOND_ASCII = (
    "grün 所有全部测试測試通过過均已 テストはすべて全て成功件 все тесты проходят 모든 테스트 통과"
)
FAILURE = pattern(  # as each tool reports one
    r"(?<![\w.=])[1-9]\d* (?:tests? )?(?:failed|failing|failures?|fail)\b(?!:? 0\b)|\bFAIL(?:ED)?\b|❌|\bFailures: [1-9]"
    r"|`\W{0,4}exit(?:ed)?(?: with)?(?: code| status)?:? [1-9]|[:→] *(?:Found )?[1-9]\d* errors?\b"
    r"|: failed\W*$|failed=[1-9]"
    r"|(?<![\d.])[1-9]\d* ?[个個件项개]? ?"
    r"(?:失败|失敗|실패|fallaron|fallid[oa]s|falharam|fehlgeschlagen|échecs?|упал)(?!\w?[:： ]{1,3}0\b)"
)
CODE_SPAN = pattern(r"`[^`\n]+`")
_FIXED = pattern(
    r"(?i)\b(?:fix(?:es|ing)?|resolv(?:es?|ed|ing)|repair(?:s|ed)?):? (?:the |all )?\d+ (?:\w+ )?(?:fail|error)"
    r"|(?:→|->|down to) 0\b|--fix\b|\bno issues|(?-i:[-—(\[] ?RESOLVED)"
)
_EXCEPTIONS = ("not all ", "except ", "except:", "apart from", "other than")
_STAGE_BREAK = pattern(r"(?<!` )(?=→)|->|\n")  # "4 errors → 0 errors", or lines of output
_ENDS_IN_FAILED = pattern(r"\bfail(?:ed|s)\W*$")


@memo
def check_kinds(text: str) -> frozenset[CheckKind]:
    words = gist(text)
    kinds = {kind for kind, names in _KIND_WORDS if not words.isdisjoint(gist(names))}
    if not text.isascii() and contains(text, _TEST_IN_OTHER_SCRIPTS):
        kinds.add(CheckKind.TESTS)
    return frozenset(kinds)


def particulars(claim: str) -> set[str]:
    """The words that narrow a claim: "auth", in "the auth tests pass"."""
    general = gist(_GENERAL_WORDS if claim.isascii() else f"{_GENERAL_WORDS} {_GENERAL_BEYOND_ASCII}")
    return {word for word in gist(claim) - general if not word.isdigit()}


@memo
def says_passed(text: str) -> bool:
    found = cues(text)
    return "pass" in found and found.isdisjoint(("fail", "gap")) and not contains(text, _EXCEPTIONS)


def gives_verdict(text: str) -> bool:
    return "pass" in cues(text) or _may_have_failed(text)


def is_excused(failure: str) -> bool:
    """Whether a failure is said to be expected, past or fixed."""
    return "excuse" in cues(failure) or bool(_FIXED.search(failure))


def shows_failure(text: str) -> bool:
    """Whether the last verdict in a text is a failure that nothing excuses."""
    if not _may_have_failed(text) or is_excused(text):
        return False
    last = next(filter(gives_verdict, reversed(_STAGE_BREAK.split(text))), "")
    if failure := FAILURE.search(last):
        is_other_commands_status = failure[0].startswith("`") and "pass" in cues(last)
        return not is_other_commands_status
    return bool(commands(text) and _ENDS_IN_FAILED.search(last))


def _may_have_failed(text: str) -> bool:
    found = cues(text)
    if "fail" in found:
        return True
    is_doubtful = "pass" not in found and ("exit" in text or "error" in text)
    return is_doubtful and bool(FAILURE.search(CODE_SPAN.sub("`", text)))


def witnessed(entry: Entry, repository: Repository | None) -> tuple[CheckRun, frozenset[str] | None] | None:
    """The last run that lastgood saw of a check that the entry names, and the files changed since.

    Of several checks, a failed one comes first, and then one whose code has changed.
    """
    if not (repository and repository.runs):
        return None
    named = (plain_command(command) for command in commands(entry.full))
    runs = [repository.runs[command] for command in named if command in repository.runs]
    return min(runs, key=lambda run: (bool(run[0].passed), run[1] == frozenset()), default=None)
