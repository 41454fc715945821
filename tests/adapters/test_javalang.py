import re
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import javalang
import pytest
from hypothesis import given
from hypothesis import strategies as st

import prufer
from prufer.adapters.javalang.reading import reads
from prufer.adapters.parsing import parse_functions
from prufer.errors import LimitError, ParseError

CASES = Path(__file__).parents[1] / "cases"
HINT = 'parser="tree-sitter"'

# Java 8 in which javalang itself loses no node.
PLAIN = """package kiln.oven;
import static java.lang.Math.*;
import java.util.List;
/** Fires pots. */
@Table(name = "kiln", keys = {1, 2})
public final class Kiln<T extends Pot & Comparable<T>> extends Oven implements Hot, Big {
    private static int[] heats = {0x1F, 0b1_0, 017}, spare[];
    Map<String, List<? super T>> shelves = new java.util.HashMap<>();
    Kiln() { this(1L, 'c', '\\177', "a\\tb\\u00e9", .5e-3f, 0x1.8p1, null); }
    <U> Kiln(U u) throws Crack { super(u); }
    enum Cone { @Old LOW(1), HIGH { void f() {} }; Cone() {} }
    interface Hot { int MAX = 3; default <V> V get() { return null; } void put(); }
    @interface Old { String why() default "worn"; int AGE = 2; }
    synchronized int fire(final int n, String... pots) {
        outer: for (int i = 0, j = n; i < j; i++, j--) {
            for (String pot : pots) if (!pot.isEmpty()) continue outer; else break;
        }
        do { n >>>= 1; } while (n >> 2 > 0 || n >>> 1 < 3 && this instanceof Hot);
        switch (n) { case 1: case LOW: n = -n; default: ; }
        try (Door d = open()) { assert n > 0 : "cold"; } catch (Crack | Error e) { throw e; }
        finally { synchronized (this) { super.cool(); } }
        Runnable r = () -> { class Local {} }, s = Kiln::new;
        sort(pots, (a, b) -> a.length() - b.length(), x -> x, (int y) -> y, super.order);
        Object[] all = {new int[n][], new Pot[] {}, int.class, void.class, Kiln.this, k.new In()};
        return n > 0 ? (int) heats[n].depth().size : new Pot(n) { int size; }.size;
    }
}
"""
# Java 8 that javalang misreads or refuses.
MENDED = """class Mended<@Tag T> {
    static { load(); }
    void f(Mended<T> this, String @Dry [] a, List<@Wet ? extends @Raw Pot> b) {
        try {} catch (final @Rare Crack e) {}
        use(String[]::new, int[]::clone, List<String>::size, super::hash, Outer.super::hash);
        use(Lists.<T>empty(), a.b.<T>make(), java.lang.String[][].class, new @Raw Pot());
        use((Hot & Big) x -> y, -(int) z, ((String) o).indexOf(marker()), (p & q) + r, (s) - t);
        use(!(u > v), (!lit), (n++) > 0, (w.x()).y(), (c ? d : e).g[0]++);
        first: second: while (true) break second;
    }
}
"""


def parse(source, **options):
    return prufer.parse(source, "java", parser="javalang", **options)


def functions(source, **options):
    return parse_functions(source, "java", parser="javalang", on_error="report", **options)


def case(name):
    return (CASES / f"{name}.java").read_bytes()


def outline(tree, node=0):
    text = tree.texts[node]
    children = [outline(tree, i) for i, parent in enumerate(tree.parents) if parent == node]
    head = tree.kinds[node] if text is None else f"{tree.kinds[node]} {text}"
    return f"{head}‹{', '.join(children)}›" if children else head


def test_figure_1():
    tree = parse(case("figure1"))
    assert tree.prufer_code().tolist() == [0, 0, 3, 0, 5, 0, 7, 8, 8, 10, 12, 11, 10, 14]
    assert " ".join(prufer.encode(tree, "syntactic")) == (
        "MethodDeclaration MethodDeclaration FormalParameter MethodDeclaration FormalParameter "
        "MethodDeclaration ReturnStatement MethodInvocation MethodInvocation ClassCreator "
        "TypeArgument ReferenceType ClassCreator MethodInvocation"
    )
    assert tree.texts[0] == "public fireKiln throws IOException, InterruptedException"


