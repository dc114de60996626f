"""Scoring premises, candidates and checked steps with small networks."""
