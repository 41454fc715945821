"""A view as lines of styled text. Nothing passes through rich's markup."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text

from prufer.draw.view import HUES, Node, View

_GUTTER = 4
_NARROWEST_SEQUENCES = 40
_DEEPEST = 24  # levels that get a guide; a deeper node states its depth instead


def lines(view: View, width: int) -> Iterator[Text]:
    """Give the tree with the sequences on its right or, where they have no room, below it."""
    if view.title:
        yield from (Text(view.title, "bold"), Text())
    tree = list(_tree(view.nodes))
    column = max(line.cell_len for line in tree) + _GUTTER
    if width - column < _NARROWEST_SEQUENCES:
        yield from (*tree, Text(), *_sequences(view, width))
    else:
        for left, right in zip_longest(tree, _sequences(view, width - column), fillvalue=Text()):
            yield Text.assemble(left, " " * (column - left.cell_len), right) if right else left
    if view.left_out:
        yield from (Text(), *(Text(sentence, "yellow") for sentence in view.left_out))


def _tree(nodes: list[Node]) -> Iterator[Text]:
    last_child = {node.parent: i for i, node in enumerate(nodes)}
    guides = {-1: ""}
    for i, node in enumerate(nodes):
        above = guides[node.parent]
        branch, guide = ("└─ ", "   ") if last_child[node.parent] == i else ("├─ ", "│  ")
        if not i:
            branch = guide = ""
        elif node.depth > _DEEPEST:
            branch, guide = f"⋯ depth {node.depth}: ", ""
        guides[i] = above + guide
        line = Text.assemble((f"{above}{branch}{i} ", "dim"), (node.field, "italic"))
        if node.text is None:
            yield line.append(_word(node.kind), _style(node))
        else:
            line.append(_word(node.kind) + " ", "dim" if node.is_leaf else _style(node))
            yield line.append(_word(node.text), "bold")


def _sequences(view: View, width: int) -> Iterator[Text]:
    for i, row in enumerate(view.rows):
        if i:
            yield Text()
        yield Text.assemble((row.name, "bold"), (f" · {row.length}", "dim"))
        line, used = Text(), 0
        for token in row.tokens:
            word = _word(token.text)
            if used and used + 1 + cell_len(word) > width:
                yield line
                line, used = Text(), 0
            word = " " + word if used else word
            line.append(word, "dim" if token.node is None else _style(view.nodes[token.node]))
            used += cell_len(word)
        yield line


def _style(node: Node) -> str:
    return "bold" if node.is_leaf else HUES[node.hue]


def _word(text: str) -> str:
    """Show a space within a token, and an empty token, since spaces separate the tokens."""
    return text.replace(" ", "␣") or "∅"
