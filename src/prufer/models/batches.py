"""Examples as arrays of ids, and padded batches of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from prufer.jit import Ints, Longs
from prufer.models.structure import Structure

PAD, UNKNOWN, END = 0, 1, 2
"""The first ids of every vocabulary. ``END`` also stands before a summary's first word."""

LABEL_WORDS = 4
"""How many words count in a name that is one token: a path's end, or a text in ``lossless``."""

_BAND = 6  # how many batches' inputs are treated as equally long


class Field(NamedTuple):
    """One column of a batch. A token has one piece or more: the words of a name, say."""

    tokens: Tensor
    """(examples, length). Equal numbers mean equal tokens, and 0 is padding."""

    ids: Tensor
    """(examples, length, pieces), in the column's vocabulary."""

    words: Tensor
    """The same pieces in the summary's vocabulary. Unknown words are numbered past its end."""

    roles: Tensor | None = None
    """For leaves, (examples, length, 3): the ids of the depth, the parent's kind and the field."""

    relations: Tensor | None = None
    """For leaves, (examples, length, length): the steps up and down between two, as one id."""


class Batch(NamedTuple):
    """The arguments of `Network.forward`."""

    inputs: list[Field]
    summary: Field | None


@dataclass(frozen=True)
class Encoded:
    """One column of a split. Strings are looked up once for each distinct token."""

    tokens: Ints
    """Every example's tokens in turn, as rows of ``ids`` and ``words``."""

    starts: Longs
    lengths: Longs
    ids: Longs
    words: Longs
    structure: Structure | None = None

    def field(self, rows: Longs, device: torch.device, length: int | None = None) -> Field:
        """Pad some examples to the longest of them, or to ``length``."""
        lengths = self.lengths[rows]
        places = np.arange(length or lengths.max())
        inside = places < lengths[:, None]
        tokens = np.zeros(inside.shape, np.int64)
        tokens[inside] = self.tokens[(self.starts[rows, None] + places)[inside]]
        arrays = [tokens, self.ids[tokens], self.words[tokens]]
        if self.structure:
            arrays += self.structure.padded(rows, lengths, len(places))
        return Field(*(torch.from_numpy(array).to(device) for array in arrays))


@dataclass(frozen=True)
class Examples:
    """A split, ready for a network."""

    inputs: Sequence[Encoded]
    summaries: Encoded | None
    words: Sequence[str]
    """The summary's vocabulary, then these examples' other words."""

    unwritable: Sequence[int]
    """The ids in the summary's vocabulary that search must never write."""

    def __len__(self) -> int:
        return len(self.inputs[0].lengths)

    def take(self, rows: Longs) -> "Examples":
        """Give the examples at ``rows`` alone."""

        def part(column: Encoded) -> Encoded:
            structure = column.structure and column.structure.take(rows)
            starts, lengths = column.starts[rows], column.lengths[rows]
            return replace(column, starts=starts, lengths=lengths, structure=structure)

        summaries = part(self.summaries) if self.summaries else None
        return replace(self, inputs=list(map(part, self.inputs)), summaries=summaries)

    def batch(self, rows: Longs, device: torch.device) -> Batch:
        """Give the examples at ``rows`` as padded tensors."""
        summary = self.summaries.field(rows, device) if self.summaries else None
        return Batch([column.field(rows, device) for column in self.inputs], summary)

    def buckets(self, size: int, random: np.random.Generator | None = None) -> list[Longs]:
        """Divide the rows into batches that need little padding. ``random`` shuffles them.

        Rows are sorted by the length of their inputs, and within a band by that of the summary.
        Noise on the lengths makes the batches differ from one epoch to the next.
        """

        def blurred(columns: Sequence[Encoded]) -> NDArray[np.float64]:
            lengths = np.stack([column.lengths for column in columns]).sum(0, dtype=float)
            noise = random.uniform(0.9, 1.1, len(self)) if random else 1
            return np.asarray(lengths * noise)

        order = np.argsort(blurred(self.inputs), kind="stable")
        if self.summaries:
            bands = np.arange(len(self)) // (_BAND * size)
            order = order[np.lexsort((blurred([self.summaries])[order], bands))]
        batches = [order[start : start + size] for start in range(0, len(self), size)]
        return [batches[i] for i in random.permutation(len(batches))] if random else batches
