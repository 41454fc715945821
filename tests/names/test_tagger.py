import importlib
from importlib.resources import files
from itertools import pairwise, product
from pathlib import Path

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prufer import FormatError, OptionError
from prufer.names import features, tag
from prufer.names.lexicon import read_data
from prufer.names.tagger import ROLES, TAGS, Tagger

MODEL = orjson.loads(read_data("tagger.json.gz"))


@pytest.mark.parametrize(
    ("words", "role", "declared", "tags"),
    [
        ("max Size", "field", "int", "NM N"),
        ("m active Users", "field", None, "PRE NM NPL"),
        ("bytes To Read", "local", "int", "NPL P V"),
        ("only If Absent", "parameter", "boolean", "VM CJ NM"),
        ("vec 3", "local", None, "N D"),
        ("all Keys", "field", None, "DT NPL"),
        ("find User By Name", "function", "User", "V N P N"),
        ("Request Handler", "class", None, "NM N"),
        ("", "field", None, ""),
    ],
)
def test_tags(words, role, declared, tags):
    assert tag(words.split(), role=role, type=declared) == tags.split()


def test_the_role_and_the_type_decide_between_verb_and_modifier():
    words = ["sort", "Order"]
    assert tag(words, role="function") == ["V", "N"]
    assert tag(words, role="field", type="int") == ["NM", "N"]
    assert tag(["scale", "Image"], role="field", type="Image") == ["NM", "N"]
    assert tag(["print", "Header"], role="field", type="boolean") == ["V", "N"]


@given(
    st.lists(
        st.sampled_from(["get", "To", "2", "m", "sizes", "qx", "é", ""]), min_size=1, max_size=3
    ),
    st.sampled_from(ROLES),
)
def test_no_sequence_of_tags_scores_higher(words, role):
    weights, nothing = MODEL["weights"], [0] * len(TAGS)
    own = []
    for of_word in features.expanded(words, role, "unknown"):
        rows = [weights.get(feature, nothing) for feature in of_word]
        own.append([sum(column) for column in zip(*rows, strict=True)])

    def score(path):
        steps = sum(MODEL["transitions"][a][b] for a, b in pairwise(path))
        return steps + sum(own[i][t] for i, t in enumerate(path))

    best = max(map(score, product(range(len(TAGS)), repeat=len(words))))
    assert score([TAGS.index(t) for t in tag(words, role=role)]) == best


@pytest.fixture
def labelled(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks" / "names")
    return importlib.import_module("labelled")


def test_the_weights_still_fit_the_features_and_the_lexicon(labelled):
    examples = labelled.read_ours("training.tsv")[::5]
    right = sum(tag(e.words, role=e.role, type=e.type) == e.tags for e in examples)
    assert right / len(examples) > 0.85


def test_the_training_script_makes_a_working_model(labelled):
    examples = labelled.read_ours("training.tsv")[:60]
    tagger = Tagger(importlib.import_module("train").train([], examples))
    assert sum(tagger.tag(e.words, e.role, e.type) == e.tags for e in examples) > 45


def test_held_out_projects_are_not_in_training(labelled):
    trained = {example.project for example in labelled.read_ours("training.tsv")}
    held_out = {example.project for example in labelled.read_ours("held_out.tsv")}
    assert not trained & (held_out | labelled.TEST_PROJECTS)


def test_the_data_is_small_and_credited():
    assert sum(len(f.read_bytes()) for f in (files("prufer.names") / "data").iterdir()) < 3e6
    assert "CC BY 4.0" in MODEL["credit"]


def test_bad_arguments():
    with pytest.raises(OptionError, match="field, class, local, function, parameter"):
        tag(["size"], role="method")
    with pytest.raises(OptionError, match="split"):
        tag("maxSize")
    with pytest.raises(FormatError, match="prufer tagger 1"):
        Tagger('{"format": "prufer tagger 2"}')
