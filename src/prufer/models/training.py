"""From a dataset to a run."""

import dataclasses
import math
import shutil
from pathlib import Path

import torch

from prufer.corpus import Dataset
from prufer.errors import FormatError, PruferError
from prufer.files import PathLike, locked
from prufer.metrics import tokenize
from prufer.models.devices import choose_device, own_random_state, seed_device
from prufer.models.loop import Loop, Note, Position
from prufer.models.network import Network
from prufer.models.numbering import Tokens, fit_vocabularies, numbered
from prufer.models.reading import PUBLISHED_API
from prufer.models.retrieval import Index
from prufer.models.run import CHECKPOINT, Run
from prufer.models.search import Progress
from prufer.models.seen import save_training_rows
from prufer.models.settings import Settings
from prufer.schemes import Vocabulary

_PRETRAINING = "pretraining"


def train(
    dataset: PathLike,
    folder: PathLike,
    *,
    model: str = "prufer",
    settings: Settings | None = None,
    device: str | None = None,
    progress: Progress = lambda done, total: None,
    note: Note = lambda message: None,
) -> Run:
    """Train a model on a built dataset, or resume the same run if ``folder`` holds it.

    Args:
        dataset: The folder of a dataset.
        folder: Where to keep the run. It is new or empty, or holds this run.
        model: A key of `PRESETS`.
        settings: The size, the budget and the search. By default, the size ``laptop``.
        device: A PyTorch device such as ``"cuda:1"``. By default a GPU, if there is one.
        progress: Called after each step, with the steps done and the steps expected in all.
        note: Called with a line of text after each epoch, and within one with the time left.

    Returns:
        The record of the finished run. `Summarizer` puts the run to use.

    Raises:
        OptionError: There is no such model or device.
        FormatError: The dataset or the stored run is damaged.
        PruferError: The folder holds something else or another process is writing it, a split is
            empty, or training diverged.

    >>> from prufer.corpus import build_dataset
    >>> _ = Path("kiln.py").write_text('def heat(): "Gives the heat."; return 900')
    >>> data = build_dataset("kiln.py", "data", workers=1).path
    >>> train(data, "run", model="retrieval").finished
    True
    """
    data, settings, chosen = Dataset(dataset), settings or Settings(), choose_device(device)
    run = Run(Path(folder), model, settings, data.recipe, data.manifest["fingerprint"])
    # Bad input is refused here, before the folder is taken.
    if any(column.scheme == PUBLISHED_API for column in run.preset.inputs):
        data.read("train", [PUBLISHED_API])
    for split in _splits_for(run):
        check_split(data, split)

    with locked(run.folder):
        run = run.claim()
        if run.finished:
            run.check_files()
            note(f"{folder} is already trained")
        else:
            with own_random_state(chosen):
                _fit(run, data, chosen, progress, note)
            run.finish()
        (run.folder / CHECKPOINT).unlink(missing_ok=True)
        shutil.rmtree(run.folder / _PRETRAINING, ignore_errors=True)
    return run


def check_split(dataset: Dataset, split: str) -> None:
    """Refuse a split that does not exist or has no rows."""
    if not len(dataset.read(split, ["group"])):
        raise PruferError(f"the dataset's {split} split is empty")


def read_summaries(dataset: Dataset, split: str) -> list[str]:
    """Give a split's summaries as their tokens, joined by spaces."""
    check_split(dataset, split)
    texts = dataset.read(split, ["summary"])["summary"].to_pylist()
    return [" ".join(tokenize(text)) for text in texts]


def summary_tokens(summaries: list[str], settings: Settings) -> Tokens:
    """Give the result of `read_summaries` as a column, cut to ``summary_length``."""
    return Tokens.of_summaries([summary.split() for summary in summaries], settings.summary_length)


def _splits_for(run: Run) -> list[str]:
    return ["train", "validation"] if run.preset.encoder else ["train"]


def _fit(run: Run, data: Dataset, device: torch.device, progress: Progress, note: Note) -> None:
    """Write all of a run's files but its record, and fill in that record."""
    settings, model = run.settings, run.preset
    summaries = {split: read_summaries(data, split) for split in _splits_for(run)}
    columns = {
        split: [i.read(data, split, settings, run.recipe) for i in model.inputs]
        for split in summaries
    }
    save_training_rows(data, run.folder)
    if run.retrieves:
        index = Index.of(columns["train"][-1], summaries["train"])
        index.save(run.folder)
    if settings.exemplar:
        groups = {"train": data.read("train", ["group"])["group"].to_pylist()}
        for split, inputs in columns.items():
            inputs[-1] = index.exemplars(inputs[-1], settings.summary_length, groups.get(split))
    run.cut = {i.name: tokens.cut for i, tokens in zip(model.inputs, columns["train"], strict=True)}
    if not model.encoder:
        return

    wanted = {split: summary_tokens(texts, settings) for split, texts in summaries.items()}
    run.cut["summary"], run.device = wanted["train"].cut, device.type
    vocabularies = fit_vocabularies([*columns["train"], wanted["train"]], settings)
    _save_vocabularies(run, vocabularies)
    training, validation = (numbered(columns[s], wanted[s], vocabularies) for s in summaries)

    def new_network(inputs: int) -> Network:
        assert model.encoder
        seed_device(device, settings.seed)
        sizes = [len(vocabulary) for vocabulary in (*vocabularies[:inputs], vocabularies[-1])]
        return Network(model.encoder, sizes, settings).to(device)

    network, before = new_network(len(model.inputs)), Position()
    if model.pretrains:
        alone, folder = new_network(1), run.folder / _PRETRAINING
        folder.mkdir(exist_ok=True)
        # Pretraining is a third as long as training, and so a quarter of both together.
        epochs, minutes = math.ceil(settings.epochs / 3), settings.minutes / 4
        briefly = dataclasses.replace(settings, epochs=epochs, minutes=minutes)
        loop = Loop(alone, briefly, folder, progress, lambda line: note(f"pretraining {line}"))
        first, held = (dataclasses.replace(e, inputs=e.inputs[:1]) for e in (training, validation))
        before = loop.run(first, held, summaries["validation"])
        network.encoders[0].load_state_dict(alone.encoders[0].state_dict())
    loop = Loop(network, settings, run.folder, progress, note, before)
    end = loop.run(training, validation, summaries["validation"])
    run.log, run.steps = end.log, before.steps + end.steps


def _save_vocabularies(run: Run, vocabularies: list[Vocabulary]) -> None:
    resumed = any(run.folder.rglob(CHECKPOINT))
    for path, vocabulary in dict(zip(run.vocabulary_paths, vocabularies, strict=True)).items():
        if resumed and path.exists() and Vocabulary.load(path) != vocabulary:
            raise FormatError(
                f"{path} is not the vocabulary that the dataset gives now, so the checkpoint "
                "cannot be resumed; remove the run and train it again"
            )
        vocabulary.save(path)
