"""The paper's syntactic Prüfer sequence, alone and with the leaves.

``syntactic`` is the classic code of the tree's pre-order numbers, each replaced by that node's
kind: n-2 tokens. ``syntactic-leaves`` goes on with each leaf's label, in pre-order.
"""

import numpy as np

from prufer.jit import Ints, Longs, kernel
from prufer.schemes.layout import FORM_BITS, INNER, LEAF, Layout, Scheme
from prufer.trees.kernels import is_leaf, prufer_code


@kernel
def _slots(offsets: Longs, all_parents: Ints, code: bool, leaves: bool) -> tuple[Ints, Longs]:
    slots = np.empty(len(all_parents) * (code + leaves) + 1, np.int32)
    ends = np.zeros(len(offsets), np.int64)
    at = 0
    for tree in range(len(offsets) - 1):
        parents = all_parents[offsets[tree] : offsets[tree + 1]]
        if code:
            for node in prufer_code(parents):
                slots[at] = node << FORM_BITS | INNER
                at += 1
        if leaves:
            for node in range(0 if code else 1, len(parents)):
                slots[at] = node << FORM_BITS | LEAF
                at += is_leaf(parents, node)
        ends[tree + 1] = at
    return slots[:at], ends


def _scheme(name: str, *, code: bool, leaves: bool) -> Scheme:
    return Scheme(
        name, lambda trees, _: Layout(*_slots(trees.offsets, trees.parents, code, leaves))
    )


SYNTACTIC = _scheme("syntactic", code=True, leaves=False)
SYNTACTIC_LEAVES = _scheme("syntactic-leaves", code=True, leaves=True)
LEAVES = _scheme("leaves", code=False, leaves=True)
"""The leaves below the root: how the adapters' flat columns, `tokens` and `api`, are written."""
