"""What the presets read, and what of it may reach a summary."""

from pathlib import Path

import pyarrow as pa
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from prufer import Tree, encode
from prufer.metrics import tokenize
from prufer.models import PRESETS, Settings, Summarizer
from prufer.models.presets import preset
from prufer.rows.batch import Batch
from prufer.subtokens import subtokens

STORED_RUN = Path(__file__).with_name("run-v1")


def words(column, rows, settings):
    found = column.tokens(pa.chunked_array(rows, pa.list_(pa.string())), settings)
    flat = (found.pieces[index] for index in found.indices)
    return [[next(flat) for _ in range(length)] for length in found.lengths]


@given(
    st.lists(st.lists(st.lists(st.text("aB_+ ", max_size=5), max_size=6), min_size=1), min_size=1)
)
def test_stored_tokens_are_split_and_then_cut(chunks):
    [column] = PRESETS["lexical"].inputs
    expected = [[[w] for token in row for w in subtokens(token)][:4] for c in chunks for row in c]
    assert words(column, chunks, Settings(code_length=4)) == expected


def test_no_preset_without_fields_parses_a_dataset_that_has_the_default_columns(build, monkeypatch):
    dataset = build()
    monkeypatch.setattr(Batch, "add_code", lambda *_: pytest.fail("the code was parsed"))
    for name in PRESETS.keys() - {"tree-transformer"}:
        for column in PRESETS[name].inputs:
            assert len(column.read(dataset, "test", Settings(), dataset.recipe).lengths) == 32


def test_a_run_of_version_1_asks_for_the_column_that_it_was_trained_on():
    [column] = preset("lexical", Settings(), 1).inputs
    assert column.column(Settings()).options == {"max_length": 151, "subtokens": True}
    assert words(column, [[["static_cast"]]], Settings()) == [[["static_cast"]]]


@pytest.mark.parametrize(
    ("operator", "in_version_1"), [("|", []), ("||", []), ("|=", ["="]), ("%", ["%"])]
)
def test_an_operator_is_one_kind_of_a_path(operator, in_version_1):
    tree = Tree.from_nested(("binary", (("name", "maxHeat"),), operator))

    def path(version):
        [column] = preset("code2seq", Settings(), version).inputs
        tokens = encode(tree, "paths", **column.column(Settings()).options)
        return words(column, [[tokens]], Settings())[0]

    assert path(2) == [["max", "heat"], ["name", "binary", operator], [operator]]
    assert path(1) == [["max", "heat"], ["name", "binary", *in_version_1], [operator]]


@pytest.mark.parametrize("copying", [-30, 30])
def test_no_mark_reaches_a_summary_however_much_the_network_wants_it(copying):
    summarizer = Summarizer(STORED_RUN)
    network, vocabulary = summarizer.network, summarizer.vocabularies[-1]
    marks = [i for i, word in enumerate(vocabulary) if word.startswith("<cosine")]
    assert marks
    with torch.no_grad():
        network.output.bias[marks] += 30
        # The pointer keeps to one choice at its gate, and never points at a word twice.
        network.pointer.cues.bias[:2] = torch.tensor([copying, -30])
    sources = ["def f(kiln):\n    for x in kiln: x += 1", "def get_heat(a): return heat + a"]
    for summary in summarizer.summarize(sources, "python"):
        assert summary != "." and not {"<", "cosine", "="} & set(tokenize(summary))
        assert "_" not in summary  # as in the kind function_definition
