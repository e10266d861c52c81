"""The commands. Only `watch` imports Textual."""
