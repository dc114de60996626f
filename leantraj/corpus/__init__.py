"""Corpora: proofs stored as Parquet, made from Lean sources or from other people's tables."""

from leantraj.corpus.read import find_proofs, proof_ids, read_proofs

__all__ = ["find_proofs", "proof_ids", "read_proofs"]
