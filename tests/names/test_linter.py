import ntpath
import os
from pathlib import Path

import pytest

from prufer import OptionError, PruferError
from prufer.names import paths
from prufer.names.linter import Linter, Report, check

BIN = "class Bin { int recycle; boolean deleted; }"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("src").mkdir()
    Path("src/Bin.java").write_text(BIN)


def test_python_gets_what_the_command_does(project):
    Path("pyproject.toml").write_text(
        '[tool.prufer.names]\nignore = [2]\nexclude = ["Old*"]\nbaseline = "known.json"\n'
    )
    Path("src/Old.java").write_text(BIN)
    Path("src/Junk.java").write_bytes(b"\0\1\2\xff\0")
    linter = Linter.from_config()
    report = linter.check_files("src", update_baseline=True)
    assert (report.paths, report.fields, report.findings) == (["src/Bin.java"], 2, [])
    assert [finding.field.name for finding in report.hidden] == ["deleted"]
    assert [(skip.path, skip.reason) for skip in report.skips] == [("src/Junk.java", "not text")]
    Path("src/lid.py").write_text("class Lid:\n    open: bool\n")
    assert linter.check_files([Path("src")]).format().startswith("src/lid.py:2:5: rule 4: 'open'")


def test_errors_name_their_cause(project):
    with pytest.raises(PruferError, match=r"no source file could be checked \(Lid.java: No such"):
        Linter().check_files("Lid.java")
    with pytest.raises(OptionError, match=r"use \['debug'\]"):
        Linter(allow="debug")
    with pytest.raises(OptionError, match="'text' or 'json' or 'sarif'"):
        Report().format("xml")


@pytest.mark.parametrize(
    ("path", "folder", "expected"),
    [
        (r"C:\work\src\Bin.java", r"c:\work\lint", "../src/Bin.java"),
        ("C:/work/src.zip/a/Bin.java", r"C:\work", "src.zip/a/Bin.java"),
        (r"D:\src\Bin.java", r"C:\work", "D:/src/Bin.java"),
    ],
)
def test_windows_paths_are_stored_as_others_are(monkeypatch, path, folder, expected):
    monkeypatch.setattr(paths, "os", type(os)("os"))
    paths.os.path = ntpath
    assert paths.relative(path, folder) == expected


def kiln_functions(prefix, verbs="open close read write lock unlock flush reset"):
    return "".join(f"void {prefix}_{verb}(void);\n" for verb in verbs.split())


@pytest.mark.parametrize("prefix", ["kiln", "zq", "sqlite3", "keras"])
def test_a_prefix_that_the_files_share_is_no_part_of_a_name(project, prefix):
    Path("src/a.c").write_text(kiln_functions(prefix, "open close read write"))
    Path("src/b.c").write_text(kiln_functions(prefix, "lock unlock flush reset"))
    Path("src/c.c").write_text(f"struct A {{ bool {prefix}_deleted; int {prefix}_recycle; }};")
    report = Linter().check_files(["src/a.c", "src/b.c", "src/c.c"])
    assert report.preambles == {prefix}
    suggestions = [finding.suggestion for finding in report.findings]
    assert suggestions == [f"{prefix}_is_deleted", f"{prefix}_recycled_count"]
    assert "PRE V" in report.summary() or "PRE N" in report.summary()
    given_ones = Linter(preambles=[prefix.upper() + "_"]).check_files("src/c.c")
    assert given_ones.findings == report.findings


@pytest.mark.parametrize("word", ["invoice", "max", "get", "buf"])
def test_a_common_first_word_is_no_preamble(word):
    rests = "Total Date Number Owner Size Name Title Kind Year Selected"
    members = "".join(f"int {word}{rest};" for rest in rests.split())
    assert check(f"class A {{ {members} }}", "java", select=[2, 3]) == []


def test_a_preamble_may_be_the_noun_that_a_verb_modifies():
    source = "class Editor:\n    sql_create_column = ''\n    zq_create_column = ''\n"
    findings = Linter(preambles=["sql", "zq"]).check(source, "python")
    assert [finding.suggestion for finding in findings] == ["zq_created_column"]
