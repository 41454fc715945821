"""The inputs of a model, and how each is read from a dataset."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from prufer.corpus import Column, Dataset, Recipe, source_rows
from prufer.errors import PruferError
from prufer.models.numbering import Tokens
from prufer.models.settings import Settings
from prufer.subtokens import subtokens

PUBLISHED_API = "api_published"


@dataclass(frozen=True)
class Input:
    """A column that a model reads."""

    scheme: str
    length: str
    """The name of the setting that limits its length."""

    options: Mapping[str, Any] = field(default_factory=lambda: {"subtokens": True})
    splitters: Sequence[Callable[[str], list[str]]] = ()
    """What splits its tokens into pieces, as ``Tokens.of`` takes them."""

    limiter: str | None = "max_length"
    """The scheme's option that takes the limit, if the scheme is to apply it."""

    splits_tokens: bool = False
    """Whether the column holds whole tokens, as a dataset stores them, to be split here."""

    alias: str | None = None

    @property
    def name(self) -> str:
        """The input's name in a run's files."""
        return self.alias or self.scheme

    def column(self, settings: Settings) -> Column:
        """Give the column to ask for. One item over the limit shows that a row was cut short."""
        limit = {self.limiter: getattr(settings, self.length) + 1} if self.limiter else {}
        return Column(self.name, self.scheme, {**self.options, **limit})

    def tokens(self, column: pa.ChunkedArray, settings: Settings) -> Tokens:
        """Split and cut the token lists that `column` asked for."""
        limit = getattr(settings, self.length)
        if self.splits_tokens:
            chunks = pc.list_slice(column, 0, limit + 1).chunks
            column = pa.chunked_array(map(_in_subtokens, chunks), pa.list_(pa.string()))
        return Tokens.of(column, limit, self.splitters)

    def read(self, dataset: Dataset, split: str, settings: Settings, recipe: Recipe) -> Tokens:
        """Give this input for a split of a dataset, whose code is parsed as ``recipe`` says."""
        if self.scheme == PUBLISHED_API:
            return self.tokens(dataset.read(split, [PUBLISHED_API])[PUBLISHED_API], settings)
        return self.tokens(column_under(recipe, dataset, split, self.column(settings)), settings)


def column_under(recipe: Recipe, dataset: Dataset, split: str, column: Column) -> pa.ChunkedArray:
    """Give a column of a split as ``recipe`` makes it, which need not be the dataset's recipe."""
    recipe = replace(recipe, keep_errors=dataset.recipe.keep_errors)
    if recipe == dataset.recipe:
        return dataset.column(split, column)
    rows = dataset.read(split, ["language", "code"]).to_pylist()
    try:
        tables = [
            source_rows([row["code"] for row in part], language, recipe, [column])
            for language, part in groupby(rows, lambda row: row["language"])
        ]
    except PruferError as error:
        raise unreadable(recipe, dataset, split, error) from None
    return pa.concat_tables(tables)[column.name]


def unreadable(recipe: Recipe, dataset: Dataset, split: str, cause: PruferError) -> PruferError:
    """Give the error for a dataset with a row that a run's parser refuses."""
    return PruferError(
        f"the run cannot read {dataset.path / split} ({cause}); "
        f"build the dataset again with --parser {recipe.parser}"
    )


def _in_subtokens(rows: pa.ListArray) -> pa.ListArray:
    """Replace every token by its subtokens, splitting each distinct token once."""
    tokens = rows.flatten().dictionary_encode()
    split = [subtokens(token) for token in tokens.dictionary.to_pylist()]
    words = pa.array(split, pa.list_(pa.string())).take(tokens.indices)
    ends = np.append(0, pc.list_value_length(rows).to_numpy().cumsum())
    return pa.ListArray.from_arrays(words.offsets.take(ends), words.values)
