"""The trees of a dataset's training split, to fit a tokenizer on."""

from collections.abc import Callable, Iterator
from pathlib import Path

from prufer.corpus.dataset import FORMAT, MANIFEST, Dataset
from prufer.files import PathLike
from prufer.rows.columns import Column
from prufer.schemes import Sequences
from prufer.schemes.lossless import decode_batch
from prufer.trees import Forest


def is_dataset(path: PathLike) -> bool:
    """Tell a dataset's folder from source code, which may have a ``manifest.json`` of its own."""
    manifest = Path(path, MANIFEST)
    return manifest.is_file() and f'"{FORMAT}"'.encode() in manifest.read_bytes()


def training_forests(
    dataset: Dataset,
    *,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Forest]:
    """Give the trees of the training split of a ``dataset``, some at a time, and of no other.

    They are parsed as the dataset's own columns were, on ``workers`` processes. ``progress`` is
    called with the rows that are done and their total. The errors are those of `Dataset.column`.

    >>> from prufer.corpus import build_dataset
    >>> _ = Path("Kiln.java").write_text("/** Gives the heat. */ int heat() { return 900; }")
    >>> [len(forest) for forest in training_forests(build_dataset("Kiln.java", "data"))]
    [1]
    """
    done = 0
    for rows, forest in dataset.map(
        "train", [Column("trees", "lossless")], _trees, workers=workers
    ):
        if progress:
            progress(done := done + rows, dataset.sizes["train"])
        yield forest


def _trees(batches: dict[str, Sequences], _: list[str]) -> Forest:
    return decode_batch(batches["trees"])
