"""Which functions are found, under which names, and where their doc comments are looked for."""

import pytest

import prufer
from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import functions_in, has_body, statement_of
from prufer.adapters.source import Source
from prufer.languages import LANGUAGES

FOUND = {
    "tsx": {
        "export const Dial = React.forwardRef<A, { b: C }>((props, ref) => <a />);": "Dial",
        "const Dial = memo(forwardRef(function (props) {}), same);": "Dial",
        "const Dial = forwardRef(function Inner() {});": "Inner",
        "export default observer(() => <a />);": "default",
        "export const get = guarded(async (request) => 1);": "get",
        "export const load = createThunk('load', async () => 1);": "load",
        "const Panel = connect(state, { a })((props) => 1);": "Panel",
        "class A { save = debounce(() => 1, 9); }": "save",
        "function A() { const go = useCallback(() => 1, []); }": "A go",
        "function A() { const size = useMemo(() => 1, []), all = defer(() => 2); }": "A",
        "const mix = ((a) => a) satisfies Mixer, stir = ((() => 1) as A)!;": "mix stir",
    },
    "typescript": {"const a = <A>(() => 1); export = () => 2;": "a default"},
    "javascript": {
        "const twice = pots.map((a) => a * 2), timer = setTimeout(() => 1, 9);": "",
        "const [a] = make(() => 1), done = new Promise((r) => 1), b = sum(c, (d) => d);": "",
        "const a = (function () {})(); describe('b', () => {});": "",
        "const is = Object.is || function () {}; a.b ??= () => 1;": "is b",
        "const a = fast ? () => 1 : () => 2;": "a a",
        "const a = function () {}.bind(this), b = { 'c d': (() => 1) };": "a c_d",
    },
    "go": {
        "var Stoke = func(heat int) (a, b int) { return }": "Stoke",
        "var (\n\ta, b Step = 1, func() {}\n\tc = http.HandlerFunc(func() {})\n)": "b c",
        'var a = &B{Run: func() {}, C: D{"e": (func() {})}}': "Run e",
        "var a = func() int { return 1 }()\nvar b = sum(c, func() {})": "",
        "func f() { var g = func() {}; h := func() {}; i(A{B: func() {}}) }": "f g",
    },
    "csharp": {
        "class A { int B { get { return 1; } set { } } int C => 1; int D { get; } = 1; }": "B C",
        "class A { int this[int i] { get => i; } event E F { add { } remove { } } }": "this[] F",
        "interface A { int B { get; set; } int this[int i] { get; } event E F; }": "",
        "class A {\n#if B\nint C() {}\n#elif D\nint E() {}\n#else\nA() {}\n#endif\n}": "C E A",
    },
    "php": {
        "<?php class A { public $a = 1; public int $b { get => 1; } public $c { get; } }": "b",
    },
    "java": {
        "enum A { B { void f() {} }; abstract void f(); }": "f f",
        "abstract void stoke();": "stoke",
    },
    "ruby": {
        "def heat=(value) = 1\ndef `(a) = 2": "heat= `",
        "class A\n  def a = <<~B + <<C # d\n    e\n  B\nf\nC\n  def g; end\nend": "a g",
    },
    "rust": {
        "fn a() {}\ncfg_gas! { #[inline] /// b\n pub(crate) async fn c() {} }\nfn d() {}": "a c d",
        "m! { impl A { fn b() { #[c] fn d() {} n![fn e() {}]; } fn f(); } }": "b d e",
        'cfg_if! { if #[cfg(a)] { unsafe extern "C" fn b() {} } else { fn b() {} } }': "b b",
        "m!(type A = fn(u8); fn b(c: fn(u8)) -> D<u8, { 1 }> where E: F<{ 2 }> {});": "b",
        "fn a() { quote! { fn #b() {} fn c() { #d } } }": "a",
        "m! { macro_rules! a { () => { fn b() { $c } } } }": "",
        "macro_rules! a { () => { m! { fn b() {} } } }": "",
    },
    "c": {
        "int f(void) { each(pot) { g(); } }\nTEST(stoke) { }": "f",
        "API int (stoke) (Kiln *kiln) { return 1; }": "stoke",
        "static main(count) { return 1; }": "main",
    },
    "cpp": {
        "TEST_F(A, B) { }\nint f() { Q_FOREACH(int a, b) { } for_all(c) { } }": "f",
        "struct RE2 { RE2() {}\n#if A\n RE2(int) {}\n#endif\n ON_EVENT(b) {} };": "RE2 RE2",
        "DEFINE(Heat, stoke)(Kiln kiln) { }": "stoke",
        "RE2::RE2() {}\nint MAX_OF(int a) { return a; }": "RE2 MAX_OF",
    },
}


