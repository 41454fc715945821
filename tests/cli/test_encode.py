import gzip
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import prufer
from prufer.cli import main
from prufer.cli.options import SCHEME_NAMES
from prufer.corpus import Column
from prufer.rows import pipeline
from prufer.rows.formats import json_lines

CASES = Path(__file__).parents[1] / "cases"
STORED = Path(__file__).parent / "stored"
COMMAND = Path(sys.executable).with_name("prufer")
JAVA = "class A {\n  int f() { return 1; }\n}\n"


def run(*arguments, stdin=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    result.rows = [json.loads(line) for line in result.stdout.splitlines()]
    return result


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, content=JAVA):
        (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def test_rows(write):
    result = run(
        "encode", write("A.JAVA"), "--unit", "function", "-s", "bfs", "-s", "k=sbt,labels=kind"
    )
    tree = prufer.parse("int f() { return 1; }", "java")
    place = {"path": "A.JAVA", "language": "java", "name": "f", "start_line": 2, "end_line": 2}
    tokens = {"bfs": prufer.encode(tree, "bfs"), "k": prufer.encode(tree, "sbt", labels="kind")}
    assert result.rows == [place | tokens | {"format_version": 1}]
    assert (result.exit_code, result.stderr) == (0, "")
    assert tuple(prufer.SCHEMES) == SCHEME_NAMES


@pytest.mark.parametrize("output", ["rows.jsonl", "rows.PARQUET"])
def test_every_case_decodes_and_its_plain_tree_encodes_to_the_same_row(write, output):
    encoded = run("encode", CASES, "-o", output)
    assert encoded.exit_code == 0
    assert encoded.stderr.endswith("Skipped 7 (syntax error: 7).\n")
    decoded = run("decode", output)
    for row in decoded.rows:
        source = Path(row["path"]).read_bytes()
        assert prufer.Tree.from_dict(row) == prufer.parse(source, "java", unit="file")
    assert len(decoded.rows) == 36
    assert run("encode", "-", stdin=decoded.stdout).stdout == run("encode", CASES).stdout


@pytest.mark.parametrize("name", ["rows-1.jsonl", "rows-1.parquet"])
def test_stored_rows_still_decode(name):
    (row,) = run("decode", STORED / name).rows
    assert (row["name"], row["texts"][3], len(row["parents"])) == ("stoke", "stoke", 20)


def test_parquet_holds_plain_lists_of_strings(write):
    run("encode", write("A.java"), "-o", "rows.parquet")
    table = pq.read_table("rows.parquet")
    assert str(table.schema.field("lossless").type) == "list<element: string>"
    assert table.to_pylist()[0] | {"format_version": 1} == run("encode", "A.java").rows[0]


def test_folders_honour_gitignore_and_follow_no_link(write):
    for name in (
        "a/A.java",
        "a/gen/B.java",
        "a/C.g.java",
        "a/D.g.java",
        "a/b/.git/E.java",
        "a/x.txt",
    ):
        write(f"repo/{name}")
    write("repo/.git/HEAD")
    write("repo/.gitignore", "\ufeffgen/\r\n*.g.java\r\n!\r\n")
    write("repo/a/.gitignore", "!D.g.java")
    Path("repo/a/loop").symlink_to(".")
    os.mkfifo("repo/a/Pipe.java")
    result = run("encode", "repo/a")
    assert [row["path"] for row in result.rows] == ["repo/a/A.java", "repo/a/D.g.java"]
    assert "in .gitignore: 2" in result.stderr
    assert "symbolic link: 1" in result.stderr
    assert len(run("encode", "repo/a", "--no-gitignore").rows) == 4
    assert len(run("encode", "repo/a/gen").rows) == 1


def test_archives(write):
    with zipfile.ZipFile("a.ZIP", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("../../up.py", "x = 1")
        archive.writestr("bomb.py", " " * 17_000_000)
        archive.writestr("b.h", "class A {};")
    result = run("encode", "a.ZIP")
    found = [(row["path"], row["language"]) for row in result.rows]
    assert found == [("a.ZIP/../../up.py", "python"), ("a.ZIP/b.h", "cpp")]
    assert "bomb.py: the source is over the limit" in result.stderr
    broken = run("encode", write("b.zip", Path("a.ZIP").read_bytes()[:200]))
    assert (broken.exit_code, "cannot be unpacked" in broken.stderr) == (1, True)


def test_odd_names_and_texts_stay_text(write):
    write(os.fsdecode(b"in/\xff\x1b[31m.java"), 'class A { String s = "\u2028\x9b\x1b"; }')
    write("in/\x1b[31m.py", "(")
    result = run("encode", "in")
    assert result.rows[0]["path"] == "in/\\xff\x1b[31m.java"
    assert '="\u2028\x9b\x1b"' in result.rows[0]["lossless"]
    assert (result.stdout + result.stderr).replace("\n", "").isprintable()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_rows_read_alike_however_they_were_saved(write, encoding):
    rows = run("encode", write("A.java", JAVA.replace("f()", "déjàBrûlé()"))).stdout
    saved = write("rows.jsonl", f"\n{rows} \n".replace("\n", "\r\n").encode(encoding))
    assert run("decode", saved).stdout == run("decode", "-", stdin=rows).stdout != ""


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("encode A.java Bad.java", 1, "Bad.java: line 1, column"),
        ("encode A.java Gone.java", 1, "Gone.java: No such file"),
        ("encode notes.txt", 1, "pass --language"),
        ("encode notes.txt --language java", 0, ""),
        ("encode .", 0, "Skipped 2 (syntax error: 2)"),
        ("encode Part.java --unit function", 0, "Part.java: line 1"),
        ("encode Bad.java --keep-errors", 0, ""),
        ("encode Bad.java -o out.jsonl", 1, "nothing came out"),
        ("encode A.java --max-bytes 5", 1, "--max-bytes"),
        ("encode A.java -o no/out.jsonl", 1, "no/out.jsonl"),
        ("encode A.java -o out.csv", 2, ".jsonl or .parquet"),
        ("encode A.java -s nope", 2, "choose from"),
        ("encode A.java -s path=sbt", 2, "name of its own"),
        ("encode A.java -s paths,labels=both", 2, "three tokens"),
        ("encode A.java --subtokens", 2, "lose information"),
        ("encode A.java --language cobol", 2, "no language"),
        ("encode A.java --encoding nope", 2, "no encoding"),
        ("encode -", 1, "pass --language"),
        ("encode - --language java", 0, ""),
        ("decode A.java", 1, "line 1: this is not a line of JSON"),
        ("decode gone.jsonl", 1, "gone.jsonl"),
    ],
)
def test_exit_codes(write, arguments, code, message):
    write("A.java"), write("notes.txt"), write("Bad.java", "class {")
    write("Part.java", "class A { int f() { return 1 } int g() {} }")
    result = run(*arguments.split(), stdin=JAVA)
    assert result.exit_code == code
    assert message in result.stderr
    assert len(list(Path().iterdir())) == 4


