"""Applying merges.

By definition, each merge in turn replaces its pair everywhere, from left to right. The kernel
gets the same result in one sweep. That result is the only way to cut the symbols into pieces such
that any two neighbours, encoded on their own, would stay those two pieces. So the kernel takes
the longest piece that fits beside the last one, and steps back where none does.

In these kernels, ``+ 0`` widens a piece to 64 bits, so that two fit into one key.
"""

import numpy as np
from numpy.typing import NDArray

from prufer.errors import FormatError
from prufer.jit import Ints, Longs, lean_kernel
from prufer.schemes.hashing import FREE, empty_table, slot_of
from prufer.trees.columns import take_runs

LONGEST_PIECE = 128
"""In symbols. It bounds the work for each id, whatever a file holds."""

_NONE, _NEVER = -1, 1 << 62
_LEFT, _RIGHT, _LENGTH, _SHORTER = range(4)  # a piece's row; _SHORTER is its longest prefix


class Merges:
    """All pieces. Piece ``i`` has the symbols ``symbols[offsets[i]:offsets[i + 1]]``."""

    def __init__(self, pairs: Ints, first: int) -> None:
        """Take the merges, of which the first makes the piece `first`, or raise `FormatError`."""
        self.pairs = pairs
        self._pieces = np.full((first + len(pairs), 4), _NONE, np.int32)
        self._pieces[first:, :_LENGTH], self._pieces[:, _LENGTH] = pairs, 1
        self._merged = empty_table(2 * len(pairs))  # most look-ups fail, and sooner with room
        if (piece := _enter_pairs(self._pieces, first, self._merged)) >= 0:
            raise FormatError(f"merge {piece - first} is not one that fitting can give")
        self.offsets: Longs = np.append(0, self._pieces[:, _LENGTH].cumsum(dtype=np.int64))
        self.symbols: Ints = np.empty(self.offsets[-1], np.int32)
        # A merge adds no more nodes to the trie than its right piece has symbols.
        nodes = len(self._pieces) + self._pieces[pairs[:, _RIGHT], _LENGTH].sum()
        self._trie = np.full((nodes, 2), FREE, np.int32), empty_table(len(pairs))
        _enter_symbols(self._pieces, first, self.offsets, self.symbols, *self._trie)

    def __len__(self) -> int:
        return len(self._pieces)

    def apply(self, symbols: Ints, ends: Longs) -> tuple[Ints, Longs]:
        """Give the pieces of each run of symbols, and their offsets."""
        pieces, new_ends = np.empty_like(symbols), np.zeros_like(ends)
        dead = np.zeros(len(symbols) + 1, np.bool_)
        _cut(self._pieces, self._merged, *self._trie, symbols, ends, dead, pieces, new_ends)
        return pieces[: new_ends[-1]], new_ends

    def starts(self, pieces: Ints) -> Longs:
        """Give the place of each piece's first symbol among those of all, and then their count."""
        return np.append(0, self._pieces[pieces, _LENGTH].cumsum(dtype=np.int64))

    def undo(self, pieces: Ints) -> tuple[Ints, Longs]:
        """Give the symbols of the pieces, and `starts`."""
        starts = self.starts(pieces)
        return take_runs(self.symbols, self.offsets[pieces], starts), starts


@lean_kernel
def _stay_apart(pieces: Ints, merged: Longs, left: int, right: int) -> bool:
    """Say whether no merge would reach across the border between two pieces.

    This undoes their merges from the latest on, and looks at the two pieces beside the border. A
    merge of those would have come first if it is earlier than the one just undone, or if it is the
    same merge and lies further left.
    """
    too_late = _NEVER
    while left != _NONE and right != _NONE:
        slot = slot_of(merged, left << 32 | right)
        if merged[slot, 0] != FREE and merged[slot, 1] < too_late:
            return False
        too_late = max(left, right + 1)
        # Arithmetic takes the place of a branch here, which would be hard to predict.
        left_is_later = left > right
        left += left_is_later * (pieces[np.uint64(left), _RIGHT] - left)
        right += (not left_is_later) * (pieces[np.uint64(right), _LEFT] - right)
    return True


