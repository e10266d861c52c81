"""Results, set against the checks that were seen to run."""
