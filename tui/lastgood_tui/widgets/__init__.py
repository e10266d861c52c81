"""Things drawn line by line."""
