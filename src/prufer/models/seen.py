"""Recognising a run's training rows in any dataset, by a hash of each row's code tokens."""

import hashlib
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch

from prufer.corpus import Column, Dataset
from prufer.jit import Longs
from prufer.models.run import Run
from prufer.models.tensors import read_tensors, write_tensors

CODE_TOKENS = Column("tokens", "tokens")
_FILE = "training-rows.safetensors"


def save_training_rows(dataset: Dataset, folder: Path) -> None:
    """Keep the hashes of the training rows in a run's folder."""
    hashes = np.unique(_hashes(dataset.column("train", CODE_TOKENS)))
    write_tensors(folder / _FILE, {"hashes": torch.from_numpy(hashes)})


def count_seen(run: Run, dataset: Dataset, tokens: pa.ChunkedArray) -> int | None:
    """Count the rows of ``tokens`` that equal a training row of ``run``, or give None if unknown.

    A run of format version 1 has no hashes. Its rows are known only if ``dataset`` is its own.
    """
    if (run.folder / _FILE).exists():
        known = read_tensors(run.folder / _FILE)[0]["hashes"].numpy()
    elif run.dataset == dataset.manifest["fingerprint"]:
        known = _hashes(dataset.column("train", CODE_TOKENS))
    else:
        return None
    return int(np.isin(_hashes(tokens), known).sum())


def _hashes(tokens: pa.ChunkedArray) -> Longs:
    rows = (row for chunk in tokens.chunks for row in pc.binary_join(chunk, "\0").to_pylist())
    digests = (hashlib.blake2b(row.encode(), digest_size=8).digest() for row in rows)
    return np.frombuffer(b"".join(digests), "<i8")
