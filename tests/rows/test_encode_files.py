import dataclasses
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import prufer
from prufer.cli import main
from prufer.languages import find_language
from prufer.rows.jobs import encode_files
from prufer.rows.pipeline import Pipeline

SOURCES = {"a.py": "def f(): pass\ndef g(): pass", "b.go": "func h() {}", "c.py": "def ("}


@pytest.fixture(autouse=True)
def sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    for name, text in SOURCES.items():
        Path("in", name).write_text(text)


def test_batches_hold_the_commands_rows():
    arguments = "encode in -s sbt -s k=bfs,labels=kind --unit function --subtokens -o a.parquet"
    CliRunner().invoke(main, arguments.split())
    skips = []
    batches = encode_files(
        Path("in"),
        ["sbt", "k=bfs,labels=kind"],
        unit="function",
        subtokens=True,
        on_skip=skips.append,
    )
    assert pa.Table.from_batches(batches).to_pylist() == pq.read_table("a.parquet").to_pylist()
    assert [skip[:3] for skip in skips] == [("in/c.py", 1, "syntax error")]


def test_no_skip_is_silent():
    with pytest.warns(UserWarning, match=r"Skipped 1 \(syntax error: 1\).*in/c.py"):
        assert sum(map(len, encode_files("in"))) == 2
    for failing in ("in/c.py", "gone.py"):
        with pytest.raises(prufer.PruferError, match=failing):
            list(encode_files(["in/a.py", failing]))


@pytest.mark.parametrize(
    "wrong", [{"schemes": "nope"}, {"schemes": []}, {"unit": "class"}, {"workers": 0}]
)
def test_a_wrong_option_is_refused_before_any_batch_is_taken(wrong):
    with pytest.raises(prufer.OptionError):
        encode_files("in", **wrong)


def test_forests_come_in_order_from_sources_and_plain_trees():
    plain = prufer.parse("x = 1", "python")
    Path("trees.json").write_text(json.dumps([plain.to_dict()], indent=1))
    steps = []
    parts = Pipeline().forests(["in", "trees.json"], bool, lambda *step: steps.append(step))
    forests, places = zip(*parts, strict=True)
    parsed = [
        prufer.parse(SOURCES["a.py"], "python"),
        prufer.parse("func h() {}", "go", unit="file"),
    ]
    assert list(prufer.Forest(forests)) == [*parsed, plain]
    assert [place.path for part in places for place in part] == ["in/a.py", "in/b.go", "trees.json"]
    assert steps[-1][0] == steps[-1][1]


def test_a_worker_gets_the_callers_own_record():
    Path("in/c.py").write_text("x = (1)\n#" + "." * 1_100_000)
    own = dataclasses.replace(find_language("python"), kept={"parenthesized_expression": "*"})
    (batch,) = encode_files("in/c.py", "preorder", language=own, workers=1)
    assert "(" in batch["preorder"][0].as_py()


@pytest.mark.parametrize("options", [[], ["--language", "python"]])
def test_a_notebook_is_named_as_such(options):
    Path("in/d.ipynb").write_text('{"cells": []}')
    result = CliRunner().invoke(main, ["encode", "in/d.ipynb", *options])
    assert (result.exit_code, "Jupyter notebook" in result.stderr) == (1, True)
    assert "--language" not in result.stderr


@pytest.mark.parametrize("command", ["encode", "decode"])
def test_no_command_writes_over_its_input(command):
    Path("r.jsonl").write_text("mine")
    Path("link.jsonl").symlink_to("r.jsonl")
    result = CliRunner().invoke(main, [command, "link.jsonl", "-o", "r.jsonl"])
    assert (result.exit_code, Path("r.jsonl").read_text()) == (2, "mine")
