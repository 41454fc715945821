from xml.etree import ElementTree

from click.testing import CliRunner

import prufer
from prufer.cli import main
from prufer.draw import Drawing


def test_fields_are_drawn_where_the_tree_has_them():
    source = "def one(): return 1"
    drawing = Drawing(prufer.parse(source, "python", fields=True))
    assert "├─ 1 name: identifier one" in str(drawing)
    assert "3 body: block" in "".join(ElementTree.fromstring(drawing.to_svg()).itertext())
    assert "name: " in drawing.to_html()
    assert "name: " not in str(Drawing(prufer.parse(source, "python")))


def test_the_command_draws_fields_and_concrete_trees():
    arguments = ["show", "-", "-l", "python", "--fields", "--concrete"]
    output = CliRunner().invoke(main, arguments, "x = 1  # one").stdout
    assert "left: identifier x" in output and "comment #␣one" in output
