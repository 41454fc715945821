"""The subtokens of many strings at once.

`prufer.subtokens.subtokens` is the definition. A kernel applies it to plain ASCII, which is nearly
all that source code holds, and leaves the other strings to it.
"""

from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from prufer.jit import Bytes, Ints, Longs, lean_kernel
from prufer.subtokens import subtokens
from prufer.trees.columns import Columns
from prufer.trees.strings import intern_utf8, to_utf8

_FEW = 20  # strings, for which calling the kernels takes longer than the definition

_OTHER, _DIGIT, _UPPER, _LOWER, _UNUSUAL = range(5)
_CLASSES = np.zeros(256, np.uint8)
_CLASSES[48:58], _CLASSES[65:91], _CLASSES[97:123] = _DIGIT, _UPPER, _LOWER
_CLASSES[128:] = _CLASSES[ord("<")] = _UNUSUAL  # a placeholder starts with "<"


class Words(NamedTuple):
    """String ``i`` has the words ``table[j] for j in ids[runs[i, 0]:runs[i, 1]]``."""

    table: tuple[str, ...]
    ids: Ints
    runs: Longs


NO_WORDS = Words((), np.empty(0, np.int32), np.empty((0, 2), np.int64))


def words_of(columns: Columns) -> Words:
    """Split each string of a forest into its words."""
    strings = columns.strings
    table, ids, runs = NO_WORDS.table, NO_WORDS.ids, np.zeros((len(strings), 2), np.int64)
    if len(strings) > _FEW:
        data, offsets = to_utf8(strings)
        starts, ends = np.empty((2, len(data) + 1), np.int64)
        count = _find_words(data, _CLASSES[data], offsets, starts, ends, runs)
        table, ids = intern_utf8(data, starts[:count], ends[:count])
    (left,) = (runs[:, 0] == runs[:, 1]).nonzero()
    split = [subtokens(strings[i]) for i in left.tolist()]
    bounds = np.fromiter(accumulate(map(len, split), initial=len(ids)), np.int64)
    runs[left, 0], runs[left, 1] = bounds[:-1], bounds[1:]
    more = np.arange(len(table), len(table) + bounds[-1] - len(ids), dtype=np.int32)
    return Words((*table, *chain.from_iterable(split)), np.concatenate([ids, more]), runs)


@lean_kernel
def _find_words(
    data: Bytes, classes: Bytes, offsets: Longs, starts: Longs, ends: Longs, runs: Longs
) -> int:
    """Find and count the words, and put `data` in lower case. An unusual string gets no words."""
    count = 0
    for string in range(len(offsets) - 1):
        runs[string, 0], before, end = count, _OTHER, offsets[string + 1]
        for at in range(offsets[string], end):
            here = classes[np.uint64(at)]
            if here == _UNUSUAL:
                count = runs[string, 0]
                break
            if here != _OTHER:
                if here == before == _UPPER:
                    is_new = at + 1 < end and classes[np.uint64(at + 1)] == _LOWER
                else:
                    is_new = here != before and not (before == _UPPER and here == _LOWER)
                starts[np.uint64(count)] = at
                count += is_new
                ends[np.uint64(count - 1)] = at + 1
                data[np.uint64(at)] |= 0x20  # which digits and small letters have already
            before = here
        runs[string, 1] = count
    return count
