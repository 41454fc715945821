"""Programs that differ in one mark must differ in their trees, and spellings of one need not."""

import pytest

import prufer

DIFFERENT = {
    "python": [
        "x, ~ x",
        "def f(a: T[b,]): pass ~ def f(a: T[b]): pass",
        "print a, b, ~ print a, b",
    ],
    "rust": [
        "fn f((a,): (u8,)) {} ~ fn f((a): (u8,)) {} ~ fn f((a,): (u8)) {}",
        "fn f() { let (_ /* a */, /* b */) = c; } ~ fn f() { let (_) = c; }",
        " ~ ".join(f"macro_rules! m {{ ($($a:tt){s}*) => {{}} }}" for s in ("", ",", " ; ", "=>")),
        "macro_rules! m { () => { $($($a),+);* } } ~ macro_rules! m { () => { $($($a);+),* } }",
    ],
    "ruby": [
        "/#{a}/ ~ /#{a}/i ~ /#{a}/mi ~ %r{#{a}}x",
        "def f = /#{a}/i ~ def f = /#{a}/m",
        "f { |a,| } ~ f { |a| }",
        "%w[a\\t] ~ %W[a\\t] ~ %i[a\\t] ~ %I[a\\t]",
        "def f = <<~A\n  hot\nA\n ~ def f = <<~A\n  cold\nA\n",
    ],
    "php": [
        "$a->{B}; ~ $a->B; ~ $a?->{ B }(); ~ $a?->B(); ~ A::{B}; ~ A::B;",
        '"$a[b]"; ~ "{$a[b]}";',
        " ~ ".join(
            f"<?php $a = <<<A\n{text}\nA;\n"
            for text in ("$b$c", "$b\n$c", "$b\n\n$c", "$b d\ne", "$b d\n\ne")
        ),
    ],
    "csharp": [
        "f(typeof(A<>)); ~ f(typeof(A<,>)); ~ f(typeof(A<,,>));",
        "f(new[,] {{1}}); ~ f(new[] {{1}});",
    ],
}
ALIKE = {
    "python": ["a, b, ~ a, b", "def f(a: T[b, c,]): pass ~ def f(a: T[b, c]): pass"],
    "rust": ["fn f((a, _,): (u8, u8,)) {} ~ fn f((a, _): (u8, u8)) {}"],
    "ruby": ["/#{a}/ ~ %r{#{a}}", "%w[a] ~ %W[a]"],
    "php": ["$a->{$b}; ~ $a->$b;"],
}


def trees(table):
    for language, cases in table.items():
        for case in cases:
            yield pytest.param(language, case.split(" ~ "), id=f"{language}: {case[:20]}")


@pytest.mark.parametrize(("language", "programs"), [*trees(DIFFERENT)])
def test_different_programs_differ(language, programs):
    assert len(set(prufer.parse_batch(programs, language))) == len(programs)


@pytest.mark.parametrize(("language", "programs"), [*trees(ALIKE)])
def test_a_mark_that_means_nothing_stays_out(language, programs):
    assert len(set(prufer.parse_batch(programs, language))) == 1
