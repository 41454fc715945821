import io
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from rich.cells import cell_len
from rich.console import Console

import prufer
from prufer import OptionError, Tree
from prufer.draw import Drawing
from prufer.testing import trees

SVG = "{http://www.w3.org/2000/svg}"
SOURCE = (
    'class A {\r\n\t// 🔥\r\n\tint f(int größe) {\r\n\t\treturn g("🔥<b>", größe + 1);\r\n\t}\r\n}'
)


@pytest.fixture
def method():
    return prufer.parse_functions(SOURCE, "java", spans=True)[0]


def in_terminal(drawing, width=100):
    """Print in colour, and take the colours out again."""
    console = Console(file=io.StringIO(), force_terminal=True, width=width)
    console.print(drawing, soft_wrap=True)
    return re.sub(r"\x1b\[[\d;]*m", "", console.file.getvalue())


def svg_texts(drawing):
    root = ElementTree.fromstring(drawing.to_svg())
    return ["".join(text.itertext()) for text in root.iter(f"{SVG}text")]


def page_of(drawing):
    return BeautifulSoup(drawing.to_html(), "html.parser")


def test_the_terminal_has_the_sequences_beside_the_tree_or_below_it():
    drawing = Drawing(Tree.from_nested(("a", ("b", (("c", "x y"),)), (("d", ""),))), "preorder")
    assert str(drawing).splitlines() == [
        "0 a              Prüfer code · 2 numbers",
        "├─ 1 b           1 0",
        "│  └─ 2 c x␣y",
        "└─ 3 d ∅         preorder · 4 tokens",
        "                 a b x␣y ∅",
    ]
    narrow = in_terminal(drawing, width=50).splitlines()
    assert narrow[3:7] == ["└─ 3 d ∅", "", "Prüfer code · 2 numbers", "1 0"]


def test_wide_characters_wrap_by_their_columns():
    tree = Tree.from_nested(("根", *["温度計"] * 40))
    assert 90 < max(map(cell_len, str(Drawing(tree)).splitlines())) <= 100


@pytest.mark.parametrize("scheme", prufer.SCHEMES)
def test_every_medium_has_the_tokens_that_encode_gives(method, scheme):
    tokens, drawing = prufer.encode(method, scheme), Drawing(method, scheme)
    code, row = page_of(drawing).select("#sequences p")
    assert [int(chip.text) for chip in code("span")] == method.prufer_code().tolist()
    assert [chip.text for chip in row("span")] == tokens
    if scheme != "paths":  # which may be too long for a line
        assert svg_texts(drawing)[-len(tokens) :] == tokens
    assert in_terminal(drawing, width=40).split()[-len(tokens) :] == tokens


def test_an_option_goes_to_the_schemes_that_take_it():
    tree = Tree.from_nested(("a", (("b", "maxHeat"),)))
    rows = page_of(Drawing(tree, ["bfs", "lossless"], subtokens=True)).select("#sequences p")
    assert [row.text for row in rows] == ["", "a max heat", ":b =maxHeat ^a"]
    with pytest.raises(OptionError, match="lossless does not take subtokens"):
        Drawing(tree, "lossless", subtokens=True)


def test_the_source_is_the_functions_own_without_its_indent(method):
    drawing = Drawing(method, source=SOURCE)
    lines = ["int f(int größe) {", '    return g("🔥<b>", größe + 1);', "}"]
    assert page_of(drawing).pre.text.split("\n") == svg_texts(drawing)[:3] == lines
    owners = {piece.text: int(piece["data-node"]) for piece in page_of(drawing).pre("span")}
    assert method.texts[owners["g"]] == "g"
    assert method.kinds[owners["return "]] == "return_statement"


@pytest.mark.parametrize(
    "text",
    [
        "</script><img src=x>",
        "]]>&lt;\"'",
        "[red]:fire:[/x]",
        "\x1b[2J\x07\x9b",
        "\0\ufffe\ud800\u202e",
    ],
)
def test_text_stays_text(text):
    drawing = Drawing(Tree.from_parents([-1, 0, 0], [text] * 3, [text] * 3), title=text)
    shown = text if text.isprintable() else ascii(text)[1:-1]
    assert shown in svg_texts(drawing)
    page = page_of(drawing)
    assert page.h1.text == page.title.text == page.select("#sequences p")[1].text == shown
    assert len(page("script")) == 1 and not page("img")
    plain = in_terminal(drawing)
    assert plain.startswith(shown) and plain.replace("\n", "").isprintable()


