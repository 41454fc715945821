"""The leaves of a function's tree as an input, with where each of them stands in that tree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from prufer.corpus import Column, Dataset, Recipe
from prufer.models.numbering import Tokens
from prufer.models.reading import Input, unreadable
from prufer.models.settings import Settings
from prufer.models.structure import Structure
from prufer.rows.batch import encode_codes
from prufer.schemes import Sequences, encode_batch
from prufer.schemes.lossless import decode_batch
from prufer.schemes.syntactic import LEAVES
from prufer.trees import Forest


class _TreeWithFields(Column):
    """A ``lossless`` column in which each kind follows its node's field and a space.

    Source files reach a model as columns of tokens, and this one carries a whole tree that way.
    """

    def encode(self, forest: Forest) -> Sequences:
        fields = forest.fields
        assert fields is not None
        kinds = [f"{field or ''} {kind}" for field, kind in zip(fields, forest.kinds, strict=True)]
        return super().encode(forest.replace(kinds=kinds))


@dataclass(frozen=True)
class Leaves(Input):
    """The subtokens of the leaves, in order. The code must be parsed with ``fields=True``."""

    def column(self, settings: Settings) -> Column:
        return _TreeWithFields(self.name, "lossless")

    def tokens(self, column: pa.ChunkedArray, settings: Settings) -> Tokens:
        forest = decode_batch(Sequences.from_tokens(column))
        fields, _, kinds = zip(*(kind.partition(" ") for kind in forest.kinds), strict=True)
        return self._of_trees(forest.replace(kinds=list(kinds)), fields, settings)

    def read(self, dataset: Dataset, split: str, settings: Settings, recipe: Recipe) -> Tokens:
        """Parse a split's code again, since no stored column holds the fields."""
        rows = dataset.read(split, ["language", "code"]).to_pydict()
        codes = list(zip(rows["language"], rows["code"], strict=True))
        recipe = replace(recipe, keep_errors=dataset.recipe.keep_errors)
        parsed = encode_codes(codes, [], recipe.settings(fields=True))
        for row, error in parsed.errors.items():
            raise unreadable(recipe, dataset, split, error.within(f"row {row}"))
        return self._of_trees(parsed.trees, parsed.trees.fields or (), settings)

    def _of_trees(self, forest: Forest, fields: Sequence[str | None], settings: Settings) -> Tokens:
        limit = getattr(settings, self.length)
        leaves = encode_batch(forest, LEAVES, subtokens=True, nodes=True, max_length=limit + 1)
        column = pa.chunked_array([leaves.to_arrow().cast(pa.list_(pa.string()))])
        return replace(Tokens.of(column, limit), structure=Structure.of(forest, fields, leaves))
