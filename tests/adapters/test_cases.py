"""Java that trips other tools, read with tree-sitter."""

from pathlib import Path

import pytest

import prufer

CASES = Path(__file__).parents[1] / "cases"
ERRORS = {
    "annotated_varargs": 2,
    "final_pattern": 2,
    "missing_semicolon": 2,
    "nested_lambda_locals": 2,
    "pretokenised": 1,
    "truncated": 1,
    "unicode_escape_identifier": 2,
}


def case(name):
    return (CASES / f"{name}.java").read_bytes()


def tokens(name):
    return prufer.encode(prufer.parse(case(name), "java"), "preorder")


@pytest.mark.parametrize("name", sorted(path.stem for path in CASES.glob("*.java")))
def test_each_case_comes_back_or_gets_a_located_error(name):
    if name in ERRORS:
        with pytest.raises(prufer.ParseError, match=rf"line {ERRORS[name]}, column \d+: \S"):
            prufer.parse(case(name), "java")
    tree = prufer.parse(case(name), "java", keep_errors=name in ERRORS)
    assert prufer.decode(prufer.encode(tree)) == tree


@pytest.mark.parametrize(
    ("name", "present", "absent"),
    [
        ("and_as_cast", "& + parenthesized_expression", "cast_expression"),
        ("array_ctor_ref", "method_reference", ""),
        ("bare_constructor", "constructor_declaration", "class_body W program"),
        ("call_on_cast", "indexOf marker", ""),
        ("doc_leak", "heat", "block_comment"),
        ("file_as_member", "program import_declaration", ""),
        ("inner_prefix_in_parens", "! ++", ""),
        ("latin1", "café", "caf"),
        ("multibyte_offsets", 'größe s trim "窯🔥"', ""),
        ("named_nodes_only", "public static private + -", "; ( {"),
        ("not_on_parens", "!", ""),
        ("shift_ops", ">>> >>", ">"),
        ("two_members", "program one two", ""),
    ],
)
def test_what_the_tree_holds(name, present, absent):
    assert set(present.split()) <= set(tokens(name))
    assert not set(absent.split()) & set(tokens(name))


def test_how_a_file_was_saved_changes_nothing():
    assert tokens("bom") == tokens("crlf") == tokens("cr_only") == tokens("doc_leak")
    assert prufer.parse_functions(case("cr_only"), "java").lines == [(3, 3)]
    text = case("text_block").decode().replace("hot", "chaud, déjà brûlé")
    for encoding in ("utf-8-sig", "utf-16", "utf-32", "cp1252"):
        saved = text.replace("\n", "\r\n").encode(encoding)
        assert prufer.parse(saved, "java") == prufer.parse(text, "java")


def test_string_literals_are_leaves():
    assert prufer.parse(case("long_concat"), "java").kinds.count("string_literal") == 1500
    assert sum(token.startswith('"""\n') for token in tokens("text_block")) == 1


def test_a_method_spans_from_its_annotation_to_its_own_brace():
    source = case("method_span").decode()
    start, end = prufer.parse_functions(source, "java", spans=True)[0].spans[0]
    assert source[start:end] == '@Deprecated\n  public\n  String brace() { return "}"; }'


def test_a_function_that_does_not_parse_costs_itself_alone():
    found = prufer.parse_functions(case("annotated_varargs"), "java", on_error="report")
    assert found.names == ["heat"]
    assert ["javalang" in str(error) for error in found.errors] == [True]
    with pytest.raises(prufer.ParseError):
        prufer.parse_functions(case("annotated_varargs"), "java")


@pytest.mark.parametrize("inside", ["a", "a.b", "a.b.c & d", "p & q & r"])
@pytest.mark.parametrize("sign", ["+", "-", "/* c */ -"])
def test_no_cast_of_a_signed_operand_but_to_a_primitive_type(inside, sign):
    source = f"x = ({inside}) {sign} 1 * (int) -y;"
    tree = prufer.parse(source, "java", spans=True)
    reference = prufer.parse(f"x = ({inside}) << 1 * (int) -y;", "java")
    assert [kind.replace("<<", sign[-1]) for kind in reference.kinds] == tree.kinds
    assert all(
        t is None or source[a:b] == t for t, (a, b) in zip(tree.texts, tree.spans, strict=True)
    )


@pytest.mark.parametrize("before", ["return", "return ", "assert ", "x = 1 > ", "f(1, "])
def test_no_false_cast_whatever_comes_before(before):
    source = f"{before}(a) - b * c{')' * before.count('(')};"
    assert "cast_expression" not in prufer.parse(source, "java").kinds


def test_java_as_published_datasets_spell_it():
    spaced = prufer.parse('List < List < T > > a = b > > 1 > > > f ( "> >" ) ;', "java")
    assert spaced == prufer.parse('List<List<T>> a = b >> 1 >>> f("> >");', "java")
    assert {"¢", "module"} <= set(prufer.parse("int ¢ = (module.a.B) c;", "java").texts)
