import pytest

from prufer import FormatError, OptionError
from prufer.names.evaluation import Labelled, evaluate, read_labelled
from prufer.names.linter import check
from prufer.names.paper import Pipeline


@pytest.mark.parametrize("tagger", ["hanta", "textblob"])
def test_the_papers_examples(tagger):
    source = """class A {
        int createMp4, recycle; List<Item> interesting; boolean deleted; Button deleteButton;
        boolean hasItems, isLoggedIn, shouldBeAllocated; Node next, previous, current;
        int createQzx;
    }"""
    findings = check(source, "java", judge=Pipeline(tagger=tagger))
    assert [(finding.field.name, finding.rule) for finding in findings] == [
        ("createMp4", 1),
        ("recycle", 1),
        ("recycle", 2),
        ("interesting", 3),
        ("deleted", 2),
        ("deleted", 4),
        ("deleteButton", 1),
        ("hasItems", 4),
    ]


@pytest.mark.parametrize(
    ("template", "sentence"),
    [
        ("sentence", "sponge bob ."),
        ("list-item", "- sponge bob"),
        ("verb", "Please , sponge bob ."),
        ("noun", "sponge bob is a thing ."),
    ],
)
def test_templates(template, sentence):
    seen = []

    def tagger(tokens):
        seen.append(" ".join(tokens))
        return [token.upper() for token in tokens]

    assert Pipeline(template, tagger).tag(["sponge", "bob"]) == ("SPONGE", "BOB")
    assert seen == [sentence]


def test_the_users_dictionary_decides_which_names_are_kept():
    findings = check("class A { boolean qzx, heat; }", "java", judge=Pipeline(dictionary={"qzx"}))
    assert [finding.field.name for finding in findings] == ["qzx"]


def test_bad_arguments():
    with pytest.raises(OptionError, match="list-item"):
        Pipeline("list")
    with pytest.raises(OptionError, match="hanta"):
        Pipeline(tagger="stanford")
    with pytest.raises(OptionError, match="gave 0 tags"):
        Pipeline(tagger=lambda tokens: []).tag(["heat"])


def verb_after_please(tokens):
    return ["VB" if tokens[0] == "Please" and token != "heat" else "NN" for token in tokens]


def test_tables():
    names = [("heat", "NN"), ("kiln", "NN"), ("fire", "VB"), ("hot", "JJ")]
    tables = evaluate([Labelled([w], [t]) for w, t in names], Pipeline(tagger=verb_after_please))
    assert tables.both["verb"] == {"sentence": 0.25, "list-item": 0.25, "verb": 0.5, "noun": 0.25}
    assert tables.both["noun"]["sentence"] == 0.5
    assert (tables.right_in_all, tables.right_in_any, tables.all_nouns) == (0.25, 0.75, 0.5)


@pytest.mark.parametrize("separator", [",", "; ", "\t"])
def test_scanl_labels_are_compared_by_broad_class(tmp_path, separator):
    path = tmp_path / "names.csv"
    rows = ["IDENTIFIER_CODE,WORD,CORRECT_TAG", "0,Kiln,NM", "0,Doors,NPL", "1,fire,V", ""]
    path.write_text("\r\n".join(rows).replace(",", separator), encoding="utf-8-sig")
    names = read_labelled(path)
    assert names == [(["kiln", "doors"], ["NM", "NPL"]), (["fire"], ["V"])]
    tables = evaluate(names, Pipeline(tagger=verb_after_please))
    assert (tables.right_in_all, tables.right_in_any) == (0, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nheat NN\nmaxSize NN", "line 3"),
        ("heat NOUN", "line 1"),
        ("WORD,CORRECT_TAG", "IDENTIFIER_CODE is missing"),
        ("\n", "no labelled name"),
    ],
)
def test_bad_labels(tmp_path, text, message):
    (tmp_path / "labels").write_text(text)
    with pytest.raises(FormatError, match=message):
        read_labelled(tmp_path / "labels")
