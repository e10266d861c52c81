"""The entry point. It imports nothing until it knows the command."""

import gc
import sys

lazy from lastgood.agents.hook_fast_path import main as hook
lazy from lastgood_tui.cli.parser import run


def main() -> int:
    gc.disable()  # a command is over before collecting pays; the app turns it back on
    sys.setswitchinterval(0.001)  # so that a thread which has git's answer, or a key, need not wait long
    is_hook = sys.argv[1:2] == ["hook"] and not {"-h", "--help"}.intersection(sys.argv)
    status = hook() if is_hook else run(sys.argv[1:])
    gc.freeze()  # nor does it pay on the way out
    return status
