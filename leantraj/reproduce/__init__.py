"""Both papers' experiments and their controls, on any corpus."""
