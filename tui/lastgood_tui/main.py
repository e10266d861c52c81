"""The entry point. It imports nothing until it knows the command."""

import sys


def main() -> int:
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"}.intersection(sys.argv):
        from lastgood.agents.hook_fast_path import main as hook

        return hook()
    import gc

    gc.disable()  # a command is over before collecting pays; the app turns it back on
    from lastgood_tui.cli.parser import run

    status = run(sys.argv[1:])
    gc.freeze()  # nor does it pay on the way out
    return status
