import json
from pathlib import Path

import pytest
from building import build, pairs, table, write
from click.testing import CliRunner

import prufer
from prufer import Tokenizer
from prufer.cli import main

SOURCES = {"in/a.py": "def f(x): return x  # same\n", "in/b.go": "package b\nfunc g() {}\n"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, source in SOURCES.items():
        write(name, source)


def fit(*arguments):
    return CliRunner().invoke(main, ["fit", "-o", "t.json", *arguments])


@pytest.mark.parametrize("concrete", [False, True])
def test_the_command_fits_what_python_fits(concrete):
    write("in/manifest.json", "{}")
    result = fit("in", "--size", "300", "--reserved", "<end>", *["--concrete"] * concrete)
    assert result.exit_code == 0
    forest = prufer.parse_batch(SOURCES.values(), ["python", "go"], unit="file", concrete=concrete)
    assert Tokenizer.load("t.json") == Tokenizer.fit(forest, 300, ["<end>"])


def test_plain_trees_and_a_size_that_is_not_reached():
    write("trees.jsonl", json.dumps({"parents": [-1, 0], "kinds": ["f", "x"]}))
    assert "264 ids, since nothing was left" in fit("trees.jsonl").stderr
    assert Tokenizer.load("t.json") == Tokenizer.fit(prufer.Tree.from_nested(("f", "x")))


def test_of_a_dataset_only_the_training_split_is_read():
    table("train.jsonl", pairs(range(5)))
    table("test.jsonl", pairs(["Secret"]))
    dataset = build(["train.jsonl", "test.jsonl"])
    assert dataset.sizes["test"] == 1 and fit("out").exit_code == 0
    codes = dataset.read("train")["code"].to_pylist()
    assert Tokenizer.load("t.json") == Tokenizer.fit(prufer.parse_batch(codes, "go"))
    result = fit("out", "--placeholders")
    assert result.exit_code == 2 and "--placeholders does not apply" in result.stderr


def test_failures():
    write("bad.py", "def (")
    assert fit("bad.py").exit_code == 1 and not Path("t.json").exists()
    assert fit("in", "--size", "9").exit_code == 2
    assert fit("in", "-o", "in/a.py").exit_code == 2
    assert Path("in/a.py").read_text() == SOURCES["in/a.py"]
    assert fit("bad.py", "in").exit_code == 1 and Path("t.json").exists()
