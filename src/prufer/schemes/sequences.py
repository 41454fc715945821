"""The token sequences of a batch, and their conversions."""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from prufer.errors import EncodingError, OptionError, counted
from prufer.jit import Ints, Longs, lean_kernel
from prufer.schemes.vocabulary import Vocabulary
from prufer.trees.columns import first_of_each

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True, eq=False, repr=False)
class Sequences:
    """A list of token lists, held as ids: sequence ``i`` is ``ids[offsets[i]:offsets[i + 1]]``.

    `prufer.encode_batch` and `Tokenizer.encode_batch` make one. Indexing it and iterating over it
    give lists of tokens, which `vocabulary` spells.

    >>> batch = Sequences.from_tokens([["a", "b", "a"], ["c"]])
    >>> batch[0], batch.ids.tolist(), batch.lengths.tolist()
    (['a', 'b', 'a'], [0, 1, 0, 2], [3, 1])
    """

    ids: Ints
    offsets: Longs
    vocabulary: Vocabulary
    nodes: Ints | None = None
    """Parallel to `ids`, if asked for: each token's node, counted within its tree."""
    tree_offsets: Longs | None = None
    """With `nodes`: the offsets of the forest, by which `gather` finds each node's row."""

    @classmethod
    def from_tokens(
        cls, tokens: "Iterable[Iterable[str]] | pa.Array | pa.ChunkedArray"
    ) -> "Sequences":
        """Make a batch of token lists, or of an Arrow column of them such as a dataset's.

        Anything but lists of strings raises `OptionError`. The batch has its own vocabulary.
        """
        import pyarrow as pa
        import pyarrow.compute as pc

        lists = tokens if isinstance(tokens, pa.Array | pa.ChunkedArray) else pa.array(tokens)
        try:
            lists = lists.cast(pa.large_list(pa.large_string()))
        except pa.ArrowException:
            raise OptionError(f"expected lists of tokens, not {lists.type}") from None
        if isinstance(lists, pa.ChunkedArray):
            lists = lists.combine_chunks()
        encoded = lists.flatten().dictionary_encode()
        if lists.null_count or encoded.null_count:
            raise OptionError("expected lists of tokens, but a list or a token is missing")
        offsets = np.append(0, np.cumsum(pc.list_value_length(lists).to_numpy()))
        own = Vocabulary.unchecked(encoded.dictionary.to_pylist())
        return cls(encoded.indices.to_numpy(), offsets, own)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @overload
    def __getitem__(self, index: int) -> list[str]: ...
    @overload
    def __getitem__(self, index: slice) -> list[list[str]]: ...
    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        i = range(len(self))[operator.index(index)]
        tokens = self.vocabulary.tokens
        return [tokens[j] for j in self.ids[self.offsets[i] : self.offsets[i + 1]].tolist()]

    def __iter__(self) -> Iterator[list[str]]:
        tokens = np.array(self.vocabulary.tokens, object)
        for start, end in pairwise(self.offsets.tolist()):
            yield tokens.take(self.ids[start:end]).tolist()

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, Sequences | list) else NotImplemented

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'sequence')}, {counted(len(self.ids), 'token')}>"

    @property
    def lengths(self) -> Longs:
        """The number of tokens in each sequence."""
        return np.diff(self.offsets)

    def to_lists(self) -> list[list[str]]:
        """Give all token lists."""
        return list(self)

    def to_arrow(self) -> "pa.LargeListArray":
        """Give lists of dictionary-encoded tokens, which share the memory of `ids`.

        A token with a lone surrogate, which Arrow cannot hold, raises `EncodingError`.

        >>> Sequences.from_tokens([["a", "b"], []]).to_arrow().to_pylist()
        [['a', 'b'], []]
        """
        import pyarrow as pa

        try:
            words = pa.array(self.vocabulary.tokens, pa.string())
        except UnicodeEncodeError as error:
            raise EncodingError(f"Arrow cannot hold the token {error.object!r:.60}") from None
        tokens = pa.DictionaryArray.from_arrays(self.ids, words, safe=False)
        return pa.LargeListArray.from_arrays(self.offsets, tokens)

    def padded(
        self, length: int | None = None, *, truncate: bool = False
    ) -> tuple[Longs, NDArray[np.bool_]]:
        """Give the ids as a matrix padded with 0, and a mask that is true at the real tokens.

        ``length`` is the width, by default that of the longest sequence. A longer sequence raises
        `OptionError`, unless ``truncate`` is set, which keeps its first ids. So does a batch
        without a fitted vocabulary.

        >>> batch = Sequences.from_tokens([["a", "b", "a"], ["c"]])
        >>> ids, mask = Vocabulary.fit(batch).apply(batch).padded(2, truncate=True)
        >>> ids.tolist(), mask.tolist()
        ([[2, 3], [4, 0]], [[True, True], [True, False]])
        """
        if not self.vocabulary.fitted:
            raise OptionError(
                "padded arrays need ids that mean the same in every batch: "
                "pass vocabulary=Vocabulary.fit(training_batch) to encode_batch"
            )
        width, longest = self._width(length), self._width(None)
        if width < longest and not truncate:
            raise OptionError(
                f"a sequence has {longest} tokens, more than length={length}; "
                "pass truncate=True to keep the first ones"
            )
        mask = np.arange(width) < self.lengths[:, None]
        matrix = np.zeros(mask.shape, np.int64)
        matrix[mask] = first_of_each(self.ids, self.offsets, width)
        return matrix, mask

    def gather(
        self, column: ArrayLike, length: int | None = None, *, fill: float = 0
    ) -> NDArray[Any]:
        """Give each token its node's value in ``column``, cut and padded as `padded` gives the ids.

        ``column`` has an entry for each row of the forest, as ``forest.depths`` and
        ``forest.spans`` have. The result has its type, and the number ``fill`` in the padding.
        A batch that was made without ``nodes=True``, or a column of another length, raises
        `OptionError`.

        >>> from prufer import Forest, Tree, encode_batch
        >>> forest = Forest([Tree.from_nested(("f", ("g", "x"))), Tree.from_nested("y")])
        >>> encode_batch(forest, "xsbt", nodes=True).gather(forest.depths, 4, fill=-1).tolist()
        [[0, 1, 2, 1], [0, -1, -1, -1]]
        """
        if self.nodes is None or self.tree_offsets is None:
            raise OptionError("gather needs each token's node; pass nodes=True to encode_batch")
        values, count = np.asarray(column), self.tree_offsets[-1]
        if values.shape[:1] != (count,):
            raise OptionError(
                f"the column has the shape {values.shape}, and the forest {count} nodes"
            )
        padding = np.zeros((1, *values.shape[1:]), values.dtype)
        padding = padding + fill if fill else padding
        # The kernel is compiled for plain int32 columns. For any other, it gathers row numbers.
        plain = padding.dtype == np.int32 and values.ndim == 1
        matrix = np.full((len(self), self._width(length)), padding[0] if plain else count, np.int32)
        taken = np.array(values if plain else np.arange(count), np.int32)
        _gather(taken, self.nodes, self.offsets, self.tree_offsets, matrix)
        if plain:
            return matrix
        return np.concatenate([values, padding]).take(matrix, axis=0)

    def _width(self, length: int | None) -> int:
        if length is None:
            return int(self.lengths.max(initial=0))
        if not isinstance(length, int | np.integer) or length < 0:
            raise OptionError(f"length must be an integer of at least 0, not {length!r}")
        return int(length)


@lean_kernel
def _gather(column: Ints, nodes: Ints, offsets: Longs, tree_offsets: Longs, out: Ints) -> None:
    for i in range(len(out)):
        start, root = offsets[i], tree_offsets[i]
        for j in range(min(offsets[i + 1] - start, out.shape[1])):
            out[i, j] = column[np.uint64(root + nodes[np.uint64(start + j)])]
