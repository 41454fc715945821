"""Each operation against its slow definition, and against networkx where that has it."""

import itertools

import networkx as nx
import numpy as np
import pytest
from definitions import shapes
from hypothesis import given
from hypothesis import strategies as st

from prufer import Forest, LimitError, OptionError, Tree, TreeError, codec, parse
from prufer.testing import trees

forests = st.lists(trees(max_nodes=12), max_size=4).map(Forest)
#   0 a
#   ├─ 1 b
#   │  └─ 2 c
#   └─ 3 d
SMALL = Tree.from_nested(("a", ("b", "c"), "d"))


def parent_rows(forest):
    starts = np.repeat(forest.offsets[:-1], np.diff(forest.offsets))
    return np.where(forest.parents < 0, -1, forest.parents + starts).tolist()


def upwards(parents, node):
    return [] if node < 0 else [node, *upwards(parents, parents[node])]


def with_extras(forest):
    """Give each row a span and a field that tell which row it was."""
    rows = np.arange(len(forest.parents), dtype=np.int32)
    spans, names = np.stack([rows, rows + 1], 1), tuple(map(str, rows))
    return Forest.of(forest.columns._replace(spans=spans, field_ids=rows, field_names=names))


def check_made_of(result, forest, groups):
    """The result must have a tree for each group of the forest's rows."""
    parents, kinds, texts = parent_rows(forest), forest.kinds, forest.texts
    expected = [
        Tree.from_parents(
            [-1] + [rows.index(parents[row]) for row in rows[1:]],
            [kinds[row] for row in rows],
            [texts[row] for row in rows],
        )
        for rows in groups
    ]
    assert result == Forest(expected)
    rows = list(itertools.chain(*groups))
    assert result.spans.tolist() == [[row, row + 1] for row in rows]
    assert result.fields == list(map(str, rows))
    numbers = [row - upwards(parents, row)[-1] for row in rows]
    assert result.original_index.tolist() == numbers
    assert [i for tree in result for i in tree.original_index] == numbers


@given(forests)
def test_depths_sizes_ranks_and_children(forest):
    parents = parent_rows(forest)
    rows = range(len(parents))
    children = [[child for child in rows if parents[child] == row] for row in rows]
    assert [forest.children(row).tolist() for row in rows] == children
    assert forest.depths.tolist() == [len(upwards(parents, row)) - 1 for row in rows]
    assert forest.sizes.tolist() == [sum(r in upwards(parents, o) for o in rows) for r in rows]
    ranks = [0 if parents[row] < 0 else children[parents[row]].index(row) for row in rows]
    assert forest.ranks.tolist() == ranks
    for column in (forest.depths, forest.sizes, forest.ranks):
        assert column.dtype == np.int32 and not column.flags.writeable


@given(forests, st.lists(st.sampled_from(["a", "b", "absent"])))
def test_find(forest, kinds):
    assert forest.find(*kinds).tolist() == [i for i, k in enumerate(forest.kinds) if k in kinds]


@given(forests)
def test_edges(forest):
    parents = parent_rows(forest)
    rows = range(len(parents))
    families = [[child for child in rows if parents[child] == row] for row in rows]
    leaves = [
        [row for row in range(start, end) if not families[row]]
        for start, end in itertools.pairwise(forest.offsets)
    ]
    for to, pairs in {
        "child": [(parents[row], row) for row in rows if parents[row] >= 0],
        "sibling": [pair for family in families for pair in itertools.pairwise(family)],
        "leaf": [pair for row in leaves for pair in itertools.pairwise(row)],
    }.items():
        edges = forest.edges(to)
        assert list(map(tuple, edges.T.tolist())) == sorted(pairs, key=lambda pair: pair[1])
        assert edges.shape == (2, len(pairs)) and edges.dtype == np.int64
        assert edges.flags.c_contiguous


@given(forests.filter(len).map(with_extras), st.data())
def test_subtrees_and_prune(forest, data):
    parents = parent_rows(forest)
    rows = range(len(parents))
    chosen = data.draw(st.lists(st.sampled_from(rows), max_size=5))
    below = [[other for other in rows if row in upwards(parents, other)] for row in chosen]
    check_made_of(forest.subtrees(chosen), forest, below)

    chosen = [row for row in chosen if parents[row] >= 0]
    kept = [
        [row for row in range(start, end) if not set(chosen) & set(upwards(parents, row))]
        for start, end in itertools.pairwise(forest.offsets.tolist())
    ]
    check_made_of(forest.prune(chosen), forest, kept)
    assert forest.prune(np.isin(rows, chosen)) == forest.prune(set(chosen)) == forest.prune(chosen)


@given(forests.filter(len).map(with_extras), st.data())
def test_replace(forest, data):
    rows = st.integers(0, len(forest.parents) - 1)
    words = st.sampled_from(["a", "new", ""])
    kinds = data.draw(st.dictionaries(rows, words))
    texts = data.draw(st.dictionaries(rows, words | st.none()))
    all_kinds = [kinds.get(row, kind) for row, kind in enumerate(forest.kinds)]
    all_texts = [texts.get(row, text) for row, text in enumerate(forest.texts)]
    before = forest.kinds, forest.texts
    result = forest.replace(kinds=kinds, texts=texts)
    assert (result.kinds, result.texts, result.fields) == (all_kinds, all_texts, forest.fields)
    assert result == forest.replace(kinds=all_kinds, texts=all_texts)
    assert result == Forest(Tree.from_dict(tree.to_dict()) for tree in result)
    assert (forest.kinds, forest.texts) == before


