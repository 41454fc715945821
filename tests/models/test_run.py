"""A run's folder: one writer, and no damage that passes as success."""

import json
import shutil
from pathlib import Path

import pytest

from prufer import FormatError, PruferError
from prufer.models import Run, Summarizer, compare, train
from prufer.models.tensors import read_tensors, write_tensors

NEEDED = ["weights.safetensors", "vocabulary.json", "index-terms.json", "index-summaries.json"]


@pytest.fixture(scope="module")
def options(small):
    return {"model": "lexical", "settings": small(epochs=1, width=8, exemplar=True)}


@pytest.fixture(scope="module")
def trained(dataset, options, tmp_path_factory):
    return train(dataset.path, tmp_path_factory.mktemp("run"), **options).folder


@pytest.fixture
def run(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "run")


def reorder(path):
    if path.suffix == ".json":
        data = json.loads(path.read_text())
        (data["tokens"] if isinstance(data, dict) else data).reverse()
        path.write_text(json.dumps(data))
    else:
        write_tensors(path, {name: t.flip(0) for name, t in read_tensors(path)[0].items()})


@pytest.mark.parametrize("name", NEEDED)
@pytest.mark.parametrize(
    ("damage", "fault"), [(Path.unlink, "is missing"), (reorder, "has changed")]
)
def test_a_missing_or_changed_file_is_refused(name, damage, fault, run, dataset, options):
    damage(run / name)
    with pytest.raises(FormatError, match=f"{name} {fault}"):
        Summarizer(run)
    with pytest.raises(FormatError, match=f"{name} {fault}"):
        train(dataset.path, run, **options)


def test_json_that_was_only_saved_another_way_is_the_same(run, trained, dataset):
    for path in run.glob("*.json"):
        path.write_text(
            json.dumps(json.loads(path.read_text()), indent=3), "utf-16", newline="\r\n"
        )
    assert Summarizer(run).predict(dataset, "test") == Summarizer(trained).predict(dataset, "test")


def test_a_run_of_version_1_keeps_its_rules_when_it_is_saved_again(tmp_path):
    run = Run.load(shutil.copytree(Path(__file__).with_name("run-v1"), tmp_path / "run"))
    run.save()
    assert Run.load(run.folder) == run and run.inputs_version == 1
    (run.folder / "weights.safetensors").unlink()
    with pytest.raises(FormatError, match="is missing"):
        run.check_files()


@pytest.mark.parametrize(
    ("name", "damage"), [("vocabulary.json", reorder), ("weights.safetensors", Path.unlink)]
)
def test_a_damaged_run_is_not_resumed(name, damage, dataset, options, tmp_path):
    def kill(message):
        if "validation" in message:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(dataset.path, tmp_path, note=kill, **options)
    damage(tmp_path / name)
    with pytest.raises((FormatError, FileNotFoundError), match=name):
        train(dataset.path, tmp_path, **options)


def test_a_second_writer_is_refused_while_the_first_works(dataset, options, tmp_path):
    tried = []

    def intrude(done, total):
        if not tried:
            tried.append(done)
            with pytest.raises(PruferError, match="another process is writing"):
                train(dataset.path, tmp_path / "runs/lexical", **options)
            with pytest.raises(PruferError, match="another process is writing"):
                compare(dataset.path, tmp_path, models=["retrieval"])

    arguments = {"models": ["lexical"], "settings": options["settings"], "meteor": False}
    compare(dataset.path, tmp_path, progress=intrude, **arguments)
    assert tried and not list(tmp_path.rglob(".*"))


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="needs Linux's list of mappings")
def test_tensors_do_not_keep_their_file_mapped(run):
    tensors, _ = read_tensors(run / "weights.safetensors")
    assert tensors and str(run) not in Path("/proc/self/maps").read_text()
