"""Follow a project as it changes."""
