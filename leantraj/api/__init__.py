"""Sessions, goals, and one function for each command that runs Lean."""