def test_fields_are_javalangs_attributes():
    sources = ["(", "int f(int a) { return a + 1; }"]
    forest = prufer.parse_batch(sources, "java", parser="javalang", fields=True, on_error="report")
    assert forest[0].fields == [None]
    assert forest[1].fields == [
        *(None, "return_type", "parameters", "type", "body", "expression", "operandl", "operandr")
    ]


def test_the_shape_is_javalangs_own():
    tree, depths = parse(PLAIN), []
    for parent in tree.parents:
        depths.append(0 if parent < 0 else depths[parent] + 1)
    assert list(zip(tree.kinds, depths, strict=True)) == [
        (type(node).__name__, sum(isinstance(above, javalang.ast.Node) for above in path))
        for path, node in javalang.parse.parse(PLAIN)
    ]


@pytest.mark.parametrize("source", [PLAIN, MENDED], ids=["plain", "mended"])
def test_every_name_literal_and_operator_is_in_the_tree(source):
    def counted(text):
        implied = {"<", ">", "?", ":", "::", "->", "=", "&", "_"}
        tokenizer = javalang.tokenizer
        kinds = tokenizer.Identifier, tokenizer.Literal, tokenizer.Operator, tokenizer.BasicType
        tokens = tokenizer.tokenize(text + " ")
        return Counter(t.value for t in tokens if isinstance(t, kinds) and t.value not in implied)

    assert counted(" ".join(filter(None, parse(source).texts))) == counted(source)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("!(a > b)", "BinaryOperation !(>)‹MemberReference a, MemberReference b›"),
        ("(a) - 1", "BinaryOperation -‹MemberReference a, Literal 1›"),
        ("(int) - 1", "Cast‹BasicType int, Literal -1›"),
        ("(p & q) + 1", "BinaryOperation +‹BinaryOperation &‹MemberReference p, "),
        ("(P & Q) a", "Cast‹ReferenceType P, ReferenceType Q, MemberReference a›"),
        ("-(int) a", "Cast -()‹BasicType int, MemberReference a›"),
        (
            "((S) o).f(1)",
            "Cast‹ReferenceType S, MemberReference o, MethodInvocation .f‹Literal 1››",
        ),
        ("-(-(a.b++))", "MemberReference - -a.b++"),
        ("a.<T>f()", "MethodInvocation a.f‹TypeArgument‹ReferenceType T››"),
        ("a.B[].class", "ClassReference a.‹ReferenceType B[]›"),
        ("S[]::new", "MethodReference‹ReferenceType S[], MemberReference new›"),
        ("super::f", "MethodReference‹SuperMemberReference super, MemberReference f›"),
        ("(R) a::f", "Cast‹ReferenceType R, MethodReference‹"),
        ("(R) a -> {}", "Cast‹ReferenceType R, LambdaExpression {}‹MemberReference a››"),
        ("a > > > 1 > 2", "BinaryOperation >‹BinaryOperation >>>‹"),
        ("new int[1][]", "ArrayCreator [_][]‹BasicType int, Literal 1›"),
        (r"h\u0065at", "MemberReference heat"),
        (r'"\uD800\u0000\\u0041"', r'Literal "\uD800\u0000\\u0041"'),
    ],
)
def test_expressions(expression, expected):
    assert outline(parse(f"return {expression};"), 2).startswith(expected)


