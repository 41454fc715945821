"""Operations on a forest against plain Python and networkx, and loading against parsing again.

    python benchmarks/trees.py FOLDER

FOLDER holds Java files. Each plain loop gets the forest as ready-made lists, and gives lists.
"""

import sys
import tempfile
from functools import partial
from itertools import pairwise
from operator import attrgetter, methodcaller
from pathlib import Path

import networkx as nx
import numpy as np
import tree_sitter
import tree_sitter_java
from timing import TABLE, each, faster, near

import prufer

PLAIN = "a plain Python loop"


class Lists:
    """A forest as lists, in which a parent is a row number, with each operation as a loop."""

    def __init__(self, forest):
        starts = np.repeat(forest.offsets[:-1], np.diff(forest.offsets))
        self.parents = np.where(forest.parents < 0, -1, forest.parents + starts).tolist()
        self.offsets, self.kinds, self.texts = forest.offsets.tolist(), forest.kinds, forest.texts

    def depths(self):
        depths = []
        for parent in self.parents:
            depths.append(depths[parent] + 1 if parent >= 0 else 0)
        return depths

    def sizes(self):
        sizes = [1] * len(self.parents)
        for row in reversed(range(len(sizes))):
            if self.parents[row] >= 0:
                sizes[self.parents[row]] += sizes[row]
        return sizes

    def ranks(self):
        ranks, seen = [0] * len(self.parents), [0] * len(self.parents)
        for row, parent in enumerate(self.parents):
            if parent >= 0:
                ranks[row] = seen[parent]
                seen[parent] += 1
        return ranks

    def find(self, *kinds):
        return [row for row, kind in enumerate(self.kinds) if kind in kinds]

    def edges(self, to):
        if to == "child":
            return [(parent, row) for row, parent in enumerate(self.parents) if parent >= 0]
        if to == "leaf":
            return [edge for leaves in self.leaves() for edge in pairwise(leaves)]
        edges, last_child = [], {}
        for row, parent in enumerate(self.parents):
            if parent >= 0 and parent in last_child:
                edges.append((last_child[parent], row))
            last_child[parent] = row
        return edges

    def leaves(self):
        inner = set(self.parents)
        return [
            [row for row in range(*ends) if row not in inner] for ends in pairwise(self.offsets)
        ]

    def to_text(self):
        texts, next_parents = self.texts, [*self.parents[1:], -1]
        return [
            "".join([texts[row] for row in range(*ends) if texts[row] and next_parents[row] != row])
            for ends in pairwise(self.offsets)
        ]

    def subtrees(self, roots):
        sizes = self.sizes()
        return [self.tree_of(range(root, root + sizes[root])) for root in roots]

    def prune(self, rows):
        gone = set(rows)
        for row, parent in enumerate(self.parents):
            if parent in gone:
                gone.add(row)
        trees = (range(*ends) for ends in pairwise(self.offsets))
        return [self.tree_of([row for row in tree if row not in gone]) for tree in trees]

    def tree_of(self, rows):
        numbers = {row: node for node, row in enumerate(rows)}
        parents = [numbers.get(self.parents[row], -1) for row in rows]
        return parents, [self.kinds[row] for row in rows], [self.texts[row] for row in rows]

    def replace(self, _kinds, texts):
        """A list of texts is no forest yet, so this gives `kind_ids`, `text_ids` and `strings`."""
        new = self.texts.copy()
        for row, text in texts.items():
            new[row] = text
        ids, kind_ids, text_ids = {}, [], []
        for kind, text in zip(self.kinds, new, strict=True):
            kind_ids.append(ids.setdefault(kind, len(ids)))
            text_ids.append(-1 if text is None else ids.setdefault(text, len(ids)))
        return kind_ids, text_ids, tuple(ids)

    def gather(self, nodes, column, length):
        rows = zip(self.offsets, nodes, strict=False)
        cut = ([column[root + node] for node in row[:length]] for root, row in rows)
        return [row + [0] * (length - len(row)) for row in cut]


def operation_rows(forest):
    plain = Lists(forest)

    def compare(name, call, slow, as_lists=np.ndarray.tolist):
        # A forest remembers its depths, sizes and ranks, so each call gets a new one.
        def ours():
            return call(prufer.Forest([forest]))

        assert as_lists(ours()) == slow()
        faster(f"`{name}` of {len(forest.parents):,} nodes", PLAIN, ours, slow)

    def as_trees(result):
        return [tuple(tree.to_dict().values()) for tree in result]

    def as_labels(result):
        return result.kind_ids.tolist(), result.text_ids.tolist(), result.strings

    def as_pairs(edges):
        return list(zip(*edges.tolist(), strict=True))

    for name in ("depths", "sizes", "ranks"):
        compare(name, attrgetter(name), getattr(plain, name))
    statements = forest.find("if_statement", "for_statement").tolist()
    renamed = dict.fromkeys(forest.find("identifier")[::20].tolist(), "renamed")
    for name, arguments, as_lists in (
        ("find", ["method_invocation", "identifier"], np.ndarray.tolist),
        ("subtrees", [statements], as_trees),
        ("prune", [statements], as_trees),
        ("replace", [None, renamed], as_labels),
        ("to_text", [], list),
    ):
        slow = partial(getattr(plain, name), *arguments)
        compare(name, methodcaller(name, *arguments), slow, as_lists)
    for to in ("child", "sibling", "leaf"):
        compare(f'edges("{to}")', methodcaller("edges", to), partial(plain.edges, to), as_pairs)

    batch, depths = prufer.encode_batch(forest, "xsbt", nodes=True), forest.depths
    nodes = [row.tolist() for row in np.split(batch.nodes, batch.offsets[1:-1])]
    slow = partial(plain.gather, nodes, depths.tolist(), 128)
    compare("gather", lambda _: batch.gather(depths, 128), slow)


def steps_row(forest):
    trees = forest[np.argsort(abs(np.diff(forest.offsets) - 200), kind="stable")[:10]]
    graphs = [tree.to_networkx().to_undirected() for tree in trees]
    ours = each(lambda tree: prufer.Tree.of(tree.columns).steps_up(), list(trees))
    theirs = each(lambda graph: dict(nx.all_pairs_shortest_path_length(graph)), graphs)
    faster("`steps_up` of ten trees of 200 nodes", "networkx's all-pairs lengths", ours, theirs)


def file_rows(files):
    parse = partial(prufer.parse_batch, files, "java", unit="file", on_error="report")
    with tempfile.TemporaryDirectory() as folder:
        parse().save(path := Path(folder, "forest.arrow"))
        load = partial(prufer.Forest.load, path)
        faster(f"`Forest.load` of {len(files):,} files", "parsing again", load, parse, rounds=3)
    bare = each(tree_sitter.Parser(tree_sitter.Language(tree_sitter_java.language())).parse, files)
    for option in ("concrete", "fields"):
        near(
            f"Files → `lossless` ids, with `{option}=True`",
            "a bare tree-sitter parse",
            lambda option=option: prufer.encode_batch(parse(**{option: True})),
            bare,
            rounds=3,
        )


if __name__ == "__main__":
    files = [path.read_bytes() for path in sorted(Path(sys.argv[1]).rglob("*.java"))]
    functions = prufer.Forest(prufer.parse_functions(f, "java", on_error="report") for f in files)
    print(*TABLE, sep="\n")
    operation_rows(functions)
    steps_row(functions)
    file_rows(files)
