"""What git and the working tree say about a checkpoint. Read-only."""
