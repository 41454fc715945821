"""What each language's rules mend, and what they must leave refused."""

import pytest

import prufer
from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import functions_in
from prufer.adapters.source import Source
from prufer.languages import LANGUAGES

# Each source is one function named f, from its first character to its last.
C_AND_CPP = [
    "API void f(int a) { g(a); }",
    "static int __init __must_check f(char __user *p, int a __unused) __acquires(p) { }",
    "EXPORT BOOL WINAPI f(IN HANDLE a, OUT int *b) { }",
    'DEPRECATED("use g")\nAPI Pot *f(void) { }',
    "PUBLIC(const char *, 1) f(void) { }",
    "local void f(int a) { }",
    'void f(void) { g(BAD_CAST "a", BAD_CAST b); p = TO_POT q; return offsetof(Pot, a.b[1]); }',
    "static void printflike(1, 2) f(const char *format, ...) { }",
    "void f(void) { list_for_each_entry(p, &a->b, link) { g(p); } with_lock(&m, 1) { g(); } }",
    "void f(void) { FOREACH(p, a->b)\n if (p) g(); }",
    "void f(void) { if (a)\n TRACE(a, b)\n else g(); BEGIN_THREADS\n return; }",
    "void f(void) { p = va_arg(list, const char *); q = entry(p, struct pot, link); }",
    "void f(void) { assert_int(a, ==, 1); THROWS({ g(); }, Error); CHECK(, a); }",
    'void f(void) { printf("%" PRId64 " of " NAME(a) "\\n", a); }',
    "void f(void) { switch (a) { case 1 ... 3: goto *p; } __typeof__(a->b) c = 1; }",
    "int f(int a) {\n#if A\n if (a) {\n#elif B\n while (a) {\n#else\n {\n#endif\n a--; }\n}",
    "int f(int a) {\n if (a) {\n#ifdef A\n g(); }\n#else\n h(); }\n#endif\n return 1;\n}",
    "int f(int a) {\n if (a) {\n#ifdef A\n g(); }\n#endif\n#ifndef A\n h(); }\n#endif\n}",
    "int f(int a) {\n if (a\n#ifdef A\n && b\n#endif\n ) g();\n#if B\n else h();\n#endif\n}",
    "int f(void) {\n int a[] = {\n#ifdef A\n 1,\n#else\n 2,\n#endif\n 3 };\n}",
    "int f(void) {\n#if 0\n this is no code\n#endif\n return 1;\n}",
    "#ifdef WIDE\nint f(long a) {\n#else\nint f(int a) {\n#endif\n return a;\n}",
]
MENDED = [
    *((language, source) for language in ("c", "cpp") for source in C_AND_CPP),
    ("c", "char *f(a, b)\n char *a; /* text */\n int b;\n{ return a + b; }"),
    ("c", "static struct pot **\nf(a) Shelf a; { }"),
    ("c", "DEFINE_FUNCTION(RESULT, f)(HANDLE a, SIZE b) { }"),
    ("c", "int f ARGUMENTS((a, b), int a, char *b) { }"),
    ("c", "int EXPORT f(a, b)\n Byte FAR *a;\n int b;\n{ }"),
    ("cpp", "int f(Plan plan = {}, Size = {1, 2}, Pot* = nullptr) { }"),
    ("cpp", "int f(K* k, K& r) { k->*dial = r.*dial; return (k->*method)(1); }"),
    ("cpp", "void f() const LOCKS(a) EXCLUDES(!b) { emit a->done(); Q_UNUSED(a) return; }"),
    ("cpp", "void f() { p = new const Pot*[n]; a.operator=(b); TRY { g(); } CATCH(...) { } }"),
    ("cpp", "template <class T, ENABLE_IF(!is<T>::value)>\nNODISCARD INLINE T f(T a) { }"),
    ("go", "func f(a int) *int { _ = new([]int); return new(a + 1) }"),
    ("java", r"int f(int a) { a \u002b= 1; r\u0065turn a; }"),
    ("javascript", 'function f() { return <a href="?a&b=1">R&D &amp; {a && b} & c</a>; }'),
    ("python", "def f[T: int = str, *Ts = *tuple[int], **P = [int]](a=1): pass"),
    ("python", "def f(a):\n    yield *[a], a\n    return a, *(b for b in a)"),
    ("ruby", 'def f(a) = puts "heat #{a}"'),
    ("ruby", 'def f = raise Error,\n  "cold"'),
    ("rust", 'fn f() { unsafe extern "C" { pub safe fn g(a: [u8; 2]); safe static A: u8; } }'),
    ("tsx", "function f(a: A) { return <b>{a} & more</b>; }"),
    ("typescript", "function f() { interface A<in T, out U, in out V> {} }"),
    ("typescript", 'function f(a: import("m").A[], b: keyof import("m").B<C>) { }'),
]


def functions(source, language):
    settings = ParseSettings()
    document = Document.read(Source(source, settings), LANGUAGES[language], settings)
    return [(f.name, document.data[slice(*f.span)].decode()) for f in functions_in(document)]


