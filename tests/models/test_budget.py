"""``minutes`` and the reports of progress, on a clock at which every step takes one second."""

from types import SimpleNamespace

import pytest
import torch

from prufer.metrics import score
from prufer.models import Settings, Summarizer, loop, optimizers, train
from prufer.models.tensors import read_tensors
from prufer.models.training import read_summaries


@pytest.fixture
def shares(monkeypatch):
    """Collect the share of the budget that each step was told had been used."""
    shares, step = [], optimizers.Optimizer.step

    def recorded(self, loss, done):
        shares.append(done)
        step(self, loss, done)

    monkeypatch.setattr(optimizers.Optimizer, "step", recorded)
    clock = SimpleNamespace(perf_counter=shares.__len__, process_time=shares.__len__)
    monkeypatch.setattr(loop, "time", clock)
    return shares


def timed(seconds, **changes):
    return Settings(width=8, batch_size=16, summary_length=4, minutes=seconds / 60, **changes)


def test_the_schedule_fits_the_minutes_also_across_a_resume(shares, dataset, tmp_path, monkeypatch):
    options = {"model": "lexical", "settings": timed(24), "device": "cpu"}
    whole = train(dataset.path, tmp_path / "whole", **options)
    assert shares == pytest.approx([step / 24 for step in range(24)])
    assert (whole.steps, [row["seconds"] for row in whole.log]) == (24, [16, 24])

    def kill(done, total):
        assert total == 24
        if done in (7, 24):
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            train(dataset.path, tmp_path / "broken", progress=kill, **options)
    broken = train(dataset.path, tmp_path / "broken", **options)
    assert shares[24:] == shares[:24] and broken.log == whole.log
    weights = [read_tensors(run.folder / "weights.safetensors")[0] for run in (whole, broken)]
    torch.testing.assert_close(*weights, rtol=0, atol=0)


def test_pretraining_comes_out_of_the_minutes(shares, dataset, tmp_path):
    run = train(dataset.path, tmp_path, model="tl-codesum", settings=timed(12))
    assert shares == pytest.approx([step / count for count in (3, 9) for step in range(count)])
    assert (run.steps, run.log[-1]["seconds"]) == (12, 12)


def test_epochs_that_are_given_end_a_timed_run_first(shares, dataset, tmp_path):
    assert train(dataset.path, tmp_path, model="lexical", settings=timed(60, epochs=1)).steps == 16
    assert shares[8] == 0.5


def test_the_time_left_is_told_within_an_epoch(shares, dataset, tmp_path):
    notes = []
    train(dataset.path, tmp_path, model="lexical", settings=timed(25), note=notes.append)
    assert notes[::2] == [
        "epoch 1, step 3 of 16: about 0:00:13 left in this epoch, and 0:00:22 of training in all",
        "epoch 2, step 7 of 16: about 0:00:02 left in this epoch, and 0:00:02 of training in all",
    ]


def test_validation_can_keep_to_a_sample(dataset, small, tmp_path):
    settings = small(epochs=1, validation_examples=8)
    [row] = train(dataset.path, tmp_path, model="lexical", settings=settings).log
    found = Summarizer(tmp_path, beam=1).predict(dataset, "validation")
    expected = score(found[::4], read_summaries(dataset, "validation")[::4])["s_bleu"]
    assert row["validation_s_bleu"] == pytest.approx(expected) and expected > 0
