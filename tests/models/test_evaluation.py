import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from prufer import PruferError
from prufer.cli import main
from prufer.corpus import Recipe, build_dataset
from prufer.metrics import score
from prufer.models import Summarizer, evaluate, train
from prufer.models.training import read_summaries

STORED_RUN = Path(__file__).with_name("run-v1")


@pytest.fixture(scope="module")
def run(dataset, tmp_path_factory):
    return train(dataset.path, tmp_path_factory.mktemp("run"), model="retrieval").folder


def other_dataset(folder, rows, **options):
    lines = (json.dumps(dict(zip(("language", "code", "summary"), r, strict=True))) for r in rows)
    (folder / "rows.jsonl").write_text("\n".join(lines))
    splits = {"test": folder / "rows.jsonl"}
    return build_dataset([], folder / "data", splits=splits, workers=1, **options)


def test_another_dataset_is_scored_by_language_and_its_copies_are_counted(run, dataset, tmp_path):
    [known] = dataset.read("train", ["code", "summary"]).slice(0, 1).to_pylist()
    rows = [
        ("java", known["code"].replace("{", "{\n // anew\n"), known["summary"]),
        ("java", "long getHeat() { return heat; }", "Reads the thermometer."),
        ("python", "def get_door(a):\n    return door + b", "Gives the door."),
    ]
    other = other_dataset(tmp_path, rows)
    command = ["evaluate", str(run), str(other.path), "--no-meteor"]
    printed = CliRunner().invoke(main, [*command, "--json"])
    assert "trained on 1 of the 3 examples" in printed.stderr
    result = json.loads(printed.stdout)
    assert result == evaluate(run, other.path, meteor=False)

    ours, theirs = Summarizer(run).predict(other, "test"), read_summaries(other, "test")
    parts = [result, result["languages"]["java"], result["languages"]["python"]]
    for found, part in zip(parts, [slice(3), slice(2), slice(2, 3)], strict=True):
        expected = score(ours[part], theirs[part], tokenize=True)
        extras = {"signature": expected.signature, "examples": len(ours[part])}
        assert found.items() >= {**expected, **extras}.items()
    table = CliRunner().invoke(main, command).stdout.splitlines()
    assert table[3].split() == ["python", "1", *["100.00"] * 4]


def test_rows_are_known_for_a_run_of_version_1_only_on_its_own_dataset(run, dataset, tmp_path):
    assert evaluate(run, dataset.path, meteor=False)["seen_in_training"] == 0
    old = train(dataset.path, tmp_path / "old", model="retrieval").folder
    (old / "training-rows.safetensors").unlink()
    assert evaluate(old, dataset.path, split="train", meteor=False)["seen_in_training"] == 256
    other = other_dataset(
        tmp_path, [("java", "int getCone(int a) { return cone + b; }", "Gives the cone.")]
    )
    result = evaluate(STORED_RUN, other.path, meteor=False)
    assert (result["seen_in_training"], result["rouge_l"]) == (None, 100)


def test_code_is_parsed_as_the_runs_was_and_not_as_the_datasets(build, dataset):
    other = build(recipe=Recipe(parser="javalang", placeholders=True))
    summarizer = Summarizer(STORED_RUN)
    assert summarizer.predict(other, "test") == summarizer.predict(dataset, "test")


def test_another_target_or_an_empty_split_is_refused(run, tmp_path):
    rows = [("java", "int getHeat() { return 1; }", "Gives one.")]
    names = other_dataset(tmp_path, rows, recipe=Recipe(target="name"))
    with pytest.raises(PruferError, match="build a dataset with --target summary"):
        evaluate(run, names.path)
    (tmp_path / "more").mkdir()
    with pytest.raises(PruferError, match="validation split is empty"):
        evaluate(run, other_dataset(tmp_path / "more", rows).path, split="validation")
