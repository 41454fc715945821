import shutil
from pathlib import Path

import pytest
from building import build, contents, method, projects, write

import prufer
from prufer.corpus import Column, Dataset, staging, versions
from prufer.rows.batch import Batch


def cut(path):
    path.write_bytes(path.read_bytes()[:-20])


def flip(path):
    data = bytearray(path.read_bytes())
    data[40] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("train/part-00000.parquet", Path.unlink),
        ("test/part-00000.parquet", cut),
        ("train/part-00000.parquet", flip),
        ("validation", shutil.rmtree),
        ("skipped.jsonl", Path.unlink),
        ("skipped.jsonl", lambda path: path.write_text("")),
    ],
)
def test_repeating_the_build_repairs_damage(name, damage):
    write("in/B.java", "class B { int undocumented() { return 1; } }")
    build(projects(3))
    whole = contents("out")
    damage(Path("out", name))
    with pytest.raises(prufer.FormatError, match=name.partition("/")[0]):
        Dataset("out").check()
    build("in")
    assert contents("out") == whole


def test_a_second_writer_is_refused_at_once():
    def intrude(done, total):
        with pytest.raises(prufer.PruferError, match="another process is writing"):
            build("in", seed=1)

    build(projects(10), progress=intrude)
    build("in", "alone")
    assert contents("out") == contents("alone")


def upgrade(monkeypatch, what):
    real = versions.version
    if what == "prufer-source":
        monkeypatch.setattr(versions, "_source_hash", lambda: "other")
    else:
        monkeypatch.setattr(versions, "version", lambda name: "99" if name == what else real(name))


@pytest.mark.parametrize("what", ["tree-sitter-java", "prufer-trees", "prufer-source"])
def test_a_cached_column_does_not_outlive_its_versions(monkeypatch, what):
    dataset, column = build(projects(1)), Column("x", "bfs")
    dataset.column("train", column)
    upgrade(monkeypatch, what)
    for _ in range(2):  # when it is derived, and when it comes from its own cache
        with pytest.warns(UserWarning, match=f"built with {what} "):
            dataset.column("train", column)
    assert len(list(Path("out/.cache").iterdir())) == 2


@pytest.mark.parametrize("change", ["none", "upgrade", "cut part"])
def test_staged_work_is_reused_only_if_it_is_whole_and_of_the_same_versions(monkeypatch, change):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build(projects(1), progress=interrupt)
    if change == "upgrade":
        upgrade(monkeypatch, "prufer-source")
    elif change == "cut part":
        cut(*Path("out").glob(".building/*.arrow"))
    made, real = [], staging.Stager._write
    monkeypatch.setattr(staging.Stager, "_write", lambda *given: made.append(real(*given)))
    assert build("in").manifest["written"] == 6
    assert len(made) == (change != "none")


@pytest.mark.parametrize("scheme", ["tokens", "sbt", "context", "paths"])
@pytest.mark.parametrize("length", [0, 7])
def test_a_longer_stored_column_is_cut_to_serve(scheme, length):
    source = write("A.java", method("first", "return maxHeat(1, 2);") + method("second"))
    wanted = Column("x", scheme, {"subtokens": True, "max_length": length})
    stored = build(source, "stored", columns=[Column("x", scheme, {"subtokens": True})])
    derived = build(source, "derived", columns=[]).column("train", wanted)
    assert stored.column("train", wanted).equals(derived)
    assert not Path("stored/.cache").exists()


@pytest.mark.parametrize("column", ["sbt,labels=both", "paths,subtokens", "context,max_length=600"])
def test_stored_trees_give_what_the_code_gives(column, monkeypatch):
    source, column = projects(1), Column.from_text(column)
    expected = build(source, "plain", columns=[]).column("train", column)
    dataset = build(source)
    monkeypatch.setattr("prufer.corpus.derivation.encode_codes", None)
    assert dataset.column("train", column).equals(expected)


def read_otherwise(monkeypatch):
    """Stand in for a new grammar, which reads `return 1` in another way."""
    real = Batch.add_code
    upgrade(monkeypatch, "tree-sitter-java")
    monkeypatch.setattr(
        Batch, "add_code", lambda self, code, record: real(self, code.replace("1;", "-1;"), record)
    )


@pytest.mark.parametrize(("stored", "wanted"), [("sbt", "bfs"), ("tokens", "tokens,subtokens")])
def test_code_that_other_versions_read_otherwise_gives_no_column(monkeypatch, stored, wanted):
    source = write("A.java", method("a", "return 2;") + method("b"))
    dataset = build(source, columns=[Column.from_text(stored)])
    read_otherwise(monkeypatch)
    with pytest.raises(prufer.PruferError, match=rf"row 1: .* tree-sitter-java .* '{stored}'"):
        dataset.column("train", Column.from_text(wanted))
    assert not Path("out/.cache").exists()


def test_stored_trees_and_tokens_serve_under_any_parser(monkeypatch):
    dataset, columns = build(projects(1)), [Column("a", "tokens"), Column("b", "sbt")]

    def derived():
        return list(dataset.map("train", columns, lambda made, _: list(map(list, made.values()))))

    before = derived()
    read_otherwise(monkeypatch)
    with pytest.warns(UserWarning, match="built with tree-sitter-java"):
        assert derived() == before
