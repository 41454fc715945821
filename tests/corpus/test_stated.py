import gzip
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from building import build, command, method, pairs, sizes, table, write

import prufer
from prufer.corpus.stated import stated_by_paths

T, V, E, X = "train", "validation", "evaluation", "test"


@pytest.mark.parametrize(
    "expected",
    [
        {"train": T, "eval": E},
        {"trainset": T, "devset": V, "testset": X},
        {"Training Set": T, "Held-Out": X},
        {"goTrain": T, "goTest": X},
        {"javatrain": T, "javatest": X, "latest": None},
        {"data/train-00000-of-00002-9f3a": T, "data/test-00000-of-00001-c41d": X},
        {"valid-00000-of-00001-a09b": V, "test-00000-of-00001-ffe1": X},
        {"go/train/go_train_0": T, "go/valid/go_valid_0": V},
        {"train_filtered": T, "val": V},
        {"a/train/0": T, "a/dev/1": V},
        {r"C:\dev\train\a": T, r"C:\dev\test\a": X},
        {"dev/train/unit_test_pairs": T, "dev/test/more": X},
        {"unit_test_train": T, "unit_test_valid": V},
        {"tl/test.token": X},
        {"unit_test_pairs": None},
        {"test_cases": None, "dev_tools": None},
        {"dev/pairs": None, "prod/pairs": None},
        {r"C:\dev\pairs": None},
        {"contest": None, "constraint": None, "interval": None},
    ],
)
def test_what_paths_state(expected):
    assert stated_by_paths(expected) == {stem: split for stem, split in expected.items() if split}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("train eval", (20, 10, 0)),
        ("train eval test", (20, 10, 10)),
        ("train dev eval", (20, 10, 10)),
        ("trainset testset", (20, 0, 10)),
        ("dev/pairs", (16, 2, 2)),
        ("unit_test_pairs", (16, 2, 2)),
        ("pairs unit_test_pairs", (24, 3, 3)),
    ],
)
def test_files_go_where_their_names_say(names, expected):
    for i, name in enumerate(names.split()):
        table(f"in/{name}.jsonl", pairs(range(100 * i, 100 * i + (10 if i else 20))))
    assert sizes(build("in")) == expected


@pytest.mark.parametrize("field", ["split", "partition", "split_name", "Split", "fold"])
def test_rows_go_where_a_field_says(field):
    table("all.jsonl", pairs(range(8), **{field: "Train"}) + pairs([8, 9], **{field: "holdout"}))
    assert sizes(build("all.jsonl")) == (8, 0, 2)


def test_a_field_that_names_no_split_hides_none_that_does():
    table("all.jsonl", pairs([0], partition="2019", split="train") + pairs([1], set="test"))
    assert sizes(build("all.jsonl")) == (1, 0, 1)


def test_values_that_need_be_no_split_are_not_refused():
    table("all.jsonl", pairs(range(5), subset="web") + pairs(range(5, 10), subset="cli"))
    table("train.jsonl", pairs([0], partition=0) + pairs([1], partition=1))
    assert sizes(build("all.jsonl")) == (8, 1, 1)
    assert sizes(build("train.jsonl", "other")) == (2, 0, 0)


def test_a_split_that_is_cut_short_fails_the_command():
    table("in/train.jsonl", pairs(range(5)))
    whole = gzip.compress(table("test.jsonl", pairs(range(5, 50))).read_bytes())
    Path("in/test.jsonl.gz").write_bytes(whole[:-20])
    result = command("in", "-o", "out")
    assert result.exit_code == 1
    assert "in/test.jsonl.gz: it cannot be unpacked" in result.stderr


def test_a_named_table_without_the_columns_fails_the_command():
    table("train.jsonl", pairs(range(5)))
    table("test.jsonl", [{"code": "func f() {}", "nl": "Does it."}] * 2)
    result = command("train.jsonl", "test.jsonl", "-o", "out")
    assert (result.exit_code, result.stderr.count("--summary-column")) == (1, 1)


def test_a_list_that_spells_no_text_stays_as_it_is():
    table("train.jsonl", pairs([0], summary=r"['\ud800']"))
    assert build("train.jsonl").read("train")["summary"].to_pylist() == [r"['\ud800']"]


@pytest.mark.parametrize("ending", ["jsonl", "parquet", "csv"])
def test_columns_are_found_in_any_letter_case_and_lists_under_any_name(ending):
    words = ["Does", "'it'", "."]
    rows = [{"Code": "func f() {}", "NL": words, "Lang": "go", "SPLIT": "test"}]
    table("all.jsonl", rows)
    pq.write_table(pa.Table.from_pylist(rows), "all.parquet")
    write("all.csv", "Code\tNL\tLang\tSPLIT\n" + "\t".join(map(str, rows[0].values())))
    dataset = build(f"all.{ending}", summary_column="nl")
    assert dataset.read("test", ["summary"])[0].to_pylist() == ["Does 'it' ."]


def test_a_field_and_a_name_that_disagree_hold_the_row_out():
    table("in/train.jsonl", pairs([0]) + pairs([1], split="test"))
    table("in/test.jsonl", pairs([2], split="train"))
    assert sizes(build("in")) == (1, 0, 2)


@pytest.mark.parametrize(
    "files",
    [
        {"train": pairs(range(5)), "unseen": pairs(range(5, 10))},
        {"train": pairs(range(5)), "unit_test_pairs": pairs(range(5, 10))},
        {"train/a": pairs(range(5)), "challenge/a": pairs(range(5, 10))},
        {"pairs": pairs(range(5)), "pairs_test": pairs(range(5, 10))},
        {"pairs": pairs(range(5)), "heldout_pairs": pairs(range(5, 10))},
        {"pairs": pairs(range(5)), "test/pairs": pairs(range(5, 10))},
        {"all": pairs(range(5), split=0) + pairs(range(5, 10), split=2)},
        {"all": pairs(range(5), partition="tr") + pairs(range(5, 10), partition="te")},
        {"all": pairs(range(5), set="train") + pairs(range(5, 10), set="unseen")},
        {"all": pairs(range(5), split="test") + pairs(range(5, 10))},
        {"train": pairs(range(5), split="train") + pairs(range(5, 10), split="challenge")},
    ],
)
def test_a_split_that_only_some_state_is_refused_until_it_is_settled(files):
    for name, objects in files.items():
        table(f"in/{name}.jsonl", objects)
    with pytest.raises(prufer.OptionError, match=r"--train, --validation and --test, .* --resplit"):
        build("in")
    assert not Path("out").exists()
    assert sizes(build("in", resplit=True)) == (8, 1, 1)


def test_code_beside_a_published_split_needs_a_split_too():
    table("test.jsonl", pairs(range(3)))
    write("A.java", method("a"))
    with pytest.raises(prufer.OptionError, match=r"rows of A\.java do not"):
        build(["A.java", "test.jsonl"])
    assert sizes(build("test.jsonl", splits={"train": "A.java"})) == (1, 0, 3)


def test_the_command_says_which_source_went_where():
    table("in/train.jsonl", pairs(range(5)))
    table("in/unseen.jsonl", pairs(range(5, 7)))
    assert command("in", "-o", "out").exit_code == 2
    said = command("in", "--test", Path("in/unseen.jsonl").absolute(), "-o", "out").stderr
    assert "in/train.jsonl: 5 train (as it states)" in said
    assert "in/unseen.jsonl: 2 test (as given)" in said
    assert "Skipped" not in said
