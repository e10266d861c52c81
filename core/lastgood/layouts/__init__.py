"""The files that known planning tools keep. The hook's fast path imports this, so it imports nothing slow."""
