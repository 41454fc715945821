import copy
import json
import pickle
import random
from collections import Counter
from contextlib import suppress
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import prufer
from prufer import Forest, FormatError, OptionError, Tokenizer, Tree, TreeError
from prufer.schemes.bpe.learning import learn
from prufer.schemes.bpe.merges import LONGEST_PIECE, Merges
from prufer.schemes.bpe.sample import sample_of
from prufer.testing import trees

STRINGS = st.text("abé:=… \\", max_size=4) | st.text(st.characters(), max_size=3)
TREES = trees(max_nodes=10, kinds=st.sampled_from("fgx") | STRINGS, texts=st.none() | STRINGS)
FORESTS = st.lists(TREES, min_size=1, max_size=4)
TOKENIZERS = st.builds(Tokenizer.fit, FORESTS, st.integers(262, 320), st.sampled_from([[], ["."]]))
SMALL = Tokenizer.fit(Tree.from_nested(("f", "x")), reserved=["<end>"])
ID = {spelling: id for id, spelling in enumerate(SMALL.vocabulary)}


def merged(row, pair, piece):
    result, i = [], 0
    while i < len(row):
        found = tuple(row[i : i + 2]) == pair
        result.append(piece if found else row[i])
        i += 1 + found
    return result


def slow_learn(rows, first, most):
    merges = []
    for piece in range(first, first + most):
        pairs = sorted({pair for row in rows for pair in pairwise(row)})
        if not pairs:
            break
        merges.append(min(pairs, key=lambda pair: sum(len(merged(r, pair, piece)) for r in rows)))
        rows = [merged(row, merges[-1], piece) for row in rows]
    return merges


def flat(rows):
    return np.array([x for row in rows for x in row], np.int32), np.cumsum([0, *map(len, rows)])


ROWS = st.lists(st.lists(st.sampled_from([0, 0, 1, 2]), min_size=1, max_size=30), max_size=5)


@settings(max_examples=300)
@given(ROWS, ROWS, st.integers(0, 25))
def test_the_kernels_learn_and_apply_merges_as_defined(training, unseen, most):
    pairs = learn(*flat(training), 3, most, None)
    merges = slow_learn(training, 3, most)
    assert list(map(tuple, pairs.tolist())) == merges
    expected = rows = training + unseen
    for piece, pair in enumerate(merges, 3):
        expected = [merged(row, pair, piece) for row in expected]
    pieces, ends = Merges(pairs, 3).apply(*flat(rows))
    assert [pieces[start:end].tolist() for start, end in pairwise(ends)] == expected


@given(TOKENIZERS, FORESTS)
def test_every_tree_comes_back_seen_or_not(tokenizer, forest):
    batch = tokenizer.encode_batch(forest)
    rows = [tokenizer.encode(tree) for tree in forest]
    assert batch.ids.tolist() == [id for row in rows for id in row]
    assert batch.ids.min() > len(tokenizer.reserved) and batch.ids.max() < len(tokenizer)
    assert list(map(tokenizer.decode, rows)) == forest
    for form in (batch, rows, batch.padded()[0]):
        assert tokenizer.decode_batch(form) == Forest(forest)
    assert batch.to_arrow().to_pylist() == [[tokenizer[id] for id in row] for row in rows]
    assert len(set(tokenizer.vocabulary)) == len(tokenizer)
    assert all(spelling.isprintable() for spelling in tokenizer.vocabulary)


@given(FORESTS, st.randoms(use_true_random=False))
def test_the_same_trees_give_the_same_tokenizer_in_any_order_and_batches(forest, draw):
    whole = Tokenizer.fit(Forest(forest), 300)
    assert Tokenizer.fit(iter(draw.sample(forest * 2, 2 * len(forest))), 300) == whole


def test_a_large_input_is_sampled_whatever_its_order():
    forest = Forest(Tree.from_nested(("f", (("x", str(i)),))) for i in range(400))
    sample = set(sample_of([forest], 500))
    assert 60 < len(sample) < 90 and sample < set(forest)
    assert set(sample_of((forest[i : i + 7] for i in range(399, -1, -3)), 500)) == sample


def test_real_code_gets_far_shorter_and_keeps_its_nodes():
    def functions(module):
        return prufer.parse_functions(Path(module.__file__).read_text("utf-8"), "python")

    seen = []
    tokenizer = Tokenizer.fit(functions(random), 1500, progress=lambda *report: seen.append(report))
    assert len(tokenizer) == 1500 and seen == sorted(seen) and seen[-1][0] == seen[-1][1]
    forest = functions(random)
    batch, lossless = (
        tokenizer.encode_batch(forest, nodes=True),
        prufer.encode_batch(forest, nodes=True),
    )
    assert batch.gather(forest.depths).shape == batch.padded()[0].shape
    assert tokenizer.decode_batch(tokenizer.encode_batch(functions(copy))) == functions(copy)
    # An id starts in the token of `lossless` that the ids before it have reached.
    begun = np.array(
        [spelling.count(" ") + (spelling[0] != "…") for spelling in tokenizer.vocabulary]
    )
    goes_on = np.array([spelling[0] == "…" for spelling in tokenizer.vocabulary])
    tokens = begun[batch.ids].cumsum() - begun[batch.ids] - goes_on[batch.ids]
    assert batch.nodes.tolist() == lossless.nodes[tokens].tolist()


