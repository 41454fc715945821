import ast
import json
import pickle

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import prufer
from prufer import Forest, Tree, TreeError
from prufer.testing import trees


@given(trees())
def test_every_conversion_comes_back(tree):
    assert Tree.from_parents(tree.parents, tree.kinds, tree.texts) == tree
    assert Tree.from_prufer(tree.prufer_code(), tree.kinds, tree.texts) == tree
    assert Tree.from_nested(tree.to_nested()) == tree
    assert Tree.from_nested(json.loads(json.dumps(tree.to_nested()))) == tree
    assert Tree.from_dict(json.loads(json.dumps(tree.to_dict()))) == tree
    assert Tree.from_networkx(tree.to_networkx()) == tree
    assert Tree.from_networkx(tree.to_networkx().to_undirected()) == tree
    assert hash(pickle.loads(pickle.dumps(tree))) == hash(tree)


@given(trees(min_nodes=2))
def test_the_code_equals_networkx(tree):
    graph = tree.to_networkx().to_undirected()
    assert tree.prufer_code().tolist() == nx.to_prufer_sequence(graph)


def test_any_numbering_with_siblings_by_index():
    #     3
    #    / \
    #   1   2
    #   |
    #   0
    tree = Tree.from_parents([1, 3, 3, -1], "abcd", [None, "", None, "root"])
    assert tree.parents.tolist() == [-1, 0, 1, 0]
    assert tree.original_index.tolist() == [3, 1, 0, 2]
    assert (tree.kinds, tree.texts) == (list("dbac"), ["root", "", None, None])
    assert repr(tree) == "<Tree of 4 nodes: d='root'(b=''(a), c)>"
    assert pickle.loads(pickle.dumps(tree)).original_index.tolist() == [3, 1, 0, 2]


@given(trees(max_nodes=3), trees(max_nodes=3))
def test_equality_is_that_of_the_plain_data(one, other):
    assert (one == other) == (one.to_dict() == other.to_dict())


@given(st.lists(trees(max_nodes=8), max_size=6))
def test_a_forest_gives_its_trees_back(members):
    forest = Forest(members)
    assert list(forest) == members
    assert forest[::-2] == Forest(members[::-2])
    assert Forest([forest[:2], forest[2:]]) == pickle.loads(pickle.dumps(forest))
    with pytest.raises(IndexError):
        forest[len(members)]


def test_columns_do_not_change_under_the_caller():
    parents = np.array([-1, 0], np.int32)
    tree = Tree.from_parents(parents, "ab")
    parents[1] = 7
    assert tree.parents.tolist() == [-1, 0]
    with pytest.raises(ValueError, match="read-only"):
        tree.parents[1] = 7


@pytest.mark.parametrize("shape", ["chain", "star"])
def test_a_million_nodes(shape):
    n = 10**6
    parents = np.arange(-1, n - 1) if shape == "chain" else np.append(-1, np.zeros(n - 1, int))
    tree = Tree.from_parents(parents, ["k"] * n)
    assert len(repr(tree)) < 100
    assert pickle.loads(pickle.dumps(tree)) == tree
    assert Tree.from_prufer(tree.prufer_code(), tree.kinds) == tree
    assert Tree.from_nested(tree.to_nested()) == tree
    assert prufer.decode(prufer.encode(tree)) == tree
    for scheme in set(prufer.SCHEMES) - {"lossless"}:
        assert len(prufer.encode(tree, scheme, max_length=9)) <= 9


def test_objects_may_repeat_but_not_in_a_cycle():
    module = ast.parse("a + a")  # both names share one ast.Load
    tree = Tree.from_object(module, children=ast.iter_child_nodes, label=lambda n: type(n).__name__)
    assert tree.kinds.count("Load") == 2
    loop = ["a"]
    loop.append(loop)
    with pytest.raises(TreeError, match="cycle"):
        Tree.from_nested(loop)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], []), "at least one"),
        (([-1, -1], "ab"), "both roots"),
        (([1, 0], "ab"), "no root"),
        (([-1, 2, 1], "abc"), "node 1 run in a cycle"),
        (([-1, 2], "ab"), "out of range"),
        (([-1, 0.0], "ab"), "float"),
        (([-1, 0], "a"), "2 parents, 1 kinds"),
        (([-1, 0], ["a", None]), "kind of node 1"),
        (([-1, 0], "ab", [None, 3]), "text of node 1"),
        (([-1], [["a"]]), "kind of node 0"),
    ],
)
def test_what_is_no_tree(arguments, message):
    with pytest.raises(TreeError, match=message):
        Tree.from_parents(*arguments)
