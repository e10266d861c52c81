"""`lastgood rule`"""

import textwrap
from argparse import Namespace

from lastgood.model.base import UserError
from lastgood.rules.judge import RULES
from lastgood_tui.cli.arguments import Command, flag, value
from lastgood_tui.cli.output import paint, print_table

_INTRODUCTION = """# Rules

<!-- Made by `lastgood rule --markdown > docs/rules.md`. -->

Each flagged entry carries a mark, and each cause gives one finding. An **error** needs positive proof, and
makes the verdict `blocked`. A **warning** is something to act on before resuming, and makes it `check`. A
**hint** changes nothing. `ready` means that nothing was found against the checkpoint, not that it is true.

`rules_off` in the [settings](settings.md) turns a rule off. [How checkpoints are judged](judging.md) explains
support, dates, baselines and status.
"""


def page() -> str:
    parts = [_INTRODUCTION]
    for rule in RULES.values():
        why = textwrap.fill(f"*{rule.severities.capitalize()}.* {rule.why}", 110, break_on_hyphens=False)
        parts.append(f"## {rule.name}\n\n{why}\n")
        for title, example in (("Flagged", rule.bad), ("Better", rule.good)):
            parts.append(
                f"{title}:\n\n```markdown\n{example}\n```\n" if "\n" in example else f"{title}: {example}\n"
            )
    return "\n".join(parts)


def run(options: Namespace) -> None:
    rules = {rule.name: rule for rule in RULES.values()}
    if options.markdown:
        print(page(), end="")
    elif options.name is None:
        print_table(
            [
                (rule.name, "bold"),
                (rule.severities, "muted"),
                (textwrap.shorten(rule.why.partition(". ")[0].rstrip("."), 64, placeholder="…"), ""),
            ]
            for rule in rules.values()
        )
    elif rule := rules.get(options.name):
        print(paint(rule.name, "bold"), paint(f"({rule.severities})", "muted"), end="\n\n")
        print(textwrap.fill(rule.why, 78))
        for title, style, example in (("Flagged", "removed", rule.bad), ("Better", "added", rule.good)):
            print(f"\n{paint(title, style)}\n{textwrap.indent(example, '    ')}")
    else:
        from difflib import get_close_matches

        near = get_close_matches(options.name, rules, 1)
        raise UserError(
            f"no rule {options.name}; "
            + (f"did you mean {near[0]}?" if near else "`lastgood rule` lists them")
        )


COMMAND = Command(
    summary="say why a rule exists, with examples",
    arguments=[
        value("name", "NAME", "the rule (default: list them)", nargs="?"),
        flag("--markdown", "print all rules as a page"),
    ],
    run=run,
)
