import argparse
import ast
import textwrap
from pathlib import Path

import pytest

import prufer
from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.docs import doc_comment
from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import functions_in
from prufer.adapters.sitter.stripping import code_of, without_docs
from prufer.adapters.source import Source
from prufer.corpus.summaries import summary_of
from prufer.languages import LANGUAGES

CASES = Path(__file__).parents[1] / "cases"


def each(read, source, language):
    document = Document.read(Source(source, ParseSettings()), LANGUAGES[language], ParseSettings())
    return [read(document, function) for function in functions_in(document)]


def summaries(source, language):
    convention = LANGUAGES[language].docs
    return [doc and summary_of(doc, convention) for doc in each(doc_comment, source, language)]


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("crlf", ["Gives the heat."]),
        ("doc_abbreviation", ["Gives a level, e.g. 3.5 for stoneware."]),
        ("doc_after_annotation", [None]),
        ("doc_empty", [None]),
        ("doc_inherit", [None]),
        ("doc_inline_tags", ["Gives Map<K, V> heat of a firing."]),
        ("doc_leak", ["Gives the heat."]),
        ("overloads", ["Fires once.", "Fires many times."]),
        ("record", ["Checks the tint.", "Doubles the tint."]),
    ],
)
def test_cases(case, expected):
    assert summaries((CASES / f"{case}.java").read_bytes(), "java") == expected


DOCUMENTED = [
    ("java", "/** Fires. */ Kiln() {}"),
    ("java", "class A { /** Old. */ /** Fires. */ // a\n\n/* b */\n@B void f() {} }"),
    ("java", "class A { int a; /** Fires. */\nvoid f() {} }"),
    ("java", "class A {\n/// Fires.\n/// More.\nvoid f() {} }"),
    ("python", "@a\nasync def f():\n    # More.\n    r'''Fires.'''"),
    ("python", "def f(): ('Fi' 'res\\x2e\\nMore.'); return"),
    ("javascript", "/** Fires. */\n// eslint-disable-next-line\nexport const f = () => 1"),
    ("javascript", "/** Fires. */\n\nexports.f =\n  function () {}"),
    ("javascript", "/** Old. */\nconst a = {\n  /** Fires. */\n  f: () => 1 }"),
    ("javascript", "/** Old. */\nconst a = 1,\n  /** Fires. */\n  f = () => 1"),
    ("javascript", "/** Fires. */\nexport default function () {}"),
    ("javascript", "/**********\n * Fires.\n *********/\nfunction f() {}"),
    ("typescript", "class A {\n/** Fires. */\n@a()\n@b\nf(): void {} }"),
    ("tsx", "/** Fires. */\nconst F = () => <a />"),
    ("go", "package a\n// Old.\n\n// Fires.\n//\n//go:noinline\nfunc f() {}"),
    ("go", "package a\nvar a = 1 // Old.\n// Fires.\nfunc f() {}"),
    ("go", "package a\nvar a = `\n// Old.\n// Old.`\n// Fires.\nfunc f() {}"),
    ("go", "package a\n/* Fires. */\nfunc f() {}"),
    ("ruby", "class A\n  # rubocop:disable A\n  # Fires.\n  private def f; end\nend"),
    ("ruby", "#!/bin/ruby\n# frozen_string_literal: true\n# Fires.\ndef self.f; end"),
    ("ruby", "##\n# Fires.\n\ndef f; end"),
    ("ruby", "=begin\nFires.\n=end\ndef f; end"),
    ("php", "<?php /** Fires. */\nfunction f() {}"),
    ("php", "<?php class A {\n/** Fires. */\n#[B]\npublic function f() {} }"),
    ("c", "/*! Fires. */\nstatic int f(void) {}"),
    ("cpp", "/// @{\n/// Fires.\n// NOLINT\ntemplate <class T>\nvoid f() {}"),
    ("cpp", '//! Fires.\nextern "C"\nvoid f() {}'),
    ("csharp", "class A {\n/// <summary>\n/// Fires.\n/// </summary>\n[B]\nvoid F() {} }"),
    ("rust", "/// Fires.\n\n/// More.\n#[inline]\n/// More.\nfn f() {}"),
    ("rust", '#[inline]\n#[doc = "Fires.\\nMore."]\nfn f() {}'),
    ("rust", '#[doc = r#"Fires."#] fn f() {}'),
    ("c", "/* Fires. */\nint f(void) {}"),
    ("c", "/* {{{ Fires. */\n// TODO: more\nKILN_API void f(int *a) {}"),
    ("tsx", "/** Fires. */\nexport const F = forwardRef<A, B>((a, b) => <a />);"),
    ("rust", "a! {\n/// Fires.\n#[inline]\n/// More.\npub fn f() {}\n}"),
    ("kotlin", "/** Fires. */\n// a\n@B\nfun f() {}"),
    ("kotlin", "class A {\n@B\n/** Fires. */\nfun f() {}\n}"),
    ("go", "package a\n// Fires.\nvar F = func() {}"),
    ("csharp", "class A {\n/// Fires.\nint F { get { return 1; } } }"),
    ("c", "/* Old. */\n\n// Fires.\n// More.\n/* ARGSUSED */\nint f(void) {}"),
    ("c", "/* Fires. */\n/* More.  */\nint f(void) {}"),
    ("c", "/** Fires. */\n// More.\n#ifdef A\nint f(void) {}\n#endif"),
    ("c", "/** Fires. */\nchar *f(const char *);\nint g(void);\nchar *f(const char *a) {}"),
    ("cpp", "// Fires.\n// NOLINTNEXTLINE(a)\n#pragma a\nint f() {}"),
    ("cpp", "template <class T>\n/// Fires.\nvoid f() {}"),
    (
        "cpp",
        "namespace n { template <class T> class A {\n/// Old.\nint f(int a);\n\n"
        "// Fires.\nint f(int a = 1) const;\n}; }\n"
        "template <class T> int n::A<T>::f(int b) const {}",
    ),
    ("csharp", "class A {\n/// Fires.\n#if B\n[C]\n#endif\n#nullable disable\nvoid F() {} }"),
    ("csharp", "class A {\n[B]\n/// Fires.\n/// More.\nvoid F() {} }"),
    ("go", "package a\n// +k8s:a=b\n// nolint: c\n// Fires.\nfunc f() {}"),
    ("php", "<?php class A {\n#[B]\n/** Fires. */\npublic function f() {} }"),
    ("php", "<?php\n/** Fires. */\nif (!function_exists('f')) {\nfunction f() {} }"),
    ("php", "<?php\n/** Fires. */\n/** @noinspection All */\nfunction f() {}"),
    ("ruby", "# Fires.\nsig { void }\ndef f; end"),
    ("ruby", "# Fires.\nsig do\n  params(a: A)\n    .void\nend\nprivate def f(a); end"),
    ("typescript", "class A {\n@a()\n/** Fires. */\nf(): void {} }"),
    ("typescript", "/** Fires. */\nexport function f(a: A);\nexport function f(a) {}"),
    ("typescript", "class A {\nf(): A;\n/** Fires. */\nf(a: A): A;\nf(a?: A) {} }"),
    ("rust", "/** Fires. */\n// a\nfn f() {}"),
]

