import csv
import itertools
import json

import pytest
import torch

from prufer import FormatError, OptionError, PruferError
from prufer.corpus import Column, build_dataset
from prufer.models import PRESETS, Run, Settings, Summarizer, loop, train
from prufer.models.tensors import read_tensors
from prufer.models.training import read_summaries


def share_right(run, dataset):
    pairs = zip(
        Summarizer(run).predict(dataset, "test"), read_summaries(dataset, "test"), strict=True
    )
    return sum(ours == theirs for ours, theirs in pairs) / dataset.sizes["test"]


@pytest.mark.parametrize("model", PRESETS)
def test_every_preset_learns_a_small_task(model, dataset, small, tmp_path):
    train(dataset.path, tmp_path, model=model, settings=small())
    assert share_right(tmp_path, dataset) >= (0.6 if model == "retrieval" else 0.9)


def test_the_papers_optimiser_and_separate_vocabularies_learn(dataset, tmp_path):
    settings = Settings.of("paper", width=32, attention=32, batch_size=16, epochs=12)
    train(dataset.path, tmp_path, settings=settings)
    assert share_right(tmp_path, dataset) >= 0.9
    assert len(list(tmp_path.glob("vocabulary-*.json"))) == 3


@pytest.fixture(scope="module")
def rare_nouns(build):
    return build(
        ["".join(letters) for letters in itertools.product("klmnprst", "aeiou", "klmnprst")]
    )


@pytest.mark.parametrize("model", ["prufer", "code2seq", "prufer-transformer"])
def test_copying_gives_words_that_no_vocabulary_has(model, rare_nouns, small, tmp_path):
    train(rare_nouns.path, tmp_path, model=model, settings=small(copy=True, min_count=8))
    assert share_right(tmp_path, rare_nouns) >= 0.9
    source = "void setZircon(int a) { zircon = b; }"
    assert Summarizer(tmp_path).summarize([source], "java") == ["Sets the zircon anew."]


def test_vocabularies_come_from_the_training_split_alone(rare_nouns, small, tmp_path):
    train(rare_nouns.path, tmp_path, settings=small(epochs=1, min_count=1))
    words = {s: set(" ".join(read_summaries(rare_nouns, s)).split()) for s in rare_nouns.sizes}
    vocabulary = set(Summarizer(tmp_path).vocabularies[-1])
    unseen = (words["validation"] | words["test"]) - words["train"]
    assert unseen and vocabulary >= words["train"] and not vocabulary & unseen


@pytest.mark.parametrize(
    ("model", "optimizer"), [("prufer", "muon"), ("tl-codesum", "adamw"), ("lexical", "sgd")]
)
def test_a_resumed_run_equals_an_unbroken_one(
    model, optimizer, dataset, small, tmp_path, monkeypatch
):
    settings = small(epochs=2, optimizer=optimizer, dropout=0.3)
    options = {"model": model, "settings": settings, "device": "cpu"}
    whole = train(dataset.path, tmp_path / "whole", **options)

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    steps = itertools.count(1)

    def kill(done, total):
        if next(steps) in (5, 16, 21):  # within an epoch, at its very end, and within the next
            raise KeyboardInterrupt

    for _ in range(3):
        with pytest.raises(KeyboardInterrupt):
            train(dataset.path, tmp_path / "broken", progress=kill, **options)
    with pytest.raises(PruferError, match="not finished"):
        Summarizer(tmp_path / "broken")
    broken = train(dataset.path, tmp_path / "broken", progress=kill, **options)

    assert next(steps) - 1 == 16 * (3 if model == "tl-codesum" else 2)
    weights = [read_tensors(run.folder / "weights.safetensors")[0] for run in (whole, broken)]
    torch.testing.assert_close(*weights, rtol=0, atol=0)
    assert [row["loss"] for row in whole.log] == [row["loss"] for row in broken.log]
    assert {path.name for path in broken.folder.iterdir()} == {
        *("run.json", "log.csv", "vocabulary.json"),
        *("weights.safetensors", "training-rows.safetensors"),
    }


