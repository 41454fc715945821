"""Rooted, ordered trees as flat columns, and conversions from and to plain data."""

from prufer.trees.forest import Forest
from prufer.trees.tree import Tree

__all__ = ["Forest", "Tree"]
