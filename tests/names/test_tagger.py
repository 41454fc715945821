import importlib
from importlib.resources import files
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prufer import FormatError, OptionError
from prufer.names import find_preambles, split, tag, tag_batch
from prufer.names.features import ROLES, features_of, setting_of
from prufer.names.lexicon import read_data
from prufer.names.tagger import TAGS, Tagger

MODEL = orjson.loads(read_data("tagger.json.gz"))
WEIGHTS = dict(zip(MODEL["keys"], MODEL["weights"], strict=True))
WORDS = st.sampled_from(["get", "To", "2", "m", "sizes", "qx", "é", "", "\ud800"])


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


@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("git commit free", "PRE N V"),
        ("git remote connect", "PRE N V"),
        ("sqlite3 bind text", "PRE V N"),
        ("keras load model from file", "PRE V N P N"),
        ("Zq Create Window", "PRE V N"),
        ("ring buffer reset", "NM N V"),
        ("queue destroy", "N V"),
        ("flush queue", "V N"),
    ],
)
def test_functions_of_libraries(name, tags):
    assert tag(name.split(), role="function") == tags.split()


@pytest.mark.parametrize(
    ("name", "preambles", "front"),
    [
        ("archive_read_header", ["archive"], "PRE"),
        ("ArchiveReadHeader", ["other", "ARCHIVE_"], "PRE"),
        ("sqlite_3_open_file", ["sqlite3"], "PRE D"),
        ("mod_bus_tcp_open_file", ["modbus", "tcp"], "PRE PRE PRE"),
        ("archive", ["archive"], ""),
        ("open_archive_file", ["archive", "op", ""], ""),
    ],
)
def test_known_preambles(name, preambles, front):
    words, count = split(name), len(front.split())
    rest = tag(words[count:], role="function")
    assert tag(words, role="function", preambles=preambles) == front.split() + rest


def test_preambles_are_found_in_a_projects_names():
    verbs = ["add", "find", "free", "copy", "move", "read", "sort", "visit"]
    names = [f"zork_{verb}_node" for verb in verbs]
    assert find_preambles(names) == ["zork"]
    assert find_preambles(names[1:]) == []
    assert find_preambles(names + [f"get_item{i}" for i in range(100)]) == []


@given(
    st.lists(
        st.tuples(
            st.lists(WORDS, max_size=5), st.sampled_from(ROLES), st.sampled_from([None, "bool"])
        ),
        max_size=6,
    ),
    st.sampled_from([(), ["qx"]]),
)
def test_a_batch_equals_its_singles(rows, preambles):
    singles = [tag(words, role=role, type=kind, preambles=preambles) for words, role, kind in rows]
    names, roles, types = ([row[i] for row in rows] * 50 for i in range(3))
    assert tag_batch(iter(names), role=roles, type=types, preambles=preambles) == singles * 50


@given(st.lists(WORDS, min_size=1, max_size=3), st.sampled_from(ROLES))
def test_no_sequence_of_tags_scores_higher(words, role):
    keys, starts, _ = features_of([words], [setting_of(role, "unknown")])
    own = []
    for start, end in pairwise(starts):
        rows = [WEIGHTS.get(key, [0] * len(TAGS)) for key in keys[start:end]]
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


def test_the_weights_still_fit_the_features_on_names_that_they_never_saw(labelled):
    trained = {example.key for example in labelled.read_ours("training.tsv")}
    examples = [example for example in labelled.held_out() if example.key not in trained]
    right = sum(tag(e.words, role=e.role, type=e.type) == e.tags for e in examples)
    assert len(examples) > 500
    assert right / len(examples) > 0.75


def test_the_training_script_makes_a_working_model(labelled, monkeypatch):
    train = importlib.import_module("train")
    monkeypatch.setattr(train, "MOST_USES", {"class": 0, "function": 0})
    examples = labelled.read_ours("training.tsv")[:60]
    assert sum(train.tagged_right(Tagger(train.train([], examples, set())), examples)) > 45


@pytest.mark.parametrize("tags", [[3], [0, 5], [9, 3, 3]])
def test_the_trainers_gradients_equal_those_from_listing_every_path(labelled, tags):
    rng = np.random.default_rng(0)
    scores, transitions = rng.normal(size=(len(tags), 10)), rng.normal(size=(10, 10))

    def counts(path):
        steps = np.zeros((10, 10))
        np.add.at(steps, ([*path[:-1]], [*path[1:]]), 1)
        return np.vstack([np.eye(10)[[*path]], steps])

    every = np.array([counts(path) for path in product(range(10), repeat=len(tags))])
    odds = np.exp((every * np.vstack([scores, transitions])).sum(axis=(1, 2)))
    found = importlib.import_module("crf").gradients(scores, transitions, np.array(tags))
    assert np.allclose(np.vstack(found), counts(tags) - np.average(every, axis=0, weights=odds))


def test_held_out_projects_are_not_in_training(labelled):
    trained = {example.project for example in labelled.read_ours("training.tsv")}
    held_out = {example.project for example in labelled.held_out()}
    assert not trained & (held_out | labelled.TEST_PROJECTS)


def test_the_data_is_small_and_credited():
    assert sum(len(f.read_bytes()) for f in (files("prufer.names") / "data").iterdir()) < 3e6
    assert "CC BY 4.0" in MODEL["credit"]


def test_bad_arguments():
    with pytest.raises(OptionError, match="field, class, local, function, parameter"):
        tag(["size"], role="method")
    with pytest.raises(OptionError, match="split"):
        tag("maxSize")
    with pytest.raises(OptionError, match="role has 1 item for 2 names"):
        tag_batch([["a"], ["b"]], role=["field"])
    with pytest.raises(OptionError, match="preambles is a list"):
        tag(["git", "log"], preambles="git")
    with pytest.raises(FormatError, match="prufer tagger 2"):
        Tagger('{"format": "prufer tagger 1"}')
