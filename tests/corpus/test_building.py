import gzip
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
from click.testing import CliRunner

import prufer
from prufer.cli import main
from prufer.corpus import (
    Column,
    Dataset,
    Filters,
    Recipe,
    build_dataset,
    function_rows,
    source_rows,
    staging,
)
from prufer.corpus.splits import SPLITS

CASES = Path(__file__).parents[1] / "cases"
BIN = Path(sys.executable).parent


@pytest.fixture(autouse=True)
def in_tmp(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, content, encoding="utf-8"):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding))
    return path


def method(name, body="return 1;"):
    return f"/** Gives the {name}. */\nint {name}() {{ {body} }}\n"


def projects(count=20, files=2, padding=0):
    for p in range(count):
        for f in range(files):
            methods = "".join(method(f"m{p}x{f}x{i}") for i in range(3))
            write(f"in/p{p}/d{f}/A.java", f"class A {{\n{methods}}}\n//{'.' * padding}")
    return "in"


def build(sources, output="out", **options):
    with ThreadPoolExecutor(2) as executor:
        dataset = build_dataset(sources, output, executor=executor, **options)
    manifest = dataset.manifest
    assert manifest["found"] == manifest["written"] + sum(manifest["skipped"].values())
    assert manifest["written"] == len(rows(dataset))
    assert len(list(dataset.skips())) == sum(manifest["skipped"].values())
    return dataset


def rows(dataset):
    return [row | {"split": split} for split in SPLITS for row in dataset.read(split).to_pylist()]


def contents(folder):
    return {
        str(p.relative_to(folder)): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()
    }


def command(*arguments):
    return CliRunner().invoke(main, ["dataset", *map(str, arguments)], catch_exceptions=False)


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


def tl_codesum(encoding="utf-8", end="\n"):
    def save(name, lines):
        write(f"tl/{name}", end.join([*lines, "", ""]), encoding)

    code = "int m{} ( ) {{ return _NUM ; }}".format
    save(
        "valid.token.code",
        [f"{i}\t{code(i)}" for i in range(20)] + ["20\tint get x ( )", "21\tA ( ) { }"],
    )
    save("valid.token.nl", [f"{i}\tgives  déjà brûlé {i} ." for i in (22, *range(20, -1, -1))])
    save("valid.token.api", ["3\tMath.abs List.add", "4\t"])
    save("test.token.code", [f"{i}\t{code(i)}" for i in (3, 30)])
    save("test.token.nl", ["3\tsame", "30\tnew"])


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_tl_codesum_is_joined_by_id(encoding, end):
    tl_codesum(encoding, end)
    dataset = build("tl")
    assert dataset.sizes == {"train": 0, "validation": 20, "test": 1}
    reasons = ["in an earlier split", "no code", "no summary", "syntax error"]
    assert dataset.manifest["skipped"] == dict.fromkeys(reasons, 1)
    assert dataset.manifest["overlap"] == {"validation": 0, "test": 1}
    for row in rows(dataset)[:20]:
        assert row["summary"] == f"gives  déjà brûlé {row['origin']} ."
        assert f"m{row['origin']}" in row["tokens"]
        assert row["api_published"] == (["Math.abs", "List.add"] if row["origin"] == "3" else [])


def test_splits_that_the_user_assigns():
    tl_codesum()
    splits = {"train": "tl/valid.token.code", "test": ["tl/test.token.code"]}
    dataset = build([], splits=splits, hold_out=0.1, filters=Filters(keep_overlap=True))
    assert dataset.sizes == {"train": 18, "validation": 2, "test": 2}
    assert dataset.manifest["overlap"]["test"] == 1


def test_codesearchnet():
    def line(i):
        code = f'def f{i}():\n    """Secret."""\n    return 1'
        place = {"repo": "o/r", "path": "a/b.py", "func_name": f"A.f{i}", "language": "python"}
        return json.dumps(place | {"code": code, "docstring": "As is. All\nof it."})

    write("csn/valid.jsonl", f"{line(0)}\n{{cut\n{line(1)}")
    write("csn/other.jsonl", '{"some": "data"}')
    write("csn/train/x_0.jsonl.gz", "").write_bytes(gzip.compress(line(2).encode()))
    dataset = build("csn")
    first = rows(dataset)[0]
    assert dataset.sizes == {"train": 1, "validation": 2, "test": 0}
    assert (first["path"], first["name"], first["group"]) == ("a/b.py", "A.f2", "o/r")
    assert (first["summary"], first["code"]) == ("As is. All\nof it.", "def f2():\n    return 1")
    assert [skip[:3] for skip in dataset.skips()] == [("csn/valid.jsonl", 2, "malformed")]


def test_any_table_with_named_columns():
    table = pa.table(
        {"c": [f"func f{i}() {{}}" for i in range(30)] + [None], "s": ["Does it."] * 31}
    )
    pq.write_table(table, "t.parquet")
    assert "--code-column" in command("t.parquet", "-o", "out").stderr
    named = ["t.parquet", "-o", "out", "--code-column", "c", "--summary-column", "s"]
    assert command(*named).exit_code == 2
    assert command(*named, "--language", "go").exit_code == 0
    assert Dataset("out").sizes == {"train": 24, "validation": 3, "test": 3}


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


@pytest.mark.parametrize("failing", ["skip_lines", "_without_unused_tokens"])
def test_a_full_disk_resumes_to_the_same_result(monkeypatch, failing):
    source = projects(padding=200_000)
    build(source, "whole")
    real, calls = getattr(staging, failing), []

    def full(argument):
        calls.append(1)
        if len(calls) > 2:
            raise OSError(28, "No space left on device")
        return real(argument)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(staging, failing, full)
        build(source)
    assert list(Path("out").iterdir()) == [Path("out/.building")]
    with pytest.raises(prufer.FormatError, match="not a whole dataset"):
        Dataset("out")
    staged = {path.name for path in Path("out/.building").glob("*.arrow")}
    written, real_write = [], staging.Stager._write
    monkeypatch.setattr(
        staging.Stager, "_write", lambda s, p, f: written.append(p.name) or real_write(s, p, f)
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
        if any(
            getattr(item[0], "path", "") == "in/p3/d0/A.java"
            for item in items
            if isinstance(item, tuple) and len(item) == 2
        ):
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


def test_a_cluster_gives_the_same_rows_as_the_pool():
    from distributed import LocalCluster

    source = projects(padding=200_000)
    assert command(source, "-o", "pool").exit_code == 0
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster:
        assert (
            command(source, "-o", "cluster", "--scheduler", cluster.scheduler_address).exit_code
            == 0
        )
        assert cluster.scheduler.n_tasks >= 4
    assert contents("cluster") == contents("pool")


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
    assert dataset.column("train", Column("x", "bfs"))[0][0].as_py() == "method_declaration"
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
