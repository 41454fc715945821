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