@settings(max_examples=40)
@given(trees())
def test_any_tree_gives_a_well_formed_picture_that_holds_its_boxes(tree):
    root = ElementTree.fromstring(Drawing(tree).to_svg().encode())
    boxes = root.findall(f".//{SVG}g[@data-node]/{SVG}rect")
    assert len(boxes) == len(tree)
    assert all(float(b.get("x")) + float(b.get("width")) < float(root.get("width")) for b in boxes)


@pytest.mark.parametrize("shape", ["chain", "star"])
def test_a_million_nodes_are_cut_and_every_medium_says_so(shape):
    parents = np.arange(-1, 10**6 - 1)
    tree = Tree.from_parents(parents if shape == "chain" else parents.clip(max=0), ["k"] * 10**6)
    drawing = Drawing(tree, ["context", "sbt"], max_nodes=200)
    assert drawing.left_out[0] == "Only the first 200 of 1,000,000 nodes are drawn."
    assert re.fullmatch("Cut after 800 tokens: Prüfer code, .*sbt.", drawing.left_out[1])
    for text in (str(drawing), drawing.to_svg(), drawing.to_html()):
        assert all(sentence in text for sentence in drawing.left_out)
        assert len(text) < 1_000_000
    assert max(map(len, str(drawing).splitlines())) <= 100


def test_the_source_ends_with_the_last_node_that_is_drawn():
    source = "".join(f"x{i} = {i}\n" for i in range(100))
    drawing = Drawing(prufer.parse(source, "python", spans=True), source=source, max_nodes=20)
    lines = page_of(drawing).pre.text.splitlines()
    assert 4 <= len(lines) <= 7 and source.startswith("\n".join(lines))
    assert drawing.left_out[-1] == "The source is cut short."


def test_wrong_arguments_are_refused(method, tmp_path):
    with pytest.raises(OptionError, match="from 1 to 20,000"):
        Drawing(method, max_nodes=10**6)
    with pytest.raises(OptionError, match="spans=True"):
        Drawing(prufer.parse("x", "python"), source="x")
    with pytest.raises(OptionError, match="that the tree came from"):
        Drawing(method, source="int f() {}")
    with pytest.raises(OptionError, match=r"\.svg or \.html"):
        Drawing(method).save(tmp_path / "tree.png")
    assert not list(tmp_path.iterdir())


def test_drawing_a_tree_needs_no_matplotlib():
    code = "import sys, prufer.draw; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_pointing_at_a_token_lights_its_node_and_its_source(method, tmp_path):
    Drawing(method, "syntactic-leaves", source=SOURCE).save(tmp_path / "page.html")
    Path(tmp_path, "outer.html").write_text("""<iframe src="page.html"></iframe><script>
        onload = () => {
          const all = (selector) => [...frames[0].document.querySelectorAll(selector)];
          const lit = (pane) => all(pane + " .lit").map((e) => e.textContent).join("");
          document.body.textContent = JSON.stringify(all("#sequences span").map((token) => {
            token.dispatchEvent(new PointerEvent("pointerover", { bubbles: true }));
            return [token.textContent, lit("#tree"), lit("#source")];
          }));
        };</script>""")
    flags = ["--headless", "--no-sandbox", "--allow-file-access-from-files", "--dump-dom"]
    dom = subprocess.check_output(
        ["chromium", *flags, f"--user-data-dir={tmp_path}", (tmp_path / "outer.html").as_uri()],
        stderr=subprocess.DEVNULL,
        timeout=120,
    )
    seen = json.loads(BeautifulSoup(dom.decode(), "html.parser").body.text)
    lit = {token: (node, source) for token, node, source in seen}
    number = method.kinds.index("binary_expression")
    assert lit["binary_expression"] == (f"{number} binary_expression", "größe + 1")
    assert lit[str(number)] == lit["binary_expression"]
    assert lit['"🔥<b>"'][1] == '"🔥<b>"'
