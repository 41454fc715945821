"""A run's folder: JSON for what was trained and how, and safetensors for the numbers."""

import dataclasses
import json
from dataclasses import dataclass, field
from pathlib import Path

import torch

from prufer.corpus import Recipe
from prufer.corpus.splits import SPLITS
from prufer.errors import FormatError, OptionError, PruferError
from prufer.files import PathLike, check_version, read_json, unpacking, write_whole
from prufer.models.presets import Preset, preset
from prufer.models.settings import Settings

FORMAT, FORMAT_VERSION = "prufer-run", 1
RECORD, WEIGHTS = "run.json", "weights.safetensors"
LOGGED = ("epoch", "seconds", "cpu_seconds", "loss", "validation_loss", "validation_s_bleu")


@dataclass
class Run:
    """The record of a run. It is written first, and again when training has finished."""

    folder: Path
    model: str
    settings: Settings
    recipe: Recipe
    dataset: str
    """The fingerprint of the dataset."""

    finished: bool = False
    device: str = "cpu"
    cut: dict[str, float] = field(default_factory=dict)
    """For each input and the summary, the share of training examples that were cut short."""

    log: list[dict[str, float]] = field(default_factory=list)
    """A row an epoch, as in ``log.csv``."""

    @property
    def preset(self) -> Preset:
        return preset(self.model, self.settings)

    @property
    def vocabulary_paths(self) -> list[Path]:
        """Give the file of each input's vocabulary and, last, of the summary's."""
        names = [*(column.name for column in self.preset.inputs), "summary"]
        if self.settings.shared:
            return [self.folder / "vocabulary.json"] * len(names)
        return [self.folder / f"vocabulary-{name}.json" for name in names]

    def predictions_path(self, split: str) -> Path:
        """Give the file in which a comparison keeps this run's summaries of a split."""
        return self.folder / f"{split}.txt"

    @staticmethod
    def load(folder: PathLike) -> "Run":
        path = Path(folder) / RECORD
        if not path.is_file():
            raise FormatError(f"{folder} is not a run: it has no {RECORD}")
        data = read_json(path)
        check_version(data, FORMAT, FORMAT_VERSION, path)
        with unpacking(path):
            stored = {part.name: data[part.name] for part in dataclasses.fields(Run)[1:]}
            stored["settings"] = Settings(**data["settings"])
            stored["recipe"] = Recipe.from_json(data["recipe"])
            # The plus sign refuses what is not a number.
            stored["cut"] = {name: +share for name, share in data["cut"].items()}
            stored["log"] = [{key: +row[key] for key in LOGGED} for row in data["log"]]
            preset(stored["model"], stored["settings"])
        return Run(Path(folder), **stored)

    def save(self) -> None:
        data = {"format": FORMAT, "format_version": FORMAT_VERSION, **vars(self)}
        del data["folder"]
        data |= {"settings": vars(self.settings), "recipe": self.recipe.to_json()}
        write_whole(self.folder / RECORD, json.dumps(data, indent=2) + "\n")

    def claim(self) -> "Run":
        """Start this run in its folder, or give the same run if it is there already.

        The beam and its length penalty play no part in training, so they may change.
        """
        if not (self.folder / RECORD).exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            if any(path.suffix != ".partial" for path in self.folder.iterdir()):
                raise PruferError(f"{self.folder} holds other files; name a new or empty folder")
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


def choose_device(name: str | None) -> torch.device:
    """Give the named device, or else a GPU where there is one."""
    if name is None:
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).partition("\n")[0]
        raise OptionError(f"the device {name!r} cannot be used: {cause}") from None
