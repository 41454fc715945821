"""The mechanism that applies a language's mends."""

import pickle
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import prufer
from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.document import Document
from prufer.adapters.source import Source
from prufer.languages import LANGUAGES
from prufer.languages.mending import Hidden, Mask, Mends

C, CPP = LANGUAGES["c"], LANGUAGES["cpp"]
WORDS = "API M(a) X( int Pot a f(a) class struct template <T> else if(a) emit operator new é"
SIGNS = """:: * & ( ) { } ; , = : -> ->* "s" /*c*/ /* '"""
PIECES = [*WORDS.split(), *SIGNS.split(), "\n", "\n#if A\n", "\n#else\n", "\n#endif\n"]


def read(text, language):
    return Document.read(Source(text, ParseSettings()), language, ParseSettings())


def test_a_macro_comes_back_as_a_leaf_of_its_function():
    tree = prufer.parse("API /* note */ void f(void) { }", "c", spans=True)
    assert (tree.kinds[:2], tree.texts[1]) == (["function_definition", "macro"], "API")
    assert tree.spans[:2].tolist() == [[0, 31], [0, 3]]


def test_comments_in_what_is_masked_stay_out_of_the_tree():
    source = "int f() {\n#if A\n if (a) {\n#else /* secret */\n if (b) { // secret\n#endif\n }\n}"
    assert not any("secret" in text for text in prufer.parse(source, "c").texts if text)


@pytest.mark.parametrize("language", [C, CPP])
@pytest.mark.parametrize(
    "clean", ["long EXPORT f(void) { g(a * B * c); }", "BOOL f(T a) { M(a); }"]
)
def test_a_clean_function_keeps_its_tree_among_mended_ones(language, clean):
    source = f"BEGIN(a, b)\n\nAPI void g(void) {{ }}\n{clean}\nAPI void h(void) {{ }}"
    found = prufer.parse_functions(source, language)
    assert found[1] == prufer.parse(clean, replace(language, mends=Mends()))


def test_clean_code_is_shown_to_no_rule():
    asked = []
    language = replace(C, mends=Mends(refused=(lambda draft: asked.append(draft.text) or (),)))
    read("int a;", language)
    read("int a b;", language)
    assert asked == [b"int a b;"]


def test_a_real_error_is_located_past_the_macros():
    with pytest.raises(prufer.ParseError, match="line 3"):
        prufer.parse("API void f(void) {\n g();\n a = = 1;\n}", "c")


def test_a_call_keeps_its_name_behind_a_stand_in():
    forest = prufer.parse_batch(["void f() { a.operator==(b); }"], "cpp", columns=["api"])
    assert forest.column("api") == [["operator=="]]


def test_rules_that_never_finish_are_stopped():
    def one_more(draft):
        start = draft.text.index(b"@")
        return [Mask(Hidden(start, start + 1, "at"))]

    def forever(draft):
        while True:
            draft.has_error(0, 1)

    assert read("@" * 100, replace(C, mends=Mends(refused=(one_more,)))).root.has_error
    with pytest.raises(prufer.LimitError, match="timeout"):
        prufer.parse("@", replace(C, mends=Mends(refused=(forever,))), timeout=0.05)


def test_a_record_that_has_mended_can_still_go_to_a_worker():
    source = "API int f(P p = {}) { }"
    assert prufer.parse(source, CPP) == prufer.parse(source, pickle.loads(pickle.dumps(CPP)))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from([C, CPP]))
def test_any_text_keeps_its_offsets_and_comes_back_whole(pieces, language):
    text = " ".join(pieces)
    document = read(text, language)
    edges = [edge for span in document.hidden for edge in span[:2]]
    assert edges == sorted(edges)
    assert len(document.shown) == len(document.data)
    assert prufer.parse(text, language, concrete=True, keep_errors=True).to_text() == text
