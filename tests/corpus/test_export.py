import json
import os
import sys
from urllib.parse import unquote

import pytest
from building import build, table, write
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import prufer
from prufer.cli import main
from prufer.corpus import Column, build_dataset, export
from prufer.metrics import tokenize

ROWS = {
    "train": [
        ("java", "boolean any(int a, int b) { return (a | b) > 0 || isOn(a); }", "Is a|b, or on?"),
        ("java", 'String marks() { return "| ,\u2028\x85\x0b" + ","; }', "Marks\nand 100%."),
        ("python", "def lacks(a, b):\n    return a not in b", "Is a\u2029missing?"),
    ],
    "test": [("go", "func stop()", "Stops.")],
}


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    for split, rows in ROWS.items():
        objects = [dict(zip(("language", "code", "docstring"), row, strict=True)) for row in rows]
        (folder / f"{split}.jsonl").write_text("\n".join(map(json.dumps, objects)))
    built = build_dataset([], folder / "out", splits={s: [folder / f"{s}.jsonl"] for s in ROWS})
    assert built.sizes == {"train": 3, "validation": 0, "test": 1}
    return built


def run(*arguments):
    return CliRunner().invoke(main, ["export", *map(str, arguments)])


def lines(path):
    return path.read_bytes().decode().splitlines()  # at every kind of line break


def words(text, separator):
    return [unquote(word) for word in text.split(separator)]


def test_no_character_that_a_reader_splits_at_survives():
    escaped = export.escape("".join(map(chr, [*range(0xD800), *range(0xE000, sys.maxunicode + 1)])))
    assert escaped.split() == escaped.splitlines() == [escaped]
    assert not set(escaped) & set(",|\0\ufeff")


@given(st.text(min_size=1) | st.sampled_from(["<PAD>", "</S>", "<NONE>", "%2C"]))
def test_escaping_can_be_undone(token):
    assert unquote(export.escape(token)) == token
    assert export.escape(token) not in ("<PAD>", "</S>", "<NONE>")


def test_deepcom_has_a_line_for_each_row_in_each_file(dataset, tmp_path):
    assert run(dataset.path, "-o", tmp_path, "--format", "deepcom").exit_code == 0
    for split, theirs in (("train", "train"), ("validation", "valid"), ("test", "test")):
        rows = ROWS.get(split, [])
        code, sbt, nl = (
            [words(line, " ") for line in lines(tmp_path / theirs / f"{theirs}.token.{ending}")]
            for ending in ("code", "sbt", "nl")
        )
        assert nl == [tokenize(summary) for _, _, summary in rows]
        trees = [prufer.parse(text, language, unit="function") for language, text, _ in rows]
        assert sbt == [prufer.encode(tree, "sbt", labels="kind") for tree in trees]
        assert code == dataset.column(split, export.DEEPCOM_COLUMNS[0]).to_pylist()


def test_deepcoms_vocabularies_hold_its_marks_and_then_the_training_tokens(dataset, tmp_path):
    arguments = "--format", "deepcom", "--column", "api", "--vocabulary-size", 11
    assert run(dataset.path, "-o", tmp_path, *arguments).exit_code == 0
    marks = ["<S>", "</S>", "<UNK>", "<KEEP>", "<DEL>", "<INS>", "<SUB>", "<NONE>"]
    assert lines(tmp_path / "vocab.nl") == [*marks, "?", "a", "is"]
    assert lines(tmp_path / "vocab.api") == [*marks, "isOn"]
    assert lines(tmp_path / "train/train.token.api") == ["isOn", "<NONE>", "<NONE>"]


def test_code2seq_contexts_have_three_parts_whose_bars_all_part_tokens(dataset, tmp_path):
    assert run(dataset.path, "-o", tmp_path, "--format", "code2seq").exit_code == 0
    seen = set()
    for line, (language, code, summary) in zip(
        lines(tmp_path / "train.raw.txt"), ROWS["train"], strict=True
    ):
        target, *contexts = line.split(" ")
        assert words(target, "|") == tokenize(summary)
        parts = [words(part, "|") for context in contexts for part in context.split(",")]
        tree = prufer.parse(code, language)
        assert len(parts) == 3 * len(contexts) and all(map(all, parts))
        assert list(map("|".join, parts)) == prufer.encode(
            tree, "paths", subtokens=True, sample=1000
        )
        assert {kind for path in parts[1::3] for kind in path} <= set(tree.kinds)
        seen.update(map(tuple, parts))
    assert {("|",), ("||",), ("is", "on"), ('"| ,\u2028\x85\x0b"',), ('","',)} <= seen
    assert lines(tmp_path / "val.raw.txt") == []


def test_a_row_without_paths_keeps_its_line(dataset, tmp_path):
    export.to_code2seq(dataset, tmp_path, sample=0)
    assert lines(tmp_path / "test.raw.txt") == ["stops|. <NONE>,<NONE>,<NONE>"]


def test_an_export_that_is_cut_short_leaves_nothing(dataset, tmp_path):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export.to_deepcom(dataset, tmp_path / "out", progress=interrupt)
    assert not list(tmp_path.iterdir())


def test_a_kind_with_a_bar_stays_one_kind(tmp_path):
    table("t.jsonl", [{"code": "int f(int a) { return a |= a | b || c; }", "summary": "Does."}])
    export.to_code2seq(build("t.jsonl", language="java"), "export")
    contexts = lines(tmp_path / "export/train.raw.txt")[0].split(" ")[1:]
    kinds = {kind for context in contexts for kind in words(context.split(",")[1], "|")}
    assert {"|", "||", "|="} <= kinds and not {"", "="} & kinds


def test_an_empty_folder_is_replaced_as_windows_allows(dataset, tmp_path, monkeypatch):
    def rename(source, target, real=os.rename):
        if os.path.lexists(target):
            raise FileExistsError(target)
        real(source, target)

    monkeypatch.setattr(os, "rename", rename)
    monkeypatch.setattr(os, "replace", rename)
    (tmp_path / "out").mkdir()
    write(".out.partial/export/train.raw.txt", "left by a killed export\n")
    export.to_code2seq(dataset, "out")
    assert len(lines(tmp_path / "out/train.raw.txt")) == 3
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_folder_in_use_is_left_alone(dataset, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for output in (tmp_path, tmp_path / "notes.txt"):
        result = run(dataset.path, "-o", output, "--format", "code2seq")
        assert result.exit_code == 2 and "new or empty folder" in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_wrong_options_are_refused(dataset, tmp_path):
    result = run(dataset.path, "-o", tmp_path, "--format", "deepcom", "--sample", 5)
    assert result.exit_code == 2 and "--sample for code2seq" in result.stderr
    with pytest.raises(prufer.OptionError, match="cannot end a file's name"):
        export.to_deepcom(dataset, tmp_path, [Column("../ast", "sbt")])
    with pytest.raises(prufer.OptionError, match="room for DeepCom's 8 marks"):
        export.to_deepcom(dataset, tmp_path, vocabulary_size=7)
