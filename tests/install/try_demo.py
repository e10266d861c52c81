"""Run an installed lastgood's demo, with a theme that is not the default."""

import sys
import tempfile

from support.sandbox import Sandbox
from support.terminal import Terminal

with tempfile.TemporaryDirectory() as folder:
    box = Sandbox(folder)
    box.write("../.config/lastgood/config.toml", 'theme = "light"\n')
    with Terminal([sys.argv[1], "demo", "--pace", "0.2"], box.root, box.env) as terminal:
        terminal.until("That is all", timeout=90)
        assert b"48;2;251;250;247" in terminal.output, "the light theme's background is missing"
        terminal.send("q")
        assert terminal.ended() == 0
