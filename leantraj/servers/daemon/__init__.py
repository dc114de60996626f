"""Keeping a session warm between commands, in a daemon that only its owner can reach."""
