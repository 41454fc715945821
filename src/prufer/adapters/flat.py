"""Forests from nodes that were gathered in Python lists."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from prufer.trees import Forest
from prufer.trees.columns import Columns
from prufer.trees.strings import label_columns

Token = tuple[str, str | None]
"""A kind and a text. Only texts are split into subtokens, so an operator has none."""


def flat_forest(rows: Sequence[Sequence[Token]]) -> Forest:
    """Hold lists of tokens as trees of depth one, so that the schemes' options apply to them."""
    nodes = list(chain.from_iterable((("", None), *row) for row in rows))
    offsets = np.cumsum([0] + [len(row) + 1 for row in rows])
    parents = np.zeros(len(nodes), np.int32)
    parents[offsets[:-1]] = -1
    columns = label_columns([kind for kind, _ in nodes], [text for _, text in nodes])
    return Forest.of(Columns(offsets, parents, *columns))