def test_a_merge_serves_below_parents_of_every_kind():
    tokenizer = Tokenizer.fit(Tree.from_nested(("f", "x", "x", "x")), 265)
    ids = tokenizer.encode(Tree.from_nested(("g", "x", "x")))
    assert [tokenizer[id] for id in ids] == [":x", "^…", "…g", ":x +"]


def test_one_huge_table_does_not_take_the_merges():
    calls = [Tree.from_nested(("f", (("x", f"getSize{i}"),))) for i in range(600)]
    table = Tree.from_nested((("table", "pqrstuvwyjk" * 20_000),))
    tokenizer = Tokenizer.fit([*calls, table], 275)
    assert any("getSize" in spelling for spelling in tokenizer.vocabulary)


def test_no_piece_is_longer_than_the_limit():
    tree = Tree.from_parents([-1], ["k"], ["a" * 100_000])
    tokenizer = Tokenizer.fit(tree)
    assert max(Counter(spelling)["a"] for spelling in tokenizer.vocabulary) == LONGEST_PIECE
    assert tokenizer.decode(tokenizer.encode(tree)) == tree


def test_a_pickle_is_small_and_batches_stay_with_their_tokenizer():
    batch = SMALL.encode_batch([Tree.from_nested("y")])
    assert len(pickle.dumps(SMALL)) < 400
    assert pickle.loads(pickle.dumps(SMALL)).decode_batch(pickle.loads(pickle.dumps(batch)))
    for other in (prufer.encode_batch([Tree.from_nested("y")]), batch):
        with pytest.raises(OptionError, match="another tokenizer"):
            Tokenizer.fit(Tree.from_nested("z")).decode_batch(other)
    with pytest.raises(OptionError, match="only spells"):
        SMALL.vocabulary.lookup(["x"])
    assert SMALL.decode_batch(SMALL.encode_batch([])) == SMALL.decode_batch([]) == Forest()


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        ([], "position 0 is missing"),
        ([0, 0], "position 0 is missing"),
        ([ID[":x"], 265], "265 at position 1 is out of range"),
        ([ID[":x"], -1], "-1 at position 1 is out of range"),
        ([ID[":x"], 2**40], "position 1 is out of range"),
        ([ID[":x"], 0, ID["^f"]], "position 1 is padding or reserved"),
        ([ID[":x"], ID["<end>"]], "position 1 is padding or reserved"),
        ([ID["…a"]], "position 0 has bytes that belong to no"),
        ([ID[":x"], ID["…a"]], "position 1 has bytes that belong to no"),
        ([ID[":x ^f"], ID[":x"], ID["+"], ID["…f"]], "position 3 has bytes that belong to no"),
        ([ID[":x"], ID["="], ID["…a"], ID[r"…\xc3"]], "position 3 has bytes that are not UTF-8"),
        ([ID[":x ^f"], ID["+"]], "position 1 has no open node"),
        ([ID[":x ^f"], ID[":x"]], "position 1 is the last"),
        ([1.5], "integers"),
        ([[ID[":x"]]], "flat list"),
    ],
)
def test_ids_that_spell_no_tree(ids, message):
    with pytest.raises(FormatError, match=message):
        SMALL.decode(ids)
    with pytest.raises(FormatError, match=f"sequence 1: .*{message}"):
        SMALL.decode_batch([[ID[":x"], ID["="], 0], ids, [ID[":x"]]])


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"size": 260}, OptionError, "from 261"),
        ({"size": 1e4}, OptionError, "integer"),
        ({"reserved": "<end>"}, OptionError, "list of distinct strings"),
        ({"reserved": ["a", "a"]}, OptionError, "list of distinct strings"),
        ({"forests": []}, OptionError, "no tree"),
        ({"forests": ["x = 1"]}, TreeError, "item 0 is a str"),
    ],
)
def test_wrong_arguments_of_fit(arguments, error, message):
    with pytest.raises(error, match=message):
        Tokenizer.fit(**{"forests": Tree.from_nested("x")} | arguments)