@given(st.lists(trees(texts=st.none() | st.text(st.characters(), max_size=3)), max_size=3))
def test_to_text(forest):
    expected = [
        "".join(text or "" for i, text in enumerate(tree.texts) if i not in tree.parents)
        for tree in forest
    ]
    assert Forest(forest).to_text() == [tree.to_text() for tree in forest] == expected


@given(trees(max_nodes=14), st.data())
def test_against_networkx(tree, data):
    graph, nodes = tree.to_networkx(), range(len(tree))
    depth = nx.shortest_path_length(graph, 0)
    assert tree.depths.tolist() == [depth[node] for node in nodes]
    assert tree.sizes.tolist() == [1 + len(nx.descendants(graph, node)) for node in nodes]
    assert set(map(tuple, tree.edges().T.tolist())) == set(graph.edges)
    steps = tree.steps_up()
    for (i, j), top in nx.tree_all_pairs_lowest_common_ancestor(graph, 0):
        assert (steps[i, j], steps[j, i]) == (depth[i] - depth[top], depth[j] - depth[top])
    assert (steps + steps.T == nx.floyd_warshall_numpy(graph.to_undirected(), nodes)).all()
    chosen = data.draw(st.lists(st.sampled_from(nodes)))
    assert np.array_equal(tree.steps_up(chosen), steps[np.ix_(chosen, chosen)])


def test_the_code_of_every_small_shape_is_the_codecs():
    for parents in itertools.chain(*map(shapes, range(2, 9))):
        tree = Tree.from_parents(parents, "k" * len(parents))
        assert tree.prufer_code().tolist() == codec.encode(tree.edges().T).tolist()


SPANS = st.tuples(st.integers(0, 9), st.integers(0, 9)).map(sorted)


@given(trees(max_nodes=12), st.lists(SPANS), st.data())
def test_nodes_at_whether_or_not_the_spans_are_nested(tree, wanted, data):
    spans = [data.draw(SPANS) for _ in range(len(tree))]
    tree = Tree.of(tree.columns._replace(spans=np.array(spans, np.int32)))
    covering = [[i for i, (a, b) in enumerate(spans) if a <= x and y <= b] for x, y in wanted]
    expected = [max(nodes, key=tree.depths.__getitem__, default=-1) for nodes in covering]
    assert tree.nodes_at(wanted).tolist() == expected


def test_a_long_chain_needs_no_recursion():
    n = 200_000
    chain = Tree.from_parents(np.arange(-1, n - 1), ["k"] * n)
    assert (chain.depths[-1], chain.sizes[0]) == (n - 1, n)
    assert chain.prune([n // 2]) == chain.subtree(n // 2)
    assert chain.steps_up([n - 1, 0]).tolist() == [[0, n - 1], [0, 0]]
    with pytest.raises(LimitError, match="nodes="):
        chain.steps_up()


def test_an_edit_does_not_inherit_what_the_old_tree_worked_out():
    assert SMALL.depths.tolist() == [0, 1, 2, 1]
    assert SMALL.prune([2]).depths.tolist() == [0, 1, 1]
    assert SMALL.prune([1]).replace(kinds={0: "x"}).original_index.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: SMALL.children(4), OptionError, "node 4 is out of range"),
        (lambda: SMALL.subtree(-1), OptionError, "node -1 is out of range"),
        (lambda: SMALL.subtree([1]), OptionError, "an integer"),
        (lambda: SMALL.subtrees([0, 9]), OptionError, "node 9 is out of range"),
        (lambda: SMALL.steps_up([2**40]), OptionError, "out of range"),
        (lambda: SMALL.prune([True, False]), OptionError, "mask has 2 entries for 4 nodes"),
        (lambda: SMALL.prune([[1], [2]]), OptionError, "flat list"),
        (lambda: SMALL.prune([1.5]), TreeError, "integers"),
        (lambda: SMALL.prune([0]), TreeError, "node 0 is a root"),
        (lambda: Forest([SMALL, SMALL]).prune([1, 4]), TreeError, "node 4 is a root"),
        (lambda: SMALL.replace(texts={4: "x"}), OptionError, "node 4 is out of range"),
        (lambda: SMALL.replace(texts=["x"]), OptionError, "1 texts for 4 nodes"),
        (lambda: SMALL.replace(kinds="abcd"), OptionError, "mapping"),
        (lambda: SMALL.replace(kinds={2: None}), TreeError, "kind of node 2 is None"),
        (lambda: SMALL.find(["a"]), OptionError, "each kind as an argument"),
        (lambda: SMALL.edges("cousin"), OptionError, "cousin"),
        (lambda: SMALL.nodes_at([(0, 1)]), OptionError, "spans=True"),
        (lambda: parse("x", "python", spans=True).nodes_at([0, 1]), OptionError, "start, end"),
        (lambda: parse("x", "python", spans=True).nodes_at([(1, 0)]), OptionError, "ends before"),
    ],
)
def test_wrong_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