def test_the_best_epoch_on_validation_is_kept_and_patience_ends_the_run(
    dataset, small, tmp_path, monkeypatch
):
    scores, seen = iter([1, 3, 2, 2, 9]), []

    def validate(self, *_):
        seen.append(self.network.output.bias.detach().cpu().clone())
        return {"validation_loss": 1.0, "validation_s_bleu": next(scores)}

    monkeypatch.setattr(loop.Loop, "_validate", validate)
    train(dataset.path, tmp_path, model="lexical", settings=small(patience=2))
    assert torch.equal(Summarizer(tmp_path, device="cpu").network.output.bias, seen[1])
    with (tmp_path / "log.csv").open() as log:
        assert [row["validation_s_bleu"] for row in csv.DictReader(log)] == ["1", "3", "2", "2"]


def test_the_share_cut_short_is_that_of_the_uncut_column(dataset, small, tmp_path):
    run = train(
        dataset.path,
        tmp_path,
        model="code2seq",
        settings=small(epochs=1, tree_length=17, summary_length=5),
    )
    assert run.cut["summary"] == pytest.approx(
        sum(len(text.split()) > 5 for text in read_summaries(dataset, "train")) / 256
    )
    paths = dataset.column("train", Column("paths", "paths")).to_pylist()
    assert 0 < run.cut["paths"] == sum(len(row) > 3 * 17 for row in paths) / 256 < 1


def test_another_run_or_other_files_are_never_overwritten(dataset, small, tmp_path):
    train(dataset.path, tmp_path / "run", model="retrieval", settings=small())
    with pytest.raises(PruferError, match="model retrieval, not lexical; seed 0, not 1"):
        train(dataset.path, tmp_path / "run", model="lexical", settings=small(seed=1))
    with pytest.raises(PruferError, match="holds other files"):
        train(dataset.path, tmp_path, model="retrieval")


def test_a_checkpoint_with_one_changed_byte_is_refused(dataset, small, tmp_path):
    def kill(message):
        if (tmp_path / "checkpoint.safetensors").exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(dataset.path, tmp_path, settings=small(), note=kill)
    checkpoint = tmp_path / "checkpoint.safetensors"
    whole = checkpoint.read_bytes()
    for place in (len(whole) - 1, whole.index(b'step\\": 0') + 8):  # in a tensor, and in the notes
        checkpoint.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        with pytest.raises(FormatError, match=r"checkpoint.safetensors is damaged.*checksum"):
            train(dataset.path, tmp_path, settings=small())


def test_training_that_diverges_says_so(dataset, small, tmp_path):
    with pytest.raises(PruferError, match="diverged"):
        train(dataset.path, tmp_path, settings=small(optimizer="sgd", learning_rate=1e30))


def test_an_empty_validation_split_is_refused_before_anything_is_written(dataset, tmp_path):
    source = dataset.path.parent / "test.java"
    build_dataset([], tmp_path / "data", splits={"train": source}, workers=1)
    with pytest.raises(PruferError, match="validation split is empty"):
        train(tmp_path / "data", tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"epochs": 0}, r"epochs must lie in \(0, inf\)"),
        ({"dropout": 1}, r"dropout must lie in \[0, 1\)"),
        ({"learning_rate": float("nan")}, "learning_rate must lie"),
        ({"width": 10**6}, r"width must lie in \(0, 5000\)"),
        ({"width": 30}, "multiple of 4"),
        ({"copy": "yes"}, "of type bool"),
        ({"optimizer": "lion"}, "one of muon"),
        ({"depth": 2}, "no setting 'depth'"),
    ],
)
def test_bad_settings(changes, message):
    with pytest.raises(OptionError, match=message):
        Settings.of(**changes)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 3}, "format version is 3"),
        ({"settings": {"width": -1}}, "damaged"),
        ({"model": "oracle"}, "damaged: there is no model 'oracle'"),
        ({"log": [{"epoch": "first"}]}, "damaged"),
        ({"log": [{"epoch": 1}]}, "damaged: 'seconds' is missing"),
        ({"cut": []}, "damaged"),
    ],
)
def test_a_bad_record_is_refused(change, message, dataset, tmp_path):
    train(dataset.path, tmp_path, model="retrieval")
    record = tmp_path / "run.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | change))
    with pytest.raises(FormatError, match=message):
        Run.load(tmp_path)
