import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from prufer.cli import main

ROOT = Path(__file__).parents[2]
KILN = ROOT / "examples" / "Kiln.java"
OVEN = """class Oven {
    int heat() { return 1; }
    int heat(int größe) {
        return new Object() {
            int inner() { return 3; }
        }.inner();
    }
}
"""
PLAIN = {"parents": [2, 2, -1], "kinds": ["name", "one", "sum"], "texts": ["x", None, None]}


def show(*arguments, stdin=None):
    return CliRunner().invoke(main, ["show", *map(str, arguments)], input=stdin)


@pytest.fixture
def oven(tmp_path):
    (path := tmp_path / "Oven.java").write_text(OVEN, "utf-8")
    return path


def test_figure_1_of_the_paper():
    result = show(ROOT / "tests/cases/figure1.java", "--parser", "javalang", "-s", "syntactic")
    assert "0 0 3 0 5 0 7 8 8 10 12 11 10 14" in result.stdout
    assert "15 MemberReference shelves" in result.stdout
    assert "syntactic · 14 tokens" in result.stdout and "context" not in result.stdout


def test_the_readmes_picture_is_what_the_command_draws(tmp_path):
    result = show(KILN, "--function", "stoke", "-o", tmp_path / "figure.SVG")
    assert (result.exit_code, result.stdout) == (0, "")
    drawn = (tmp_path / "figure.SVG").read_text("utf-8")
    assert drawn == (ROOT / "docs/img/figure.svg").read_text("utf-8")
    assert ElementTree.fromstring(drawn).get("width") == "900"


@pytest.mark.parametrize(
    ("arguments", "title", "mark", "several"),
    [
        ([], "Oven.java", "0 program", False),
        (["--unit", "function"], "Oven.java · heat", "literal 1", True),
        (["-f", "heat"], "Oven.java · heat", "literal 1", True),
        (["-f", "inner"], "Oven.java · inner", "literal 3", False),
        (["--line", "5"], "Oven.java · inner", "literal 3", False),
        (["-f", "heat", "--line", "5"], "Oven.java · heat", "größe", False),
    ],
)
def test_choosing_a_function(oven, arguments, title, mark, several):
    result = show(oven, *arguments)
    assert result.exit_code == 0 and result.stdout.splitlines()[0] == title
    assert mark in result.stdout
    assert ("the next starts at line 3" in result.stderr) == several


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_the_page_is_the_same_however_the_file_was_saved(oven, tmp_path, encoding, newline):
    show(oven, "--line", 3, "-o", tmp_path / "clean.html")
    oven.write_text(OVEN, encoding, newline=newline)
    show(oven, "--line", 3, "-o", tmp_path / "saved.html")
    assert (tmp_path / "saved.html").read_bytes() == (tmp_path / "clean.html").read_bytes()


def test_standard_input_is_code_with_a_language_and_else_a_plain_tree():
    assert "0 function_definition" in show("-", "-l", "python", stdin="def f(): pass").stdout
    assert "├─ 1 name x" in show("-", stdin=json.dumps(PLAIN)).stdout
    result = show("-", stdin="def f(): pass")
    assert result.exit_code == 1 and "--language" in result.stderr


def test_plain_trees_are_chosen_by_their_line(tmp_path):
    rows = [PLAIN, {"parents": [-1], "kinds": ["lone"]}]
    (path := tmp_path / "trees.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "0 sum" in show(path).stdout and "first of several" in show(path).stderr
    assert "0 lone" in show(path, "--line", 2).stdout


def test_a_broken_function_costs_that_function_alone(oven):
    oven.write_text(OVEN.replace("return 1;", "return 1"), "utf-8")
    result = show(oven, "-f", "inner")
    assert result.exit_code == 0 and "left out 1 faulty part, from line 2" in result.stderr
    result = show(oven)
    assert result.exit_code == 1 and f"{oven}: line 2" in result.stderr
    assert show(oven, "--keep-errors").exit_code == 0


def test_what_a_picture_leaves_out_is_said_on_the_terminal_too(oven, tmp_path):
    result = show(oven, "--max-nodes", 5, "-o", tmp_path / "oven.svg")
    assert "Only the first 5 of" in result.stderr and "--max-nodes" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["Oven.java", "-f", "cool"], 1, "found no function cool"),
        (["Oven.java", "--line", 8], 1, "at line 8"),
        (["Oven.java", "--unit", "file", "-f", "heat"], 2, "not with --unit file"),
        (["Oven.java", "-o", "oven.png"], 2, ".svg or .html"),
        (["page.html", "-l", "java", "-o", "page.html"], 2, "is an input"),
        (["page.html"], 1, "pass --language"),
        (["cycle.json"], 1, "line 1: no node has the parent -1"),
        (["Gone.java"], 1, "No such file"),
    ],
)
def test_faults_name_their_cause(oven, monkeypatch, arguments, code, message):
    monkeypatch.chdir(oven.parent)
    Path("page.html").write_text("<p>")
    Path("cycle.json").write_text('{"parents": [1, 0], "kinds": ["a", "b"]}')
    result = show(*arguments)
    assert (result.exit_code, result.stdout) == (code, "") and message in result.stderr
