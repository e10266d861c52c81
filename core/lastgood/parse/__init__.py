"""Bytes to blocks with spans: Markdown, tables, JSON, YAML, TOML and dates."""
