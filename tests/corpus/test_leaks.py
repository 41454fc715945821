"""No field of a row but its summary holds the doc, and `--target name` hides the name alone."""

import json

import pytest

import prufer
from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.stripping import masked, without_docs
from prufer.adapters.source import Source
from prufer.corpus import Recipe, build_dataset, source_rows
from prufer.languages import LANGUAGES

SUMMARY = "Raises the marmalade heat by one step."
PYTHON = "def f(x):\n    return x"

# Each gives the published code, with DOC for the summary, and what is to be left of it.
CLEAN = [
    ("java", "/** DOC */\n@A\nint f() { return 1; }", "@A\nint f() { return 1; }"),
    ("java", "  // DOC\n  // More.\n  Kiln() {}", "Kiln() {}"),
    ("java", "@A\n/** DOC */\nint f() { /* kept */ }", "@A\nint f() { /* kept */ }"),
    ("java", "@A/** DOC */int f() {}", "@A int f() {}"),
    ("java", "int f() {\n  // DOC\n  g(); // kept\n}", "int f() {\n  g(); // kept\n}"),
    ("javascript", "/** DOC */ export const f = () => 1", "export const f = () => 1"),
    ("typescript", "/** DOC */\n@a()\nf(): void {}", "@a()\nf(): void {}"),
    ("go", "// DOC\n//\n//go:noinline\nfunc f() {}", "func f() {}"),
    ("go", "package a\n\n// DOC\nfunc f() {}", "package a\nfunc f() {}"),
    ("ruby", "# DOC\ndef f; end", "def f; end"),
    ("ruby", "=begin\nDOC\n=end\ndef f; end", "def f; end"),
    ("ruby", "def f\n  # Raises the marmalade\n  # heat by one step\n  1\nend", "def f\n  1\nend"),
    ("php", "/** DOC */\npublic function f() {}", "public function f() {}"),
    ("php", "<?php\n/** DOC */\nfunction f() {}", "<?php\nfunction f() {}"),
    ("php", "#[A]\n/** DOC */\nfunction f() {}", "#[A]\nfunction f() {}"),
    ("c", "/* DOC */\nint f(void) {}", "int f(void) {}"),
    ("cpp", "int f() {} ///< DOC", "int f() {}"),
    ("csharp", "/// <summary>\n/// DOC\n/// </summary>\nvoid F() {}", "void F() {}"),
    ("kotlin", "/** DOC */\n@A\nfun f() = 1", "@A\nfun f() = 1"),
    ("rust", '// DOC\n#[doc = "DOC"]\nfn f() {}', "fn f() {}"),
    ("python", 'def f(x):\n    f"""DOC {x}"""\n    return x', PYTHON),
    ("python", 'def f(x):\n    """DOC %s""" % x\n    return x', PYTHON),
    ("python", 'def f(x):\n    """DOC {}""".format(x).strip()\n    return x', PYTHON),
    ("python", 'def f(x):\n    (b"DOC"\n     + x)\n    return x', PYTHON),
    ("python", '"""DOC"""\ndef f(x):\n    return x', PYTHON),
    ("python", '  # DOC\n  "DOC"\n  def f(x):\n      # DOC\n      return x', PYTHON),
    ("python", 'def f(x):\n    g()\n    """DOC"""', "def f(x):\n    g()\n    pass"),
    ("python", 'def f(x):\n    g()\n    "kept"', 'def f(x):\n    g()\n    "kept"'),
    ("python", 'def f(x): raise E("DOC")', f'def f(x): raise E("{SUMMARY}")'),
]
DAMAGED = [
    ("python", 'def f(x):\n    """DOC"""\n    return x + / 1'),
    ("python", "def f(x:\n    'DOC'\n    return x"),
    ("python", 'def f(x)\n    """DOC\n\n    More.\n    """\n    return x'),
    ("python", 'def f(x): """DOC"""; return (x'),
    ("python", '@a\n"""DOC"""\ndef f(x): return x'),
    ("python", 'def f(x):\n    """DOC'),
    ("java", "/** DOC */ int f( { return 1 + ; }"),
    ("php", "#[A]\n/** DOC */\nfunction f( {}"),
    ("rust", '/// DOC\n#[doc = "DOC"]\nfn f() { 1 + }'),
]


