import numpy as np
import pyarrow as pa
from sklearn.feature_extraction.text import TfidfVectorizer

from prufer.models import retrieval
from prufer.models.encoding import Tokens, encode, whole_vocabulary


def test_the_nearest_example_is_scikit_learns():
    random = np.random.default_rng(0)
    known, asked = (
        [[f"w{word}" for word in random.zipf(1.4, random.integers(20))] for _ in range(300)]
        for _ in range(2)
    )
    columns = [Tokens.of(pa.chunked_array([rows]), 100) for rows in (known, asked)]
    vocabulary = whole_vocabulary(columns[0])
    stored, queries = (encode([c], None, [vocabulary] * 2).inputs[0] for c in columns)
    found = retrieval.nearest(retrieval.build_index(stored, len(vocabulary)), queries)

    peer = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit(known)
    cosines = (peer.transform(asked) @ peer.transform(known).T).toarray()
    np.testing.assert_allclose(cosines[np.arange(300), found], cosines.max(axis=1), atol=1e-6)
