import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from building import build, command, contents, method, projects, rows, write

import prufer
from prufer.corpus import (
    Column,
    Dataset,
    Filters,
    Recipe,
    build_dataset,
    function_rows,
    shards,
    source_rows,
    staging,
)
from prufer.corpus.items import Item

CASES = Path(__file__).parents[1] / "cases"
BIN = Path(sys.executable).parent


def test_the_cases():
    dataset = build(CASES, filters=Filters(keep_duplicates=True))
    found = {(Path(row["path"]).stem, row["start_line"]): row["summary"] for row in rows(dataset)}
    assert found == {
        ("bom", 3): "Gives the heat.",
        ("crlf", 7): "Gives the heat.",
        ("doc_abbreviation", 3): "Gives a level, e.g. 3.5 for stoneware.",
        ("doc_inline_tags", 3): "Gives Map<K, V> heat of a firing.",
        ("doc_leak", 3): "Gives the heat.",
        ("latin1", 3): "Measures the café.",
        ("overloads", 3): "Fires once.",
        ("overloads", 5): "Fires many times.",
        ("record", 3): "Checks the tint.",
        ("record", 5): "Doubles the tint.",
    }
    for row in rows(dataset):
        assert prufer.decode(row["lossless"]) == prufer.parse(row["code"], "java")
        assert not any("Gives" in token for c in dataset.columns for token in row[c.name])
    assert any(
        s.path.endswith("pretokenised.java") and s.reason == "syntax error" for s in dataset.skips()
    )


def test_no_docstring_reaches_an_input():
    code = 'class A:\n  def f(x):\n    """Secret one."""\n    def g():\n      "Secret two."\n'
    found = rows(build(write("a.py", code)))
    assert [row.pop("summary") for row in found] == ["Secret one.", "Secret two."]
    assert "Secret" not in str(found)
    assert compile(found[0]["code"], "", "exec")


def test_the_name_as_target():
    write("a.java", 'int countAll(int n) { log("countAll"); return this.countAll(countAllX); }')
    dataset = build("a.java", recipe=Recipe(target="name"))
    (row,) = rows(dataset)
    assert (row["summary"], row["api"]) == ("count all", ["log", "METHOD_NAME"])
    assert [token for token in row["tokens"] if "countAll" in token] == ["countAllX"]


@pytest.mark.parametrize(
    "recipe", [Recipe(), Recipe(parser="javalang", placeholders=True, target="name")]
)
def test_stored_derived_and_new_code_are_treated_alike(recipe):
    source = write("A.java", method("first", "return f(1);") + method("second", 'g("s");'))
    columns = [Column("ast", "sbt", {"subtokens": True}), Column("tokens", "tokens")]
    stored = build(source, "stored", columns=columns, recipe=recipe)
    derived = build(source, "derived", columns=[], recipe=recipe)
    (new,) = function_rows([source], recipe, columns)
    texts = source_rows(["int first() { return f(1); }"], "java", recipe, columns)
    for column in columns:
        expected = stored.read("train")[column.name].to_pylist()
        assert (
            derived.column("train", column).to_pylist() == new[column.name].to_pylist() == expected
        )
        assert derived.column("train", column).to_pylist()[:1] == texts[column.name].to_pylist()
        assert len(derived.column("test", column)) == 0
    assert len(list(Path("derived/.cache").iterdir())) == 4


def test_duplicates_keep_the_first_and_join_no_groups():
    projects()
    for p in range(20):
        write(
            f"in/p{p}/B.java",
            f"class B {{ /** Is the same. */ int same()\n{' ' * p}{{ return {p}; /* {p} */ }} }}",
        )
    dataset = build("in")
    assert [row["path"] for row in rows(dataset) if row["name"] == "same"] == ["in/p0/B.java"]
    assert dataset.manifest["skipped"] == {"duplicate": 19}
    assert sorted(dataset.sizes.values())[:2] == [12, 12]


