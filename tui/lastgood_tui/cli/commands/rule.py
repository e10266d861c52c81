"""`lastgood rule`"""

import textwrap
from argparse import Namespace
lazy from difflib import get_close_matches

from lastgood.base import UserError
from lastgood.rules.judge import RULES
from lastgood.rules.rule import Rule
from lastgood_tui.cli.arguments import Command, flag, value
from lastgood_tui.cli.output import paint, print_table

_INTRODUCTION = """# Rules

<!-- Made by `lastgood rule --markdown > docs/rules.md`. -->

Each flagged entry carries a mark, and each cause gives one finding. An **error** needs positive proof, and
makes the verdict `blocked`. A **warning** is something to act on before resuming, and makes it `check`. A
**hint** changes nothing. `ready` means that nothing was found against the checkpoint, not that it is true.

`rules_off` in the [settings](settings.md) turns a rule off. [How wording is judged](judging.md) explains
support, dates and what is only a hint.
"""
_PAGE_WIDTH, _TERMINAL_WIDTH, _SUMMARY_WIDTH = 110, 78, 64


def page() -> str:
    parts = [_INTRODUCTION]
    for rule in RULES.values():
        why = textwrap.fill(
            f"*{rule.severities.capitalize()}.* {rule.why}", _PAGE_WIDTH, break_on_hyphens=False
        )
        parts += [f"## {rule.name}\n\n{why}\n", _example("Flagged", rule.bad), _example("Better", rule.good)]
    return "\n".join(parts)


def _example(title: str, text: str) -> str:
    return f"{title}:\n\n```markdown\n{text}\n```\n" if "\n" in text else f"{title}: {text}\n"


def _summary(rule: Rule) -> str:
    return textwrap.shorten(rule.why.partition(". ")[0].rstrip("."), _SUMMARY_WIDTH, placeholder="…")


def _explain(rule: Rule) -> None:
    print(paint(rule.name, "bold"), paint(f"({rule.severities})", "muted"), end="\n\n")
    print(textwrap.fill(rule.why, _TERMINAL_WIDTH))
    for title, style, example in (("Flagged", "removed", rule.bad), ("Better", "added", rule.good)):
        print(f"\n{paint(title, style)}\n{textwrap.indent(example, '    ')}")


def run(options: Namespace) -> None:
    if options.markdown:
        print(page(), end="")
    elif options.name is None:
        print_table(
            [(rule.name, "bold"), (rule.severities, "muted"), (_summary(rule), "")] for rule in RULES.values()
        )
    elif options.name in RULES:
        _explain(RULES[options.name])
    else:
        near = get_close_matches(options.name, RULES, 1)
        advice = f"did you mean {near[0]}?" if near else "`lastgood rule` lists them"
        raise UserError(f"no rule {options.name}; {advice}")


COMMAND = Command(
    summary="list the rules, or explain one",
    arguments=[
        value("name", "NAME", "the rule (default: list them)", nargs="?"),
        flag("--markdown", "print all rules as a page"),
    ],
    run=run,
)
