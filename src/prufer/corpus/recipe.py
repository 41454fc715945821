"""How code becomes a model's input: alike for datasets, derived columns and new code."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple, Self

from prufer.adapters.builder import Builder
from prufer.adapters.parsing import builder_for
from prufer.adapters.settings import ParseSettings, check_choice
from prufer.adapters.source import Source
from prufer.errors import ParseError, PruferError
from prufer.languages import find_language
from prufer.rows.columns import Column, encode_columns
from prufer.schemes import Sequences
from prufer.trees import Forest

MASK = "METHOD_NAME"


class EncodedCodes(NamedTuple):
    """The columns of those functions that could be encoded."""

    batches: dict[str, Sequences]
    kept: list[int]
    errors: dict[int, PruferError]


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


def encode_codes(
    codes: Sequence[tuple[str, str]], columns: Sequence[Column], settings: ParseSettings
) -> EncodedCodes:
    """Parse and encode functions, each given as its language and its code."""
    flat: dict[str, list[Forest]] = {c.scheme: [] for c in columns if c.is_flat}
    settings = replace(settings, columns=("tokens", "api") if "api" in flat else ("tokens",))
    trees, parsed = [], []
    errors: dict[int, PruferError] = {}
    for language, run in groupby(range(len(codes)), lambda i: codes[i][0]):
        builder = builder_for(find_language(language), settings)
        for i in run:
            try:
                _add(builder, Source(codes[i][1], settings))
                parsed.append(i)
            except PruferError as error:
                errors[i] = error.with_traceback(None)
        trees.append(Forest.of(builder.trees()))
        for name, parts in flat.items():
            placeholders = settings.placeholders or name == "shape"
            parts.append(
                builder.calls() if name == "api" else builder.tokens(placeholders=placeholders)
            )
    joined = {name: Forest(parts) for name, parts in flat.items()}
    batches, kept, too_long = encode_columns(Forest(trees), joined, columns)
    errors |= {parsed[i]: error for i, error in too_long.items()}
    return EncodedCodes(batches, [parsed[i] for i in kept], errors)


def _add(builder: Builder, source: Source) -> None:
    # Not "auto", which takes a JavaScript method with its brace on a new line for a call.
    try:
        builder.add_source(source, "function")
    except ParseError:
        builder.add_source(source, "file")
