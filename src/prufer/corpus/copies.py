"""Recognising copies of a function: exact ones by a fingerprint, and near ones by MinHash.

Two functions are near copies if both have at least 20 tokens, and their sets of token 3-grams have
a Jaccard similarity of 0.8 or more. Comparing all pairs would take quadratic time. So each function
gets a *sketch*: for each of 192 hash functions, one byte of the least hash of its 3-grams. Two
sketches agree in a byte about as often as the functions are similar. Only functions whose sketches
agree in a whole *band* of 8 bytes are compared, and the likeliest of them are checked exactly.

Nothing is random, so the result is the same in any process and for any division of the rows.
"""

import hashlib
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from prufer.jit import Bytes, Longs, kernel
from prufer.schemes import Sequences
from prufer.trees import Forest

Hashes = NDArray[np.uint64]

NEAR, MIN_TOKENS = 0.8, 20
_SKETCH_BYTES = 192  # 24 bands, which a pair at 0.9 all misses once in 700,000 times
_PROMISING = int(0.7 * _SKETCH_BYTES)  # the agreeing bytes that earn a pair an exact check
# These two bound the work for one function, however many others resemble it.
_COMPARED_IN_A_BAND, _CHECKED = 32, 4


def fingerprints(tokens: Sequences) -> Hashes:
    """Give a hash of each token sequence."""
    return _hash_runs(_token_hashes(tokens), tokens.offsets)


def text_hashes(codes: Iterable[str]) -> Hashes:
    """Give a hash of each text."""
    digests = (hashlib.blake2b(code.encode(), digest_size=8).digest() for code in codes)
    return np.frombuffer(b"".join(digests), np.uint64)


def structures(trees: Forest) -> Hashes:
    """Give a hash of each tree's form, without its kinds and texts."""
    return _hash_runs(trees.parents.astype(np.uint64), trees.offsets.copy())


def sketched(tokens: Sequences) -> tuple[pa.Array, pa.Array]:
    """Give each sequence's hashed 3-grams, of which a short one gets none, and its sketch."""
    offsets = np.append(0, np.cumsum(np.where(tokens.lengths < MIN_TOKENS, 0, tokens.lengths - 2)))
    grams = _grams(_token_hashes(tokens), tokens.offsets, offsets)
    sketches = pa.py_buffer(_sketches(grams, offsets).ravel())
    return (
        pa.LargeListArray.from_arrays(offsets, grams),
        pa.Array.from_buffers(pa.binary(_SKETCH_BYTES), len(tokens), [None, sketches]),
    )


class NearCopies:
    """A search among functions, given the 3-grams and the sketches that `sketched` made of them."""

    def __init__(self, grams: pa.ChunkedArray, sketches: pa.ChunkedArray) -> None:
        self._grams = grams
        self._long = np.concatenate([np.diff(chunk.offsets) > 0 for chunk in grams.chunks])
        joined = [np.frombuffer(chunk.buffers()[1], np.uint8) for chunk in sketches.chunks if chunk]
        self._sketches = np.concatenate(joined).reshape(-1, _SKETCH_BYTES)

    def among(self, later: NDArray[np.bool_], earlier: NDArray[np.bool_]) -> list[int]:
        """Give the rows in the mask `later` that are near copies of a row in the mask `earlier`."""
        rows, others = np.flatnonzero(later & self._long), np.flatnonzero(earlier & self._long)
        likeliest = _likeliest(self._sketches, self._sketches.view(np.uint64), rows, others)
        promising = likeliest[:, 0] >= 0
        return [
            row
            for row, found in zip(rows[promising].tolist(), likeliest[promising], strict=True)
            if any(self._similarity(row, other) >= NEAR for other in found[found >= 0].tolist())
        ]

    def _similarity(self, *rows: int) -> float:
        first, second = (set(self._grams[row].values.to_numpy().tolist()) for row in rows)
        return len(first & second) / len(first | second)


