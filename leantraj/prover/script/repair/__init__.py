"""Repairing a broken proof by small edits."""
