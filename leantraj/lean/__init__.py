"""Finding Lean and talking to it."""