@pytest.mark.parametrize(("language", "code"), MENDED)
def test_a_mended_function_is_whole_and_the_same_alone(language, code):
    frame = {"java": "class A {\n%s\n}", "go": "package a\n\n%s\n"}.get(language, "\n%s\n")
    source = frame % code
    assert functions(source, language) == [("f", code)]
    [tree] = prufer.parse_functions(source, language, spans=True)
    assert tree == prufer.parse(code, language)
    for text, (start, end) in zip(tree.texts, tree.spans, strict=True):
        assert text in (None, source[start:end])
    assert prufer.parse(source, language, concrete=True).to_text() == source


@pytest.mark.parametrize(
    ("language", "source", "names"),
    [
        ("cpp", "class API K { public: int f() { return 1; } };", "f"),
        ("cpp", "struct API ALIGN(8) K final : B<int> { K() {} int f() { } };", "K f"),
        ("cpp", "class API K\n#ifndef BARE\n : public B\n#endif\n{ K() : a(1) {} };", "K"),
        (
            "cpp",
            "class K {\n Q_OBJECT\n Q_PROPERTY(int a READ a)\npublic slots:\n void f() {} };",
            "f",
        ),
        ("cpp", "class K { void f() {}; int* g() const { }; void (*h)() {}; };", "f g"),
        ("cpp", "class URL { API ~URL() {} API URL(int a) : b(a) {} };", "~URL URL"),
        ("cpp", "BEGIN_NAMESPACE\n\nnamespace a VISIBLE { int f() {} }\nEND_NAMESPACE", "f"),
        ("cpp", 'TEST_CASE("a", "[b]") { SECTION("c") { g(); } }\nint f() {}', "f"),
        ("c", "DECLARE(A)\nDECLARE(B)\n\nstatic void f(void) { }", "f"),
        ("c", "DECLARE(A)\nDECLARE(B)\n\ntypedef struct s { int a; } S;", ""),
        ("c", "enum PACKED e { KEY(a), KEY(b) };\nstruct { int a; } PACKED s;\nint f() {}", "f"),
        ("c", '#ifdef __cplusplus\nextern "C" {\n#endif\nAPI int f() {}\n#if A\n}\n#endif\n', "f"),
        ("c", "#if __has_include(<a.h>)\nint f() {}\n#else\nint g() {}\n#endif\n", "f g"),
    ],
)
def test_macros_lose_no_function_and_add_none(language, source, names):
    found = prufer.parse_functions(source, language)
    assert found.names == names.split()
    codes = [code for _, code in functions(source, language)]
    assert list(found) == [prufer.parse(code, language) for code in codes]


@pytest.mark.parametrize(
    ("language", "source"),
    [
        *(
            (language, f"API int f() {{ {body} }}")
            for language in ("c", "cpp")
            for body in [
                "g(1)\n return 2;",
                "iterate(a)\n return 2;",
                "int a b;",
                "int a\n int b;",
                "FILE *a\n int b;",
                "a = MAX\n b = 2;",
                "return MAX(1, 2)\n",
                "return MAX(1 +, 2);",
                "int a MAX_SIZE;",
                "g(a,, b);",
                "g(a, +);",
                "a * = 2;",
                "if (a) { g();",
                "\n#if A\n return 1;",
            ]
        ),
        ("c", "int a\nint f() {}"),
        ("cpp", "void f() { CHECK(g() b); }"),
        ("cpp", "class K { void f()\n void g(); };"),
        ("go", "func f() { _ = new(1 +) }"),
        ("javascript", "a = <b/> & ;"),
        ("python", "def f[T = ](a): pass"),
        ("ruby", "def f = puts 1 2"),
        ("rust", "safe fn f() {}"),
    ],
)
def test_invalid_code_is_still_refused(language, source):
    with pytest.raises(prufer.ParseError):
        prufer.parse(source, language)


@pytest.mark.parametrize(
    ("language", "template", "one", "other"),
    [
        ("c", "%s void f(void) { }", "API", "HIDDEN"),
        ("c", "char %sf(a) int a; { }", "*", "**"),
        ("c", "void f(void) { check(a, %s, b); }", "==", "!="),
        ("c", "int f() {\n#if A\n if (a) {\n#else\n if (%s) {\n#endif\n }\n}", "b", "c"),
        ("cpp", "int f(A a = %s) { }", "{}", "{1}"),
        ("cpp", "int f() { return a%sb; }", "->*", "->"),
        ("javascript", "a = <b>c %s d</b>", "&", "|"),
        ("python", "def f[T %s int](): pass", "=", ":"),
        ("python", "a = b, %s[c]", "*", ""),
        ("typescript", "interface A<%s T> {}", "in", "out"),
    ],
)
def test_what_is_masked_still_tells_programs_apart(language, template, one, other):
    assert prufer.parse(template % one, language) != prufer.parse(template % other, language)


def test_a_branch_with_a_function_is_never_hidden():
    source = "#if A\nint g(int a) {\n#else\nint h() { }\nint g(long a) {\n#endif\n return 1; }"
    found = prufer.parse_functions(source, "c", on_error="report")
    assert "h" in found.names
    assert found.errors
