"""The project on disk: discovery, watching and what git knows. Read-only."""