def stripped(code, language, summary):
    source = Source(code.replace("DOC", SUMMARY), ParseSettings())
    return without_docs(source, LANGUAGES[language], ParseSettings(), summary)


@pytest.mark.parametrize(("language", "code", "expected"), CLEAN)
def test_published_code_loses_its_doc_alone(language, code, expected):
    assert stripped(code, language, SUMMARY) == expected


@pytest.mark.parametrize(("language", "code"), DAMAGED)
def test_damaged_code_loses_its_doc_even_if_the_summary_is_worded_otherwise(language, code):
    left = stripped(code, language, "Stokes.")
    assert "marmalade" not in left and "f(" in left


def test_no_field_of_a_published_row_holds_the_doc(tmp_path):
    cases = [case[:2] for case in CLEAN[:-1]] + DAMAGED
    rows = [
        {"language": language, "code": code.replace("DOC", SUMMARY), "docstring": SUMMARY}
        for language, code in cases
    ]
    (tmp_path / "train.jsonl").write_text("\n".join(map(json.dumps, rows)))
    dataset = build_dataset(
        tmp_path / "train.jsonl", tmp_path / "out", recipe=Recipe(keep_errors=True), workers=1
    )
    assert set(dataset.manifest["skipped"]) <= {"duplicate"}
    assert "marmalade" not in str(dataset.read("train").drop_columns("summary").to_pylist())


@pytest.mark.parametrize(
    ("language", "name", "code"),
    [
        ("javascript", "get", "get X() { return this.a.X('X'); } // X"),
        ("typescript", "set", "set X(a) { this.X = a; }"),
        ("javascript", "async", "async X() { return é.X(); }"),
        ("javascript", "delete", "X(a) { delete a.b; this.X(a); }"),
        ("javascript", "catch", "X(a) { try {} catch { a.X(); } }"),
        ("javascript", "null", "X() { return null; }"),
        ("javascript", "identifier", "function X(a) { return X(a); }"),
        ("typescript", "string", "function X(a: string) { return X(a); }"),
        ("ruby", "end", "def X\n  a.X\nend"),
        ("php", "list", "function X() { list($a) = $this->X($X); }"),
        ("python", "match", "def X(a):\n    match a:\n        case 1: X(a)"),
        ("python", "f", "def X(a): return f'{X(a)} X'"),
        ("rust", "default", "fn X() -> A { vec![B::X()] }"),
        ("java", "record", "void X() { record A() {} X(); }"),
    ],
)
def test_masking_spares_the_syntax(language, name, code):
    hidden = masked(code.replace("X", name), name, "X", LANGUAGES[language], ParseSettings())
    assert hidden == code
    assert len(prufer.parse(hidden, language, unit="function")) > 1


def test_a_setter_is_masked_without_its_sign():
    code = masked("def heat=(a) @heat = a end", "heat=", "X", LANGUAGES["ruby"], ParseSettings())
    assert code == "def X=(a) @X = a end"


SOURCES = {
    "A.java": "record A(int a) { /** Is. */ A { g(); } /** Is. */ <T> void b(T t) { h(t); } }",
    "a.go": "package a\n// Is.\nfunc (k K) A() { g() }\n// Is.\nvar B = func() { h() }",
    "a.php": "<?php class A { /** Is. */ function a() { g(); } /** Is. */ static function b() {} }",
    "A.cs": "class A { /** Is. */ A() { /** Is. */ int B() => g(); } /** Is. */ int C => h(); }",
    "a.rs": "impl A { /** Is. */ #[inline] fn a(&self) { g!() } }",
}


def test_columns_from_a_files_tree_are_those_of_the_code(tmp_path):
    for name, source in SOURCES.items():
        (tmp_path / name).write_text(source)
    dataset = build_dataset([], tmp_path / "out", splits={"train": tmp_path}, workers=1)
    rows = dataset.read("train").to_pylist()
    assert len(rows) == 10
    for row in rows:
        alone = source_rows([row["code"]], row["language"], Recipe(), dataset.columns)
        assert alone.to_pylist()[0].items() <= row.items()
