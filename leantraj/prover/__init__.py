"""Generating, ranking and searching tactics. Lean checks every one through `leantraj.lean`."""
