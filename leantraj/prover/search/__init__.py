"""Running candidates on a goal, and searching for whole proofs."""
