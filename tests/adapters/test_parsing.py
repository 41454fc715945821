import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import prufer
from prufer import EncodingError, LimitError, OptionError, ParseError, parse, parse_batch
from prufer.languages import LANGUAGES

SOURCES = ["int f() { return 1; }", "A() {}", "int f( {", "", "f(); g();", b"class \xc3\xa9 {}"]


def test_units():
    assert parse("A() {}", "java", unit="file").kinds[:2] == ["program", "constructor_declaration"]
    assert parse("f(); g();", "java").kinds[0] == "program"
    assert parse("// nothing", "java").to_nested() == ("program",)
    assert parse("f = () => 1", "js").kinds[0] == "program"
    assert parse("f = () => 1", "js", unit="function").kinds[0] == "arrow_function"
    assert parse("f()\n{}", "js", unit="function").kinds[0] == "method_definition"
    with pytest.raises(ParseError, match="not one function"):
        parse("void f() {} void g() {}", "java", unit="function")


def test_a_source_cannot_break_out_of_its_wrapper():
    with pytest.raises(ParseError):
        parse("A() {} } class B {", "java")


def test_a_batch_names_its_bad_source_or_keeps_its_place():
    with pytest.raises(ParseError, match="source 2: line 1, column"):
        parse_batch(SOURCES, "java")
    forest = parse_batch(SOURCES, "java", on_error="report", spans=True, columns=["tokens", "api"])
    forest = pickle.loads(pickle.dumps(forest))
    assert list(forest.errors) == [2]
    assert forest[2].kinds == ["ERROR"]
    assert all(forest[i] == parse(SOURCES[i], "java") for i in (0, 1, 3, 4, 5))
    assert forest.column("api") == [[], [], [], [], ["f", "g"], []]
    assert forest.column("tokens")[1:4] == [["A", "(", ")", "{", "}"], [], []]
    assert len(parse_batch([], "java")) == 0


def test_workers_change_nothing():
    sources = [f"int f{i}() {{ return g({i}); /* {'x' * 900} */ }}" for i in range(1500)] + ["("]
    options = {"on_error": "report", "spans": True, "columns": ["api"]}
    one, two = (parse_batch(sources, "java", workers=n, **options) for n in (1, 2))
    assert one == two
    assert (one.spans == two.spans).all()
    assert list(one.errors) == list(two.errors) == [1500]
    assert one.column("api") == two.column("api")


def test_threads():
    with ThreadPoolExecutor(4) as pool:
        trees = list(pool.map(lambda i: parse(f"x = {i}\n" * 2000, "python"), range(12)))
    assert [tree.texts[-1] for tree in trees] == list(map(str, range(12)))


@pytest.mark.parametrize("language", LANGUAGES)
@given(
    st.lists(st.sampled_from([*"(){}[]<>;,.:=+@#$`'\"\\\n é", "def ", "fn ", "f", "/*", "${", "1"]))
)
def test_any_text_gives_a_sound_tree_or_a_located_error(language, pieces):
    source = "".join(pieces)
    tree = parse(source, language, keep_errors=True, spans=True)
    assert tree == prufer.Tree.from_dict(tree.to_dict())
    assert ((tree.spans >= 0) & (tree.spans <= len(source))).all()
    errors = prufer.parse_functions(source, language, on_error="report").errors
    assert all(1 <= error.line <= source.count("\n") + 1 for error in errors)


def test_depth_is_no_limit():
    source = f"class A {{ Object a = {'(' * 70_000}new A() {{ void f() {{}} }}{')' * 70_000}; }}"
    assert prufer.parse_functions(source, "java").names == ["f"]
    assert len(parse(source, "java")) > 70_000


def test_limits():
    with pytest.raises(LimitError, match="max_bytes"):
        parse(" " * 16_000_001, "java")
    with pytest.raises(LimitError, match="max_bytes"):
        parse("é" * 6, "python", max_bytes=10)
    with pytest.raises(LimitError, match="nested so deep"):
        prufer.parse_functions("function f() {" * 3000 + "}" * 3000, "javascript")
    with pytest.raises(LimitError, match="indentation"):
        parse("".join(" " * i + "if x:\n" for i in range(600)) + " " * 600 + "''", "python")


@pytest.mark.parametrize(("language", "unit"), [("python", "#\n"), ("java", "/* ")])
def test_a_quadratic_parse_is_stopped_and_harms_no_later_one(language, unit):
    before = parse("x = 1;", language)
    with pytest.raises(LimitError, match="timeout"):
        parse("x = 1;\n" + unit * 300_000, language, timeout=0.2)
    assert parse("x = 1;", language) == before


@pytest.mark.parametrize("source", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a\0", "\ud800"])
def test_what_is_not_text(source):
    with pytest.raises(EncodingError):
        parse(source, "java")


def test_a_named_encoding():
    assert "жар" in parse("int жар;".encode("koi8-r"), "java", encoding="koi8-r").texts


@pytest.mark.parametrize(
    ("language", "options"),
    [
        ("cobol", {}),
        ("java", {"unit": "class"}),
        ("java", {"parser": "javac"}),
        ("java", {"encoding": "klingon"}),
        ("python", {"parser": "javalang"}),
    ],
)
def test_wrong_options(language, options):
    with pytest.raises(OptionError):
        parse_batch(["x"], language, on_error="report", **options)


def test_importing_loads_nothing_heavy():
    heavy = "{'torch', 'numba', 'numpy', 'tree_sitter', 'javalang', 'pyarrow'}"
    code = f"import prufer, sys; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
