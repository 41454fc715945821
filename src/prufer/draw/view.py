"""What a drawing shows, whatever its medium.

All text in a `View` is printable and of bounded length, so a medium only escapes its own markup.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from rich.cells import cell_len, set_cell_size

from prufer.draw.excerpt import Piece, excerpt
from prufer.errors import OptionError, TreeError, counted
from prufer.files import printable
from prufer.schemes.catalogue import encode_batch, find_scheme
from prufer.trees import Tree

MOST_NODES = 20_000
HUES = (
    "#3b82f6",
    "#f59e0b",
    "#10b981",
    "#ec4899",
    "#8b5cf6",
    "#06b6d4",
    "#ef4444",
    "#84b816",
    "#d946ef",
    "#f97316",
)
"""Colours of middle brightness, which stand out from both white and black."""


class Node(NamedTuple):
    """A node. A leaf has its parent's hue, which shows the node that a `context` token is for."""

    parent: int
    depth: int
    kind: str
    text: str | None
    is_leaf: bool
    hue: int
    span: tuple[int, int] | None
    field: str
    """The node's role in its parent as it is written before the kind, such as "name: ", or ""."""


class Token(NamedTuple):
    """A token, and the node that it stands for if that is drawn."""

    text: str
    node: int | None


class Row(NamedTuple):
    """A sequence, with its length written out, such as "12 tokens"."""

    name: str
    length: str
    tokens: list[Token]


class View(NamedTuple):
    """The first nodes of a tree, the first tokens of its sequences, and the lines of its source."""

    title: str
    nodes: list[Node]
    rows: list[Row]
    source: list[list[Piece]]
    left_out: list[str]


def view_of(
    tree: Tree,
    schemes: Sequence[str],
    source: str | None,
    title: str,
    max_nodes: int,
    options: Mapping[str, Any],
) -> View:
    """Choose what to show of a tree. `Drawing` says what the arguments mean."""
    if not isinstance(tree, Tree):
        raise TreeError(f"a drawing takes a Tree, not a {type(tree).__name__}")
    if not 1 <= max_nodes <= MOST_NODES:
        raise OptionError(f"max_nodes must be from 1 to {MOST_NODES:,}, not {max_nodes}")
    nodes, left_out = _nodes(tree, max_nodes), []
    if len(nodes) < len(tree):
        left_out.append(f"Only the first {len(nodes):,} of {len(tree):,} nodes are drawn.")

    limit = 4 * max_nodes if options.get("max_length") is None else options["max_length"]
    rows: list[Row] = []
    cut = []
    for name, (words, owners) in _sequences(tree, schemes, limit + 1, options).items():
        tokens = [
            Token(shortened(word, 200 if name == "paths" else 40), i if i < len(nodes) else None)
            for word, i in zip(words[:limit], owners, strict=False)
        ]
        length = counted(len(tokens), "token" if rows else "number")
        if len(words) > limit:
            cut.append(name)
            length = f"first {length}"
        rows.append(Row(name, length, tokens))
    if cut:
        left_out.append(f"Cut after {counted(limit, 'token')}: {', '.join(cut)}.")

    lines: list[list[Piece]] = []
    if source is not None:
        if tree.spans is None or not isinstance(source, str) or tree.spans.max() > len(source):
            raise OptionError("source must be the str that the tree came from, with spans=True")
        lines, whole = excerpt(source, tree.spans, len(nodes))
        if not whole:
            left_out.append("The source is cut short.")
    return View(printable(title), nodes, rows, lines, left_out)


def shortened(text: str, width: int) -> str:
    r"""Make a text printable, and at most ``width`` columns wide.

    >>> shortened("a\nb", 8), shortened("abcdefghij", 8)
    ('a\\nb', 'abcdefg…')
    """
    shown = printable(text[: 4 * width])  # combining marks take no column, so bound their number
    if cell_len(shown) <= width and len(text) <= 4 * width:
        return shown
    return set_cell_size(shown, width - 1).rstrip() + "…"


def _nodes(tree: Tree, count: int) -> list[Node]:
    nodes: list[Node] = []
    strings, spans, inner = tree.strings, tree.spans, 0
    fields = tree.fields
    parents = tree.parents[: count + 1].tolist()
    for i, (parent, next_parent) in enumerate(pairwise([*parents, -1][: count + 1])):
        is_leaf, text = next_parent != i, tree.text_ids[i]
        nodes.append(
            Node(
                parent,
                nodes[parent].depth + 1 if i else 0,
                shortened(strings[tree.kind_ids[i]], 40),
                shortened(strings[text], 40) if text >= 0 else None,
                is_leaf,
                nodes[parent].hue if is_leaf and i else inner % len(HUES),
                None if spans is None else (int(spans[i, 0]), int(spans[i, 1])),
                f"{shortened(field, 40)}: " if fields and (field := fields[i]) else "",
            )
        )
        inner += not is_leaf
    return nodes


def _sequences(
    tree: Tree, names: Sequence[str], limit: int, options: Mapping[str, Any]
) -> dict[str, tuple[list[str], list[int]]]:
    """Give the first tokens of the integer code and of each scheme, with their nodes."""
    schemes = [find_scheme(name) for name in names]
    options = {key: value for key, value in options.items() if key != "max_length"}
    taken = {key for scheme in schemes for key in scheme.takes}
    code = tree.prufer_code()[:limit].tolist()
    sequences = {"Prüfer code": (list(map(str, code)), code)}
    for scheme in schemes:
        # An option that no scheme takes goes to all, to be refused.
        own = {key: v for key, v in options.items() if key in scheme.takes or key not in taken}
        if "max_length" in scheme.takes:
            own["max_length"] = limit
        batch = encode_batch(tree, scheme, nodes=True, **own)
        assert batch.nodes is not None
        words = [batch.vocabulary[i] for i in batch.ids[:limit].tolist()]
        sequences[scheme.name] = words, batch.nodes[:limit].tolist()
    return sequences
