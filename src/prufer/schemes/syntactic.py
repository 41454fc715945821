"""The paper's syntactic Prüfer sequence, alone and with the leaves.

``syntactic`` is the classic code of the tree's pre-order numbers, each replaced by that node's
kind: n-2 tokens. ``syntactic-leaves`` goes on with each leaf's label, in pre-order.
"""

import numpy as np

from prufer.jit import Ints, Longs, lean_kernel
from prufer.schemes.layout import FORM_BITS, INNER, LEAF, Layout, Scheme, laid_out
from prufer.trees.kernels import write_prufer_code


@lean_kernel
def _slots(
    offsets: Longs, all_parents: Ints, slots: Ints, ends: Longs, code: bool, leaves: bool
) -> None:
    at = 0
    for tree in range(len(offsets) - 1):
        parents = all_parents[offsets[tree] : offsets[tree + 1]]
        if code:
            for _ in range(write_prufer_code(parents, slots[at:])):
                slots[np.uint64(at)] = slots[np.uint64(at)] << FORM_BITS | INNER
                at += 1
        if leaves:
            for node in range(0 if code else 1, len(parents)):
                slots[np.uint64(at)] = node << FORM_BITS | LEAF
                at += node + 1 == len(parents) or parents[np.uint64(node + 1)] != node
        ends[tree + 1] = at


def _scheme(name: str, *, code: bool, leaves: bool) -> Scheme:
    return Scheme(
        name, lambda trees, _: Layout(*laid_out(_slots, trees, code + leaves, code, leaves))
    )


SYNTACTIC = _scheme("syntactic", code=True, leaves=False)
SYNTACTIC_LEAVES = _scheme("syntactic-leaves", code=True, leaves=True)
LEAVES = _scheme("leaves", code=False, leaves=True)
"""The leaves below the root: how the adapters' flat columns, `tokens` and `api`, are written."""
