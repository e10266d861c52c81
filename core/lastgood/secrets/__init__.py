"""Find credentials, and keep them out of everything that is shown."""
