from collections import defaultdict
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prufer.draw.tidy import centres
from prufer.testing import trees


@given(trees(), st.data())
def test_boxes_keep_their_order_and_distance_under_centred_parents(tree, data):
    parents = tree.parents.tolist()
    widths = data.draw(st.lists(st.integers(1, 90), min_size=len(tree), max_size=len(tree)))
    xs = centres(parents, widths, gap=5)
    depths, levels, children = {-1: -1}, defaultdict(list), defaultdict(list)
    for node, parent in enumerate(parents):
        depths[node] = depths[parent] + 1
        levels[depths[node]].append(node)
        children[parent].append(node)
    for level in levels.values():
        for a, b in pairwise(level):
            assert xs[b] - xs[a] >= (widths[a] + widths[b]) / 2 + 5 - 1e-6
    for node in set(parents[1:]):
        assert xs[node] == pytest.approx((xs[children[node][0]] + xs[children[node][-1]]) / 2)
    assert min(x - width / 2 for x, width in zip(xs, widths, strict=True)) == pytest.approx(0)


def test_a_leaf_stands_above_its_neighbours_children():
    #    0
    #  1   2
    #    3 4 5
    assert centres([-1, 0, 0, 2, 2, 2], [2] * 6, gap=0) == [2, 1, 3, 1, 3, 5]
