"""Training several presets on one dataset with one budget, and measuring them."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc

from prufer.corpus import Column, Dataset
from prufer.errors import OptionError, PruferError
from prufer.files import PathLike, write_whole
from prufer.metrics import paired_bootstrap, score_systems
from prufer.metrics.overlap import Floats
from prufer.models.loop import best_epoch
from prufer.models.presets import PRESETS, preset
from prufer.models.report import write_report
from prufer.models.run import Run
from prufer.models.search import Progress
from prufer.models.settings import Settings
from prufer.models.summarizer import Summarizer
from prufer.models.training import Note, read_summaries, train

_ADDITIONS = ("copy", "exemplar")
_LENGTH_EDGES = (0, 25, 50, 75, 100, 150, 200)


def compare(
    dataset: PathLike,
    folder: PathLike,
    *,
    models: Sequence[str] = tuple(PRESETS),
    settings: Settings | None = None,
    split: str = "test",
    baseline: str | None = None,
    by_group: bool = False,
    meteor: bool | None = None,
    device: str | None = None,
    progress: Progress = lambda done, total: None,
    note: Note = lambda message: None,
) -> dict[str, Any]:
    """Train ``models``, score them on ``split``, write a report to ``folder`` and give its data.

    A model is a preset's name, with ``+copy`` or ``+exemplar`` to set those for it alone.
    Differences are tested against ``baseline``: by default ``prufer``, or else the first. Work
    that an earlier call left in ``folder`` is not done again.
    """
    folder, data, settings = Path(folder), Dataset(dataset), settings or Settings()
    plans = {name: _plan(name, settings) for name in models}
    if not plans:
        raise OptionError("name at least one model")
    baseline = baseline or ("prufer" if "prufer" in plans else models[0])
    if baseline not in plans:
        raise OptionError(f"the baseline {baseline!r} is not one of {', '.join(plans)}")
    references = read_summaries(data, split)
    if folder.exists() and any(folder.iterdir()) and not (folder / "runs").is_dir():
        raise PruferError(f"{folder} holds other files; name a new or empty folder")

    runs, predictions = {}, {}
    for name, (model, own) in plans.items():
        note(f"{name}:")
        place = folder / "runs" / name
        runs[name] = train(
            dataset, place, model=model, settings=own, device=device, progress=progress, note=note
        )
        kept = runs[name].predictions_path(split)
        if not kept.exists():
            _write_lines(kept, Summarizer(place, device=device).predict(data, split, progress))
        predictions[name] = kept.read_text("utf-8").split("\n")[:-1]
    _write_lines(folder / f"{split}.txt", references)

    scores = score_systems(predictions, references, tokenize=True, meteor=meteor)
    groups = data.read(split, ["group"])["group"].to_pylist() if by_group else None
    estimates = paired_bootstrap(scores, baseline=baseline, groups=groups)
    lengths = pc.list_value_length(data.column(split, Column("tokens", "tokens"))).to_numpy()
    report = {
        "format": "prufer-comparison",
        "format_version": 1,
        "dataset": data.manifest["fingerprint"],
        "split": split,
        "examples": len(references),
        "groups": len(set(groups)) if groups else None,
        "baseline": baseline,
        "signature": scores[baseline].signature,
        "settings": vars(settings),
        "models": {
            name: {
                "scores": {score: vars(estimate) for score, estimate in estimates[name].items()},
                **_by_length(lengths, scores[name].statistics["s_bleu"]),
                **_training(run),
            }
            for name, run in runs.items()
        },
    }
    write_report(report, folder)
    return report


def _plan(name: str, settings: Settings) -> tuple[str, Settings]:
    model, *additions = name.split("+")
    if not set(additions) <= set(_ADDITIONS):
        raise OptionError(f"{name!r}: a model's name may be followed by +copy and +exemplar")
    if model in PRESETS and not PRESETS[model].encoder:
        settings = Settings.of(**vars(settings) | dict.fromkeys(_ADDITIONS, False))
    settings = Settings.of(**vars(settings) | dict.fromkeys(additions, True))
    preset(model, settings)  # to refuse a bad name before any training
    return model, settings


def _write_lines(path: Path, lines: list[str]) -> None:
    write_whole(path, "".join(f"{line}\n" for line in lines))


def _by_length(lengths: Floats, s_bleu: Floats) -> dict[str, Any]:
    bins = np.digitize(lengths, _LENGTH_EDGES) - 1
    names = [f"{low}–{high - 1}" for low, high in pairwise(_LENGTH_EDGES)]
    names.append(f"{_LENGTH_EDGES[-1]}+")
    varies = lengths.std() and s_bleu.std()
    return {
        "by_length": [
            {
                "tokens": names[place],
                "examples": int((bins == place).sum()),
                "s_bleu": float(s_bleu[bins == place].mean()),
            }
            for place in np.unique(bins)
        ],
        "correlation": float(np.corrcoef(lengths, s_bleu)[0, 1]) if varies else None,
    }


def _training(run: Run) -> dict[str, Any]:
    chosen = best_epoch(run.log)["epoch"] if run.log else None
    return {"cut": run.cut, "device": run.device, "chosen_epoch": chosen, "log": run.log}
