"""How code becomes a model's input: alike for datasets, derived columns and new code."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from prufer.adapters.settings import ParseSettings, check_choice

MASK = "METHOD_NAME"


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The settings that decide a dataset's tokens. A trained model keeps them."""

    parser: str = "tree-sitter"
    placeholders: bool = False
    keep_errors: bool = False
    target: str = "summary"
    """``"name"`` makes the function's name the summary, and masks it in the code."""

    def __post_init__(self) -> None:
        check_choice("target", self.target, ("summary", "name"))
        self.settings()

    def to_json(self) -> dict[str, Any]:
        """Give the recipe as JSON-able data."""
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`."""
        return cls(**data)

    def settings(self, **reading: Any) -> ParseSettings:
        """Give the parser's settings, with any of ``encoding``, ``max_bytes`` and ``timeout``."""
        return ParseSettings(
            parser=self.parser,
            placeholders=self.placeholders,
            keep_errors=self.keep_errors,
            **reading,
        )

    def masked(self, code: str, name: str) -> str:
        """Hide the name if it is the target: in recursive calls, strings and comments too."""
        if self.target != "name" or not name:
            return code
        return re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", MASK, code)