@lean_kernel
def _enter_pairs(pieces: Ints, first: int, merged: Longs) -> int:
    """Fill the lengths and the table of pairs. Give the first piece that is unsound, or -1."""
    for piece in range(first, len(pieces)):
        left, right = pieces[piece, _LEFT] + 0, pieces[piece, _RIGHT] + 0
        if not (0 <= left < piece and 0 <= right < piece):
            return piece
        pieces[piece, _LENGTH] = length = pieces[left, _LENGTH] + pieces[right, _LENGTH]
        if length > LONGEST_PIECE or not _stay_apart(pieces, merged, left, right):
            return piece
        slot = slot_of(merged, left << 32 | right)
        merged[slot, 0], merged[slot, 1] = left << 32 | right, piece
    return -1


@lean_kernel
def _child(eldest: Ints, others: Longs, node: int, symbol: int) -> int:
    """Give the node of the trie to which a symbol leads, or `FREE`.

    Most nodes have one child. So each node has a row in `eldest`, with a symbol and its child, and
    the table of `others` stays small enough for the processor's cache.
    """
    if eldest[np.uint64(node), 0] == symbol:
        return int(eldest[np.uint64(node), 1])
    return int(others[slot_of(others, node << 32 | symbol), 1])


@lean_kernel
def _enter_symbols(
    pieces: Ints, first: int, offsets: Longs, symbols: Ints, eldest: Ints, others: Longs
) -> None:
    """Fill the symbols, the trie, and each piece's longest prefix that is a piece.

    A node of the trie that is a piece has that piece's number, so shorter pieces go in first, and
    all other nodes have higher numbers. A piece adds at most one child that is not an eldest.
    """
    for piece in range(len(pieces)):
        at = offsets[piece]
        symbols[at] = piece
        for side in range(2 if piece >= first else 0):
            for i in range(offsets[pieces[piece, side]], offsets[pieces[piece, side] + 1]):
                symbols[at] = symbols[i]
                at += 1
    nodes = len(pieces)
    for length in range(2, LONGEST_PIECE + 1):
        for piece in range(first, len(pieces)):
            if pieces[piece, _LENGTH] != length:
                continue
            node = pieces[piece, _LEFT] + 0
            for at in range(offsets[piece] + pieces[node, _LENGTH], offsets[piece + 1]):
                if node < len(pieces):
                    pieces[piece, _SHORTER] = node
                child = _child(eldest, others, node, symbols[at] + 0)
                if child == FREE:
                    child, nodes = piece if at + 1 == offsets[piece + 1] else nodes, nodes + 1
                    if eldest[node, 0] == FREE:
                        eldest[node, 0], eldest[node, 1] = symbols[at], child
                    else:
                        slot = slot_of(others, node << 32 | symbols[at])
                        others[slot, 0], others[slot, 1] = node << 32 | symbols[at], child
                node = child


@lean_kernel
def _cut(
    pieces: Ints,
    merged: Longs,
    eldest: Ints,
    others: Longs,
    symbols: Ints,
    ends: Longs,
    dead: NDArray[np.bool_],
    out: Ints,
    new_ends: Longs,
) -> None:
    """Fill `out` and `new_ends`. A place is `dead` once it is known that no piece starts there."""
    count = 0
    for run in range(len(ends) - 1):
        at, end, piece = ends[run], ends[run + 1], _NONE
        while at < end:
            if piece == _NONE:
                piece = node = symbols[np.uint64(at)] + 0
                for ahead in range(at + 1, end):
                    node = _child(eldest, others, node, symbols[np.uint64(ahead)] + 0)
                    if node == FREE:
                        break
                    piece = node if node < len(pieces) else piece
            after = at + pieces[np.uint64(piece), _LENGTH]
            if not dead[np.uint64(after)] and (
                at == ends[run] or _stay_apart(pieces, merged, out[np.uint64(count - 1)] + 0, piece)
            ):
                out[np.uint64(count)] = piece
                count, at, piece = count + 1, after, _NONE
            elif pieces[np.uint64(piece), _SHORTER] != _NONE:
                piece = pieces[np.uint64(piece), _SHORTER]
            else:
                dead[at], count = True, count - 1
                piece = out[count]
                at -= pieces[piece, _LENGTH]
        new_ends[run + 1] = count
