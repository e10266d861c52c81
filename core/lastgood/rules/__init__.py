"""A Checkpoint and Facts to a Report. Nothing here does I/O."""
