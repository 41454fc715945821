import json
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from prufer import ParseError, PruferError
from prufer.cli import main
from prufer.cli.train import MODELS
from prufer.corpus import Recipe, build_dataset
from prufer.metrics import score, tokenize
from prufer.models import PRESETS, Summarizer, evaluate, train

STORED_RUN = Path(__file__).with_name("run-v1")
SOURCE = """\
class Oven {
    /** Sets the door anew. */
    int getGlaze(int a) { return glaze + c; }

    void setVent(int b) {
        vent = d;
    }
}
"""
TINY = ["--epochs=2", "--set=width=16", "--set=summary_length=8", "--set=optimizer=adamw"]


def prufer(*arguments):
    return CliRunner().invoke(
        main, [str(argument) for argument in arguments], catch_exceptions=False
    )


def test_summarize_with_a_stored_run_of_version_1(tmp_path):
    path = tmp_path / "Oven.java"
    path.write_text(SOURCE)
    result = prufer("summarize", STORED_RUN, path)
    place = {"path": str(path), "language": "java"}
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        place | {"name": "getGlaze", "start_line": 3, "end_line": 3, "summary": "Gives the glaze."},
        place
        | {"name": "setVent", "start_line": 5, "end_line": 7, "summary": "Sets the vent anew."},
    ]


def test_summarize_fails_for_a_named_file_but_not_for_one_in_a_folder(tmp_path):
    (tmp_path / "Oven.java").write_text(SOURCE)
    (tmp_path / "Broken.java").write_text("class Broken { int f( { }")
    result = prufer("summarize", STORED_RUN, tmp_path)
    assert (result.exit_code, len(result.stdout.splitlines())) == (0, 2)
    assert "Broken.java" in result.stderr
    assert prufer("summarize", STORED_RUN, *tmp_path.iterdir()).exit_code == 1
    assert "nothing came out" in prufer("summarize", STORED_RUN, tmp_path / "Broken.java").stderr


def test_summarize_writes_a_whole_file_or_none(tmp_path):
    (tmp_path / "Oven.java").write_text(SOURCE)
    (tmp_path / ".gitignore").write_text("Oven.java")
    output = tmp_path / "summaries.jsonl"
    assert prufer("summarize", STORED_RUN, tmp_path, "-o", output).exit_code == 1
    assert not output.exists()
    assert prufer("summarize", STORED_RUN, tmp_path, "-o", output, "--no-gitignore").exit_code == 0
    assert output.read_text() == prufer("summarize", STORED_RUN, tmp_path / "Oven.java").stdout


def test_the_python_call_takes_no_sources_and_names_a_bad_one():
    summarizer = Summarizer(STORED_RUN)
    assert summarizer.summarize([], "java") == []
    with pytest.raises(ParseError, match="source 1"):
        summarizer.summarize(["void f() {}", "void g( {"], "java")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("weights.safetensors", "cut", "is damaged"),
        ("run.json", "{", "not JSON"),
        ("index-summaries.json", '["one"]', "do not fit"),
        (
            "vocabulary.json",
            '{"format": "prufer-vocabulary", "format_version": 1, "reserved": [], "tokens": []}',
            "do not fit",
        ),
    ],
)
def test_a_damaged_run_is_refused(name, content, message, tmp_path):
    run = shutil.copytree(STORED_RUN, tmp_path / "run")
    (run / name).write_text(content)
    result = prufer("summarize", run, "Oven.java")
    assert result.exit_code == 1 and message in result.stderr


@pytest.mark.parametrize(
    ("model", "recipe"),
    [
        ("prufer", Recipe(parser="javalang", placeholders=True)),
        ("tree-transformer", Recipe(target="name")),
    ],
)
def test_raw_source_is_treated_as_the_dataset_was(model, recipe, build, small, tmp_path):
    dataset = build(recipe=recipe)
    train(dataset.path, tmp_path, model=model, settings=small(epochs=3, exemplar=True, copy=True))
    summarizer = Summarizer(tmp_path)
    expected = [summary.split() for summary in summarizer.predict(dataset, "test")]
    assert len(set(map(tuple, expected))) > 5
    rows = summarizer.summarize_files([dataset.path.parent / "test.java"])
    assert [tokenize(row["summary"]) for row in rows] == expected
    code = dataset.read("test", ["code"])["code"].to_pylist()
    assert [tokenize(summary) for summary in summarizer.summarize(code, "java")] == expected


def test_a_run_on_published_calls_cannot_take_source(dataset, small, tmp_path):
    for split in ("train", "valid"):
        rows = {"code": "void {0} ( ) {{ }}", "nl": "does {0}", "api": "Kiln.{0}"}
        for ending, row in rows.items():
            lines = (f"{i}\t{row.format(split + str(i))}\n" for i in range(4))
            (tmp_path / f"{split}.token.{ending}").write_text("".join(lines))
    published = build_dataset(sorted(tmp_path.glob("*.code")), tmp_path / "data", workers=1)
    options = {"model": "tl-codesum", "settings": small(epochs=1, published_api=True)}
    assert "api_published" in train(published.path, tmp_path / "run", **options).cut
    with pytest.raises(PruferError, match="trained on api_published"):
        Summarizer(tmp_path / "run").summarize(["void f() {}"], "java")
    with pytest.raises(PruferError, match="no field 'api_published'"):
        train(dataset.path, tmp_path / "other", **options)


