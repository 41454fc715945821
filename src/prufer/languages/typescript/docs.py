"""TypeScript's doc comments, and the files that a dataset leaves out."""

from prufer.languages.javascript.docs import DOCS

__all__ = ["DOCS"]
