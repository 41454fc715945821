"""Numbering the words of token columns, by vocabularies fitted on the training split."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from prufer.jit import Ints, Longs
from prufer.models.batches import END, PAD, UNKNOWN, Encoded, Examples
from prufer.models.settings import Settings
from prufer.models.structure import Structure
from prufer.schemes import Vocabulary
from prufer.subtokens import subtokens

_RESERVED = ("<end>",)
# In a shared vocabulary, a word's count in the summaries is multiplied by this, because a model
# can read around an unknown word but cannot write one.
_SUMMARY_WEIGHT = 10
# Every token of a summary has this shape, and marks such as <NUM>, <cosine 0.9> and ^block do not.
_SUMMARY_WORD = regex.compile(r"\w+|\S")


@dataclass(frozen=True)
class Tokens:
    """A column cut to its limit, with each distinct token split into pieces."""

    indices: Ints
    """Every example's tokens in turn, as places in ``pieces``."""

    lengths: Longs
    pieces: list[list[str]]
    item: int
    """How many tokens make one item of the input: three for a path."""

    cut: float
    """The share of examples that lost tokens."""

    is_code: bool = True
    """False for a column of summaries."""

    structure: Structure | None = None
    """For a column of leaves, where each token stands in its tree."""

    @staticmethod
    def of(
        column: pa.ChunkedArray, limit: int, splitters: Sequence[Callable[[str], list[str]]] = ()
    ) -> "Tokens":
        """Take at most ``limit`` items of each row. An item has a token for each splitter."""
        item = max(len(splitters), 1)
        limit *= item
        lengths = pc.list_value_length(column).to_numpy().astype(np.int64)
        flat = pc.list_flatten(pc.list_slice(column, 0, limit)).dictionary_encode().combine_chunks()
        strings, indices = flat.dictionary.to_pylist(), flat.indices.to_numpy()
        pieces = [[string] for string in strings]
        if splitters:
            keys = indices * item + np.arange(len(indices)) % item
            distinct, indices = np.unique(keys, return_inverse=True)
            pieces = [splitters[key % item](strings[key // item]) for key in distinct.tolist()]
        cut = float(np.mean(lengths > limit))
        return Tokens(indices.astype(np.int32), np.minimum(lengths, limit), pieces, item, cut)

    @staticmethod
    def of_summaries(rows: list[list[str]], limit: int) -> "Tokens":
        """Take at most ``limit`` words of each summary."""
        column = pa.chunked_array([rows], pa.list_(pa.string()))
        return replace(Tokens.of(column, limit), is_code=False)

    def counts(self) -> Counter[str]:
        """Count each piece once for every example and distinct token that holds it."""
        rows, distinct = np.repeat(np.arange(len(self.lengths)), self.lengths), len(self.pieces)
        held = np.unique(rows * distinct + self.indices) % distinct
        counts: Counter[str] = Counter()
        for pieces, count in zip(self.pieces, np.bincount(held).tolist(), strict=True):
            for piece in pieces:
                counts[piece] += count
        return counts


def fit_vocabularies(columns: Sequence[Tokens], settings: Settings) -> list[Vocabulary]:
    """Give a vocabulary for each column: the inputs and, last, the summaries."""

    def commonest(counts: Counter[str]) -> Vocabulary:
        ranked = sorted(counts, key=lambda word: (-counts[word], word))
        return Vocabulary(ranked[: max(settings.vocabulary - END - 1, 0)], reserved=_RESERVED)

    counts = [
        Counter({word: n for word, n in column.counts().items() if n >= settings.min_count})
        for column in columns
    ]
    if not settings.shared:
        return [commonest(column) for column in counts]
    summaries = Counter({word: _SUMMARY_WEIGHT * n for word, n in counts[-1].items()})
    return [commonest(sum(counts[:-1], summaries))] * len(columns)


def numbered(
    inputs: Sequence[Tokens], summaries: Tokens | None, vocabularies: Sequence[Vocabulary]
) -> Examples:
    """Replace the columns' words by ids. END closes each summary, and fills an empty input."""
    *sources, target = vocabularies
    unknown: dict[str, int] = {}

    def as_word(piece: str, is_code: bool) -> int:
        """Give the id that copying this piece writes. For a mark it is UNKNOWN, never written."""
        # The texts of code are split into subtokens, so a piece that could be split further is a
        # node's kind, such as method_declaration.
        if not _SUMMARY_WORD.fullmatch(piece) or (is_code and subtokens(piece) != [piece]):
            return UNKNOWN
        [word] = target.lookup([piece])
        return unknown.setdefault(piece, len(target) + len(unknown)) if word == UNKNOWN else word

    def encoded(column: Tokens, vocabulary: Vocabulary, ends: Longs) -> Encoded:
        flat = [piece for pieces in column.pieces for piece in pieces]
        as_words = {piece: as_word(piece, column.is_code) for piece in dict.fromkeys(flat)}
        words = [as_words[piece] for piece in flat]
        # Two rows go before the column's own tokens: padding, and END.
        widths = np.array([0, 1, *map(len, column.pieces)])
        filled = np.arange(widths.max()) < widths[:, None]
        tables = np.zeros((2, *filled.shape), np.int64)
        tables[:, filled] = [[END, *vocabulary.lookup(flat)], [END, *words]]
        tokens = np.insert(column.indices + 2, np.repeat(column.lengths.cumsum(), ends), 1)
        lengths = column.lengths + ends
        return Encoded(
            tokens, lengths.cumsum() - lengths, lengths, tables[0], tables[1], column.structure
        )

    columns = [
        encoded(column, vocabulary, (column.lengths == 0) * column.item)
        for column, vocabulary in zip(inputs, sources, strict=True)
    ]
    wanted = encoded(summaries, target, np.ones_like(summaries.lengths)) if summaries else None
    # A shared vocabulary also holds the marks of the inputs.
    marks = [i for i, word in enumerate(target) if i > END and not _SUMMARY_WORD.fullmatch(word)]
    return Examples(columns, wanted, [*target, *unknown], [PAD, UNKNOWN, *marks])
