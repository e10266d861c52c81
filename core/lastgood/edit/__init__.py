"""Edits as splices, and the one function that writes a checkpoint."""
