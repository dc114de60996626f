"""Computer algebra on goals. Its results are only guesses, which Lean checks."""
