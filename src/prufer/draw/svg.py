"""A view as a picture: the source, the tidy tree, and the sequences as rows of chips.

The font has one width, so that text can be measured without it.
"""

from html import escape
from itertools import accumulate
from typing import NamedTuple

from rich.cells import cell_len

from prufer.draw.tidy import centres
from prufer.draw.view import HUES, Node, View, shortened

_EM = 0.605  # a character's width, for a font size of 1
_SIZE, _SMALL = 12, 10
_MARGIN, _NARROWEST, _NAMES = 24, 900, 126
_BOX, _TALL_BOX, _LEVEL_GAP, _CHIP, _LINE = 22, 34, 20, 19, 18

# Plain class rules, as converters such as rsvg-convert know no CSS variables. All are under
# `.prufer`, because a notebook puts the picture inside its own page.
STYLE = """
.prufer { font: 12px ui-monospace, Menlo, "DejaVu Sans Mono", "Liberation Mono", monospace }
.prufer text { fill: #1f2328; text-anchor: middle; white-space: pre }
.prufer .start { text-anchor: start }
.prufer .small { font-size: 10px }
.prufer .muted { fill: #59636e }
.prufer .strong { font-weight: bold }
.prufer .paper { fill: #fff; stroke: #d1d9e0 }
.prufer .panel { fill: #f6f8fa }
.prufer .edge { fill: none; stroke-width: 1.2 }
.prufer .inner { fill-opacity: .2; stroke-opacity: .55 }
.prufer .leaf { fill-opacity: 0; stroke-opacity: .8 }
@media (prefers-color-scheme: dark) {
  .prufer text { fill: #e6edf3 }
  .prufer .muted { fill: #9da7b1 }
  .prufer .paper { fill: #0d1117; stroke: #3d444d }
  .prufer .panel { fill: #161b22 }
  .prufer .inner { fill-opacity: .28 }
}
"""


class Block(NamedTuple):
    """Elements that lie between the origin and a width and height."""

    body: str
    width: float
    height: float

    def at(self, x: float, y: float) -> str:
        return f'<g transform="translate({x:.1f} {y:.1f})">\n{self.body}\n</g>'


def figure(view: View) -> str:
    """Give the whole picture, on a sheet of its own so that any page can hold it."""
    tree = tree_block(view.nodes)
    # The sequences of a very wide tree keep to a width that can be read.
    inner = max(tree.width, _NARROWEST - 2 * _MARGIN)
    column = min(inner, 2 * _NARROWEST)
    parts, y = [], float(_MARGIN)
    for block in (_heading(view, column), tree, _sequences(view, column)):
        if block.height:
            parts.append(block.at(_MARGIN + ((inner - tree.width) / 2 if block is tree else 0), y))
            y += block.height + _MARGIN
    width, height = round(inner + 2 * _MARGIN), round(y)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="prufer" role="img" xml:space="preserve" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}">\n'
        f"<title>{escape(view.title or 'A tree and its sequences')}</title>\n"
        f"<style>{STYLE}</style>\n"
        f'<rect class="paper" x=".5" y=".5" width="{width - 1}" height="{height - 1}" rx="12"/>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def tree_block(nodes: list[Node]) -> Block:
    """Draw the tree. A node's group states its number, and its span if it has one."""
    widths = [_box_width(i, node) for i, node in enumerate(nodes)]
    heights = [_BOX if node.text is None else _TALL_BOX for node in nodes]
    xs = centres([node.parent for node in nodes], widths, gap=10)
    levels = [0] * (max(node.depth for node in nodes) + 1)
    for node, height in zip(nodes, heights, strict=True):
        levels[node.depth] = max(levels[node.depth], height + _LEVEL_GAP)
    tops = [0, *accumulate(levels)]
    edges, boxes = [], []
    for i, node in enumerate(nodes):
        x, y = xs[i], tops[node.depth]
        if i:
            above = xs[node.parent], tops[node.depth - 1] + heights[node.parent]
            edges.append(_edge(*above, x, y, HUES[nodes[node.parent].hue]))
        span = f' data-start="{node.span[0]}" data-end="{node.span[1]}"' if node.span else ""
        box = _rect(x - widths[i] / 2, y, widths[i], heights[i], node)
        boxes.append(f'<g data-node="{i}"{span}>{box}{_label(x, y, i, node)}</g>')
    width = max(x + w / 2 for x, w in zip(xs, widths, strict=True))
    return Block("\n".join(edges + boxes), width, tops[-1] - _LEVEL_GAP)


