"""Stored models: step vectors without torch."""

from leantraj.model.model import Model, load_model

__all__ = ["Model", "load_model"]