@pytest.mark.parametrize(("count", "grouped_by"), [(10, "project"), (3, "directory")])
def test_splits_are_by_group_and_seeded(count, grouped_by):
    source = projects(count, files=30 // count)
    first, again, other = (build(source, f"out{i}", seed=seed) for i, seed in enumerate([0, 0, 1]))
    assert first.manifest["grouped_by"] == grouped_by
    assert first.sizes == other.sizes == {"train": 72, "validation": 9, "test": 9}
    assert len({(r["group"], r["split"]) for r in rows(first)}) == len(
        {r["group"] for r in rows(first)}
    )
    assert contents("out0") == contents("out1")
    assert rows(again) != rows(other)


def test_one_folder_can_be_split_by_file():
    for i in range(10):
        write(f"in/A{i}.java", method(f"m{i}"))
    assert build("in", group_by="file").sizes == {"train": 8, "validation": 1, "test": 1}


def test_filters():
    write("in/A.java", method("a") + method("long", "f();" * 9) + "/** Terse. */ int b() {}")
    write("in/src/test/B.java", method("c"))
    write("in/latest/CTest.java", method("d"))
    write("in/D.java", "// Code generated by a tool. DO NOT EDIT.\n" + method("e"))
    skipped = build("in", filters=Filters(max_tokens=20, min_words=2)).manifest["skipped"]
    assert skipped == {
        "code too long": 1,
        "generated file": 1,
        "summary too short": 1,
        "test file": 2,
    }
    assert (
        build("in", "all", filters=Filters(keep_tests=True, keep_generated=True)).manifest[
            "written"
        ]
        == 6
    )


def test_the_command_says_what_happened():
    tiny = command(CASES / "overloads.java", "-o", "tiny")
    assert tiny.exit_code == 0
    assert "The validation split is empty" in tiny.stderr
    nothing = command(CASES / "no_methods.java", "-o", "nothing")
    assert (nothing.exit_code, Path("nothing").exists()) == (1, False)
    assert "no example was found: the sources hold no function" in nothing.stderr
    assert "no summary: 1" in command(CASES / "doc_empty.java", "-o", "nothing").stderr
    assert command(CASES / "overloads.java", write("b.java", "\0"), "-o", "some").exit_code == 1
    assert command("-o", "nothing").exit_code == 2


def test_other_contents_are_never_overwritten():
    source = projects(2)
    write("mine/train/notes.txt", "precious")
    build(source, "in/out")
    before = contents("in/out")
    assert build(source, "in/out").manifest["written"] == 12
    write("in/New.java", method("new1"))
    for output, options, message in [
        ("mine", {}, "other contents"),
        ("in/out", {"seed": 1}, "other settings"),
        ("in/out", {}, "other sources"),
    ]:
        with pytest.raises(prufer.PruferError, match=message):
            build(source, output, **options)
    assert (contents("in/out"), contents("mine")) == (before, {"train/notes.txt": b"precious"})


@pytest.mark.parametrize(
    ("module", "failing"), [(staging, "skip_lines"), (shards, "_without_unused_tokens")]
)
def test_a_full_disk_resumes_to_the_same_result(monkeypatch, module, failing):
    source = projects(padding=200_000)
    build(source, "whole")
    real, calls = getattr(module, failing), []

    def full(argument):
        calls.append(1)
        if len(calls) > 2:
            raise OSError(28, "No space left on device")
        return real(argument)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(module, failing, full)
        build(source)
    assert list(Path("out").iterdir()) == [Path("out/.building")]
    with pytest.raises(prufer.FormatError, match="not a whole dataset"):
        Dataset("out")
    staged = {path.name for path in Path("out/.building").glob("*.arrow")}
    written, real_write = [], staging.Stager._write
    monkeypatch.setattr(
        staging.Stager, "_write", lambda s, p, *r: written.append(p.name) or real_write(s, p, *r)
    )
    build(source)
    assert staged and not staged & set(written)
    assert contents("out") == contents("whole")


def test_a_killed_command_resumes_to_the_same_result():
    source = projects(files=10, padding=200_000)
    build(source, "whole")
    arguments = [BIN / "prufer", "dataset", source, "-o", "out"]
    with subprocess.Popen(arguments, start_new_session=True) as process:
        while not any(Path("out").glob(".building/*.arrow")) and process.poll() is None:
            time.sleep(0.005)
        os.killpg(process.pid, signal.SIGKILL)
    subprocess.run(arguments, check=True)
    assert contents("out") == contents("whole")


def test_a_file_that_kills_its_worker_costs_itself_alone():
    from loky import get_reusable_executor

    def crash_on_p3(task, items):
        if any(isinstance(i, Item) and i.content.path == "in/p3/d0/A.java" for i in items):
            os._exit(1)
        return task(items)

    class Crashing(ThreadPoolExecutor):
        def submit(self, task, items):
            return get_reusable_executor(2, timeout=60).submit(crash_on_p3, task, items)

    dataset = build_dataset(projects(4, 1), "out", executor=Crashing())
    assert [skip[:3] for skip in dataset.skips()] == [
        ("in/p3/d0/A.java", None, "crashed the parser")
    ]
    assert dataset.manifest["written"] == 9


@pytest.mark.parametrize("count", [1, 10])
def test_other_libraries_open_it_as_it_is(count, tmp_path):
    import datasets
    import pandas as pd

    dataset = build(projects(count, files=1))
    dataset.column("train", Column("bfs", "bfs"))
    datasets.config.HF_HUB_OFFLINE = True
    loaded = datasets.load_dataset("out", cache_dir=str(tmp_path / "cache"))
    assert loaded.num_rows == {split: size for split, size in dataset.sizes.items() if size}
    expected = dataset.read("train").to_pylist()
    assert loaded["train"].to_list() == pq.read_table("out/train").to_pylist() == expected
    assert list(pd.read_parquet("out/train")["tokens"][0]) == expected[0]["tokens"]


def test_a_stored_dataset_still_opens_and_damage_is_named():
    import shutil

    shutil.copytree(Path(__file__).parent / "stored/dataset-1", "old")
    dataset = Dataset("old")
    (row,) = rows(dataset)
    assert prufer.decode(row["lossless"]).texts[3] == row["name"] == "stoke"
    dataset.check()
    with pytest.warns(UserWarning, match="was built with"):
        assert dataset.column("train", Column("x", "bfs"))[0][0].as_py() == "method_declaration"
    with pytest.raises(prufer.PruferError, match=r"was built with .* still opens"):
        build(CASES / "overloads.java", "old")
    shard = Path("old/train/part-00000.parquet")
    pq.write_table(pa.Table.from_pylist([row | {"summary": None}]), shard)
    with pytest.raises(prufer.FormatError, match="summary must be text"):
        dataset.read("train")
    write("old/skipped.jsonl", '{"path": 1}')
    with pytest.raises(prufer.FormatError, match=r"skipped\.jsonl: line 1"):
        list(dataset.skips())
    shard.write_bytes(shard.read_bytes()[:-20])
    with pytest.raises(prufer.FormatError, match=r"part-00000\.parquet"):
        dataset.read("train")
    for change, message in [({"format_version": 9}, "version is 9"), ({"splits": 3}, "damaged")]:
        write("old/manifest.json", json.dumps(dataset.manifest | change))
        with pytest.raises(prufer.FormatError, match=message):
            Dataset("old")
