"""Learning merges: again and again, the commonest pair of neighbours becomes a new piece.

A pair's count is the number of times that it can be replaced, from left to right, and of equally
common pairs the lowest wins. Pairs do not reach across trees.

All pairs that hold a piece arise when that piece is made, and afterwards only get rarer. So each
pair gets its list of places once, and waits in a heap under a count that may be too high. Only
when it comes to the top is it counted again.

The symbols are merged where they lie, in *cells*. A piece's first cell holds its number, and if it
has more, the last holds ``_TAIL - number``. All others are negative.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from prufer.jit import Ints, Longs, kernel, lean_kernel
from prufer.schemes.bpe.merges import LONGEST_PIECE

_GAP, _TAIL = -1, -2  # a gap also stands before and after each tree
_RARITY, _PAIR, _PLACES = range(3)  # a heap's row: -count, left << 32 | right, start << 32 | end
_LOW = (1 << 32) - 1


def learn(
    symbols: Ints, ends: Longs, first: int, most: int, progress: Callable[[int, int], None] | None
) -> Ints:
    """Give up to `most` merges as rows of two pieces. `first` is the number of the first one."""
    cells = np.insert(symbols, ends, _GAP)
    lengths = np.ones(first + most, np.int32)
    # Each symbol starts one pair, and each that a merge removes gives rise to at most two.
    places = np.empty(3 * len(symbols), np.int32)
    tally = np.zeros(2 * len(lengths), np.int64)
    heap, waiting, used = np.empty((0, 3), np.int64), 0, 0

    def add_pairs_of(piece: int, at: Ints) -> None:
        nonlocal heap, waiting, used
        if waiting + len(tally) > len(heap):
            heap = np.concatenate([heap, np.empty((len(heap) // 2 + len(tally), 3), np.int64)])
        waiting, used = _add_pairs(cells, lengths, piece, at, places, used, heap, waiting, tally)

    starts = np.append(0, np.bincount(symbols, minlength=first).cumsum())
    by_symbol = _sorted_places(cells, starts.copy())
    for symbol, (start, end) in enumerate(pairwise(starts.tolist())):
        add_pairs_of(symbol, by_symbol[start:end])
    del by_symbol

    merges = []
    for piece in range(first, first + most):
        waiting, left, right, start, end = _take_commonest(cells, lengths, places, heap, waiting)
        if start == end:
            break
        merges.append((left, right))
        lengths[piece] = lengths[left] + lengths[right]
        merged = _merge(cells, lengths, left, right, piece, places[start:end])
        add_pairs_of(piece, places[start : start + merged])
        if progress and len(merges) % 100 == 0:
            progress(len(merges), most)
    if progress:
        progress(most, most)
    return np.array(merges, np.int32).reshape(-1, 2)


@kernel
def _sorted_places(cells: Ints, free: Longs) -> Ints:
    """Sort the places by their symbols. `free` says where each symbol's places start."""
    places = np.empty(free[-1], np.int32)
    for place in range(len(cells)):
        if cells[place] != _GAP:
            places[free[cells[place]]] = place
            free[cells[place]] += 1
    return places


@kernel
def _add_pairs(
    cells: Ints,
    lengths: Ints,
    piece: int,
    at: Ints,
    places: Ints,
    used: int,
    heap: Longs,
    waiting: int,
    tally: Longs,
) -> tuple[int, int]:
    """List the pairs of a piece with itself and with earlier ones; give `waiting` and `used` anew.

    A *side* is ``2 * neighbour``, plus 1 if that is on the right. `tally` is 0 between calls.
    """
    length = lengths[piece]
    sides = np.empty((2 * len(at), 2), np.int32)  # each side that is found, and its pair's place
    distinct = np.empty(min(len(sides), len(tally)), np.int32)
    found = kinds = 0
    for place in at:
        before = cells[place - 1]
        for on_right in range(2):
            other = cells[place + length] if on_right else max(before, _TAIL - before)
            if 0 <= other < piece + on_right and length + lengths[other] <= LONGEST_PIECE:
                side = 2 * other + on_right
                sides[found, 0], sides[found, 1] = side, place - (1 - on_right) * lengths[other]
                found += 1
                if not tally[side]:
                    distinct[kinds] = side
                    kinds += 1
                tally[side] += 1
    for side in distinct[:kinds]:
        count, other = tally[side], side >> 1
        pair = piece << 32 | other if side & 1 else other << 32 | piece
        _rise(heap, waiting, -count, pair, used << 32 | used + count)
        tally[side], used, waiting = used, used + count, waiting + 1
    for i in range(found):
        places[tally[sides[i, 0]]] = sides[i, 1]
        tally[sides[i, 0]] += 1
    for side in distinct[:kinds]:
        tally[side] = 0
    return waiting, used


@lean_kernel
def _take_commonest(
    cells: Ints, lengths: Ints, places: Ints, heap: Longs, waiting: int
) -> tuple[int, int, int, int, int]:
    """Give `waiting` anew, the commonest pair, and the run of its places; empty if none."""
    while waiting:
        rarity, pair, run = heap[0, _RARITY], heap[0, _PAIR], heap[0, _PLACES]
        left, right, start = pair >> 32, pair & _LOW, run >> 32
        end, count, free = start, 0, 0
        for place in places[start : run & _LOW]:
            if cells[place] == left and cells[place + lengths[left]] == right:
                places[end] = place
                end += 1
                if place >= free:
                    count, free = count + 1, place + lengths[left] + lengths[right]
        if 0 < count < -rarity:
            _sink(heap, waiting, -count, pair, start << 32 | end)
            continue
        waiting -= 1
        _sink(heap, waiting, heap[waiting, _RARITY], heap[waiting, _PAIR], heap[waiting, _PLACES])
        if count:
            return waiting, left, right, start, end
    return 0, 0, 0, 0, 0


@lean_kernel
def _merge(cells: Ints, lengths: Ints, left: int, right: int, piece: int, at: Ints) -> int:
    """Replace the pair at its places. Move those where that happened to the front; count them."""
    count = 0
    for place in at:
        if cells[place] == left:  # or the pair before has taken it
            cells[place], cells[place + lengths[left]] = piece, _GAP
            cells[place + lengths[piece] - 1] = _TAIL - piece
            at[count] = place
            count += 1
    return count


@lean_kernel
def _rise(heap: Longs, row: int, rarity: int, pair: int, run: int) -> None:
    """Put an entry into the free `row` of the heap, or as far above it as it belongs."""
    while row and (rarity, pair) < (heap[(row - 1) // 2, _RARITY], heap[(row - 1) // 2, _PAIR]):
        for column in range(3):
            heap[row, column] = heap[(row - 1) // 2, column]
        row = (row - 1) // 2
    heap[row, _RARITY], heap[row, _PAIR], heap[row, _PLACES] = rarity, pair, run


@lean_kernel
def _sink(heap: Longs, waiting: int, rarity: int, pair: int, run: int) -> None:
    """Put an entry in place of the top one. The free row goes down, and the entry rises from it."""
    row = 0
    while 2 * row + 1 < waiting:
        child = 2 * row + 1
        if child + 1 < waiting:
            second = heap[child + 1, _RARITY], heap[child + 1, _PAIR]
            if second < (heap[child, _RARITY], heap[child, _PAIR]):
                child += 1
        for column in range(3):
            heap[row, column] = heap[child, column]
        row = child
    _rise(heap, row, rarity, pair, run)
