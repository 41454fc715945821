"""Spans, fields, names and lines stay with their trees."""

import pickle

import numpy as np

from prufer import Forest, Tree, encode_batch


def function(name, fields, table):
    tree = Tree.from_nested(("def", (("name", name),), "body"))
    ids = np.array([table.index(field) if field else -1 for field in fields], np.int32)
    spans = np.full((3, 2), len(name), np.int32)
    extras = {"spans": spans, "field_ids": ids, "names": [name], "lines": [(1, len(name))]}
    return Tree.of(tree.columns._replace(field_names=table, **extras))


F = function("f", [None, "name", "body"], ("name", "body"))
GO = function("go", [None, "label", None], ("body", "label"))


def extras(forest):
    return forest.fields, forest.names, forest.lines, forest.spans[:, 0].tolist()


def test_joining_slicing_and_pickling_keep_them():
    forest = Forest([F, Forest(), GO])
    fields = [None, "name", "body", None, "label", None]
    assert extras(forest) == (fields, ["f", "go"], [(1, 1), (1, 2)], [1, 1, 1, 2, 2, 2])
    assert extras(forest[::-1]) == extras(forest[[1, 0]]) == extras(Forest([GO, F]))
    assert extras(forest[1:]) == extras(forest[[False, True]]) == extras(Forest([GO]))
    assert extras(forest[:0]) == ([], [], [], [])
    assert extras(Forest(forest)) == extras(pickle.loads(pickle.dumps(forest))) == extras(forest)
    assert forest[1].fields == [None, "label", None]


def test_they_are_kept_only_if_every_tree_has_them():
    forest = Forest([F, Tree.from_nested("x")])
    assert (forest.fields, forest.names, forest.lines, forest.spans) == (None,) * 4


def test_equality_ignores_them():
    plain = Tree.from_dict(F.to_dict())
    assert plain == F and hash(plain) == hash(F)


def test_a_pickle_leaves_out_what_was_only_remembered():
    forest = Forest([F, GO])
    before = pickle.dumps(forest)
    encode_batch(forest, "bfs", subtokens=True)
    assert pickle.dumps(forest) == before