@pytest.mark.parametrize(
    ("language", "source", "names"),
    [(language, *case) for language, cases in FOUND.items() for case in cases.items()],
)
def test_functions_are_found_and_parse_alone(language, source, names):
    found = prufer.parse_functions(source, language, spans=True)
    assert [name.replace(" ", "_") for name in found.names] == names.split()
    for tree in found:
        assert prufer.parse(source[slice(*tree.spans[0])], language, unit="function") == tree


def test_a_function_in_a_macro_that_does_not_parse_is_reported():
    source = "proptest! {\n fn a(b in 0..9) {}\n fn c() {}\n}"
    found = prufer.parse_functions(source, "rust", on_error="report")
    assert (found.names, found.lines) == (["c"], [(3, 3)])
    assert [error.line for error in found.errors] == [2]


@pytest.mark.parametrize(
    ("language", "opening", "closing"),
    [("rust", "m! { fn a() {", "}}"), ("javascript", "a => {", "}")],
)
def test_functions_nested_too_deep_are_refused(language, opening, closing):
    with pytest.raises(prufer.LimitError, match="nested"):
        prufer.parse_functions(opening * 1500 + closing * 1500, language)


def test_a_heredoc_belongs_to_the_method_that_announces_it():
    found = prufer.parse_functions("def a = <<B\nc\nB\ndef d; end; e = <<F\ng\nF\n", "ruby")
    assert found.lines == [(1, 3), (4, 4)]
    assert "\nc\nB" in found[0].texts


@pytest.mark.parametrize(
    ("language", "source", "kind"),
    [
        ("javascript", "export const a = memo(() => 1);", "arrow_function"),
        ("javascript", "export default memo(() => 1);", "arrow_function"),
        ("javascript", "a.b = c = function () {};", "function_expression"),
        ("go", "var A = func() {}", "func_literal"),
        ("cpp", "TEST(A, B) {}", "function_definition"),
        ("javascript", "const a = 1, b = () => 2", None),
        ("javascript", "const a = () => 1, b = 2", None),
        ("javascript", "const a = { b: () => 1 }", None),
        ("go", "var A, B = func() {}, func() {}", None),
        ("csharp", "int A { get; }", None),
    ],
)
def test_a_source_that_is_one_function(language, source, kind):
    if kind:
        assert prufer.parse(source, language, unit="function").kinds[0] == kind
    else:
        with pytest.raises(prufer.ParseError, match="not one function"):
            prufer.parse(source, language, unit="function")


def read(source, language):
    settings = ParseSettings()
    document = Document.read(Source(source, settings), LANGUAGES[language], settings)
    return document, functions_in(document)


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("tsx", "^export const A = memo(forwardRef(\n// b\nfunction C() {}) as D);"),
        ("javascript", "const a = 1, ^b = () => 2;"),
        ("javascript", "const a = /** b */ ^() => 2;"),
        ("javascript", "class A { ^b = debounce(() => 1); }"),
        ("go", "^var A = func() {}"),
        ("go", "var (\n\t^A = func() {}\n)"),
        ("ruby", "^private def a; end"),
    ],
)
def test_the_statement_of_a_function_starts_at_the_mark(language, source):
    document, (function,) = read(source.replace("^", ""), language)
    assert statement_of(document, function).start_byte - document.start == source.index("^")


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("java", "abstract class A { abstract void a(); A() {} void b() {} }"),
        ("csharp", "class A { extern void A(); int B() => 1; int C { get { return 1; } } }"),
        ("php", "<?php interface A { function a(); } function b() {} function c() { d(); }"),
        ("go", "func a()\nfunc b() {}\nvar c = func() {}"),
    ],
)
def test_bodies(language, source):
    document, functions = read(source, language)
    assert [has_body(document, function) for function in functions] == [False, True, True]
