from collections import Counter
from itertools import product

import numpy as np
import pytest
from definitions import Plain, paths, shapes, slow_encode
from hypothesis import given
from hypothesis import strategies as st

from prufer import (
    SCHEMES,
    Forest,
    FormatError,
    LimitError,
    OptionError,
    Sequences,
    Tree,
    decode,
    encode,
    encode_batch,
)
from prufer.schemes.lossless import decode_batch
from prufer.schemes.paths import split_parts
from prufer.subtokens import subtokens
from prufer.testing import trees

LOSSY = [name for name in SCHEMES if name != "lossless"]


def star(leaves):
    return Tree.from_parents([-1] + [0] * leaves, ["k"] * (leaves + 1))


def triples(tokens):
    return list(zip(tokens[::3], tokens[1::3], tokens[2::3], strict=True))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_small_shape_equals_the_definition(scheme):
    forest = [
        Tree.from_parents(
            p, [f"k{i}" for i in range(n)], [(i % 3 and f"t{i}") or None for i in range(n)]
        )
        for n in range(1, 9)
        for p in shapes(n)
    ]
    assert list(encode_batch(forest, scheme)) == [slow_encode(tree, scheme) for tree in forest]


@pytest.mark.parametrize("scheme", LOSSY)
@given(
    st.lists(trees(max_nodes=16), max_size=4),
    st.sampled_from(["text", "kind", "both"]),
    st.booleans(),
    st.none() | st.integers(0, 30),
)
def test_options_equal_the_definition(scheme, forest, labels, subtokens, max_length):
    options = {"labels": "text" if (scheme, labels) == ("paths", "both") else labels}
    options["subtokens"] = subtokens
    batch = encode_batch(forest, scheme, max_length=max_length, nodes=True, **options)
    assert len(batch.nodes) == len(batch.ids)
    assert len(set(batch.vocabulary)) == len(batch.vocabulary)
    for i, tree in enumerate(forest):
        expected = slow_encode(tree, scheme, **options)[:max_length]
        assert batch[i] == encode(tree, scheme, max_length=max_length, **options) == expected


@pytest.mark.parametrize("scheme", SCHEMES)
@given(trees())
def test_each_token_names_its_node(scheme, shape):
    numbers = range(len(shape))
    tree = Tree.from_parents(
        shape.parents, [f"{i}" for i in numbers], [f"{i}x{i}" for i in numbers]
    )
    options = {} if scheme == "lossless" else {"subtokens": True}
    batch = encode_batch([tree, tree], scheme, nodes=True, **options)
    for token, node in zip(batch[0] + batch[1], batch.nodes.tolist(), strict=True):
        assert token in "()x" or str(node) in token.strip(":^+=</>").replace("x", "|").split("|")


@given(trees(kinds=st.text(":^+=a", max_size=2), texts=st.none() | st.text(":^+=a", max_size=2)))
def test_lossless_comes_back_whatever_the_characters(tree):
    tokens = encode(tree)
    assert decode(tokens) == tree
    leaves = len(tree) - len(set(tree.parents[1:].tolist()))
    assert len(tokens) == len(tree) - 1 + leaves + sum(text is not None for text in tree.texts)


def test_the_papers_sequence_is_not_lossless_and_ours_is():
    forest = []
    for parents in shapes(7):
        choices = ["AB" if node in parents else "xy" for node in range(7)]
        forest += [Tree.from_parents(parents, kinds) for kinds in product(*choices)]
    assert len(forest) == 16896
    assert len(set(map(tuple, encode_batch(forest, "syntactic-leaves")))) == 1792
    assert [decode(tokens) for tokens in encode_batch(forest)] == forest


def test_decode_accepts_only_what_encode_writes():
    accepted = 0
    for tokens in (
        list(t) for n in range(6) for t in product([":a", "^a", "+a", "+b", "=a"], repeat=n)
    ):
        try:
            tree = decode(tokens)
        except FormatError as error:
            assert "position" in str(error)
        else:
            assert encode(tree) == tokens
            accepted += 1
    assert accepted == 26  # the trees over "a" that take at most five tokens


@pytest.mark.parametrize("token", ["a", "", None, 3, [":a"], b":a"])
def test_decode_names_the_position_of_a_foreign_token(token):
    with pytest.raises(FormatError, match="position 1"):
        decode([":a", token])


