"""Proofs as source text: formatting, minimizing and inserting them."""
