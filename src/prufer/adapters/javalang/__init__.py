"""The paper's tree of Java 8: javalang's, with its losses mended."""

LANGUAGE = "java"
"""The one language that javalang reads."""
