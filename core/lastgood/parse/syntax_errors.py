"""What is wrong with broken JSON, YAML or TOML, in the words of someone who wrote it by hand."""

import re

from lastgood.base import UserError
from lastgood.model.checkpoint import Syntax, SyntaxProblem

# By syntax: a part of the parser's message, what the text has at that place, and the cause.
_CAUSES = {
    Syntax.JSON: (
        ("", r"(?s)\0\s*$", "it ends too early"),
        ("", r",\s*\0[\]}]|\0,\s*[\]}]", "a comma before the closing bracket"),
        ("", r"\0/[/*]", "a comment, which JSON does not allow"),
        ("", r"\0'", "single quotes, where JSON needs double ones"),
        ("control character", r"\0\r?\n", "a string is not closed on its line"),
        ("unterminated string", r"\0", "a string is not closed"),
        ("',' delimiter", r"\0", "a comma is missing, or a quote inside a string lacks its backslash"),
    ),
    Syntax.YAML: (
        ("", r"\0\t", "a tab; indent with spaces"),
        ("cannot start any token", r"\0[`@%]", "text that opens with ` or @ or % must be in quotes"),
        ("", r"\*\0", "text that opens with * must be in quotes"),
        ("mapping values are not allowed", r"\0:", "text with a colon in it must be in quotes"),
        ("unexpected end of stream", r"\0[\"']", "a quote is not closed"),
    ),
    Syntax.TOML: (
        ("cannot overwrite", r"\0", "this key is given twice"),
        ("invalid hex value", r"\0", "a backslash must be doubled, or the text put in single quotes"),
        ("unescaped '\\'", r"\0", "a backslash must be doubled, or the text put in single quotes"),
    ),
}
_CONTEXT = 200  # characters on each side of the place
_WIDE = 80  # past this, a line number alone does not find the place


class BrokenSyntax(UserError):
    def __init__(self, problem: SyntaxProblem) -> None:
        super().__init__(f"line {problem.line}: {problem.message}")
        self.problem = problem


def broken(syntax: Syntax, text: str, at: int, message: str) -> BrokenSyntax:
    """The error for a text, given the character at which its parser gave up."""
    if conflict := re.search(r"^<<<<<<< ", text, re.MULTILINE):
        at, cause = conflict.start(), "a merge conflict was left in it"
    else:
        around = f"{text[max(0, at - _CONTEXT) : at]}\0{text[at : at + _CONTEXT]}"
        known = (
            cause for said, seen, cause in _CAUSES[syntax] if said in message and re.search(seen, around)
        )
        cause = next(known, message)
    at = min(at, len(text.rstrip()))
    line, column = text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
    place = f" (column {column})" if column > _WIDE else ""
    return BrokenSyntax(SyntaxProblem(line=line, message=f"not valid {syntax.name}: {cause}{place}"))
