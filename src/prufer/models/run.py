"""A run's folder: JSON for what was trained and how, and safetensors for the numbers."""

import dataclasses
import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

from prufer.corpus import Recipe
from prufer.corpus.splits import SPLITS
from prufer.errors import FormatError, PruferError
from prufer.files import PathLike, check_version, read_json, unpacking, write_whole
from prufer.models.presets import INPUTS_VERSION, Preset, preset
from prufer.models.retrieval import INDEX_FILES
from prufer.models.settings import Settings
from prufer.models.tensors import checksum, read_tensors

FORMAT, FORMAT_VERSION = "prufer-run", 2
RECORD, WEIGHTS, CHECKPOINT = "run.json", "weights.safetensors", "checkpoint.safetensors"
LOGGED = ("epoch", "seconds", "cpu_seconds", "loss", "validation_loss", "validation_s_bleu")

Row = dict[str, float]
"""One epoch of the log, with the keys in `LOGGED`."""


@dataclass
class Run:
    """The record of a training run, as its folder's ``run.json`` holds it.

    `train` returns one, and `Run.load` reads one. The record is written when training starts, and
    again when it has finished.

    >>> run = Run(Path("out"), "prufer", Settings(), Recipe(), dataset="0f3a")
    >>> [column.name for column in run.preset.inputs], run.finished
    (['syntactic-leaves', 'context'], False)
    """

    folder: Path
    model: str
    """The name of the preset."""

    settings: Settings
    recipe: Recipe
    """How the dataset's code was parsed, which is how new code must be parsed."""

    dataset: str
    """The fingerprint of the dataset."""

    finished: bool = False
    device: str = "cpu"
    cut: dict[str, float] = field(default_factory=dict)
    """For each input and the summary, the share of training examples that were cut short."""

    log: list[Row] = field(default_factory=list)
    """One row for each epoch, as in ``log.csv``."""

    steps: int | None = None
    """The number of training steps. Format version 1 did not record it."""

    checksums: dict[str, str] = field(default_factory=dict)
    """The name and checksum of each file that the model needs. Format version 1 has none."""

    inputs_version: int = INPUTS_VERSION
    """Which rules split the inputs into words. A run keeps the rules that it was trained with."""

    @property
    def preset(self) -> Preset:
        """The inputs and the encoder of this run's model."""
        return preset(self.model, self.settings, self.inputs_version)

    @property
    def vocabulary_paths(self) -> list[Path]:
        """The file of each input's vocabulary and, last, of the summary's."""
        names = [*(column.name for column in self.preset.inputs), "summary"]
        if self.settings.shared:
            return [self.folder / "vocabulary.json"] * len(names)
        return [self.folder / f"vocabulary-{name}.json" for name in names]

    @property
    def retrieves(self) -> bool:
        """Whether the model looks up the nearest training example."""
        return self.settings.exemplar or not self.preset.encoder

    def predictions_path(self, split: str) -> Path:
        """Give the file in which a comparison keeps this run's summaries of a split."""
        return self.folder / f"{split}.txt"

    @staticmethod
    def load(folder: PathLike) -> "Run":
        """Read the record in ``folder``. Raise `FormatError` if it is missing or damaged."""
        path = Path(folder) / RECORD
        if not path.is_file():
            raise FormatError(f"{folder} is not a run: it has no {RECORD}")
        data = read_json(path)
        check_version(data, FORMAT, FORMAT_VERSION, path)
        if data["format_version"] == 1:
            data |= {"steps": None, "checksums": {}, "inputs_version": 1}
        with unpacking(path):
            stored = {part.name: data[part.name] for part in dataclasses.fields(Run)[1:]}
            stored["settings"] = Settings(**data["settings"])
            stored["recipe"] = Recipe.from_json(data["recipe"])
            # The plus sign refuses what is not a number.
            stored["cut"] = {name: +share for name, share in data["cut"].items()}
            stored["log"] = [{key: +row[key] for key in LOGGED} for row in data["log"]]
            stored["steps"] = data["steps"] and +data["steps"]
            stored["checksums"] = dict(data["checksums"].items())
            preset(stored["model"], stored["settings"], stored["inputs_version"])
        return Run(Path(folder), **stored)

    def save(self) -> None:
        """Write the record to its folder."""
        data = {"format": FORMAT, "format_version": FORMAT_VERSION, **vars(self)}
        del data["folder"]
        data |= {"settings": vars(self.settings), "recipe": self.recipe.to_json()}
        write_whole(self.folder / RECORD, json.dumps(data, indent=2) + "\n")

    def finish(self) -> None:
        """Record that training is over, with the checksums that tie the files to each other."""
        self.checksums = {path.name: _checksum(path) for path in self._files()}
        self.finished = True
        self.save()

    def check_files(self) -> None:
        """Raise `FormatError` if a file of this finished run is missing or has been changed."""
        for path in self._files():
            if not path.is_file():
                fault = "is missing"
            elif (found := _checksum(path)) != self.checksums.get(path.name, found):
                fault = "has changed since the run was trained"
            else:
                continue
            raise FormatError(f"{path} {fault}; restore it, or remove the run and train it again")

    def claim(self) -> "Run":
        """Start this run in its folder, or give the same run if it is there already.

        The caller holds the folder's lock. The beam and its length penalty play no part in
        training, so they may differ from the stored run's.
        """
        if not (self.folder / RECORD).exists():
            check_empty(self.folder)
            self.save()
            return self
        found = Run.load(self.folder)
        there, here = (
            {"model": run.model, "dataset": run.dataset, **vars(run.settings)}
            for run in (found, self)
        )
        changed = [key for key in here if here[key] != there[key]]
        if not set(changed) <= {"beam", "length_penalty"}:
            changes = "; ".join(f"{key} {there[key]}, not {here[key]}" for key in changed)
            raise PruferError(f"{self.folder} holds another run ({changes}); name a new folder")
        if changed:
            for split in SPLITS:
                self.predictions_path(split).unlink(missing_ok=True)
            found.settings = self.settings
            found.save()
        return found

    def _files(self) -> list[Path]:
        index = [self.folder / name for name in INDEX_FILES] if self.retrieves else []
        network = [self.folder / WEIGHTS, *dict.fromkeys(self.vocabulary_paths)]
        return index + network if self.preset.encoder else index


def check_empty(folder: Path) -> None:
    """Refuse a folder that holds anything but locks and the remains of an interrupted write."""
    if any(not path.match(".*.partial") and not path.match(".*.lock") for path in folder.iterdir()):
        raise PruferError(f"{folder} holds other files; name a new or empty folder")


def _checksum(path: Path) -> str:
    """Sum the data and not the bytes, so that JSON survives a change of line ends or layout."""
    if path.suffix == ".json":
        return hashlib.sha256(json.dumps(read_json(path), sort_keys=True).encode()).hexdigest()
    return checksum(read_tensors(path)[0])
