from dataclasses import replace

import pytest

from prufer import LimitError, OptionError
from prufer.adapters.settings import ParseSettings
from prufer.adapters.source import Source
from prufer.languages import find_language
from prufer.languages.habits import Habits
from prufer.names.declared_types import kind_of
from prufer.names.fields import find_fields


def fields(text, language):
    return find_fields(Source(text, ParseSettings()), find_language(language), ParseSettings())[0]


def typed(text, language):
    return {field.name: field.type for field in fields(text, language)}


def test_java():
    source = """
    class A {
        @Tag private static final int a = 1, b[];
        Object c = new Object() { long d; };
        record R(int e, String... f) {}
        interface I { int G = 1; }
        enum E { X; boolean h; }
        void method(int parameter) { int local; }
    }"""
    assert [(f.owner, f.name, f.type) for f in fields(source, "java")] == [
        ("A", "a", "int"),
        ("A", "b", "int[]"),
        ("A", "c", "Object"),
        ("", "d", "long"),
        ("R", "e", "int"),
        ("R", "f", "String..."),
        ("I", "G", "int"),
        ("E", "h", "boolean"),
    ]


def test_cpp():
    source = """
    template <class T> class A {
        int a, *b, c[3], d : 2, &e;
        void (*f)(int);
        int A::*g;
        T* h = nullptr;
        std::atomic<bool> i{false};
        struct { int j; } k;
        int method(int parameter) { int local; }
        int* pointer();
        virtual void pure() = 0;
        A& operator=(const A&);
    };"""
    assert typed(source, "cpp") == {
        **{"a": "int", "b": "int*", "c": "int[3]", "d": "int", "e": "int&", "f": "void(*)(int)"},
        **{"g": "int*", "h": "T*", "i": "std::atomic<bool>", "j": "int", "k": "struct"},
    }


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("c", "typedef struct { _Bool a; char *b, c[2]; } T;", "a:_Bool b:char* c:char[2]"),
        ("csharp", "class A { bool a; int P {get;} } record R(int? C);", "a:bool P:int C:int?"),
        ("go", "package p\ntype T struct { a, B int; io.Reader; c []T }", "a:int B:int c:[]T"),
        ("rust", "struct S { pub a: bool } enum E { V { b: Vec<u8> } }", "a:bool b:Vec<u8>"),
        (
            "typescript",
            "class A { a = false; #b: T[]; constructor(private c: T, no: T) {} }"
            "interface I { d?: number; run(): void }",
            "a:boolean #b:T[] c:T d:number",
        ),
        ("tsx", "type P = { a: string }; const x = <b>{1}</b>;", "a:string"),
    ],
)
def test_other_languages(language, source, expected):
    assert typed(source, language) == dict(pair.split(":") for pair in expected.split())


@pytest.mark.parametrize(
    "template",
    [
        "BEGIN_NAMESPACE(x)\nclass A { %s };\nEND_NAMESPACE",
        "class DLL_EXPORT A : public B { %s };",
        "class DLL_EXPORT(2) Outer::A final { %s };",
        'extern "C" { struct A { %s }; }',
        "class A {\n Q_OBJECT\n Q_PROPERTY(int x READ x)\n %s };",
        "class A {\npublic slots:\n void f();\nsignals:\n %s };",
        "class A {\n DECLARE_THING(A)\n %s };",
        "class A { DEPRECATED %s };",
        "class A {\n attribute_deprecated\n %s };",
        "class A { void f() OVERRIDE; %s };",
        "class A { void f() { FOR_EACH(int x in xs) { TRY { g(class) } CATCH } } %s };",
        "void f() {\n#if X\n if (a) {\n#else\n if (b) {\n#endif\n }\n}\nclass A { %s };",
        "#define OPEN(x) struct x { \\\n int no;\nclass A { %s };",
        'const char* s = R"(struct No { int no; ")"; /* { */ class A { %s };',
    ],
)
def test_macros_lose_no_field_and_add_none(template):
    source = template % "bool first; HANDLE second GUARDED_BY(lock);\nBOOL\n third;"
    assert typed(source, "cpp") == {"first": "bool", "second": "HANDLE", "third": "BOOL"}


def test_a_section_after_a_macro_is_no_bit_field():
    source = "class A {\n Q_OBJECT\n\npublic:\n A();\n char a[/* any */];\n};"
    assert typed(source, "cpp") == {"a": "char[ ]"}


def test_a_method_without_its_class_keeps_its_places():
    (field,) = fields("constructor() {\n this.open = true }\nstatic async *f() {}", "javascript")
    assert (field.owner, field.name, field.line, field.column) == ("", "open", 2, 7)


def test_both_branches_of_a_conditional_count():
    source = "struct A {\n#ifdef X\n int a;\n#else\n long b;\n#endif\n};"
    assert typed(source, "c") == {"a": "int", "b": "long"}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("language", ["java", "cpp"])
def test_places_count_characters(newline, language):
    source = f"\ufeffclass A {{ // é{newline} /* 🔥 */ int größe, heat;{newline}}};"
    assert [(f.name, f.line, f.column) for f in fields(source, language)] == [
        ("größe", 2, 14),
        ("heat", 2, 21),
    ]


def test_a_syntax_error_is_reported_and_costs_no_other_field():
    source = Source("class A { int a; void f() { g( } int b; }", ParseSettings())
    found, parsed = find_fields(source, find_language("java"), ParseSettings())
    assert ([field.name for field in found], parsed) == (["a", "b"], False)


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("c", "typedef void (*doer)(int); struct A { doer x; };"),
        ("cpp", "using Doer = std::function<void()>; struct A { Doer x; };"),
        ("csharp", "delegate void Doer(); class A { Doer x; }"),
        ("go", "package p\ntype Doer func()\ntype A struct { x Doer }"),
        ("rust", "type Doer = fn(); struct A { x: Doer }"),
        ("typescript", "type Doer = () => void; class A { x: Doer }"),
    ],
)
def test_aliases_in_the_file_are_followed(language, source):
    assert [field.kind for field in fields(source, language)] == ["callable"]


@pytest.mark.parametrize(
    ("kind", "types"),
    [
        ("boolean", "bool;Boolean;java.lang.Boolean;AtomicBoolean;std::atomic<bool>;atomic.Bool"),
        ("boolean", "bool?;Option<bool>;boolean | undefined;gboolean;BOOL;@Nullable Boolean"),
        ("collection", "boolean[];List<Boolean>;std::vector<bool>;[]string;map[string]int;Vec<u8>"),
        ("callable", "Runnable;Supplier<Boolean>;Func<int, bool>;() => boolean;Box<dyn Fn()>"),
        ("integer", "int;unsigned long;size_t;uint32_t;u8;AtomicLong"),
        ("other", "Node*;double;Point;Builder"),
    ],
)
def test_kinds(kind, types):
    assert {kind_of(declared) for declared in types.split(";")} == {kind}


def test_the_names_of_one_declaration_share_its_type():
    names = [f"a{i}" for i in range(20_000)]
    source = f"package p\ntype T struct {{ {', '.join(names)} bool }}"
    assert typed(source, "go") == dict.fromkeys(names, "bool")


def test_nesting_has_a_limit():
    def nested(depth):
        return fields("class A { int a; " * depth + "}" * depth + "class B {}", "java")

    assert len(nested(1000)) == 1000
    with pytest.raises(LimitError, match="1,000 deep"):
        nested(1001)


def test_a_language_without_a_query_is_refused():
    with pytest.raises(OptionError, match="not in mine"):
        fields("x = 1", replace(find_language("python"), name="mine", habits=Habits()))