UNDOCUMENTED = [
    ("java", "class A { /* Fires. */\n// Fires.\nvoid f() {} }"),
    ("java", "class A { /** Fires. */ int a;\nvoid f() {} }"),
    ("java", "class A {\n/******** Firing ********/\nvoid f() {} }"),
    ("java", "class A {\n/// Firing\n\nvoid f() {} }"),
    ("python", "# Fires.\ndef f(): f'Fires.'"),
    ("python", "def f(): b'Fires.'"),
    ("python", "def f(): 'Fires.', 'More.'"),
    ("python", "def f(): 'Fires.'.strip()"),
    ("javascript", "/**\n * Kilns.\n * Copyright 2020 A.\n */\nfunction f() {}"),
    ("javascript", "/** @license MIT */\nfunction f() {}"),
    ("javascript", "/**\n * A kiln.\n * @typedef {object} Kiln\n */\nfunction f() {}"),
    ("javascript", "/** Fires. */\n// function old() {}\n\nfunction f() {}"),
    ("javascript", "/** Fires. */\nconst a = 1, f = () => 1"),
    ("go", "package a\n// Fires.\n\nfunc f() {}"),
    ("go", "package a\n// Fires.\n\n//go:noinline\nfunc f() {}"),
    ("go", "package a\nvar a = 1 // Fires.\nfunc f() {}"),
    ("go", "package a\n// func old() {\n// }\nfunc f() {}"),
    ("go", "package a\n// ---------\n// Firing\nfunc f() {}"),
    ("ruby", "# :nodoc:\ndef f; end"),
    ("ruby", "# Firing\n\ndef f; end"),
    ("ruby", "# def old(a)\n# end\ndef f; end"),
    ("ruby", 'a = "\n# Fires."\ndef f; end'),
    ("c", "int a; ///< Fires.\nint f(void) {}"),
    ("c", "int a; /** Fires. */\nint f(void) {}"),
    ("c", "/** Kilns.\n * @file a.c\n */\nint f(void) {}"),
    ("c", "/* Fires. */\n\nint f(void) {}"),
    ("c", "int a; /* Fires. */\nint f(void) {}"),
    ("c", "/* Fires it. */\n#define A 1\nint f(void) {}"),
    ("c", "/* Copyright 2020 A. */\nint f(void) {}"),
    ("c", "// int old(void) {\n// }\nint f(void) {}"),
    ("c", "/* a = old(1); */\nint f(void) {}"),
    ("c", "/* Shelf functions */\nint f(void) {}"),
    ("c", "/*** Shelf helpers ***/\n\nint f(void) {}"),
    ("c", "// --- The shelf ---\nint f(void) {}"),
    ("c", "/*-------*/\n/* The shelf */\n/*-------*/\nint f(void) {}"),
    ("c", "/* Forward declaration. */\nint f(void);\n\nint f(void) {}"),
    ("c", "/* For the shelf. */\nint f(void);\nint g(void);\n\nint f(void) {}"),
    ("c", "/**\n * Kiln::fired:\n *\n * A signal.\n */\nint f(void) {}"),
    ("c", "/* kiln.c - the kiln. */\nint f(void) {}"),
    ("cpp", "//\n// Kiln settings\n//\nint f() {}"),
    ("cpp", "// static\nint A::f() {}"),
    ("cpp", "/// Fires.\nint f(char);\nint f(int a) {}"),
    ("cpp", "struct A {\n/// Fires.\nint f();\n};\nint B::f() {}"),
    ("typescript", "/** Fires. */\ndeclare function g(): void;\nfunction f() {}"),
    ("php", "<?php\n/**\n * This program is free software; share it.\n */\nfunction f() {}"),
    ("javascript", "/** Distributed under the terms of the GPL. */\nfunction f() {}"),
    ("ruby", "# Fires.\nattr_reader :a\ndef f; end"),
    ("csharp", "class A {\n//// Fires.\nvoid F() {} }"),
    ("rust", "//! Fires.\n//// Fires.\n#[doc(hidden)]\nfn f() {}"),
    ("rust", '#[doc = include_str!("a")]\n/// More.\nfn f() {}'),
]


