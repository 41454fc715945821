"""Concrete trees give the source back, and fields name each node's role."""

from pathlib import Path

import pytest
from adapters.test_languages import SAMPLES
from hypothesis import given, settings
from hypothesis import strategies as st

import prufer

MENDED = [
    ("java", "int f() { return (a) - b * (p & q /* c */) + (r) -s > > 2; }"),
    ("java", "class A { int f() { r\\u0065turn 20 \\u002b 1; } }"),
    ("c", "KILN_API /* é */ void stoke(int *heat)\n{\n    *heat += 50;\n}\n"),
    ("c", '#define A "a \\" // b" // c\n#if A\nint x;\n#endif\n'),
    ("cpp", "class EXPORT K { void f(P p = {}) LOCKS(a) { k->*d; } };"),
    ("javascript", "/** Doc. */\nexport const f = () => <p>a & b</p>; // end\n"),
    ("ruby", "def f\n<<~A\n  hot #{x}\nA\nend\n# end\n/#{a}/i\n__END__\nrest"),
    ("rust", "// a\n#[inline] /* b */ #[cold]\n/// c\nfn f() { m!($(a),*); }\n"),
    ("php", "Hello <?php function f() {} ?> there"),
    ("python", "# only a comment"),
    ("python", " \n"),
    ("go", ""),
]
SOURCES = [(language, source) for language, (source, _) in SAMPLES.items()] + MENDED


def check(source, language, **options):
    tree = prufer.parse(source, language, concrete=True, spans=True, keep_errors=True, **options)
    assert prufer.decode(prufer.encode(tree)).to_text() == source
    assert tree.spans[0].tolist() == [0, len(source)]
    for node, text in enumerate(tree.texts):
        assert text is None or source[slice(*tree.spans[node])] == text
    above = tree.spans[tree.parents[1:]]
    assert ((above[:, 0] <= tree.spans[1:, 0]) & (tree.spans[1:, 1] <= above[:, 1])).all()
    return tree


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_files_and_their_functions_come_back(mark, line_end):
    for language, source in SOURCES:
        source = mark + source.replace("\n", line_end)
        assert check(source, language) == prufer.parse(
            source.encode(), language, concrete=True, keep_errors=True
        )
        check(source, language, unit="file")
        options = {"spans": True, "keep_errors": True}
        plain = prufer.parse_functions(source, language, **options)
        concrete = prufer.parse_functions(source, language, concrete=True, **options)
        for tree, other in zip(concrete, plain, strict=True):
            code = source[slice(*other.spans[0])]
            assert tree.to_text() == code
            assert check(f"{mark}\n{code}\n\n", language).kinds[0] == tree.kinds[0]


def test_the_java_cases_come_back():
    for path in (Path(__file__).parents[1] / "cases").glob("*.java"):
        check(path.read_bytes().decode(errors="replace"), "java")


TEXT = st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]), max_size=30)
CODE = st.text("\r\n\t \\'\"`/*#{}()<>$@=;,a1é\ufeff", max_size=8)


@settings(max_examples=500)
@given(st.sampled_from(SOURCES), TEXT | CODE, st.integers(0, 200), st.integers(0, 200))
def test_any_text_comes_back(sample, text, start, length):
    language, source = sample
    check(text, language)
    check(source[:start] + text + source[start + length % 9 :], language)
    check(source[start : start + length] + text, language)


@pytest.mark.parametrize("language", ["lua", "html", "yaml", "bash", "markdown"])
@settings(max_examples=30)
@given(text=CODE)
def test_other_grammars(language, text):
    pytest.importorskip("tree_sitter_languages")
    check(f"a: 1 -- b\n<p> c </p> {text}\n", language)


def test_each_token_comment_and_space_is_a_leaf():
    tree = prufer.parse("// a\nint f() { } ", "java", concrete=True)
    assert tree.kinds[0] == "method_declaration"
    assert [pair for pair in zip(tree.kinds, tree.texts, strict=True) if pair[1]] == [
        ("line_comment", "// a"),
        ("space", "\n"),
        ("int", "int"),
        ("space", " "),
        ("identifier", "f"),
        ("(", "("),
        (")", ")"),
        ("space", " "),
        ("{", "{"),
        ("space", " "),
        ("}", "}"),
        ("space", " "),
    ]


@pytest.mark.parametrize("options", [{"parser": "javalang"}, {"placeholders": True}])
def test_what_cannot_be_concrete(options):
    with pytest.raises(prufer.OptionError, match="concrete"):
        prufer.parse("int f() {}", "java", concrete=True, **options)


@pytest.mark.parametrize("concrete", [False, True])
def test_fields(concrete):
    tree = prufer.parse("def f(x): return x + 1", "python", fields=True, concrete=concrete)
    assert [pair for pair in zip(tree.fields, tree.kinds, strict=True) if pair[0]] == [
        ("name", "identifier"),
        ("parameters", "parameters"),
        ("body", "block"),
        ("left", "identifier"),
        ("operator", "+"),
        ("right", "integer"),
    ]
    assert prufer.parse("x", "python").fields is None


def test_a_language_for_each_source_keeps_the_order():
    sources = ["x = 1", "func f() {}", "f(", "int g() { h(); }", "func {"]
    languages = ["python", "go", "python", "java", "go"]
    options = {"on_error": "report", "columns": ["api"], "fields": True, "spans": True}
    forest = prufer.parse_batch(sources, languages, **options)
    assert list(forest.errors) == [2, 4]
    assert forest.column("api") == [[], [], [], ["h"], []]
    for i in (0, 1, 3):
        alone = prufer.parse(sources[i], languages[i], fields=True, spans=True)
        assert (forest[i], forest[i].fields) == (alone, alone.fields)
        assert (forest[i].spans == alone.spans).all()
    with pytest.raises(prufer.ParseError, match="source 2"):
        prufer.parse_batch(sources, languages)
    with pytest.raises(prufer.OptionError, match="5 sources and 1 language;"):
        prufer.parse_batch(sources, ["go"])


def test_slices_keep_what_parsing_found():
    source = "def a(): pass\ndef b(): 1 ? 2\ndef c(): pass\n"
    found = prufer.parse_functions(source, "python", on_error="report")
    assert (found[-1:].names, found[-1:].lines) == (["c"], [(3, 3)])
    assert found[-1:].errors == found.errors != []
    batch = prufer.parse_batch(["a()", "(", "b()"], "python", on_error="report", columns=["api"])
    assert (list(batch[1:].errors), batch[1:].column("api")) == ([0], [[], ["b"]])


@pytest.mark.parametrize("value", ['"a \\" // b"', '\'"\' + "//"', "'\\'' + '/'", "1'000"])
def test_a_directive_loses_only_its_comment(value):
    assert value in prufer.parse(f"#define A {value} // note\n", "c").texts
