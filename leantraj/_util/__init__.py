"""Infrastructure that is independent of Lean and of proofs."""