def test_a_bad_row_costs_itself_alone():
    rows = [[":a"], [":a", "+b"], "x", [":b"]]
    lines = [json.dumps({"lossless": row}) for row in rows] + [
        '{"lossless": [], "format_version": 2}'
    ]
    result = run("decode", "-", stdin="\n".join(lines))
    assert [row["kinds"] for row in result.rows] == [["a"], ["b"]]
    assert "line 2: not a lossless sequence: '+b' at position 1" in result.stderr
    assert "line 5: the format version is 2" in result.stderr
    assert result.exit_code == 1


def test_a_tree_that_is_too_long_costs_itself_alone(write):
    write("in/A.java"), write("in/Big.java", f"int[] a = {{{'1,' * 20_000}}};")
    result = run("encode", "in", "-s", "context")
    assert [row["path"] for row in result.rows] == ["in/A.java"]
    assert "Big.java" in result.stderr
    assert "--max-length" in result.stderr


def test_workers_hash_seed_and_a_closed_pipe(write):
    for i in range(40):
        write(f"in/{i}.py", f"x{i} = f({i})\n" * 300 + "# " + "." * 60_000)
    arguments = [COMMAND, "encode", "in", "-s", "paths", "-s", "lossless"]
    one, two = (
        subprocess.check_output([*arguments, "-j", n], env=os.environ | {"PYTHONHASHSEED": n})
        for n in "12"
    )
    assert one == two
    assert one.count(b"\n") == 40
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_line_without_end_is_refused(write, monkeypatch):
    monkeypatch.setattr("prufer.files.text.MAX_LINE", 1000)
    result = run("decode", write("rows.jsonl.gz", gzip.compress(b" " * 10**6)))
    assert (result.exit_code, "line 1 is over the limit" in result.stderr) == (1, True)


def test_the_installed_command_writes_parquet_without_loading_pandas(tmp_path):
    (tmp_path / "a.py").write_text("x = 1")
    done = subprocess.run(
        [sys.executable, "-v", "-m", "prufer", "encode", "a.py", "-o", "rows.parquet"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert "import 'pyarrow'" in done.stderr and "import 'pandas'" not in done.stderr
    assert pq.read_table(tmp_path / "rows.parquet")["path"].to_pylist() == ["a.py"]


def test_long_contexts_are_encoded_a_few_at_a_time(tmp_path, monkeypatch):
    for i in range(9):
        (tmp_path / f"table{i}.py").write_text(f"t = {list(range(40 + i))}")
    (tmp_path / "wrong.py").write_text("def (")
    columns, skips, later = [Column("context", "context")], [], []
    (whole,) = pipeline.Pipeline().rows([tmp_path], columns, json_lines, skips.append)
    monkeypatch.setattr(pipeline, "_CHUNK_TOKENS", 3000)
    parts = list(pipeline.Pipeline().rows([tmp_path], columns, json_lines, later.append))
    assert max(len(part.paths) for part in parts) == 2
    assert b"".join(part.data for part in parts) == whole.data
    assert later == skips != []
