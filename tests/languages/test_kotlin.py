"""Kotlin, through each part of the product."""

import pytest
from click.testing import CliRunner

import prufer
from prufer.adapters.settings import ParseSettings
from prufer.adapters.source import Source
from prufer.cli import main
from prufer.corpus import Dataset
from prufer.corpus.summaries import summary_of
from prufer.languages import LANGUAGES
from prufer.names.fields import find_fields


@pytest.mark.parametrize(
    ("source", "names"),
    [
        (
            '@A\n@B("c)")\ninternal fun d() { e() }\n@F(1) // g\nfun h() { e() }\nfun i() {}',
            "d h i",
        ),
        ('@A("b")\nobject C {\n@D("e")\nfun `f g`() { h() }\n}', "f_g"),
        ("class A { companion object { fun b() = 1 } }", "b"),
        ("enum class A { B { override fun c() = 1 }; abstract fun c(): Int }", "c c"),
        ("class A\n@Inject\ninternal constructor(val c: D = []) {\nfun e() {}\n}", "e"),
        ("class A {\nvar b = 1\n private set\nvar c = 1\n set(d) { field = d }\n}", "c"),
        ("val a = fun(b: Int) = b\nval c by lazy { 1 }\nfun d() { val e = { 1 } }", "a d"),
        ("interface A {\n/** B. */ fun b()\n/** C. */ private fun c() = d\t!is E\n}", "b c"),
        ("fun a() {\nopen(b)\nfinal = 1\n}", "a"),
        ("fun a() = when (b) {\n is C if b.d -> 1\n else -> 2\n}", "a"),
        ("context(a: B)\nfun c() = d", "c"),
    ],
)
def test_functions_are_found_whole_and_parse_alone(source, names):
    source = f"package a\n{source}\n"
    found = prufer.parse_functions(source, "kotlin", spans=True)
    assert [name.replace(" ", "_") for name in found.names] == names.split()
    codes = [source[slice(*tree.spans[0])] for tree in found]
    assert list(prufer.parse_batch(codes, "kotlin", unit="function")) == list(found)
    assert "annotated_expression" not in prufer.parse(source, "kotlin").kinds


@pytest.mark.parametrize(
    "line", ["val a = 1 2", "val a = 1)", 'fun a() = "b" "c"', "val a = b ! c"]
)
def test_a_stray_token_is_an_error(line):
    found = prufer.parse_functions(f"{line}\nfun d() {{}}\n", "kotlin", on_error="report")
    assert found.errors[0].line == 1
    with pytest.raises(prufer.ParseError):
        prufer.parse(line, "kotlin")


def test_what_the_tree_implies_is_dropped():
    tree = prufer.parse("@A fun <T> b(c: T?) = d(c)[0]", "kotlin")
    assert [kind for kind in tree.kinds if not kind.isidentifier() or kind == "fun"] == []


def test_different_programs_differ():
    programs = (
        "a.b ~ a?.b ~ a::b ~ a(b) ~ a[b] ~ a { b } ~ a { -> b } ~ a { b -> } ~ a!! ~ !a ~ a++ ~ ++a"
        " ~ a is B ~ a !is B ~ a as B ~ a as? B ~ a..b ~ a..<b ~ val a = b ~ var a = b"
        " ~ val a by b ~ val a: B ~ val a: B? ~ f(a = b) ~ f(a, b) ~ if (a) b ~ if (a) else b"
    )
    assert len(set(prufer.parse_batch(programs.split(" ~ "), "kotlin"))) == programs.count("~") + 1


def test_placeholders():
    tree = prufer.parse('f(1, 2.5, true, "a", truer)', "kotlin", placeholders=True)
    assert " ".join(filter(None, tree.texts)) == "f <NUM> <NUM> <BOOL> <STR> truer"


@pytest.mark.parametrize(
    ("doc", "summary"),
    [
        ("/** Gives the [heat] of a [Kiln.Door]. More. */", "Gives the heat of a Kiln.Door."),
        ("/** Fires [the kiln][Kiln] at `pots[0]`\n * @param a b */", "Fires the kiln at pots[0]"),
        ("/** Reads [this page](https://example.org/a.b) **now**. */", "Reads this page now."),
        ("/** @suppress */", None),
    ],
)
def test_summaries(doc, summary):
    assert (summary_of(doc, "kdoc") or None) == summary


def test_a_dataset_has_the_documented_functions_and_no_tests(tmp_path):
    paths = ("Kiln.kt", "KilnTest.kt", "src/jvmTest/kotlin/Pots.kt")
    for i, path in enumerate(tmp_path / "in" / path for path in paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'/** Stokes kiln {i} well. */\n@A("b")\nfun stoke{i}() {{ heat({i}) }}\n')
    command = ["dataset", str(tmp_path / "in"), "-o", str(tmp_path / "out"), "--workers", "1"]
    assert CliRunner().invoke(main, command).exit_code == 0
    rows = Dataset(tmp_path / "out").read("train").to_pylist()
    assert [(row["name"], row["summary"]) for row in rows] == [("stoke0", "Stokes kiln 0 well.")]


PROPERTIES = """class Kiln(val fired: Boolean, steps: Int, private var isHeat: Int = 1) {
    val shelves = listOf(1)
    var lit = false
    val onDone: suspend (Int) -> Unit get() = other
    override val deleted: Boolean = true
    fun stoke() { val local = 1 }
    companion object { const val Loaded: Boolean = true }
    val other = this
    val last = Pot()
}
"""


def test_properties():
    settings = ParseSettings()
    fields, whole = find_fields(Source(PROPERTIES, settings), LANGUAGES["kotlin"], settings)
    assert whole
    assert [(field.name, field.type) for field in fields[:5]] == [
        ("fired", "Boolean"),
        ("isHeat", "Int"),
        ("shelves", "List<Any>"),
        ("lit", "Boolean"),
        ("onDone", "suspend (Int) -> Unit"),
    ]
    assert [field.name for field in fields[5:]] == ["deleted", "Loaded", "other", "last"]


def test_names_are_judged_but_not_those_that_are_inherited_or_constant(tmp_path):
    (tmp_path / "Kiln.kt").write_text(PROPERTIES)
    said = CliRunner().invoke(main, ["names", str(tmp_path / "Kiln.kt")]).output
    assert "isFired" in said
    assert "isHeat" in said
    assert not any(name in said for name in ("deleted", "Loaded", "onDone", "shelves"))
