"""Hashing for kernels, with a table that is several times faster than numba's own dict."""

import numpy as np

from prufer.jit import Longs, lean_kernel

FREE = -1


def empty_table(entries: int) -> Longs:
    """Make a table that stays fast with this many entries. Each row is a key and its value."""
    return np.full((2 << entries.bit_length(), 2), FREE, np.int64)


@lean_kernel
def slot_of(table: Longs, key: int) -> np.uint64:
    """Give the row that holds a key, or else the free row where it belongs."""
    last = np.uint64(len(table) - 1)
    slot = np.uint64((key ^ key >> 29) * 0x2545F4914F6CDD1D >> 32) & last
    while table[slot, 0] != key and table[slot, 0] != FREE:
        slot = slot + np.uint64(1) & last
    return slot


@lean_kernel
def mix(x: np.uint64) -> np.uint64:
    """SplitMix64's finaliser. Stored rows and tokenizers depend on it, so it must not change."""
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return x ^ x >> np.uint64(31)
