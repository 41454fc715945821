"""Each built-in language: its functions, its spans, and what its trees tell apart."""

# ruff: noqa: E501 (the samples read best unbroken)

import sys

import pytest
import tree_sitter
import tree_sitter_java

import prufer
from prufer.adapters.parsing import language_by_content
from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.grammar import Grammar
from prufer.adapters.source import Source
from prufer.languages import LANGUAGES, find_language
from prufer.languages.lookup import _EXTRA

_SCRIPT = """// é
class A { constructor(a) { this.a = a; }
  @dec(() => 1) /* c */ async *m(x)
  { return g(x).h(`${x}`); } }
export function f() { return [1].map(x => x); }
const arrow = async (a) => a, o = { p: function () {}, q() {} };
exports.e = function named() {};
"""
SAMPLES = {
    "java": (
        "// é\nclass A { A() { this(1); }\n @B int m(int x) { return g(x).h(new R() { void r() {} }); }\n"
        " record P(int x) { P { } } }",
        "A m r P",
    ),
    "python": (
        "# é\nclass A:\n    @dec\n    async def m(self, x):\n        def inner(): pass\n"
        "        return g(x).h()\n\ndef f(): ...\n",
        "m inner f",
    ),
    "javascript": (_SCRIPT, "constructor m f arrow p q named"),
    "typescript": (_SCRIPT.replace("(x)\n", "<T>(x: T): T\n"), "constructor m f arrow p q named"),
    "tsx": (_SCRIPT + "const C = () => <p>{1}</p>;", "constructor m f arrow p q named C"),
    "go": ("// é\npackage p\nfunc (a *A) m(x int) int { return g(x).h() }\nfunc f() {}\n", "m f"),
    "ruby": (
        "# é\nclass A\n  def m(x)\n    g(x).h\n  end\n  private def self.ok? = 1\nend\n",
        "m ok?",
    ),
    "php": (
        "<?php // é\nclass A { #[B] public function m($x) { return g($x)->h(); } function n() {} }\n"
        "function f() {}",
        "m n f",
    ),
    "c": (
        "// é\nint p(void);\nstatic char *m(int x) { return g(x)->h(); }\nint (*f())(int) {}",
        "m f",
    ),
    "cpp": (
        "// é\nclass A { A() : x(1) {} A(A &) = delete; ~A() {} int &m(int x) const { return g(x).h<1>(); }\n"
        " bool operator==(A) {} operator int() {} };\ntemplate <class T> void N::f(T) {}",
        "A ~A m operator== operator_int f",
    ),
    "csharp": (
        "// é\nclass A { public A() {} [B] int m(int x) { int local() => 1; return g(x)?.h<int>(); }\n"
        " public static A operator +(A a, A b) => a; }",
        "A m local +",
    ),
    "kotlin": (
        "// é\nclass A(val a: Int) {\n constructor() : this(1)\n val p get() = a\n"
        " @B fun m(x: Int): Int { fun inner() {}\n return g(x)?.h<Int>() }\n}\nval f = { 1 }\n",
        "constructor p m inner f",
    ),
    "rust": (
        "// é\nimpl A { #[inline]\n /// c\n #[b] pub fn m(&self) { fn inner() {} g(1).h::<u8>() } }\nfn f() {}",
        "m inner f",
    ),
}


def subtrees(tree):
    nested, stack = set(), [tree.to_nested()]
    while stack:
        nested.add(node := stack.pop())
        stack += node[1:]
    return nested


@pytest.mark.parametrize("language", SAMPLES)
def test_a_function_has_one_tree_alone_in_its_file_and_found(language):
    source, names = SAMPLES[language]
    found = prufer.parse_functions(source, language, spans=True)
    assert [name.replace(" ", "_") for name in found.names] == names.split()
    in_file = subtrees(prufer.parse(source, language, unit="file"))
    for tree, (first, last) in zip(found, found.lines, strict=True):
        assert tree.to_nested() in in_file
        start, end = tree.spans[0]
        assert (first, last) == (source.count("\n", 0, start) + 1, source.count("\n", 0, end) + 1)
        alone = prufer.parse(source[start:end], language, spans=True)
        assert alone == tree == prufer.parse(source[start:end], language, unit="function")
        assert (alone.spans + start == tree.spans).all()


@pytest.mark.parametrize("language", SAMPLES)
def test_spans_count_characters_of_the_text_as_given(language):
    source = "\ufeff" + SAMPLES[language][0].replace("\n", "\r\n")
    tree = prufer.parse(source, language, spans=True)
    assert tree == prufer.parse(SAMPLES[language][0], language)
    assert tree.kinds[0] == LANGUAGES[language].root
    for text, (start, end) in zip(tree.texts, tree.spans, strict=True):
        assert text is None or source[start:end] == text
    assert not any("é" in text for text in tree.strings)


@pytest.mark.parametrize("language", SAMPLES)
def test_tokens_and_calls(language):
    source = SAMPLES[language][0]
    found = prufer.parse_functions(source, language, spans=True)
    code = source[slice(*found[found.names.index("m")].spans[0])]
    parsed = prufer.parse_batch([code], language, columns=["tokens", "api"])
    assert parsed.column("api")[0][-2:] == ["g", "h"]
    without_comments = code.replace("/* c */", "").replace("/// c", "")
    assert "".join(parsed.column("tokens")[0]) == "".join(without_comments.split())


