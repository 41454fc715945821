"""Flow's fields are declared and named as those of TypeScript are."""

from prufer.languages.typescript.naming import HABITS

__all__ = ["HABITS"]
