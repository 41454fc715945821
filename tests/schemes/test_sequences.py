import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prufer import Forest, FormatError, OptionError, Sequences, Tree, Vocabulary, encode_batch
from prufer.testing import trees

TREES = [Tree.from_nested(nested) for nested in [("f", "x", "y", "x"), "<pad>", ("g", "z")]]
TOKENS = [["f", "x", "y", "x"], ["<pad>"], ["g", "z"]]


def test_lists_ids_and_arrow_agree():
    batch = encode_batch(TREES, "preorder")
    assert batch.to_lists() == batch[:] == batch.to_arrow().to_pylist() == TOKENS
    assert batch[-1] == [batch.vocabulary[i] for i in batch.ids[batch.offsets[2] :]]
    assert batch.to_arrow().values.indices.buffers()[1].address == batch.ids.ctypes.data
    assert pickle.loads(pickle.dumps(batch)) == batch


@pytest.mark.parametrize("tokens", [TOKENS, [], [[]], pa.chunked_array([TOKENS[:1], TOKENS[1:]])])
def test_from_tokens(tokens):
    expected = tokens if isinstance(tokens, list) else TOKENS
    assert Sequences.from_tokens(tokens).to_lists() == expected


def test_a_fitted_vocabulary_does_not_depend_on_order_or_batching():
    whole = Vocabulary.fit(encode_batch(TREES, "preorder"))
    assert whole == Vocabulary.fit(encode_batch([tree], "preorder") for tree in TREES[::-1])
    assert list(whole) == ["<pad>", "<unk>", "x", "<pad>", "f", "g", "y", "z"]
    assert whole.lookup(["<pad>", "<unk>"]) == [3, 1]


def test_padding_needs_a_fitted_vocabulary():
    batch = encode_batch(TREES, "preorder")
    with pytest.raises(OptionError, match=r"Vocabulary\.fit"):
        batch.padded()
    fitted = encode_batch(TREES, "preorder", vocabulary=Vocabulary.fit(batch, max_size=4))
    ids, mask = fitted.padded()
    assert ids.tolist() == [[1, 2, 1, 2], [3, 0, 0, 0], [1, 1, 0, 0]]
    assert (mask == (ids > 0)).all()
    assert fitted.padded(6)[0].shape == (3, 6)
    with pytest.raises(OptionError, match="truncate=True"):
        fitted.padded(3)


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_save_and_load(tmp_path, encoding):
    vocabulary = Vocabulary(["a\n", "é", "\ud800", ""], reserved=["<s>"])
    vocabulary.save(path := tmp_path / "v.json")
    path.write_text(path.read_text(), encoding, newline="\r\n")
    assert Vocabulary.load(path) == vocabulary


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({}, None),
        ({"format_version": 2}, "version is 2"),
        ({"format": "x"}, "not a prufer-vocabulary"),
        ({"tokens": ["a", "a"]}, "twice"),
        ({"tokens": [[]]}, "strings"),
        ({"tokens": "ab"}, "lists"),
    ],
)
def test_version_1_and_its_damage(tmp_path, change, message):
    stored = {"format": "prufer-vocabulary", "format_version": 1, "reserved": [], "tokens": ["a"]}
    (path := tmp_path / "v.json").write_text(json.dumps(stored | change))
    if message is None:
        assert Vocabulary.load(path).lookup(["a"]) == [2]
    else:
        with pytest.raises(FormatError, match=message):
            Vocabulary.load(path)


def test_threads():
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: encode_batch(TREES * 50, "preorder"), range(20)))
    assert all(result == TOKENS * 50 for result in results)


@given(st.lists(trees(max_nodes=8), max_size=4), st.none() | st.integers(0, 20))
def test_gather_is_cut_and_padded_as_the_ids_are(given_trees, length):
    forest = Forest(given_trees)
    batch = encode_batch(forest, nodes=True)
    batch = Vocabulary.fit(batch).apply(batch)
    ids, mask = batch.padded(length, truncate=True)
    depths = batch.gather(forest.depths, length, fill=-1)
    pairs = batch.gather(np.stack([forest.depths, forest.sizes], 1), length)
    assert depths.shape == ids.shape == pairs.shape[:2]
    assert (mask == (depths >= 0)).all() and not pairs[~mask].any() and not ids[~mask].any()
    for i, tree in enumerate(given_trees):
        nodes = encode_batch(tree, nodes=True).nodes[:length]
        assert ids[i, mask[i]].tolist() == batch.vocabulary.lookup(batch[i][:length])
        assert depths[i, mask[i]].tolist() == tree.depths[nodes].tolist()
        assert pairs[i, mask[i], 1].tolist() == tree.sizes[nodes].tolist()


def test_gather_names_what_is_wrong():
    forest = Forest(TREES)
    with pytest.raises(OptionError, match="nodes=True"):
        encode_batch(forest).gather(forest.depths)
    with pytest.raises(OptionError, match="the forest 7 nodes"):
        encode_batch(forest, nodes=True).gather(forest[0].depths)
    with pytest.raises(OptionError, match="at least 0"):
        encode_batch(forest, nodes=True).gather(forest.depths, -1)
