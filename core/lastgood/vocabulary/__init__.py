"""The words lastgood knows, kept as data, and the ways it compares and spells text."""