def _edge(x0: float, y0: int, x1: float, y1: int, colour: str) -> str:
    """Go down, across just above the child's level, and down again, with round corners."""
    y, across = y1 - _LEVEL_GAP / 2, max(-6, min(6, (x1 - x0) / 2))
    down = abs(across)
    return (
        f'<path class="edge" stroke="{colour}" d="M{x0:.1f} {y0}V{y - down:.1f}'
        f"Q{x0:.1f} {y} {x0 + across:.1f} {y}H{x1 - across:.1f}"
        f'Q{x1:.1f} {y} {x1:.1f} {y + down:.1f}V{y1}"/>'
    )


def _label(x: float, y: int, number: int, node: Node) -> str:
    """Write the number, field and kind, with the text below. A leaf's label is bold."""
    style = "" if not node.is_leaf else "strong" if node.text is None else "small muted"
    return (
        f'<text x="{x:.1f}" y="{y + (15 if node.text is None else 14)}">'
        f'<tspan class="small muted">{number} {escape(node.field)}</tspan>'
        f'<tspan class="{style}">{escape(node.kind)}</tspan></text>'
    ) + ("" if node.text is None else _text(x, y + 28, node.text, "strong"))


def _heading(view: View, width: float) -> Block:
    """Draw the title, and the source on a panel."""
    columns = int((width - 28) / (_EM * _SIZE))
    lines = [shortened("".join(piece.text for piece in line), columns) for line in view.source]
    parts, y = [], 0
    if view.title:
        parts.append(_text(0, 10, shortened(view.title, columns), "start muted"))
        y = 20
    if lines:
        height = _LINE * len(lines) + 18
        parts.append(f'<rect class="panel" y="{y}" width="{width:.1f}" height="{height}" rx="8"/>')
        parts += [_text(14, y + 22 + _LINE * i, line, "start") for i, line in enumerate(lines)]
        y += height
    return Block("\n".join(parts), width, y)


def _sequences(view: View, width: float) -> Block:
    """Draw each sequence beside its name, and then what was left out."""
    parts, y = [], 0
    for row in view.rows:
        parts.append(_text(0, y + 12, row.name, "start strong"))
        parts.append(_text(0, y + 26, row.length, "start small muted"))
        x, below_name = float(_NAMES), y + 28
        for token in row.tokens:
            text = shortened(token.text, int((width - _NAMES - 10) / (_EM * _SIZE)))
            chip = max(_width(text, _SIZE) + 10, _CHIP + 3)
            if x + chip > width:
                x, y = _NAMES, y + _CHIP + 4
            node = None if token.node is None else view.nodes[token.node]
            parts.append(
                (_rect(x, y, chip, _CHIP, node) if node else "")
                + _text(x + chip / 2, y + 13.5, text, "token" if node else "token muted")
            )
            x += chip + 4
        y = max(y + _CHIP, below_name) + 14
    for sentence in view.left_out:
        parts.append(_text(0, y + 12, sentence, "start muted"))
        y += _LINE
    return Block("\n".join(parts), width, y - (0 if view.left_out else 14))


def _box_width(number: int, node: Node) -> float:
    size = _SMALL if node.is_leaf and node.text is not None else _SIZE
    first_line = _width(f"{number} {node.field}", _SMALL) + _width(node.kind, size)
    return max(first_line, _width(node.text or "", _SIZE)) + 14


def _width(text: str, size: int) -> float:
    return cell_len(text) * size * _EM


def _rect(x: float, y: float, width: float, height: float, node: Node) -> str:
    shape, colour = "leaf" if node.is_leaf else "inner", HUES[node.hue]
    return (
        f'<rect class="{shape}" fill="{colour}" stroke="{colour}" '
        f'x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" rx="5"/>'
    )


def _text(x: float, y: float, text: str, classes: str) -> str:
    return f'<text class="{classes}" x="{x:.1f}" y="{y}">{escape(text)}</text>'