EXPRESSIONS = (
    "a | 1 | this | -X | --X | !X | X++ | X.a | X.a() | X.a(X) | X[X] | X - X | X = X | a(X) | a() "
    "| a(X, X) | (A) X | (A[]) X | X ? X : X | () -> X | a -> X | a -> {} | X::a | new A(X) "
    "| new A() | new A() {} | new A<>() | X.new A() | new A[X] | new A[X][] | new A[] {X} "
    "| X instanceof A | A.class | A[].class | super.a | super.a(X) | X.<A>a()"
)
STATEMENTS = (
    "a(); | ; | {X} | {X X} | l: X | break; | break l; | if (a) {X} | if (a) {X} else X "
    "| for (;;) X | for (a();;) X | for (;a();) X | for (;;a()) X | for (a(), a();;) X "
    "| for (a();a();) X | for (a();a();a()) X | for (A a;;) X | for (A a : a) X "
    "| try {X} finally {} | try {} finally {X} | try {X} finally {X} | try {X} catch (A a) {} "
    "| try {X} catch (final A a) {} | try {X} catch (A a) {} finally {} "
    "| switch (a) {case A: X} | switch (a) {default: X} | switch (a) {case A: default: X} "
    "| {class A {{X}}} | {class A {static {X}}} | {class A {{X X}}} | {class A {{X} {X}}} "
    "| {class A extends B {}} | {class A implements B {}} | {class A {void a();}} "
    "| {class A {void a() {}}} | {class A {void a(A... a) {}}} | {class A {void a(A[] a) {}}} "
    "| {@A A a;} | {@A({}) A a;} | {A a[], b;} | {A[] a, b;} | {A<?> a;} | {A<? super A> a;}"
)


@pytest.mark.parametrize(
    ("forms", "hole", "frame"), [(EXPRESSIONS, "(X)", "return X;"), (STATEMENTS, "X", "{X}")]
)
def test_different_programs_give_different_trees(forms, hole, frame):
    forms = forms.replace("X", hole).split(" | ")
    nested = {
        outer[: at.start()] + inner + outer[at.end() :]
        for outer, inner in product(forms, forms)
        for at in re.finditer("X", outer)
    }
    programs = sorted({frame.replace("X", form).replace("X", forms[0]) for form in nested})
    forest = prufer.parse_batch(programs, "java", parser="javalang")
    seen = {}
    for program, tree in zip(programs, forest, strict=True):
        assert seen.setdefault(tuple(prufer.encode(tree)), program) == program


REFUSED = {
    "final_pattern": (2, 31, False),
    "missing_semicolon": (2, 25, False),
    "nested_lambda_locals": (2, 392, False),
    "pretokenised": (1, 16, False),
    "record": (1, 1, True),
    "switch_expression": (2, 28, True),
    "text_block": (2, 26, True),
    "truncated": (1, 35, False),
    "unicode_escape_invalid": (2, 31, True),
}


@pytest.mark.parametrize("name", REFUSED)
def test_errors_are_located_and_name_the_parser_that_can(name):
    with pytest.raises(ParseError) as caught:
        parse(case(name))
    errors = [caught.value, *([] if name == "record" else functions(case(name)).errors[-1:])]
    assert {(e.line, e.column, HINT in e.cause) for e in errors} == {REFUSED[name]}
    assert functions(case(name)).errors
    assert not reads(case(name).decode())


@pytest.mark.parametrize("name", sorted({path.stem for path in CASES.glob("*.java")} - {*REFUSED}))
def test_a_function_alone_is_as_in_its_file(name):
    whole, found = parse(case(name), unit="file", spans=True), functions(case(name), spans=True)
    assert whole.kinds[0] == "CompilationUnit"
    assert prufer.decode(prufer.encode(whole)) == whole
    assert not any("Gives" in string for string in whole.strings)
    starts = [i for i, kind in enumerate(whole.kinds) if re.match("Method(?=D)|Construc", kind)]
    if name == "unicode_escape_identifier":
        assert (whole.texts[2], found.names, found.errors[0].line) == ("heat", [], 2)
        return
    for start, tree in zip(starts, found, strict=True):
        rows = slice(start, start + len(tree))
        assert (tree.kinds, tree.texts) == (whole.kinds[rows], whole.texts[rows])
        assert tree.spans.tolist() == whole.spans[rows].tolist()


