"""Bytes to a Checkpoint: a scanner per format, and one outliner for them all."""
