"""Finding the earlier tactics that are relevant to a goal."""