VERSION_1 = {
    "format": "prufer-tokenizer",
    "format_version": 1,
    "reserved": ["<end>"],
    "leaf_kinds": ["x"],
    "inner_kinds": ["f"],
    "merges": [[262, 263]],
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_version_1_opens(tmp_path, encoding):
    (path := tmp_path / "t.json").write_text(json.dumps(VERSION_1, indent=1), encoding)
    tokenizer = Tokenizer.load(path)
    assert tokenizer == SMALL and tokenizer.fingerprint == "94037b9c42e2e508"
    tree = Tree.from_nested(("f", "x", (("y", "é"),)))
    assert tokenizer.encode(tree) == [264, 258, 123, 261, 197, 171, 260]
    tokenizer.save(path)
    assert json.loads(path.read_text()) == VERSION_1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "version is 2"),
        ({"format": "prufer-vocabulary"}, "not a prufer-tokenizer"),
        ({"leaf_kinds": ["x", "x"]}, "distinct strings"),
        ({"reserved": None}, "distinct strings"),
        ({"merges": [[5]]}, "damaged"),
        ({"merges": [["a", "b"]]}, "damaged"),
        ({"merges": None}, "damaged"),
        ({"merges": [[5, 264]]}, "merge 0"),
        ({"merges": [[5, 2**32 + 5]]}, "merge 0"),
        ({"merges": [[1, 5]]}, "merge 0"),
        ({"merges": [[5, 6], [5, 6]]}, "merge 1"),
        ({"merges": [[5, 6], [6, 7], [5, 265]]}, "merge 2"),
        ({"merges": [[263 + i, 263 + i] for i in range(60)]}, "merge 7"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, change, message):
    (path := tmp_path / "t.json").write_text(json.dumps(VERSION_1 | change))
    with pytest.raises(FormatError, match=message):
        Tokenizer.load(path)


def decodes(tokenizer, ids):
    try:
        return bool(tokenizer.decode(ids))
    except FormatError:
        return False


def can_follow(reader, id):
    try:
        reader.copy().push(id)
    except FormatError:
        return False
    return True


@given(TOKENIZERS, TREES)
def test_the_reader_never_forbids_an_id_of_a_real_tree(tokenizer, tree):
    reader, ids = tokenizer.reader(), tokenizer.encode(tree)
    for id in ids:
        assert reader.mask()[id]
        reader.push(id)
    assert reader.is_whole


@settings(max_examples=40)
@given(TOKENIZERS, st.integers(0, 1000))
def test_ids_drawn_under_the_mask_decode_just_when_the_tree_is_whole(tokenizer, seed):
    draw, reader, ids = random.Random(seed), tokenizer.reader(), []
    for _ in range(30):
        allowed = np.flatnonzero(reader.mask()).tolist()
        # Most ids are bytes, so a fair draw would seldom leave a text.
        ids.append(draw.choice(draw.choice([allowed, [i for i in allowed if i > 256] or allowed])))
        reader.push(ids[-1])
        assert reader.is_whole <= decodes(tokenizer, ids)
    assert reader.mask().tolist() == [can_follow(reader, id) for id in range(len(tokenizer))]


def test_the_mask_allows_exactly_the_beginnings_of_trees():
    choices = [ID[spelling] for spelling in (":x", "^f", "+", "=", ":x ^f", "…a", "^…")]
    whole = [ids for n in range(1, 5) for ids in product(choices, repeat=n) if decodes(SMALL, ids)]
    beginnings = {ids[:n] for ids in whole for n in range(4)}
    for ids in (ids for ids in beginnings if len(ids) < 2):
        reader = SMALL.reader()
        for id in ids:
            reader.push(id)
        assert reader.is_whole == (ids in whole)
        assert [reader.mask()[id] for id in choices] == [(*ids, id) in beginnings for id in choices]


def test_the_mask_allows_exactly_utf_8():
    for lead in range(0x80, 0x100):
        reader = SMALL.reader()
        reader.push(ID[":…"])
        tails = [bytes([second]) + b"\x80" * n for second in range(256) for n in range(3)]
        good = set()
        for tail in tails:
            with suppress(UnicodeDecodeError):
                (bytes([lead]) + tail).decode("utf-8", "surrogatepass")
                good.add(2 + tail[0])
        assert reader.mask()[2 + lead] == bool(good)
        if good:
            reader.push(2 + lead)
            assert set(np.flatnonzero(reader.mask())) == good and not reader.is_whole


def test_a_copy_goes_on_alone_and_a_refused_id_changes_nothing():
    reader = SMALL.reader()
    reader.push(ID[":x ^f"])
    for other in (reader.copy(), copy.copy(reader), copy.deepcopy(reader)):
        other.push(ID[":x"])
        assert reader.is_whole and not other.is_whole
    for id in (ID["+"], 0, 1, -1, 999):
        with pytest.raises(FormatError, match="position 1"):
            reader.push(id)
    assert reader.is_whole


def test_the_reader_takes_a_deep_tree():
    n, reader = 1000, SMALL.reader()
    comb = Tree.from_parents([-1] + [i // 2 * 2 for i in range(n)], ["g", "x"] * (n // 2) + ["x"])
    for id in SMALL.encode(comb):
        reader.push(id)
    assert reader.is_whole
