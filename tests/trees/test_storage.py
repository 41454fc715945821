import json
import mmap
import pickle
import random
from multiprocessing.reduction import ForkingPickler
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prufer import Forest, FormatError, Tree, encode_batch
from prufer.testing import trees
from prufer.trees import storage


def ints(*values):
    return np.array(values, np.int32)


PLAIN = Forest([Tree.from_nested(("a", ("b", "c"), (("d", "é"),))), Tree.from_nested("a")])
FULL = Forest.of(
    PLAIN.columns._replace(
        spans=ints((0, 4), (0, 2), (1, 2), (3, 4), (7, 7)),
        field_ids=ints(-1, 1, -1, 0, -1),
        field_names=("name", "body"),
        names=["f", ""],
        lines=[(1, 2), (4, 4)],
        origins=ints(0, 2, 3, 1, 0),
    )
)


def everything(forest):
    spans = None if forest.spans is None else forest.spans.tolist()
    extras = spans, forest.fields, forest.names, forest.lines, forest.original_index.tolist()
    return forest, *extras


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("storage") / "forest.arrow"


@given(st.lists(trees(texts=st.none() | st.text(st.characters(), max_size=3)), max_size=3))
def test_any_forest_comes_back(path, given_trees):
    Forest(given_trees).save(path)
    assert everything(Forest.load(path)) == everything(Forest(given_trees))


@pytest.mark.parametrize(
    "forest",
    [FULL, FULL[:0], FULL[1:], PLAIN.replace(texts={0: "\ud800"}), Forest([Tree.from_nested("")])],
)
def test_spans_fields_names_and_lines_come_back(path, forest):
    forest.save(path)
    assert everything(Forest.load(path)) == everything(forest)
    assert encode_batch(Forest.load(path)) == encode_batch(forest)


def test_a_file_of_version_1_opens():
    assert everything(Forest.load(Path(__file__).parent / "stored/forest-1.arrow")) == everything(
        FULL
    )


def test_the_columns_are_mapped_and_go_to_a_new_process_by_name(path):
    forest = Forest([FULL] * 2000)
    forest.save(path)
    loaded = Forest.load(path)
    assert isinstance(loaded.columns.parents.base.base.obj, mmap.mmap)
    sent = ForkingPickler.dumps(loaded)
    assert len(sent) < 1000 < len(pickle.dumps(loaded))
    assert everything(pickle.loads(sent)) == everything(forest)
    assert pickle.loads(ForkingPickler.dumps(loaded.prune([1]))) == forest.prune([1])

    PLAIN.save(path)
    assert pickle.loads(ForkingPickler.dumps(loaded)) == loaded == forest
    with pytest.raises(FormatError, match="was replaced"):
        pickle.loads(sent)


def test_damage_is_refused_or_changes_nothing(path):
    FULL.save(path)
    whole, draw = path.read_bytes(), random.Random(0)
    cut = [whole[:length] for length in (0, 3, 8, len(whole) // 2, len(whole) - 1)]
    flipped = [
        whole[:at] + bytes([whole[at] ^ 1 << draw.randrange(8)]) + whole[at + 1 :]
        for at in range(0, len(whole), 7)
    ]
    for data in cut + flipped:
        path.unlink()
        path.write_bytes(data)
        try:
            assert everything(Forest.load(path)) == everything(FULL)
        except FormatError as error:
            assert path.name in str(error)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"offsets": np.array([0, 5, 5])}, "offsets"),
        ({"offsets": np.array([1, 4, 5])}, "offsets"),
        ({"offsets": np.array([0, 4, 6])}, "offsets"),
        ({"offsets": np.array([], np.int64), "names": None, "lines": None}, "offsets"),
        ({"parents": ints(-1, 0, 1, 3, -1)}, "row 3"),
        ({"parents": ints(-1, 0, 0, 1, -1)}, "row 3"),
        ({"parents": ints(-1, -1, 1, 0, -1)}, "row 1"),
        ({"parents": ints(-1, 0, 1, 0, 0)}, "row 4"),
        ({"kind_ids": ints(0, 1, 2, 3, 9)}, "kinds and texts"),
        ({"kind_ids": ints(0, 1, 2, 3, -1)}, "kinds and texts"),
        ({"kind_ids": ints(1, 0, 2, 3, 0)}, "kinds and texts"),
        ({"text_ids": ints(-2, -1, -1, 4, -1)}, "kinds and texts"),
        ({"strings": tuple("abcd")}, "kinds and texts"),
        ({"strings": tuple("abcda")}, "kinds and texts"),
        ({"text_ids": ints(-1)}, "text_ids has 1 entries"),
        ({"kind_ids": None}, "missing"),
        ({"field_names": ("name",)}, "field has no name"),
        ({"spans": FULL.spans[:, ::-1]}, "span"),
        ({"spans": FULL.spans.ravel()[1:]}, "damaged"),
        ({"names": ["f"]}, "names has 1 entries"),
    ],
)
def test_made_up_columns_are_refused_though_their_checksum_is_right(path, change, message):
    storage.save(FULL.columns._replace(**change), path)
    with pytest.raises(FormatError, match=message):
        Forest.load(path)


@pytest.mark.parametrize(
    ("about", "message"),
    [
        (None, "not a prufer-forest"),
        ({"format": "prufer-forest", "format_version": 2}, "version is 2"),
        ({"format": "prufer-forest", "format_version": 1}, "not those of a forest"),
    ],
)
def test_other_arrow_files_are_refused(path, about, message):
    table = pa.table({"parents": [-1]}, metadata=about and {"prufer": json.dumps(about)})
    with pa.ipc.new_file(path, table.schema) as writer:
        writer.write(table)
    with pytest.raises(FormatError, match=message):
        Forest.load(path)
