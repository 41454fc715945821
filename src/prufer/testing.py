"""A hypothesis strategy of trees, for testing your own code. It needs hypothesis installed."""

from hypothesis import strategies as st

from prufer.trees import Tree

_STRINGS = st.sampled_from(["a", "b", "fooBar"]) | st.text(max_size=5)
_TEXTS = st.none() | _STRINGS


@st.composite
def trees(
    draw: st.DrawFn,
    *,
    min_nodes: int = 1,
    max_nodes: int = 30,
    kinds: st.SearchStrategy[str] = _STRINGS,
    texts: st.SearchStrategy[str | None] = _TEXTS,
) -> Tree:
    """Draw a tree of any shape, with ``min_nodes`` to ``max_nodes`` nodes.

    ``kinds`` and ``texts`` are the strategies for each node's labels. Inner nodes may have texts.

    >>> from hypothesis import find
    >>> len(find(trees(min_nodes=3), lambda tree: True))
    3
    """
    n = draw(st.integers(min_nodes, max_nodes))
    parents = [-1] + [node - draw(st.integers(1, node)) for node in range(1, n)]
    return Tree.from_parents(
        parents, [draw(kinds) for _ in parents], [draw(texts) for _ in parents]
    )
