"""From a dataset to a run."""

import dataclasses
import math
import shutil
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
import torch

from prufer.corpus import Dataset
from prufer.errors import PruferError
from prufer.files import PathLike
from prufer.metrics import tokenize
from prufer.models.batches import Examples
from prufer.models.encoding import Tokens, encode, fit_vocabularies
from prufer.models.loop import CHECKPOINT, Loop, Row
from prufer.models.network import Network
from prufer.models.presets import PUBLISHED_API, preset
from prufer.models.retrieval import Index
from prufer.models.run import Run, choose_device
from prufer.models.search import Progress
from prufer.models.settings import Settings

Note = Callable[[str], None]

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
    """Train a preset on a built dataset, or resume the same run if ``folder`` holds it.

    ``progress`` hears of each step, and ``note`` gets a line for each epoch.
    """
    data, settings, chosen = Dataset(dataset), settings or Settings(), choose_device(device)
    learns = preset(model, settings).encoder is not None
    summaries = read_summaries(data, "train")
    references = read_summaries(data, "validation") if learns else []
    run = Run(Path(folder), model, settings, data.recipe, data.manifest["fingerprint"])
    inputs = run.preset.inputs
    if any(column.scheme == PUBLISHED_API for column in inputs):
        data.read("train", [PUBLISHED_API])  # to fail before the folder is taken
    run = run.claim()
    if run.finished:
        note(f"{folder} is already trained")
        return run

    columns = [column.read(data, "train", settings) for column in inputs]
    held_out = [column.read(data, "validation", settings) for column in inputs] if learns else []
    if settings.exemplar or not learns:
        index = Index.of(columns[-1], summaries)
        index.save(run.folder)
    if settings.exemplar:
        groups = data.read("train", ["group"])["group"].to_pylist()
        columns[-1] = index.exemplars(columns[-1], settings.summary_length, groups)
        held_out[-1] = index.exemplars(held_out[-1], settings.summary_length)
    run.cut = {column.name: tokens.cut for column, tokens in zip(inputs, columns, strict=True)}
    if learns:
        run.device = chosen.type
        with torch.random.fork_rng():
            _learn(run, columns, summaries, held_out, references, progress, note, chosen)
    run.finished = True
    run.save()
    (run.folder / CHECKPOINT).unlink(missing_ok=True)
    shutil.rmtree(run.folder / _PRETRAINING, ignore_errors=True)
    return run


def read_summaries(dataset: Dataset, split: str) -> list[str]:
    """Give a split's summaries as their tokens, joined by spaces."""
    texts = dataset.read(split, ["summary"])["summary"].to_pylist()
    if not texts:
        raise PruferError(f"the dataset's {split} split is empty")
    return [" ".join(tokenize(text)) for text in texts]


def summary_tokens(summaries: list[str], settings: Settings) -> Tokens:
    column = pa.chunked_array([[summary.split() for summary in summaries]])
    return Tokens.of(column, settings.summary_length)


def _learn(
    run: Run,
    columns: list[Tokens],
    summaries: list[str],
    held_out: list[Tokens],
    references: list[str],
    progress: Progress,
    note: Note,
    device: torch.device,
) -> None:
    settings, model = run.settings, run.preset
    wanted = summary_tokens(summaries, settings)
    run.cut["summary"] = wanted.cut
    vocabularies = fit_vocabularies([*columns, wanted], settings)
    for path, vocabulary in dict(zip(run.vocabulary_paths, vocabularies, strict=True)).items():
        vocabulary.save(path)
    training = encode(columns, wanted, vocabularies)
    validation = encode(held_out, summary_tokens(references, settings), vocabularies)

    def new_network(inputs: int) -> Network:
        assert model.encoder
        torch.manual_seed(settings.seed)
        sizes = [len(vocabulary) for vocabulary in (*vocabularies[:inputs], vocabularies[-1])]
        return Network(model.encoder, sizes, settings).to(device)

    def fit(loop: Loop, stage: str, *splits: Examples) -> list[Row]:
        def on_epoch(row: Row) -> None:
            note(
                f"{stage} {row['epoch']}: loss {row['loss']:.3f}, on validation loss "
                f"{row['validation_loss']:.3f} and S-BLEU {row['validation_s_bleu']:.2f}"
            )

        return loop.run(splits[0], splits[1], references, progress, on_epoch)

    network, before = new_network(len(columns)), None
    if model.pretrains:
        alone, folder = new_network(1), run.folder / _PRETRAINING
        folder.mkdir(exist_ok=True)
        briefly = dataclasses.replace(settings, epochs=math.ceil(settings.epochs / 3))
        first = (dataclasses.replace(e, inputs=e.inputs[:1]) for e in (training, validation))
        before = fit(Loop(alone, briefly, folder), "pretraining epoch", *first)[-1]
        network.encoders[0].load_state_dict(alone.encoders[0].state_dict())
    loop = Loop(network, settings, run.folder)
    if before and not loop.at.seconds:
        loop.at.seconds, loop.at.cpu_seconds = before["seconds"], before["cpu_seconds"]
    run.log = fit(loop, "epoch", training, validation)
