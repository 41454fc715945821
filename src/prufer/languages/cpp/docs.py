"""C++'s doc comments, and the files that a dataset leaves out."""

from prufer.languages.c.docs import DOCS

__all__ = ["DOCS"]
