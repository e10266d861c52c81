"""What each entry asserts: claims, references, results, and what can go stale."""
