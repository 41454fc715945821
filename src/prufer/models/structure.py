"""Where the tokens of leaves stand in their trees, as ids for a network."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from prufer.jit import Ints, Longs
from prufer.schemes import Sequences
from prufer.trees import Forest

DEEPEST, FARTHEST = 15, 7
"""A greater depth, or a greater number of steps up to a common ancestor, counts as this."""

ROLE_IDS = 1024
"""The number of ids that depths, parent kinds and fields share."""


@dataclass(frozen=True)
class Structure:
    """The trees of a column of leaves, and the node and the roles of each of its tokens."""

    forest: Forest
    trees: Longs
    """Each example's place in ``forest``."""

    offsets: Longs
    """Tree ``i`` has the rows ``offsets[i]:offsets[i + 1]`` of ``nodes`` and ``roles``."""

    nodes: Ints
    roles: Longs
    """Three ids for each token: of its depth, of its parent's kind and of its field."""

    @staticmethod
    def of(forest: Forest, fields: Sequence[str | None], leaves: Sequences) -> "Structure":
        """Describe ``leaves``, which were encoded from ``forest`` with ``nodes=True``."""
        assert leaves.nodes is not None
        roots = np.repeat(forest.offsets[:-1], leaves.lengths)
        rows = roots + leaves.nodes
        named = pa.array(fields, pa.string()).fill_null("").dictionary_encode()
        roles = [
            forest.depths[rows].clip(max=DEEPEST),
            _hashed("kind", forest.strings)[forest.kind_ids[roots + forest.parents[rows]]],
            _hashed("field", named.dictionary.to_pylist())[named.indices.to_numpy()[rows]],
        ]
        trees = np.arange(len(forest))
        return Structure(forest, trees, leaves.offsets, leaves.nodes, np.stack(roles, 1))

    def take(self, examples: Longs) -> "Structure":
        """Give these examples alone."""
        return replace(self, trees=self.trees[examples])

    def padded(self, examples: Longs, lengths: Longs, width: int) -> tuple[Longs, Longs]:
        """Give `Field.roles` and `Field.relations` for the first ``lengths`` tokens of each.

        The relations grow with the square of the length, so they are found for one batch at a time.
        """
        roles = np.zeros((len(examples), width, 3), np.int64)
        up = np.zeros((len(examples), width, width), np.uint8)
        for i, (tree, length) in enumerate(
            zip(self.trees[examples].tolist(), lengths, strict=True)
        ):
            start, end = self.offsets[tree : tree + 2]
            count = min(length, end - start)  # a tree without leaves has only the filler END
            roles[i, :count] = self.roles[start : start + count]
            steps = self.forest[tree].steps_up(self.nodes[start : start + count])
            up[i, :count, :count] = np.minimum(steps, FARTHEST)
        return roles, (up * (FARTHEST + 1) + up.mT).astype(np.int64)


def _hashed(role: str, names: Sequence[str]) -> Longs:
    """Give kinds or fields the ids after those of the depths, by a hash.

    A language has a few hundred of them, so few collide, and no vocabulary need be stored.
    """
    sums = np.array([zlib.crc32(f"{role} {name}".encode()) for name in names], np.int64)
    return DEEPEST + 1 + sums % (ROLE_IDS - DEEPEST - 1)