def _token_hashes(tokens: Sequences) -> Hashes:
    """Give a hash of each token's text, since its id holds only within one batch."""
    words = tokens.vocabulary.tokens
    characters = np.frombuffer("".join(words).encode("utf-32-le"), "<u4").astype(np.uint64)
    return _hash_runs(characters, np.cumsum([0, *map(len, words)])).take(tokens.ids)


@kernel
def _hashed(digest: np.uint64, value: np.uint64) -> np.uint64:
    """Give the hash of a sequence, from the hash of all but its last value and that value."""
    digest = (digest ^ value) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    digest = (digest ^ digest >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    return digest ^ digest >> np.uint64(32)


@kernel
def _hash_runs(values: Hashes, offsets: Longs) -> Hashes:
    """Give a hash of each ``values[offsets[i]:offsets[i + 1]]``."""
    hashes = np.zeros(len(offsets) - 1, np.uint64)
    for run in range(len(hashes)):
        for i in range(offsets[run], offsets[run + 1]):
            hashes[run] = _hashed(hashes[run], values[i])
    return hashes


@kernel
def _grams(tokens: Hashes, offsets: Longs, gram_offsets: Longs) -> NDArray[np.uint32]:
    """Hash as many of each row's 3-grams as `gram_offsets` has room for."""
    grams = np.empty(gram_offsets[-1], np.uint32)
    for row in range(len(offsets) - 1):
        for gram in range(gram_offsets[row], gram_offsets[row + 1]):
            i = offsets[row] + gram - gram_offsets[row]
            grams[gram] = _hashed(_hashed(tokens[i] >> np.uint64(1), tokens[i + 1]), tokens[i + 2])
    return grams


@kernel
def _sketches(grams: NDArray[np.uint32], offsets: Longs) -> Bytes:
    """Give each row's sketch. The grams are hashes already, so an odd factor reshuffles them."""
    factors, least = np.empty(_SKETCH_BYTES, np.uint32), np.empty(_SKETCH_BYTES, np.uint32)
    for k in range(_SKETCH_BYTES):
        factors[k] = _hashed(np.uint64(0), np.uint64(k)) | np.uint64(1)
    sketches = np.empty((len(offsets) - 1, _SKETCH_BYTES), np.uint8)
    for row in range(len(sketches)):
        for k in range(_SKETCH_BYTES):
            least[k] = 0xFFFFFFFF
        for i in range(offsets[row], offsets[row + 1]):
            gram = grams[i]
            for k in range(_SKETCH_BYTES):
                least[k] = min(least[k], np.uint32(factors[k] * gram))
        for k in range(_SKETCH_BYTES):
            sketches[row, k] = least[k] >> 8  # the high bits of a minimum are nearly always 0
    return sketches


@kernel
def _likeliest(sketches: Bytes, bands: Hashes, rows: Longs, others: Longs) -> Longs:
    """Give, for each of `rows`, the `others` whose sketches agree most with its own, or -1."""
    best = np.full((len(rows), _CHECKED), -1, np.int64)
    scores = np.full((len(rows), _CHECKED), _PROMISING - 1, np.int64)
    # A hash table of one band at a time. Each slot heads a chain of positions in `others`.
    heads, chain = np.empty(2 * len(others) + 1, np.int64), np.empty(len(others), np.int64)
    slots = np.uint64(len(heads))
    for band in range(bands.shape[1]):
        for slot in range(len(heads)):
            heads[slot] = -1
        for i in range(len(others)):
            place = _hashed(np.uint64(0), bands[others[i], band]) % slots
            chain[i], heads[place] = heads[place], i
        for i in range(len(rows)):
            link = heads[_hashed(np.uint64(0), bands[rows[i], band]) % slots]
            for _ in range(_COMPARED_IN_A_BAND):
                if link < 0:
                    break
                other, link, score = others[link], chain[link], 0
                for k in range(_SKETCH_BYTES):
                    score += sketches[rows[i], k] == sketches[other, k]
                for rank in range(_CHECKED):  # insert it, keeping the best first
                    if other == best[i, rank]:
                        break
                    if score > scores[i, rank]:
                        other, best[i, rank] = best[i, rank], other
                        score, scores[i, rank] = scores[i, rank], score
    return best
