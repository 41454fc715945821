"""The baseline without training: the nearest training example by the cosine of TF-IDF vectors."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from prufer.models.batches import END, Encoded

_QUERIES = 128  # at a time


def build_index(column: Encoded, size: int) -> dict[str, Tensor]:
    """Give the training examples' unit vectors, over a vocabulary of ``size``, as sparse rows."""
    rows, terms, weights = _term_frequencies(column, size)
    count = len(column.lengths)
    idf = torch.log((1 + count) / (1 + terms.bincount(minlength=size))) + 1
    weights = weights * idf[terms]
    norms = torch.zeros(count).index_add(0, rows, weights**2).sqrt()
    starts = torch.searchsorted(rows, torch.arange(count))
    return {"idf": idf, "terms": terms, "starts": starts, "weights": weights / norms[rows]}


def nearest(index: dict[str, Tensor], column: Encoded) -> list[int]:
    """Give the number of the training example nearest to each of these; of equals, the first."""
    idf, count = index["idf"], len(column.lengths)
    rows, terms, weights = _term_frequencies(column, len(idf))
    weights = weights * idf[terms]
    found: list[int] = []
    for start in range(0, count, _QUERIES):
        low, high = torch.searchsorted(rows, torch.tensor([start, start + _QUERIES]))
        queries = torch.zeros(len(idf), _QUERIES)
        queries[terms[low:high], rows[low:high] - start] = weights[low:high]
        # A weighted bag of embeddings is the product of a sparse and a dense matrix.
        cosines = functional.embedding_bag(
            index["terms"],
            queries,
            index["starts"],
            mode="sum",
            per_sample_weights=index["weights"],
        )
        found += cosines.argmax(0).tolist()
    return found[:count]


def _term_frequencies(column: Encoded, size: int) -> tuple[Tensor, Tensor, Tensor]:
    """Give (example, term, 1 + log count) for the known terms, sorted."""
    rows = np.repeat(np.arange(len(column.lengths)), column.lengths)
    terms = column.ids[column.tokens, 0]
    keys, counts = map(
        torch.from_numpy, np.unique((rows * size + terms)[terms > END], return_counts=True)
    )
    return keys // size, keys % size, 1 + counts.log()