@pytest.mark.parametrize(
    ("language", "programs"),
    [
        *(
            (
                language,
                "void m() { for (f();;) {} } ~ void m() { for (;f();) {} } ~ void m() { for (;;f()) {} }",
            )
            for language in ("java", "c", "cpp", "csharp")
        ),
        ("java", "int[] a; ~ int[][] a; ~ final int a; ~ long a; ~ x = a++; ~ x = ++a; ~ x = --a;"),
        ("python", "a[b:] ~ a[:b] ~ a[::b] ~ a[b] ~ a[b,] ~ a is b ~ a is not b ~ a not in b"),
        (
            "python",
            "from . import a ~ from .. import a ~ f'{a:>3}' ~ f'{a:<3}' ~ (a) = b ~ (a,) = b",
        ),
        ("javascript", "[a,,b] ~ [a,b] ~ a.b ~ a?.b ~ a[b] ~ for (f();;); ~ for (;;f());"),
        ("typescript", "let a: B ~ const a: B ~ type A = {b?: C} ~ type A = {b: C}"),
        (
            "go",
            "var x = a[b:] ~ var x = a[:b] ~ func m() { for f();; {} } ~ func m() { for ;;f() {} }",
        ),
        ("ruby", "a.() ~ a() ~ a&.b ~ a.b ~ a::b ~ f { |a, b| } ~ f { |a; b| } ~ a..b ~ a...b"),
        (
            "php",
            "$a . $b; ~ $a + $b; ~ for (f();;); ~ for (;;f()); ~ list($a,) = 1; ~ list(,$a) = 1;",
        ),
        ("cpp", "void m() { delete a; } ~ void m() { delete[] a; } ~ int x = a.b; ~ int x = a->b;"),
        ("csharp", 'int[,] a; ~ int[] a; ~ f($"{a:F3}"); ~ f($"{a:F4}");'),
        ("rust", "[a; b]; ~ [a, b]; ~ m!(a; b); ~ m!(a, b); ~ a..; ~ ..a; ~ &a; ~ &mut a;"),
    ],
)
def test_different_programs_give_different_trees(language, programs):
    programs = programs.split(" ~ ")
    assert len(set(prufer.parse_batch(programs, language))) == len(programs)


@pytest.mark.parametrize(
    ("language", "source", "leaves"),
    [
        ("java", "x = \"a\\n\" + 'b' + 1.5 + true;", "x = <STR> + <STR> + <NUM> + <BOOL>"),
        ("java", "x = _STR + _NUM + _BOOL + _NUMS;", "x = <STR> + <NUM> + <BOOL> + _NUMS"),
        ("python", "'a\\n', f'b{c}', 1, True", "<STR> f' <STR> c ' <NUM> <BOOL>"),
        ("javascript", "`a` + `b${c}` + 1", "<STR> + <STR> c + <NUM>"),
        ("ruby", '"a" + "b#{c}" + 1', "<STR> + <STR> c + <NUM>"),
        ("c", '#define A "//" // note\nint a = 1;', '#define A "//" int a = <NUM>'),
    ],
)
def test_placeholders_and_strings(language, source, leaves):
    tree = prufer.parse(source, language, placeholders=True)
    labels = prufer.encode(tree, "syntactic-leaves")[len(tree) - 2 :]
    assert " ".join(labels) == leaves
    for label in {"<NUM>", "<STR>", "<BOOL>"} & set(labels):
        assert label in tree.kinds
        assert label in prufer.encode(tree, "preorder", subtokens=True)


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_a_record_names_only_kinds_that_a_grammar_has(language):
    family = {
        "c": "cpp",
        "javascript": "typescript",
        "typescript": "javascript",
        "tsx": "javascript",
    }
    known = {
        *Grammar(language).kinds,
        *Grammar(LANGUAGES[family.get(language.name, language.name)]).kinds,
    }
    sets = (
        "comments atoms strings interpolations numbers functions lambdas bodies heads holders calls"
    )
    named = {kind for field in sets.split() for kind in getattr(language, field).split()}
    assert named | {*language.kept, *language.implied, *language.name_fields} <= known


def test_php_with_and_without_its_tag():
    assert prufer.parse('function f() { return "<?xml"; }', "php").kinds[0] == "function_definition"
    assert "echo_statement" in prufer.parse("Hello, <?php echo 1; ?>", "php").kinds
    with pytest.raises(prufer.ParseError, match="line 1"):
        prufer.parse("function f( {", "php")


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("/* a class A; std::x */\nint f(int new, int class);", "c"),
        ('#ifdef __cplusplus\nextern "C" {\n#endif\nint f();\n#ifdef __cplusplus\n}\n#endif', "c"),
        ("class A {};", "cpp"),
        ("namespace a { int f(); }", "cpp"),
        ("struct A { int f(int &x) const { return x; } };", "cpp"),
    ],
)
def test_headers(header, language):
    source = Source(header, settings := ParseSettings())
    assert language_by_content("a.H", source, LANGUAGES["c"], settings).name == language


def test_a_grammar_in_place_of_a_name():
    grammar = tree_sitter.Language(tree_sitter_java.language())
    assert prufer.parse("A() {}", grammar) == prufer.parse("A() {}", "Java")


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="the extra has no wheel for it")
def test_the_languages_extra():
    assert all(Grammar(find_language(name)).tables(False, False) for name in _EXTRA)
    tree = prufer.parse('def f() = "a b" // note', "scala")
    assert '"a b"' in tree.texts
    assert not any("note" in string for string in tree.strings)
    json = find_language("json").load()
    assert prufer.parse("[1, 2]", json) == prufer.parse_batch(["[1,2]"], "json")[0]
    with pytest.raises(prufer.OptionError, match="functions of lua"):
        prufer.parse_functions("", "lua")
