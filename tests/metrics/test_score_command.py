import json

import pytest
from click.testing import CliRunner

from prufer.cli import main
from prufer.metrics import score

PREDICTIONS = ["gives the café heat .", "", "opens\fthe door ."]
REFERENCES = ["gives the café ' s heat .", "fires the kiln .", "opens the door ."]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold").write_text("\n".join(REFERENCES), encoding="utf-8")

    def run(data, *options):
        (tmp_path / "ours").write_bytes(data)
        return CliRunner().invoke(main, ["score", "ours", "gold", "--no-meteor", *options])

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_file_scores_the_same_however_it_was_saved(run, encoding, ending):
    result = run("".join(line + ending for line in PREDICTIONS).encode(encoding), "--json")
    expected = score(PREDICTIONS, REFERENCES)
    assert json.loads(result.stdout) == {**expected, "signature": expected.signature}


def test_a_named_encoding_is_used_and_is_strict(run):
    result = run("\n".join(PREDICTIONS).encode("cp1252"), "--encoding", "utf-8")
    assert result.exit_code == 1 and result.stderr.startswith("Error: ours: ")


def test_a_short_file_is_refused(run):
    result = run(b"a\nb\n")
    assert result.exit_code == 1
    assert "ours has 2 predictions for 3 references" in result.stderr


def test_against_a_baseline(run):
    data = "\n".join(PREDICTIONS).encode()
    assert "against 100.00, p = " in run(data, "--against", "gold").stdout
    found = json.loads(run(data, "--against", "ours", "--json").stdout)
    assert found["bootstrap"]["s_bleu"]["p_value"] == 1
    assert found["baseline"]["s_bleu"] == found["s_bleu"]


def with_ids(texts, order):
    return "".join(f"m{i}\t{texts[i]}\r\n" for i in order)


def test_lines_with_ids_are_paired_by_id(run, tmp_path):
    (tmp_path / "gold").write_bytes(with_ids(REFERENCES, [0, 1, 2]).encode("utf-8-sig"))
    expected = score(PREDICTIONS, REFERENCES)
    shuffled = with_ids(PREDICTIONS, [2, 0, 1])
    for text in (shuffled, shuffled.replace("m1\t", "m1"), f"\n{shuffled}\n"):
        found = json.loads(run(text.encode(), "--json").stdout)
        assert found == {**expected, "signature": expected.signature}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\nb\nc\n", "the lines of gold start with an id and a tab, and those of ours do not"),
        ("m0\ta\nm2\tb\n", "gold has 1 id that ours lacks, such as 'm1'"),
        ("m0\ta\nm1\tb\nm2\tc\nm3\td\n", "ours has 1 id that gold lacks, such as 'm3'"),
        ("m0\ta\nm1\tb\nm0\tc\n", "ours: line 3 repeats the id 'm0'"),
        ("m0\ta\nm1 b\nm2\tc\n", "ours: line 2 does not start with an id"),
    ],
)
def test_ids_that_do_not_pair_are_refused(text, message, run, tmp_path):
    (tmp_path / "gold").write_bytes(with_ids(REFERENCES, [0, 1, 2]).encode())
    result = run(text.encode())
    assert result.exit_code == 1 and message in result.stderr


def test_a_tab_in_one_plain_summary_is_white_space(run):
    lines = "\n".join(REFERENCES).replace("fires ", "fires\t")
    assert json.loads(run(lines.encode(), "--json").stdout)["rouge_l"] == 100


@pytest.mark.parametrize(
    "text", ['{"summary": "a"}\n{"summary": "b"}\n{"summary": "c"}', '["a",\n"b",\n"c"]']
)
def test_json_is_not_scored_as_words(run, text):
    result = run(text.encode())
    assert result.exit_code == 1 and "ours holds JSON" in result.stderr
    assert run(b"{@code a} b\n[1]\n{ c }").exit_code == 0
