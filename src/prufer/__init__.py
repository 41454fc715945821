"""Syntax trees, and any other trees, as sequences for machine learning."""

from prufer.errors import PruferError

__all__ = ["PruferError"]
