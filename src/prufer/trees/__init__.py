"""Rooted, ordered trees as flat columns: their conversions, operations and storage."""

from prufer.trees.forest import Forest, Tree

__all__ = ["Forest", "Tree"]