def test_cases():
    assert "Cast" not in parse(case("and_as_cast")).kinds
    assert functions(case("annotated_varargs")).names == ["load", "heat"]
    assert parse(case("bare_constructor")).kinds[0] == "ConstructorDeclaration"
    assert parse(case("bom")) == parse(case("crlf")) == parse(case("cr_only"))
    assert {".indexOf", "marker"} <= {*parse(case("call_on_cast")).texts}
    assert functions(case("cr_only")).lines == [(3, 3)]
    assert {"!lit", "n++"} <= {*parse(case("inner_prefix_in_parens")).texts}
    assert "café" in parse(case("latin1")).texts
    assert parse(case("long_concat")).kinds.count("Literal") == 1500
    assert "public static final synchronized heat" in parse(case("modifier_order")).texts
    assert len({*map(outline, functions(case("named_nodes_only")))}) == 2
    assert parse(case("two_members")).kinds.count("MethodDeclaration") == 2


def test_a_function_that_is_too_new_costs_itself_alone():
    found = functions(case("record"))
    assert found.names == ["twice"]
    assert [(error.line, HINT in error.cause) for error in found.errors] == [(3, True)]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("class A { record P(int x) {} }", "column 11: a record is newer"),
        ("int f() {} }", "column 12: expected type, found '}'"),
        ('s = "窯\n";', "column 5: this literal is not closed"),
        (r"\u0061 = 'é' # 1;", "column 14: '#' is not a token"),
        ("f(); /* more", "column 6: this comment is not closed"),
        ("void f() { @A( }", "column 16: expected expression"),
        ("a = int.max;", "column 5: expected identifier"),
        ("a = new int;", r"column 12: expected '\['"),
        ("void f(int... a, int b) {}", r"column 16: expected '\)'"),
    ],
)
def test_messages(source, message):
    with pytest.raises(ParseError, match=f"line 1, {message}"):
        parse(source)


def test_units():
    method = "int f() { return 1; }"
    assert parse(method) == parse(method + ";", unit="function")
    assert outline(parse(method, unit="file")) == f"CompilationUnit‹{outline(parse(method))}›"
    assert parse("int a = 1; a++;").kinds[:2] == ["CompilationUnit", "LocalVariableDeclaration"]
    assert outline(parse("// nothing", spans=True)) == "CompilationUnit"
    with pytest.raises(ParseError, match="not one function"):
        parse(method * 2, unit="function")


def test_spans_count_the_characters_as_given():
    method = '@A\r\n String größe(int... n) { return "窯🔥\\u0041}" + \\u0073.trim(); }'
    source = f"\ufeffclass Ä {{\r\n /** Doc. */ {method} int g; }}"
    tree = functions(source, spans=True)[0]
    assert [source[start:end] for start, end in tree.spans] == [
        *(method, "@A", "String", "int... n", "int...", method[30:-2], method[37:-3]),
        *('"窯🔥\\u0041}"', "\\u0073.trim()"),
    ]
    assert parse(source, spans=True).spans[0].tolist() == [1, len(source)]


@pytest.mark.parametrize("source", [PLAIN, MENDED], ids=["plain", "mended"])
def test_every_span_lies_in_its_parents(source):
    tree = parse(source, spans=True)
    for (start, end), parent in zip(tree.spans[1:], tree.parents[1:], strict=True):
        assert tree.spans[parent, 0] <= start < end <= tree.spans[parent, 1]


def test_placeholders_make_published_and_raw_code_alike():
    form = "int f() { switch (g({0}, {1})) { case {0}: return !{2} ? -{0} : {1}.length(); } }"

    def tree(*literals):
        return parse(re.sub(r"{(\d)}", lambda m: literals[int(m[1])], form), placeholders=True)

    raw = tree("1.5", '"a"', "true")
    assert raw == tree("_NUM", "_STR", "_BOOL") == tree("0xF", "'c'", "false")
    pairs = {pair for pair in zip(raw.kinds, raw.texts, strict=True) if pair[0][0] == "<"}
    assert pairs == {
        *(("<NUM>", "<NUM>"), ("<STR>", "<STR>"), ("<BOOL>", "!<BOOL>"), ("<NUM>", "-<NUM>"))
    }
    assert parse("int _NUM = null;", placeholders=True) == parse("int _NUM = null;")


