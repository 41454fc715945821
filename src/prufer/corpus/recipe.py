"""How code becomes a model's input: alike for datasets, derived columns and new code."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from prufer.adapters.settings import ParseSettings, check_choice


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The settings that decide a dataset's tokens. A trained model keeps them.

    Parameters
    ----------
    parser, placeholders, keep_errors
        As for `prufer.parse`.
    target
        With ``"summary"``, the summary is the first sentence of the doc. With ``"name"``, it is the
        words of the function's name, and ``METHOD_NAME`` stands for that name in the code.

    Raises
    ------
    OptionError
        If the parser or the target is unknown.

    Examples
    --------
    >>> recipe = Recipe(target="name")
    >>> Recipe.from_json(recipe.to_json()) == recipe
    True
    """

    parser: str = "tree-sitter"
    placeholders: bool = False
    keep_errors: bool = False
    target: str = "summary"

    def __post_init__(self) -> None:
        check_choice("target", self.target, ("summary", "name"))
        self.settings()

    def to_json(self) -> dict[str, Any]:
        """Give the recipe as JSON-able data."""
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """Make a recipe from what `to_json` gave."""
        return cls(**data)

    def settings(self, **reading: Any) -> ParseSettings:
        """Give the parser's settings, with any of ``encoding``, ``max_bytes`` and ``timeout``."""
        return ParseSettings(
            parser=self.parser,
            placeholders=self.placeholders,
            keep_errors=self.keep_errors,
            **reading,
        )
