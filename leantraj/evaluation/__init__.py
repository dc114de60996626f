"""Tactic retrieval and its controls."""
