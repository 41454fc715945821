from collections import Counter
from itertools import combinations_with_replacement, product

import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prufer import PruferError, codec


def undirected(edges):
    return sorted(tuple(sorted(edge)) for edge in np.asarray(edges).tolist())


@pytest.mark.parametrize("n", range(2, 7))
def test_every_small_tree_equals_networkx(n):
    codes = np.array(list(product(range(n), repeat=n - 2)), int).reshape(n ** (n - 2), n - 2)
    trees = codec.decode_batch(codes)
    assert np.array_equal(codec.encode_batch(trees), codes)
    for code, edges in zip(codes.tolist(), trees, strict=True):
        assert undirected(edges) == undirected(nx.from_prufer_sequence(code).edges)


@given(st.integers(2, 300), st.integers(0, 2**32))
def test_any_order_and_direction_equals_the_peers(n, seed):
    rng = np.random.default_rng(seed)
    edges = rng.permuted(rng.permutation(codec.random_tree(n, seed=rng)), axis=1)
    code = codec.encode(edges).tolist()
    assert code == nx.to_prufer_sequence(nx.Graph(edges.tolist()))
    assert code == igraph.Graph(edges.tolist()).to_prufer()
    assert undirected(codec.decode(code)) == undirected(igraph.Graph.Prufer(code).get_edgelist())


@pytest.mark.parametrize("n", range(2, 6))
def test_exactly_the_trees_are_accepted(n):
    pairs = list(combinations_with_replacement(range(n), 2))
    accepted = 0
    for edges in combinations_with_replacement(pairs, n - 1):
        try:
            codec.encode(edges)
        except PruferError:
            continue
        assert nx.is_tree(nx.MultiGraph(list(edges)))
        accepted += 1
    assert accepted == n ** (n - 2)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", ">i4", "u4", "u8", ">i8", object])
def test_any_integer_array(dtype):
    edges = np.array([[0, 1, 2], [2, 2, 3]], dtype).T
    assert codec.encode(edges).tolist() == [2, 2]


def test_the_smallest_trees():
    assert codec.encode([]).tolist() == codec.encode([(1, 0)]).tolist() == []
    assert codec.decode([]).tolist() == [[0, 1]]
    assert codec.decode([], n=1).shape == codec.random_tree(1).shape == (0, 2)


def test_a_million_nodes_and_the_input_is_left_alone():
    edges = codec.random_tree(10**6, seed=0)
    before = edges.copy()
    assert np.array_equal(codec.decode(codec.encode(edges)), before)
    assert np.array_equal(edges, before)


def test_random_trees_are_uniform():
    counts = Counter(str(undirected(tree)) for tree in codec.random_trees(8000, 4, seed=0))
    assert len(counts) == 16
    assert all(420 < count < 580 for count in counts.values())


@pytest.mark.parametrize(
    ("call", "value", "message"),
    [
        (codec.encode, [(0, 1), (1, 2), (2, 0)], r"edge 2, \(2, 0\), closes a cycle"),
        (codec.encode, [(0, 1), (2, 3)], "forest of 2 trees"),
        (codec.encode, [(0, 1), (1, 0)], "repeated"),
        (codec.encode, [(0, 0)], "self-loop"),
        (codec.encode, [(0, 1.0)], "float"),
        (codec.encode, [(1, 2), (2, 3)], "1-based"),
        (codec.encode, [(0, -1)], "label -1 in edge 0 is out of range"),
        (codec.encode, [(0, 1), (2,)], "differ in length"),
        (codec.encode, [0, 1], "shape"),
        (codec.encode, None, "integers"),
        (codec.decode, [4, 4], "0 to 3.*1-based"),
        (codec.decode, [2**70], "out of range"),
        (codec.decode, np.array([2**64 - 1], "u8"), "out of range"),
        (codec.decode, ["0"], "integers"),
        (codec.decode, [True], "integers"),
        (codec.decode_batch, [[0], [3]], "code 1: label 3"),
        (codec.encode_batch, [[(0, 1)], [(1, 1)]], "tree 1: edge 0"),
    ],
)
def test_errors_say_which(call, value, message):
    with pytest.raises(PruferError, match=message):
        call(value)
