"""The arrays behind a forest, as prufer's own packages hand them to each other."""

from typing import NamedTuple

from prufer.jit import Ints, Longs


class Columns(NamedTuple):
    """The arrays of some trees, with a row for each node in pre-order.

    Kernels trust these arrays, so whoever makes them must have checked them. They stay writable,
    because numba compiles a kernel anew for read-only arrays.
    """

    offsets: Longs
    parents: Ints
    kind_ids: Ints
    text_ids: Ints
    strings: tuple[str, ...]
    """The distinct kinds and texts, in the order in which they first appear."""
    spans: Ints | None = None
    field_ids: Ints | None = None
    """Each node's role in its parent, as an index into `field_names`, or -1 for none."""
    field_names: tuple[str, ...] = ()
    names: list[str] | None = None
    """Each tree's name, if the trees are functions."""
    lines: list[tuple[int, int]] | None = None
    """Each tree's first and last line in its file, if the trees are functions."""
