"""Limits, units of time, and the one error that is meant for the user."""

MAX_BYTES = 10_000_000
MAX_PARTS = 200_000  # lines, or values
MAX_DEPTH = 100
MAX_CHECKPOINTS = 10_000

HOUR, DAY = 3600.0, 86400.0


class UserError(Exception):
    """Something could not be done. The message is for the user, and names the cause."""