def test_compare_reports_what_score_gives_and_resumes(dataset, tmp_path):
    assert prufer("train", dataset.path, "-o", tmp_path / "runs/prufer", *TINY).exit_code == 0
    models = ["--model=lexical+copy", "--model=prufer", "--model=retrieval"]
    command = ["compare", dataset.path, "-o", tmp_path, "--no-meteor", *models, *TINY]
    first = prufer(*command)
    assert first.stderr.count("already trained") == 1
    assert first.stdout == (tmp_path / "report.md").read_text("utf-8")

    report = json.loads((tmp_path / "report.json").read_text())
    references = (tmp_path / "test.txt").read_text().splitlines()
    for name, model in report["models"].items():
        expected = score(
            (tmp_path / "runs" / name / "test.txt").read_text().splitlines(), references
        )
        assert {key: value["score"] for key, value in model["scores"].items()} == dict(expected)
        assert (model["scores"]["s_bleu"]["p_value"] is None) == (name == "prufer")
        total = sum(row["examples"] * row["s_bleu"] for row in model["by_length"])
        assert total == pytest.approx(len(references) * expected["s_bleu"])
        assert f"| `{name}` | {expected['s_bleu']:.2f} [" in first.stdout
    assert list(report["models"]["prufer"]["cut"]) == ["syntactic-leaves", "context", "summary"]
    for figure in ("training-time.svg", "score-by-length.svg"):
        assert "lexical+copy" in (tmp_path / figure).read_text("utf-8")

    second = prufer(*command)
    assert (second.stdout, second.stderr.count("already trained")) == (first.stdout, 3)
    greedy = prufer(*command, "--set=beam=1")
    assert greedy.stderr.count("already trained") == 3 and greedy.stdout != first.stdout
    assert "epochs 2, not 3" in prufer(*command, "--epochs=3").stderr


def test_compare_adds_seeds_to_finished_runs_and_reports_f1_for_names(build, tmp_path):
    names = build(recipe=Recipe(target="name"))
    models = ["--model=lexical", "--model=retrieval", "--seed=4", "--no-meteor", *TINY]
    command = ["compare", names.path, "-o", tmp_path, *models, "--epochs=1"]
    assert prufer(*command).exit_code == 0
    result = prufer(*command, "--seeds=3")
    assert result.stderr.count("already trained") == 2
    assert "mean of 3 training seeds" in result.stdout and "| F1 |" in result.stdout

    report = json.loads((tmp_path / "report.json").read_text())["models"]
    assert [run["seed"] for run in report["lexical"]["runs"]] == [4, 5, 6]
    assert len(report["retrieval"]["runs"]) == 1
    each = [
        evaluate(tmp_path / "runs" / name, names.path, meteor=False)["subtoken_f1"]
        for name in ("lexical", "lexical-seed5", "lexical-seed6")
    ]
    assert len(set(each)) > 1
    ours, theirs = (report[name]["scores"]["subtoken_f1"] for name in ("lexical", "retrieval"))
    assert ours["score"] == pytest.approx(sum(each) / 3)
    assert theirs["lead"] == pytest.approx(theirs["score"] - ours["score"])


def test_summarize_never_writes_over_its_source(tmp_path):
    source = tmp_path / "Oven.jsonl"
    source.write_text(SOURCE)
    result = prufer("summarize", STORED_RUN, source, "--language=java", "-o", source)
    assert result.exit_code == 2 and "is an input" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "--model=prüfer"], "there is no model"),
        (["train", "--model=retrieval", "--copy"], "neither copy nor exemplar"),
        (["train", "--size=huge"], "size must be one of laptop, paper"),
        (["train", "--device=abacus"], "device 'abacus' cannot be used"),
        (["train", "--set=width=wide"], "width must be of type int"),
        (["train", "--minutes=0"], "--minutes"),
        (["compare", "--seeds=0"], "seeds must be at least 1"),
        (["compare", "--model=prufer+paste"], "may be followed by"),
        (["compare", "--model=lexical", "--baseline=prufer"], "is not one of lexical"),
    ],
)
def test_wrong_usage_writes_nothing(arguments, message, dataset, tmp_path):
    result = prufer(*arguments, dataset.path, "-o", tmp_path / "out")
    assert result.exit_code == 2 and message in result.stderr
    assert not (tmp_path / "out").exists()


def test_the_help_names_every_preset():
    assert set(MODELS.removeprefix("Models: ").rstrip(".").split(", ")) == set(PRESETS)


@pytest.mark.parametrize(
    "command", ["train a -o b", "summarize a b", "evaluate a b", "compare a -o b"]
)
def test_without_the_extra_the_command_names_it(command, monkeypatch):
    monkeypatch.delitem(sys.modules, "prufer.models")
    monkeypatch.setitem(sys.modules, "torch", None)
    result = prufer(*command.split())
    assert result.exit_code == 1 and "pip install '.[models]'" in result.stderr
