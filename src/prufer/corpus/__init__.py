"""Datasets of functions and their summaries."""

from typing import TYPE_CHECKING

from prufer.lazy import on_first_use
from prufer.rows.columns import Column

if TYPE_CHECKING:
    from prufer.corpus.creation import build_dataset
    from prufer.corpus.dataset import Dataset
    from prufer.corpus.examples import function_rows, source_rows
    from prufer.corpus.filters import Filters
    from prufer.corpus.recipe import Recipe

__all__ = [
    "Column",
    "Dataset",
    "Filters",
    "Recipe",
    "build_dataset",
    "function_rows",
    "source_rows",
]

# So that `prufer encode` loads pyarrow only for Parquet.
__getattr__ = on_first_use(
    __name__,
    creation="build_dataset",
    dataset="Dataset",
    examples="function_rows source_rows",
    filters="Filters",
    recipe="Recipe",
)
