"""The token sequences of a batch, and their conversions."""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from prufer.errors import EncodingError, OptionError, counted
from prufer.jit import Ints, Longs
from prufer.schemes.vocabulary import Vocabulary

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True, eq=False, repr=False)
class Sequences:
    """A list of token lists, held as ids: sequence ``i`` is ``ids[offsets[i]:offsets[i + 1]]``."""

    ids: Ints
    offsets: Longs
    vocabulary: Vocabulary
    nodes: Ints | None = None
    """Parallel to `ids`, if asked for: each token's node, counted within its tree."""

    @classmethod
    def from_tokens(
        cls, tokens: "Iterable[Iterable[str]] | pa.Array | pa.ChunkedArray"
    ) -> "Sequences":
        """Make a batch of token lists, or of an Arrow column of them such as a dataset's."""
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
        own = Vocabulary._unfitted(encoded.dictionary.to_pylist())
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
        """Give lists of dictionary-encoded tokens, which share the memory of `ids`."""
        import pyarrow as pa

        try:
            words = pa.array(self.vocabulary.tokens, pa.string())
        except UnicodeEncodeError as error:
            raise EncodingError(f"Arrow cannot hold the token {error.object!r:.60}") from None
        tokens = pa.DictionaryArray.from_arrays(self.ids, words, safe=False)
        return pa.LargeListArray.from_arrays(self.offsets, tokens)

    def padded(self, length: int | None = None) -> tuple[Longs, NDArray[np.bool_]]:
        """Give the ids as a matrix padded with 0, and a mask that is true at the real tokens.

        ``length`` is the width, by default the longest sequence's; longer sequences are refused.
        """
        if not self.vocabulary.fitted:
            raise OptionError(
                "padded arrays need ids that mean the same in every batch: "
                "pass vocabulary=Vocabulary.fit(training_batch) to encode_batch"
            )
        longest = int(self.lengths.max(initial=0))
        if length is not None and length < longest:
            raise OptionError(
                f"a sequence has {longest} tokens, more than length={length}; "
                "cut them with encode_batch's max_length"
            )
        mask = np.arange(longest if length is None else length) < self.lengths[:, None]
        matrix = np.zeros(mask.shape, np.int64)
        matrix[mask] = self.ids
        return matrix, mask
