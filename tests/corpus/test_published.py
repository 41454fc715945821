import gzip
import json
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from building import build, command, pairs, rows, sizes, table, write

from prufer.corpus import Dataset, Filters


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


def test_the_target_is_the_published_list_of_tokens():
    row = {"code": "func f() {}", "docstring": "Does it.\n\nMore.", "language": "go"}
    table("t.jsonl", [row | {"docstring_tokens": tokens} for tokens in (["Does", "it", "."], [])])
    dataset = build("t.jsonl")
    assert [row["summary"] for row in rows(dataset)] == ["Does it ."]
    assert dataset.manifest["skipped"] == {"no summary": 1}
    assert rows(build("t.jsonl", "whole", summary_column="docstring"))[0]["summary"].endswith(
        "More."
    )


def test_code_may_be_a_list_of_tokens():
    table("t.jsonl", [{"code_tokens": ["int", "f", "(", ")", "{", "}"], "summary": "Does."}])
    assert rows(build("t.jsonl", language="java"))[0]["code"] == "int f ( ) { }"


def test_codesearchnet_as_hugging_face_has_it():
    objects = [
        {
            "repository_name": f"o/r{i}",
            "func_path_in_repository": "a\\b.go",
            "func_name": f"f{i}",
            "language": "go",
            "func_code_string": f"func f{i}() {{}}",
            "func_documentation_string": "// Does it. All",
            "func_documentation_tokens": ["Does", "it", "."],
            "split_name": split,
        }
        for i, split in enumerate(["train", "train", "valid", "test"])
    ]
    pq.write_table(pa.Table.from_pylist(objects), write("in/0000.parquet", ""))
    dataset = build("in", group_by="directory")
    assert sizes(dataset) == (2, 1, 1)
    assert [rows(dataset)[0][key] for key in ("group", "summary")] == ["o/r0/a", "Does it ."]


def test_a_folder_gives_the_tables_that_naming_them_gives():
    table("in/a.jsonl", [{"code": "func g() {}"}, *pairs(range(5))])
    table("in/b.jsonl", pairs(range(5, 10)))
    found, named = build("in"), build(["in/a.jsonl", "in/b.jsonl"], "named")
    assert rows(found) == rows(named) and sizes(found) == (8, 1, 1)
    assert found.manifest["skipped"] == {"no such column": 1}


def test_a_built_dataset_is_read_as_a_source_but_not_inside_one():
    table("in/pairs.jsonl", pairs(range(10)))
    first = build("in", "in/first")
    assert rows(build("in", "second")) == rows(first)
    again = build("in/first", "again")
    assert [(r["code"], r["split"]) for r in rows(again)] == [
        (r["code"], r["split"]) for r in rows(first)
    ]


def test_tl_codesum_in_an_archive_has_no_calls_that_it_lacks():
    with zipfile.ZipFile("tl.zip", "w") as archive:
        archive.writestr("test.token.code", "1\tint f ( ) { }")
        archive.writestr("test.token.nl", "1\tdoes")
    assert "api_published" not in build("tl.zip").fields


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '[{"code": "func f() {\\n}", "summary": "Does it"}]'),
        ("a.csv", '\ufeffCode;Summary\r\n"func f() {\n}";Does it\r\n'),
        ("a.tsv", "code\tdocstring_tokens\n\"func f() {\n}\"\t['Does', 'it']\n"),
    ],
)
def test_tables_in_other_formats_are_found_among_other_data(name, text):
    write(f"in/{name}", text)
    write("in/tsconfig.json", "// settings\n{}")
    write("in/errors.json", '[{"code": 404, "summary": "Not found"}]')
    write("in/ragged.csv", "a,b\n1,2,3\n")
    write("in/cut.json", '[{"code": "func g() {}", "summary": "Do')
    dataset = build("in", language="go")
    assert [(row["code"], row["summary"]) for row in rows(dataset)] == [
        ("func f() {\n}", "Does it")
    ]
    assert [skip.path for skip in dataset.skips()] == ["in/cut.json"]
    assert dataset.manifest["passed_over"] == {"data without code and summaries": 3}


def test_a_table_without_a_language_stops_a_build_unless_it_lies_among_code():
    table("in/errors.jsonl", [{"code": "E1", "summary": "Too hot."}])
    assert "pass --language" in command("in", "-o", "out").stderr
    write("in/a.go", "// Does.\nfunc f() {}")
    assert build("in").manifest["skipped"] == {"no language": 1}
