import json
import statistics
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import prufer
from prufer.cli import main
from prufer.corpus import Column, build_dataset, stats

FUNCTIONS = {
    "train": [
        ("int one() { return 1; }", "Gives one."),
        (f"int[] many() {{ return new int[] {{{'1, ' * 40}1}}; }}", "Gives maxCount ones."),
    ],
    "test": [("void stop() {}", "Stops.")],
}


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stats")
    for split, functions in FUNCTIONS.items():
        members = "".join(f"/** {summary} */ {code}\n" for code, summary in functions)
        (folder / f"{split}.java").write_text(f"class A {{ {members} }}")
    return build_dataset([], folder / "out", splits={s: [folder / f"{s}.java"] for s in FUNCTIONS})


def run(*arguments):
    return CliRunner().invoke(main, ["stats", *map(str, arguments)])


@given(st.lists(st.integers(0, 12), min_size=1))
def test_the_figures_are_the_standard_librarys(lengths):
    assert stats.Statistics.of(np.array(lengths), under=5) == pytest.approx(
        (
            statistics.mean(lengths),
            min(statistics.multimode(lengths)),
            statistics.median(lengths),
            max(lengths),
            5,
            sum(length < 5 for length in lengths) / len(lengths),
        )
    )


def test_lengths_are_true_ones_where_the_stored_column_is_capped(dataset):
    lengths = {name: values.tolist() for name, values in stats.lengths(dataset).items()}
    trees = [prufer.parse(code, "java") for rows in FUNCTIONS.values() for code, _ in rows]
    assert lengths.pop("code") == [9, 97, 6]
    assert lengths.pop("summary") == [3, 5, 2]
    assert lengths == {s: [len(prufer.encode(tree, s)) for tree in trees] for s in lengths}
    assert lengths["context"][1] > 500 == len(dataset.read("train")["context"][1])


def test_a_pool_gives_the_same_lengths_in_the_same_order(dataset, monkeypatch):
    alone, reports = stats.lengths(dataset, []), []
    monkeypatch.setattr("prufer.workers.SMALL_JOB", 4)
    monkeypatch.setattr("prufer.corpus.derivation._CHUNK_BYTES", 2)
    pooled = stats.lengths(dataset, [], workers=2, progress=lambda *now: reports.append(now))
    np.testing.assert_equal(pooled, alone)
    assert reports == [(1, 3), (2, 3), (3, 3)]


def test_a_row_too_long_to_count_is_named(dataset, monkeypatch):
    monkeypatch.setattr("prufer.schemes.layout.MAX_TOKENS", 1000)
    with pytest.raises(prufer.LimitError, match="train, row 1: context"):
        stats.lengths(dataset, [Column("context", "context")])


def test_the_table_and_the_json_agree(dataset):
    arguments = dataset.path, "--split", "train", "-s", "ast=sbt,labels=kind", "--under", 30
    lines = [" ".join(line.split()) for line in run(*arguments).stdout.splitlines()]
    assert lines[0] == "2 rows: 2 train"
    assert lines[3] == "code 53.00 9 53 97 50.00% under 30"
    result = json.loads(run(*arguments, "--json").stdout)
    assert result["rows"] == {"train": 2} and [*result["lengths"]] == ["code", "summary", "ast"]
    assert [*result["lengths"]["code"].values()] == [53, 9, 53, 97, 30, 0.5]


def test_the_picture_has_a_panel_for_each_row_of_the_table(dataset, tmp_path):
    assert run(dataset.path, "-s", "$<b>^$=bfs", "-o", tmp_path / "a.svg").exit_code == 0
    texts = [text.text for text in ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")]
    assert {"code", "summary", "$<b>^$", "median 9", "100% under 30"} <= set(texts)
    assert run(dataset.path, "-s", "bfs", "-o", tmp_path / "a.PNG").exit_code == 0
    assert (tmp_path / "a.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["--split", "validation"], 1, "has no rows in validation"),
        (["-s", "context,max_length=5"], 2, "without max_length"),
        (["-s", "code=sbt"], 2, "a name of its own"),
        (["-o", "lengths.txt"], 2, ".svg or .png"),
    ],
)
def test_faults_name_their_cause(dataset, arguments, code, message):
    result = run(dataset.path, *arguments)
    assert (result.exit_code, result.stdout) == (code, "") and message in result.stderr


def test_long_contexts_are_counted_a_few_at_a_time(tmp_path):
    tables = (
        f"/** Gives it. */ int[] t{i}() {{ return new int[] {{{'1000000000,' * 1000}}}; }}"
        for i in range(6)
    )
    (tmp_path / "T.java").write_text(f"class T {{ {' '.join(tables)} }}")
    dataset = build_dataset([], tmp_path / "out", splits={"train": [tmp_path / "T.java"]})
    for scheme, expected in [("sbt", [6]), ("context", [2, 4, 6])]:
        heard = {}
        stats.lengths(dataset, [Column(scheme, scheme)], progress=heard.__setitem__)
        assert list(heard) == expected
