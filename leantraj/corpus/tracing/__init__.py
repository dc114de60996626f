"""Making a corpus from Lean sources, a module at a time."""