@given(trees(), st.integers(2, 6), st.integers(1, 4), st.integers(0, 12), st.integers(0, 9))
def test_a_sample_of_paths_is_a_subsequence_of_them_all(shape, edges, width, sample, seed):
    tree = Tree.from_parents(shape.parents, map(str, range(len(shape))))
    options = {"max_edges": edges, "max_width": width}
    every = triples(paths(Plain(tree.parents.tolist(), tree.kinds, tree.texts), **options))
    assert triples(encode(tree, "paths", sample=None, **options)) == every
    tokens = encode(tree, "paths", sample=sample, seed=seed, **options)
    drawn = triples(tokens)
    assert len(drawn) == min(sample, len(every))
    assert drawn == [path for path in every if path in drawn]
    assert encode_batch([star(9), tree], "paths", sample=sample, seed=seed, **options)[1] == tokens


def test_paths_are_drawn_uniformly():
    tree = Tree.from_parents([-1] + [0] * 6, "rabcdef")
    draws = (triples(encode(tree, "paths", sample=3, seed=seed)) for seed in range(1500))
    counts = Counter(path for draw in draws for path in draw)
    assert len(counts) == 9
    assert all(430 < count < 570 for count in counts.values())


def test_quadratic_results_are_refused_or_cut_short():
    with pytest.raises(LimitError, match="max_length"):
        encode(star(20_000), "context")
    assert encode(star(200_000), "context", max_length=3) == ["k"] * 3
    n = 100_000
    two_stars = Tree.from_parents(np.r_[-1, 0, 0, [1] * n, [2] * n], ["k"] * (2 * n + 3))
    assert len(encode(two_stars, "paths")) == 600
    with pytest.raises(LimitError, match="max_length"):
        encode(two_stars, "paths", sample=None)


@pytest.mark.parametrize(
    ("scheme", "options", "message"),
    [
        ("lossless", {"subtokens": True}, "lose information"),
        ("lossless", {"max_length": 9}, "lose information"),
        ("lossless", {"labels": "kind"}, "lose information"),
        ("prufer", {}, "choose from"),
        ("sbt", {"labels": "x"}, "labels must"),
        ("sbt", {"max_length": -1}, "at least 0"),
        ("sbt", {"max_length": 1.5}, "integer"),
        ("sbt", {"sample": 3}, "does not take sample"),
        ("sbt", {"length": 3}, "does not take length"),
        ("paths", {"max_edges": 99}, "from 2 to 32"),
        ("paths", {"labels": "both"}, "three tokens"),
    ],
)
def test_wrong_options(scheme, options, message):
    with pytest.raises(OptionError, match=message):
        encode(star(2), scheme, **options)


@given(st.lists(trees(), max_size=4).map(Forest))
def test_a_batch_of_lossless_sequences_comes_back(forest):
    assert decode_batch(encode_batch(forest)) == forest


@pytest.mark.parametrize("second", [["=x"], [], ["a"], ["+a"]])
def test_decode_batch_names_the_sequence_and_the_position(second):
    with pytest.raises(FormatError, match=r"sequence 1: .* position 0"):
        decode_batch(Sequences.from_tokens([[":a"], second, [":a"]]))


AWKWARD = st.sampled_from(["|", "||", "|=", "%", "%7C", "%25", "a|B", "", "x"])


@given(trees(max_nodes=8, kinds=AWKWARD, texts=st.none() | AWKWARD), st.booleans())
def test_escaped_paths_split_into_their_own_parts(tree, split):
    plain = Plain(tree.parents.tolist(), tree.kinds, tree.texts, subtokens=split)
    tokens = encode(tree, "paths", escape=True, subtokens=split)
    assert list(map(split_parts, tokens)) == paths(plain, join=list)


def test_more_routes_than_the_first_table_holds():
    chains = [[-1], *([0, *range(start, start + 15)] for start in (1, 17))]
    tree = Tree.from_parents([p for chain in chains for p in chain], map(str, range(33)))
    forest = [tree.replace(kinds=[f"{i}.{kind}" for kind in tree.kinds]) for i in range(20)]
    expected = [paths(Plain(t.parents.tolist(), t.kinds, t.texts), max_edges=32) for t in forest]
    assert encode_batch(forest, "paths", max_edges=32) == expected


@given(st.lists(st.text("aAbB0_<é ", max_size=7) | st.sampled_from(["<NUM>", "-<STR>"])))
def test_the_kernel_splits_words_as_the_definition_does(texts):
    texts += map(str, range(30))  # a few strings would not reach the kernel
    forest = [Tree.from_parents([-1], ["k"], [text]) for text in texts]
    assert encode_batch(forest, "preorder", subtokens=True) == list(map(subtokens, texts))
