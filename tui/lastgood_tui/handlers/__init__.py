"""What each action does: a function per name in the table of actions. Loaded on first use."""
