"""`lastgood hook`. The entry point skips the parser for it, unless help is asked for."""

from lastgood.agents.hook_fast_path import main
from lastgood_tui.cli.arguments import Command

COMMAND = Command(
    summary="answer a client's hook, given as JSON on standard input", arguments=[], run=lambda _: main()
)
