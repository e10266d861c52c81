"""How many tests passed, going by the closing lines of the usual test runners."""

import re

from lastgood.patterns import pattern

TAIL = 20_000  # characters at the end of the output that are searched
_COLOUR = pattern(r"\x1b\[[0-9;]*m")

# Each gives `passed`, or else `total` and the words for those that did not pass in `rest`.
_CLOSING_LINES = {
    "pytest": r"^=* ?(?:\d+ \w+, )*(?P<passed>\d+) passed(?:, \d+ [\w ]+)* in [\d.]+s",
    "jest, vitest": r"^ *Tests:? +(?:\d+ \w+(?:,| \|) )*(?P<passed>\d+) passed",
    "cargo": r"^test result: \w+\. (?P<passed>\d+) passed",
    "nextest": r"^ *Summary \[.*\] +\d+ tests? run: (?P<passed>\d+) passed",
    "mocha, bun, playwright": r"^ +(?P<passed>\d+) pass(?:ing|ed)?(?: \([\d.]+m?s?\))?$",
    "node": r"^[#ℹ] pass (?P<passed>\d+)$",
    "dotnet": r"^(?:Passed|Failed)! +- Failed: +\d+, Passed: +(?P<passed>\d+)",
    "unittest": r"^Ran (?P<total>\d+) tests? in .*\n\n(?:OK|FAILED)(?P<rest>.*)",
    "rspec, ExUnit": r"^(?P<total>\d+) (?:example|test)s?, (?P<rest>\d+ failure.*)",
    "maven": r"^(?:\[\w+\] )?Tests run: (?P<total>\d+), (?P<rest>Failures: \d+, Errors: \d+, Skipped: \d+)$",
    "deno": r"^(?:ok|FAILED) \| (?P<passed>\d+) passed",
    "dart, flutter": r"\d\d:\d\d \+(?P<passed>\d+)(?: [~-]\d+)*: (?:All tests passed|Some tests failed)",
    "minitest": r"^(?P<total>\d+) runs, \d+ assertions, (?P<rest>\d+ failure.*)",
    "swift": r"^Test Suite 'All tests' .*\n\s*Executed (?P<total>\d+) tests?, with (?P<rest>[^(\n]*)",
    "phpunit": r"^OK \((?P<total>\d+) tests?(?P<rest>),",
    "ctest": r"^\d+% tests passed, (?P<rest>\d+) tests failed out of (?P<total>\d+)",
}


def passed_counts(output: str) -> tuple[int, ...]:
    """The number that passed in all, then that of each part if there were several. Empty if no line says."""
    tail = _COLOUR.sub("", output[-TAIL:]).replace("\r\n", "\n")
    for source in _CLOSING_LINES.values():
        if parts := [_passed(line) for line in re.finditer(source, tail, re.MULTILINE)]:
            return (sum(parts), *parts[:50]) if len(parts) > 1 else (parts[0],)
    return ()


def _passed(line: re.Match[str]) -> int:
    groups = line.groupdict()
    if "passed" in groups:
        return int(groups["passed"])
    return int(groups["total"]) - sum(map(int, re.findall(r"\d+", groups["rest"])))
