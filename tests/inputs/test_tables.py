import csv
import gzip
import io
import json

import pytest

from prufer import FormatError, PruferError
from prufer.inputs.sources import named_file
from prufer.inputs.tables import read_rows

ROWS = [
    {"code": 'def f(a, b):\n\t"""Add; twice."""\n\n\treturn a + b', "summary": "Déjà vu, à côté."},
    {"code": "return self.width + len(the_text); " * 5000, "summary": ""},
]


@pytest.fixture
def read(tmp_path):
    def read(name, data):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return list(read_rows(named_file(str(tmp_path / name)), None, ["code", "summary"]))

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "separator", "top"),
    [("a.csv", ",", ""), ("a.CSV", ";", "sep=;\n"), ("a.tsv", "\t", "My code, 2020\t\n\t\n")],
)
def test_spreadsheets(read, encoding, name, separator, top):
    text = io.StringIO()
    rows = [["Code", " SUMMARY"], ROWS[0].values(), ["", ""], ROWS[1].values()]
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    data, above = (top + text.getvalue()).replace("\n", "\r\n").encode(encoding), top.count("\n")
    assert read(name, data) == [(above + 2, ROWS[0]), (above + 7, ROWS[1])]


def test_faults_in_a_spreadsheet_are_named(read):
    (_, fault), good = read("a.csv", "code,summary\nf(a, b),adds\nx,y")
    assert ("3 cells" in str(fault), good) == (True, (3, {"code": "x", "summary": "y"}))
    with pytest.raises(FormatError, match="line 3: the quotes"):
        read("a.csv", 'code,summary\na,b\n"never closed,c\nd,e')
    with pytest.raises(FormatError, match="two columns"):
        read("a.csv", "code,Code,summary")
    assert read("a.csv", "") == []
    assert read("a.csv", 'code, "summary"\nx, "a, b"') == [(2, {"code": "x", "summary": "a, b"})]


def test_json_holds_an_array_an_object_or_lines(read):
    lines = "\n".join(map(json.dumps, ROWS))
    for text in (json.dumps(ROWS), "\n" + json.dumps(ROWS, indent=2), lines):
        assert read("a.json", text.encode("utf-16")) == list(enumerate(ROWS, 1))
        assert read("a.jsonl", text) == list(enumerate(ROWS, 1))
        assert read("a.json.gz", gzip.compress(text.encode())) == list(enumerate(ROWS, 1))
    assert read("a.json", json.dumps(ROWS[0], indent=2)) == [(1, ROWS[0])]
    with pytest.raises(FormatError, match="line 4: this is not JSON"):
        read("a.json", "\n[\n{},\n{]")


def test_a_format_that_is_not_read_is_named(read):
    with pytest.raises(PruferError, match="spreadsheet; save it as CSV"):
        read("a.XLSX", b"PK")


def test_a_first_line_that_is_damaged_costs_only_itself_in_json_lines(read):
    (_, fault), good = read("a.jsonl", '[1, 2\n{"code": "x"}')
    assert (type(fault), good) == (FormatError, (2, {"code": "x"}))
