"""Blocks to a Checkpoint: roles, task states, the next step and logs."""
