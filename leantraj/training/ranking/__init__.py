"""Fitting the prover's ranking networks."""
