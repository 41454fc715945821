"""`decode --text` and `decode --tokenizer`, on the rows that `encode` makes for them."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import prufer
from prufer.cli import main

SOURCES = {
    "A.java": "\ufeff// é\r\nclass A {\r\n\tint f() { return 1; /* one */ }\r\n}\r\n",
    "b.py": "f(x)",
    "c.go": "",
}


@pytest.fixture(autouse=True)
def sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in SOURCES.items():
        Path(name).write_bytes(text.encode())
    for name, source in (("ours.json", "f(x, x)"), ("other.json", "y = 1")):
        prufer.Tokenizer.fit(prufer.parse(source, "python"), size=300).save(name)


def run(arguments, stdin=None):
    result = CliRunner().invoke(main, arguments.split(), stdin, catch_exceptions=False)
    result.rows = [json.loads(line) for line in result.stdout.splitlines()]
    return result


@pytest.mark.parametrize("rows", ["rows.jsonl", "rows.parquet"])
@pytest.mark.parametrize("ids", ["", "--tokenizer ours.json"])
def test_concrete_rows_give_the_source_back(rows, ids):
    assert run(f"encode . --concrete {ids} -o {rows}").exit_code == 0
    assert {row["path"]: row["text"] for row in run(f"decode {rows} --text {ids}").rows} == SOURCES
    run(f"encode A.java --concrete --unit function {ids} -o {rows}")
    (row,) = run(f"decode {rows} --text {ids}").rows
    assert row["text"] == "int f() { return 1; /* one */ }"


def test_ids_are_the_tokenizers_beside_any_schemes():
    tokenizer, tree = prufer.Tokenizer.load("ours.json"), prufer.parse("f(x)", "python")
    (row,) = run("encode b.py --tokenizer ours.json").rows
    assert (row["ids"], row["tokenizer"]) == (tokenizer.encode(tree), tokenizer.fingerprint)
    assert "lossless" not in row
    (batch,) = prufer.encode_files("b.py", "sbt", tokenizer=tokenizer)
    assert batch["ids"].to_pylist() == [row["ids"]]
    assert batch["sbt"].to_pylist() == [prufer.encode(tree, "sbt")]
    bare = "\n".join(json.dumps({"ids": ids}) for ids in (row["ids"], ["a"], [1.5], [[1], 2], []))
    decoded = run("decode - --tokenizer ours.json", bare)
    assert list(map(prufer.Tree.from_dict, decoded.rows)) == [tree]
    assert "Skipped 4" in decoded.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("decode ids.jsonl --tokenizer other.json", 1, "but other.json is"),
        ("decode ids.jsonl", 1, "pass --tokenizer"),
        ("decode ids.jsonl --tokenizer ours.json --text", 1, "encode --concrete"),
        ("decode ids.jsonl --tokenizer b.py", 1, "b.py: this is not JSON"),
        ("encode b.py --tokenizer ours.json --max-length 3", 2, "schemes only"),
        ("encode b.py --tokenizer ours.json -s ids=sbt", 2, "name of its own"),
        ("encode A.java --concrete --parser javalang", 2, "no concrete tree"),
    ],
)
def test_what_would_give_a_wrong_result_is_refused(arguments, code, message):
    run("encode b.py --tokenizer ours.json -o ids.jsonl")
    result = run(arguments)
    assert (result.exit_code, result.rows) == (code, [])
    assert message in result.stderr
