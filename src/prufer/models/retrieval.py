"""The nearest training example, by the cosine of TF-IDF vectors over the code's words."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from prufer.errors import FormatError
from prufer.files import read_json, write_whole
from prufer.models.batches import UNKNOWN
from prufer.models.numbering import Tokens
from prufer.models.tensors import read_tensors, write_tensors
from prufer.schemes import Vocabulary

INDEX_FILES = "index.safetensors", "index-terms.json", "index-summaries.json"
_VECTORS, _TERMS, _SUMMARIES = INDEX_FILES
_QUERIES = 128  # how many examples are looked up at once


@dataclass(frozen=True)
class Index:
    """The training examples' summaries, and their unit vectors as the rows of a sparse matrix."""

    terms: Vocabulary
    vectors: dict[str, Tensor]
    summaries: list[str]

    @staticmethod
    def of(code: Tokens, summaries: list[str]) -> "Index":
        """Index the training examples, given as their code and their summaries."""
        terms, count = Vocabulary(sorted(code.counts())), len(summaries)
        rows, ids, weights = _term_frequencies(code, terms)
        idf = torch.log((1 + count) / (1 + ids.bincount(minlength=len(terms)))) + 1
        weights = _unit(rows, weights * idf[ids])
        starts = torch.searchsorted(rows, torch.arange(count))
        return Index(
            terms, {"idf": idf, "ids": ids, "starts": starts, "weights": weights}, summaries
        )

    @staticmethod
    def load(folder: Path) -> "Index":
        """Read the index that `save` wrote to a run's folder."""
        vectors, _ = read_tensors(folder / _VECTORS)
        terms, summaries = Vocabulary.load(folder / _TERMS), read_json(folder / _SUMMARIES)
        if not (
            isinstance(summaries, list)
            and all(isinstance(summary, str) for summary in summaries)
            and len(vectors.get("starts", ())) == len(summaries)
            and len(vectors.get("idf", ())) == len(terms)
        ):
            raise FormatError(f"{folder}: {_VECTORS}, {_TERMS} and {_SUMMARIES} do not fit")
        return Index(terms, vectors, summaries)

    def save(self, folder: Path) -> None:
        """Write the index to a run's folder."""
        self.terms.save(folder / _TERMS)
        write_tensors(folder / _VECTORS, self.vectors)
        write_whole(folder / _SUMMARIES, json.dumps(self.summaries, indent=0))

    def nearest(self, code: Tokens, groups: list[str] | None = None) -> list[tuple[int, float]]:
        """Give each example's nearest training example and their cosine. The first wins a tie.

        To look up the training examples themselves, pass their ``groups``. Each example is then
        matched outside its own group, as new code would be. If there is only one group, it is
        matched with any example but itself.
        """
        idf, count = self.vectors["idf"], len(code.lengths)
        rows, ids, weights = _term_frequencies(code, self.terms)
        weights = _unit(rows, weights * idf[ids])
        if groups:
            names, numbers = np.unique(groups, return_inverse=True)
            group = torch.from_numpy(numbers) if len(names) > 1 else torch.arange(count)
        found: list[tuple[int, float]] = []
        for start in range(0, count, _QUERIES):
            end = min(start + _QUERIES, count)
            low, high = torch.searchsorted(rows, torch.tensor([start, end]))
            queries = torch.zeros(len(idf), end - start)
            queries[ids[low:high], rows[low:high] - start] = weights[low:high]
            # A weighted bag of embeddings is the product of a sparse and a dense matrix.
            cosines = functional.embedding_bag(
                self.vectors["ids"],
                queries,
                self.vectors["starts"],
                mode="sum",
                per_sample_weights=self.vectors["weights"],
            )
            if groups:
                cosines.masked_fill_(group[:, None] == group[start:end], -1)
            best, which = cosines.max(0)
            found += zip(which.tolist(), best.tolist(), strict=True)
        return found

    def exemplars(self, code: Tokens, limit: int, groups: list[str] | None = None) -> Tokens:
        """Give the nearest examples' summaries as an input. Each starts with its cosine."""
        rows = [
            [f"<cosine {cosine:.1f}>", *self.summaries[row].split()]
            for row, cosine in self.nearest(code, groups)
        ]
        return Tokens.of_summaries(rows, limit + 1)


def _term_frequencies(code: Tokens, terms: Vocabulary) -> tuple[Tensor, Tensor, Tensor]:
    """Give (example, term, 1 + log count) for the known terms, sorted."""
    rows = np.repeat(np.arange(len(code.lengths)), code.lengths)
    ids = np.array(terms.lookup(word for [word] in code.pieces), np.int64)[code.indices]
    found = np.unique((rows * len(terms) + ids)[ids != UNKNOWN], return_counts=True)
    keys, counts = map(torch.from_numpy, found)
    return keys // len(terms), keys % len(terms), 1 + counts.log()


def _unit(rows: Tensor, weights: Tensor) -> Tensor:
    return weights / rows.bincount(weights**2).sqrt()[rows]
