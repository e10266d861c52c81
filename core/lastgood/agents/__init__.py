"""What coding agents are told, and how they are connected."""
