"""Which files are checkpoints, and which belong together."""