@pytest.mark.parametrize("placeholders", [False, True])
def test_columns_are_tree_sitters(placeholders):
    sources = [PLAIN, MENDED, "int f() { return g(_NUM).h(_STR); };", "f(", "a >>= 1; b();"]
    options = {"columns": ["tokens", "api"], "placeholders": placeholders, "on_error": "report"}
    ours = prufer.parse_batch(sources, "java", parser="javalang", spans=True, **options)
    theirs = prufer.parse_batch(sources, "java", **options)
    assert [*ours.errors] == [*theirs.errors] == [3]
    assert ours[3].kinds == ["ERROR"]
    for column in ("tokens", "api"):
        assert ours.column(column) == theirs.column(column)


NESTINGS = [
    ("a = ", "(", "a", ")", ";"),
    ("a = ", "(A) ", "a", "", ";"),
    ("a = ", "a ? a : ", "a", "", ";"),
    ("a = ", "a.f(a || a && -", "a", ")", ";"),
    ("a = ", "a -> ", "a", "", ";"),
    ("a = ", "f().new A() { A f() { return ", "a", "; } }", ";"),
    ("A a = ", "{", "", "}", ";"),
    ("", "A<", "A", ">", " a;"),
    ("", "@A({", "", "})", " A a;"),
    ("", "if (a) ; else ", ";", "", ""),
    ("", "class A { <T> T f() {", "", "}}", ""),
    ("", "interface A { @interface B { enum C { ; ", "", "}}}", ""),
]


def nested(nesting, depth):
    head, opener, middle, closer, tail = nesting
    return head + opener * depth + middle + closer * depth + tail


@pytest.mark.parametrize("nesting", NESTINGS, ids=[nesting[1] for nesting in NESTINGS])
def test_deep_input_gives_a_tree(nesting):
    assert len(parse(nested(nesting, 500))) > 3


def test_deeper_input_is_refused_even_on_a_small_stack():
    def refused(nesting):
        with pytest.raises(LimitError, match="nested too deeply"):
            parse(nested(nesting, 11_000))

    usual = threading.stack_size(512 * 1024)  # that of a thread on macOS
    try:
        with ThreadPoolExecutor(1) as pool:
            list(pool.map(refused, NESTINGS))
    finally:
        threading.stack_size(usual)


def test_threads_do_not_disturb_each_other():
    limit, sources = sys.getrecursionlimit(), [nested(nesting, 200) for nesting in NESTINGS]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parse, sources)) == list(map(parse, sources))
    assert sys.getrecursionlimit() == limit


@pytest.mark.parametrize("depth", [0, 100])
def test_the_time_limit_holds_at_any_depth(depth):
    source = nested(("a = ", "(", "a" + " + a" * 50_000, ")", ";"), depth)
    with pytest.raises(LimitError, match="timeout"):
        parse(source, timeout=0.1)


WORDS = re.findall(r"\w+|\S", MENDED + PLAIN.partition("synchronized int")[2])


@given(st.sampled_from([PLAIN, MENDED]), st.data())
def test_damaged_code_gives_a_tree_or_a_parse_error(source, data):
    start = data.draw(st.integers(0, len(source)))
    end = start + data.draw(st.sampled_from([0, 1, 5, len(source)]))
    source = source[:start] + data.draw(st.sampled_from(WORDS)) + source[end:]
    if reads(source):
        assert parse(source, spans=True).kinds[0] == "CompilationUnit"
    else:
        with pytest.raises(ParseError):
            parse(source)


def test_javalang_itself_is_left_as_it_was():
    parse(MENDED)
    with pytest.raises(javalang.parser.JavaSyntaxError):
        javalang.parse.parse_expression("f(String[]::new)")
