"""A tree's conversions from and to plain data. Nothing here recurses."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from prufer import codec
from prufer.codec.faults import integers
from prufer.errors import TreeError
from prufer.jit import Longs
from prufer.trees import kernels
from prufer.trees.columns import Columns
from prufer.trees.nodes import Nodes
from prufer.trees.strings import label_columns

T = TypeVar("T")
Label = str | tuple[str, str | None]
"""A kind, or a kind and a text."""

_NONE = ()  # the usual answer of `children` for a leaf, which then needs no place on the stack


class Conversions(Nodes):
    """The part of `Tree` that converts it."""

    __slots__ = ()

    @classmethod
    def from_parents(
        cls, parents: ArrayLike, kinds: Iterable[str], texts: Iterable[str | None] | None = None
    ) -> Self:
        """Build a tree from each node's parent, -1 for the root. Siblings are ordered by index.

        ``kinds`` and ``texts`` have an entry for each node, and a text may be None. Nodes are
        numbered anew in pre-order, and `original_index` gives their numbers as given. Lists of
        different lengths, or parents that make no tree, raise `TreeError`.

        >>> from prufer import Tree
        >>> Tree.from_parents([1, -1], ["name", "return"], ["x", None])
        <Tree of 2 nodes: return(name='x')>
        """
        array = integers(parents, "parents")
        if array.ndim != 1 or not array.size:
            raise TreeError(f"parents must be a flat list of at least one node, not {array.shape}")
        n = len(array)
        kinds = list(kinds)
        texts = [None] * n if texts is None else list(texts)
        if not n == len(kinds) == len(texts):
            raise TreeError(f"there are {n} parents, {len(kinds)} kinds and {len(texts)} texts")
        if array.min() < -1 or array.max() >= n:
            node = np.flatnonzero((array < -1) | (array >= n))[0]
            raise TreeError(f"parent {array[node]} of node {node} is out of range -1 to {n - 1}")
        roots = np.flatnonzero(array < 0).tolist()
        if not roots:
            raise TreeError("no node has the parent -1, so there is no root, and a cycle")
        if len(roots) > 1:
            raise TreeError(f"nodes {roots[0]} and {roots[1]} are both roots: this is a forest")
        order, renumbered = kernels.preorder(array, roots[0])
        if len(order) < n:
            node = np.setdiff1d(np.arange(n), order)[0]
            raise TreeError(f"the parents of node {node} run in a cycle and never reach the root")
        nodes = order.tolist()
        labels = label_columns([kinds[i] for i in nodes], [texts[i] for i in nodes])
        return cls.of(Columns(np.array([0, n]), renumbered, *labels, origins=order))

    def prufer_code(self) -> Longs:
        """Give the classic Prüfer code of the tree's pre-order numbers: n - 2 integers.

        >>> from prufer import Tree
        >>> Tree.from_nested(("a", ("b", "c"), "d")).prufer_code().tolist()
        [1, 0]
        """
        code = np.empty_like(self._columns.parents)
        return code[: kernels.write_prufer_code(self._columns.parents, code)].astype(np.int64)

    @classmethod
    def from_prufer(
        cls, code: ArrayLike, kinds: Iterable[str], texts: Iterable[str | None] | None = None
    ) -> Self:
        """Build the tree that has this code, rooted at node 0: the inverse of `prufer_code`.

        ``kinds`` and ``texts`` are as in `from_parents`. A code that does not fit their number
        raises `TreeError`.

        >>> from prufer import Tree
        >>> Tree.from_prufer([1, 0], "abcd")
        <Tree of 4 nodes: a(b(c), d)>
        """
        kinds = list(kinds)
        edges = codec.decode(code, n=len(kinds))
        parents = np.full(len(kinds), -1)
        parents[edges[:, 0]] = edges[:, 1]
        # That makes the last node the root, so reverse the path between it and node 0.
        node, below = 0, -1
        while node >= 0:
            above, parents[node] = int(parents[node]), below
            node, below = above, node
        return cls.from_parents(parents, kinds, texts)

    @classmethod
    def from_object(
        cls, root: T, *, children: Callable[[T], Iterable[T]], label: Callable[[T], Label]
    ) -> Self:
        """Build a tree from any objects, starting at ``root``.

        ``children`` gives an object's children, and ``label`` its kind, or its kind and text. An
        object below itself, or a label of another type, raises `TreeError`.

        >>> import ast
        >>> from prufer import Tree
        >>> Tree.from_object(
        ...     ast.parse("pass"), children=ast.iter_child_nodes, label=lambda n: type(n).__name__
        ... )
        <Tree of 2 nodes: Module(Pass)>
        """
        parents, labels = [-1], [label(root)]
        # An object may occur twice, as `ast.Load` does, but not below itself.
        path: dict[int, T] = {id(root): root}
        stack = [(0, iter(children(root)))]
        while stack:
            parent, siblings = stack[-1]
            for node in siblings:
                parents.append(parent)
                labels.append(label(node))
                if (below := children(node)) is not _NONE:
                    if id(node) in path:
                        raise TreeError(f"node {len(parents) - 1} is its own ancestor: a cycle")
                    path[id(node)] = node
                    stack.append((len(parents) - 1, iter(below)))
                    break
            else:
                stack.pop()
                path.popitem()
        pairs = [x if isinstance(x, tuple) and len(x) == 2 else (x, None) for x in labels]
        kinds: list[Any] = [kind for kind, _ in pairs]
        columns = label_columns(kinds, [text for _, text in pairs])
        return cls.of(Columns(np.array([0, len(parents)]), np.array(parents, np.int32), *columns))

    @classmethod
    def from_nested(cls, nested: Any) -> Self:
        """Build a tree from tuples or lists ``(label, *children)``. A bare kind is a leaf.

        A label is a kind or a pair of kind and text. Any other raises `TreeError`.

        >>> from prufer import Tree
        >>> Tree.from_nested(("return", (("name", "x"),), "semicolon"))
        <Tree of 3 nodes: return(name='x', semicolon)>
        """
        sequence = (tuple, list)

        def label(node: Any) -> Any:
            head = node[0] if isinstance(node, sequence) and node else node
            return tuple(head) if isinstance(head, list) else head

        return cls.from_object(
            nested, children=lambda n: n[1:] if isinstance(n, sequence) else _NONE, label=label
        )

    def to_nested(self) -> tuple[Any, ...]:
        """Give tuples ``(label, *children)``: the inverse of `from_nested`.

        >>> from prufer import Tree
        >>> Tree.from_parents([-1, 0], ["return", "name"], [None, "x"]).to_nested()
        ('return', (('name', 'x'),))
        """
        children: list[list[Any]] = [
            [] for _ in range(len(self.parents) + 1)
        ]  # the last takes the root
        rows = zip(self.parents.tolist(), self.kinds, self.texts, strict=True)
        for node, (parent, kind, text) in reversed(list(enumerate(rows))):
            label = kind if text is None else (kind, text)
            children[parent].append((label, *reversed(children[node])))
        nested: tuple[Any, ...] = children[-1][0]
        return nested

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Build a tree from the lists ``parents``, ``kinds`` and, if there, ``texts``.

        It is the inverse of `to_dict`, and has the errors of `from_parents`.

        >>> from prufer import Tree
        >>> Tree.from_dict({"parents": [-1, 0], "kinds": ["f", "x"]})
        <Tree of 2 nodes: f(x)>
        """
        if not isinstance(data, Mapping):
            raise TreeError(f"a tree is an object with parents and kinds, not {data!r:.40}")
        for key in ("parents", "kinds", "texts"):
            value = data.get(key)
            listed = isinstance(value, Sequence | np.ndarray) and not isinstance(value, str)
            if not listed and (key != "texts" or value is not None):
                raise TreeError(f"a tree needs a list under '{key}'")
        return cls.from_parents(data["parents"], data["kinds"], data.get("texts"))

    def to_dict(self) -> dict[str, list[Any]]:
        """Give JSON-able data. It is flat, so that any JSON library can take any depth.

        >>> from prufer import Tree
        >>> Tree.from_nested(("f", "x")).to_dict()
        {'parents': [-1, 0], 'kinds': ['f', 'x'], 'texts': [None, None]}
        """
        return {"parents": self.parents.tolist(), "kinds": self.kinds, "texts": self.texts}

    @classmethod
    def from_networkx(cls, graph: Any, *, root: Hashable | None = None) -> Self:
        """Build a tree from a graph whose nodes may have the attributes ``kind`` and ``text``.

        Directed edges point away from the root. In an undirected graph ``root`` defaults to the
        first node. Siblings and `original_index` follow the graph's order of nodes, and a node
        without a kind takes its name. A graph that is no tree raises `TreeError`.

        >>> import networkx, prufer
        >>> prufer.Tree.from_networkx(networkx.path_graph("abc"), root="b")
        <Tree of 3 nodes: b(a, c)>
        """
        import networkx as nx

        if not len(graph) or not nx.is_tree(graph):
            raise TreeError("the graph is no tree: it is empty, not connected or has a cycle")
        if root is None:
            sources = (n for n in graph if not graph.is_directed() or not graph.in_degree(n))
            root = next(sources)
        if root not in graph:
            raise TreeError(f"the root {root!r} is not in the graph")
        index = {node: i for i, node in enumerate(graph)}
        above = {child: index[parent] for parent, child in nx.bfs_edges(graph, root)}
        if len(above) + 1 < len(graph):
            raise TreeError(f"not all edges point away from {root!r}; pass graph.to_undirected()")
        return cls.from_parents(
            [above.get(node, -1) for node in graph],
            [data.get("kind", str(node)) for node, data in graph.nodes(data=True)],
            [text for _, text in graph.nodes(data="text")],
        )

    def to_networkx(self) -> Any:
        """Give a ``DiGraph`` on the pre-order numbers, with ``kind`` and ``text`` attributes.

        >>> from prufer import Tree
        >>> list(Tree.from_nested(("f", "x")).to_networkx().edges)
        [(0, 1)]
        """
        import networkx as nx

        graph = nx.DiGraph()
        for node, (kind, text) in enumerate(zip(self.kinds, self.texts, strict=True)):
            graph.add_node(node, kind=kind, text=text)
        graph.add_edges_from(self.edges().T.tolist())
        return graph
