"""A view as one HTML page that needs no other file. Its look and its script lie beside this one."""

import base64
import hashlib
from html import escape
from importlib.resources import files

from prufer.draw import svg
from prufer.draw.view import HUES, Row, View


def page(view: View) -> str:
    """Give the page. Whatever stands for a node has that node's number as ``data-node``."""
    style, script = (
        files("prufer.draw").joinpath(name).read_text("utf-8") for name in ("page.css", "page.js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    hues = "".join(f".hue{i} {{ --hue: {hue} }}\n" for i, hue in enumerate(HUES))
    title = escape(view.title or "A tree and its sequences")
    tree = svg.tree_block(view.nodes)
    width, height = round(tree.width) + 4, round(tree.height) + 4
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{svg.STYLE}{hues}{style}</style>
<header>
<h1>{title}</h1>
<p>Point at a token, a node or the source. Click to hold; ← and → step through the nodes.</p>
<p class="left-out">{escape(" ".join(view.left_out))}</p>
</header>
<main>
{_source(view)}
<section id="tree" aria-label="Tree">
<svg class="prufer" width="{width}" height="{height}" viewBox="-2 -2 {width} {height}">
{tree.body}
</svg>
</section>
</main>
<section id="sequences" aria-label="Sequences">
{"".join(_row(row, view) for row in view.rows)}</section>
<script>{script}</script>
</html>
"""


def _source(view: View) -> str:
    code = "\n".join(
        "".join(
            f'<span data-node="{piece.node}" data-at="{piece.start}">{escape(piece.text)}</span>'
            for piece in line
        )
        for line in view.source
    )
    return f'<section id="source" aria-label="Source"><pre>{code}</pre></section>' if code else ""


def _row(row: Row, view: View) -> str:
    chips = []
    for text, number in row.tokens:
        marks = ""
        if number is not None:
            node = view.nodes[number]
            shape = "leaf" if node.is_leaf else "inner"
            marks = f' class="{shape} hue{node.hue}" data-node="{number}"'
        chips.append(f"<span{marks}>{escape(text)}</span>")
    return f"<h2>{escape(row.name)} <small>{row.length}</small></h2>\n<p>{' '.join(chips)}</p>\n"
