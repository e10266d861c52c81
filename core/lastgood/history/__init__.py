"""The local store: revisions, what is remembered about each file, and diffs by meaning."""
