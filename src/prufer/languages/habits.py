"""What a language's record says of fields and their names."""

from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True, kw_only=True)
class Habits:
    """How a language declares and names fields."""

    package: str | None = None
    """The package whose ``fields.scm`` is the tree-sitter query that finds fields."""

    @property
    def query(self) -> str | None:
        """The text of that query, if the language has one."""
        return (files(self.package) / "fields.scm").read_text("utf-8") if self.package else None