@pytest.mark.parametrize(("language", "source"), DOCUMENTED)
def test_the_doc_is_found_and_the_code_parses_without_it(language, source):
    assert summaries(source, language) == ["Fires."]
    [code] = each(code_of, source, language)
    assert "Fi" not in code and "More." not in code.replace("# More.", "")
    assert len(prufer.parse(code, language, unit="function")) > 1


@pytest.mark.parametrize(("language", "source"), UNDOCUMENTED)
def test_other_comments_are_no_docs(language, source):
    assert each(doc_comment, source, language) == [None]


def test_line_comments_are_joined_without_indentation_and_directives():
    source = "class A\n  # Fires\n  # :nodoc:\n  #   it.\n  def f; end\nend"
    assert each(doc_comment, source, "ruby") == ["# Fires\n#   it."]


def test_the_docstring_of_an_overload_reaches_the_implementation():
    source = "@overload\ndef f(a: A): 'Fires.'\n@t.overload\ndef f(a: B): ...\ndef f(a): return a"
    assert summaries(source, "python") == ["Fires.", None, "Fires."]


def test_a_very_long_comment_is_read_whole():
    source = "package a\n// Fires.\n" + "// More.\n" * 100_000 + "func f() {}"
    assert summaries(source, "go") == ["Fires."]


METHOD = '''\
class Kiln:
    @cached
    def fire(self):
        """Fires.

        More.
        """
        "Still a docstring, once the first is gone."
        class Log:
            """Logs."""
        def heat(): "Heats."; return (1,
  2)
        return """a
        b"""
'''
METHOD_CODE = '''\
@cached
def fire(self):
    class Log:
        pass
    def heat(): return (1,
  2)
    return """a
        b"""'''


def test_python_code_is_dedented_except_in_strings():
    assert each(code_of, METHOD, "python")[0] == METHOD_CODE


def test_python_agrees_with_its_own_parser():
    source = Path(argparse.__file__).read_text("utf-8") + Path(textwrap.__file__).read_text("utf-8")
    nodes = list(ast.walk(ast.parse(source)))
    functions = sorted((n for n in nodes if isinstance(n, ast.FunctionDef)), key=lambda n: n.lineno)
    assert each(doc_comment, source, "python") == [ast.get_docstring(n, False) for n in functions]
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    codes = each(code_of, source, "python")
    assert [ast.dump(ast.parse(code).body[0]) for code in codes] == list(map(ast.dump, functions))


RUST = """\
/// Fires.
#[inline]
/// More.
#[cfg_attr(a, doc = "More.")]
#[doc(hidden)]
fn fire() {
    #![doc = "More."]
    /// Heats.
    #[doc = "More."]
    fn heat() { "/// kept"; } // kept
}"""
RUST_CODE = '#[inline]\n#[doc(hidden)]\nfn fire() {\n    fn heat() { "/// kept"; } // kept\n}'


def test_rust_code_loses_docs_alone():
    assert each(code_of, RUST, "rust")[0] == RUST_CODE


@pytest.mark.parametrize(
    ("language", "code", "expected"),
    [
        ("python", METHOD.partition("\n")[2], METHOD_CODE + "\n"),
        ("python", "def f():\r\n\t\t'Fires.'\r\n\t\treturn é", "def f():\n\t\treturn é"),
        ("rust", RUST, RUST_CODE),
        ("python", "", ""),
    ],
)
def test_imported_code_is_cut_alike(language, code, expected):
    source = Source(code, ParseSettings())
    assert without_docs(source, LANGUAGES[language], ParseSettings(), "") == expected
