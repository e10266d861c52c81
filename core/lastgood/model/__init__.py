"""The frozen values that flow one way: bytes → blocks → Checkpoint → (+ Facts) → Report."""
