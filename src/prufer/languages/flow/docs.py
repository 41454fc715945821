"""Flow's doc comments are those of JavaScript."""

from prufer.languages.javascript.docs import DOCS

__all__ = ["DOCS"]
