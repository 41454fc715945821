"""SPT-Code's X-SBT, which is also UniXcoder's flattening in another spelling.

An inner node gives ``<kind>``, its children and ``</kind>``, and a leaf gives its label. With
``labels="both"``, an inner node's text follows its opening tag.

>>> from prufer import Tree, encode
>>> encode(Tree.from_nested(("sum", (("name", "x"),), "one")), "xsbt")
['<sum>', 'x', 'one', '</sum>']
"""

import numpy as np

from prufer.jit import Ints, Longs, lean_kernel
from prufer.schemes.layout import FORM_BITS, LEAF, MARKED, TEXT, Layout, Options, Scheme, laid_out
from prufer.trees.columns import Columns

_MARKS = (("<", ">"), ("</", ">"))
_OPENING, _CLOSING = MARKED, MARKED + 1


@lean_kernel
def _slots(
    offsets: Longs, parents: Ints, slots: Ints, ends: Longs, text_ids: Ints, own_texts: bool
) -> None:
    at = 0
    for tree in range(len(offsets) - 1):
        root, n = offsets[tree], offsets[tree + 1] - offsets[tree]
        for node in range(n):
            next_parent = parents[np.uint64(root + node + 1)] if node + 1 < n else -1
            is_inner = next_parent == node
            slots[np.uint64(at)] = node << FORM_BITS | (_OPENING if is_inner else LEAF)
            at += 1
            if own_texts and is_inner and text_ids[root + node] >= 0:
                slots[at] = node << FORM_BITS | TEXT
                at += 1
            closed = node if is_inner else parents[np.uint64(root + node)]
            while closed != next_parent:
                slots[np.uint64(at)] = closed << FORM_BITS | _CLOSING
                at += 1
                closed = parents[np.uint64(root + closed)]
        ends[tree + 1] = at


def _layout(trees: Columns, options: Options) -> Layout:
    own_texts = options.labels == "both"
    return Layout(*laid_out(_slots, trees, 2 + own_texts, trees.text_ids, own_texts), marks=_MARKS)


XSBT = Scheme("xsbt", _layout)
