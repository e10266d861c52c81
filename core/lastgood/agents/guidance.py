"""The skill and the block of instructions that setup installs. Whatever the user has written in them stays."""

import re
import shlex

SKILL_FILE = "write-checkpoint/SKILL.md"
_SKILL = """---
name: write-checkpoint
description: Write or update the checkpoint from which a fresh run can continue this task. \
Use after taking on a task, before a risky action, when unsure, at the end of a stage, and before handing off.
---
<!-- Installed by `lastgood setup`, and removed by its --remove. -->

Write for a run that has no history and fifteen seconds to read.

- Update the task's checkpoint in place (`lastgood list` shows them). If there is none, run `lastgood new "TITLE"`.
- Read it again just before you write: the developer may have set the next step. Keep that step until it is done.
- Give the goal, one concrete next step, what is done, what to watch out for, decisions with their reasons, and dead ends.
- Record what you verified, not what you attempted or intend. Write "not tested" where that is so.
- Back each claim with something that can be followed: path:line, a commit, a command and its result.
  `lastgood run -- COMMAND` runs a check and records it.
- Take dates from `date`, and put one on whatever can change: test results, branch state, services, approvals.
- Leave out transcripts, credentials and personal data.

Then confirm in one line: the file, and the next step.
"""
_BLOCK = """<!-- lastgood:start -->
## Checkpoints
When starting, and after losing context, run `lastgood brief` and inspect the project before editing.
Update the checkpoint at the end of each stage and before handing off: what you verified and how, one concrete
next step, and what to watch out for. Read it again before writing, and keep a next step that the developer set.
Then run `lastgood check`, and either check again or mark as unverified whatever it doubts.
<!-- lastgood:end -->
"""


_START, *_BODY, _END = _BLOCK.splitlines()
_CALL = r"`[^`\n]*lastgood(?:\.exe)?'? (?=list`|new |run )"


def skill(program: str) -> str:
    return re.sub(_CALL, lambda _: f"`{shlex.quote(program)} ", _SKILL)


def is_our_skill(text: str) -> bool:
    """Whether it is as setup wrote it, wherever lastgood was installed then."""
    return re.sub(_CALL, "`lastgood ", text.replace("\r\n", "\n")) == _SKILL


def with_block(text: str | None) -> str:
    """A block that is there stays as it is, even if it was edited or has lost its end."""
    if not text:
        return _BLOCK
    if _START in text:
        return text
    newline = "\r\n" if "\r\n" in text else "\n"
    return text + newline + _BLOCK.replace("\n", newline)


def without_block(text: str | None) -> str | None:
    """Only the lines that setup wrote are removed. A block ends at its marker, or else with the last of them."""
    if not text or _START not in text:
        return text
    kept: list[str] = []
    expected: list[str] = []  # the lines of the block that have yet to come
    lines = text.splitlines(keepends=True)
    for position, line in enumerate(lines):
        bare = line.strip()
        if bare == _START:
            expected = [*_BODY, _END]
            if kept and not kept[-1].strip():
                kept.pop()  # the blank line that setup put before it
        elif bare in expected:
            expected = expected[expected.index(bare) + 1 :]
        else:
            kept.append(line)
            if expected and not any(later.strip() == _END for later in lines[position:]):
                expected = []
    return "".join(kept) or None
