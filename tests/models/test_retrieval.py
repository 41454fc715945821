import numpy as np
import pyarrow as pa
from sklearn.feature_extraction.text import TfidfVectorizer

from prufer.models.numbering import Tokens
from prufer.models.retrieval import Index


def tokens(rows):
    return Tokens.of(pa.chunked_array([rows]), 100)


def test_the_nearest_example_is_scikit_learns():
    random = np.random.default_rng(0)
    known, asked = (
        [[f"w{word}" for word in random.zipf(1.4, random.integers(20))] for _ in range(300)]
        for _ in range(2)
    )
    found, nearness = zip(*Index.of(tokens(known), [""] * 300).nearest(tokens(asked)), strict=True)

    peer = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit(known)
    cosines = (peer.transform(asked) @ peer.transform(known).T).toarray()
    np.testing.assert_allclose(cosines[np.arange(300), found], cosines.max(axis=1), atol=1e-6)
    np.testing.assert_allclose(nearness, cosines.max(axis=1), atol=1e-6)


def test_a_training_example_never_finds_itself_or_its_own_group():
    code = tokens([["a", "b", "c"], ["a", "b", "c", "d"], ["a", "e"], ["f"]])
    index = Index.of(code, ["first", "second", "third", "fourth"])
    assert [row for row, _ in index.nearest(code)] == [0, 1, 2, 3]
    assert [row for row, _ in index.nearest(code, ["x", "x", "y", "y"])] == [2, 2, 0, 0]
    assert [row for row, _ in index.nearest(code, ["x"] * 4)] == [1, 0, 0, 0]
