"""The training loop, which can be killed at any moment and resumed to the same result."""

import dataclasses
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch

from prufer.errors import PruferError
from prufer.files import write_whole
from prufer.metrics import score
from prufer.models.batches import Examples, Ints
from prufer.models.network import Network
from prufer.models.optimizers import Optimizer
from prufer.models.run import WEIGHTS
from prufer.models.search import Progress, predict
from prufer.models.settings import Settings
from prufer.models.tensors import read_tensors, write_tensors

CHECKPOINT = "checkpoint.safetensors"
CHECKPOINT_SECONDS = 60

Row = dict[str, float]


@dataclass
class Position:
    """How far training has come. The times count its steps, without validation or saving."""

    step: int = 0
    loss: float = 0.0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    log: list[Row] = field(default_factory=list)


def best_epoch(log: list[Row]) -> Row:
    """Give the row with the highest S-BLEU on validation, and of those the lowest loss."""
    return max(log, key=lambda row: (row["validation_s_bleu"], -row["validation_loss"]))


class Loop:
    """Trains ``network``, keeping in ``folder`` a checkpoint, the log and the best weights."""

    def __init__(self, network: Network, settings: Settings, folder: Path) -> None:
        self.network, self.settings, self.folder = network, settings, folder
        self.device = network.output.weight.device
        self.optimizer = Optimizer(network, settings, self.device)
        self.at = Position()
        if (folder / CHECKPOINT).exists():
            self._restore()

    def run(
        self,
        training: Examples,
        validation: Examples,
        references: list[str],
        progress: Progress,
        on_epoch: Callable[[Row], None],
    ) -> list[Row]:
        """Train to the end, leave the best weights in the network, and give the log."""
        at = self.at
        while not self._is_done():
            self._epoch(training, progress)
            assert training.summaries
            row = {
                "epoch": len(at.log) + 1,
                "seconds": at.seconds,
                "cpu_seconds": at.cpu_seconds,
                "loss": at.loss / int(training.summaries.lengths.sum()),
                **self._validate(validation, references),
            }
            at.log.append(row)
            at.step, at.loss = 0, 0.0
            if best_epoch(at.log) is row:
                write_tensors(self.folder / WEIGHTS, self.network.state_dict())
            lines = [",".join(row), *(",".join(f"{v:g}" for v in r.values()) for r in at.log)]
            write_whole(self.folder / "log.csv", "\n".join(lines) + "\n")
            self._save()
            on_epoch(row)
        self.network.load(read_tensors(self.folder / WEIGHTS)[0], self.folder / WEIGHTS)
        return at.log

    def step(self, examples: Examples, rows: Ints, epochs: float) -> float:
        """Learn from one batch, and give its loss."""
        with self.optimizer.precision():
            loss = self.network(*examples.batch(rows, self.device))
        # Summed over words and averaged over examples, as the authors' rate for SGD assumes.
        self.optimizer.step(loss / self.settings.batch_size, epochs)
        return float(loss.detach())

    def _is_done(self) -> bool:
        log, patience = self.at.log, self.settings.patience
        stalled = bool(log) and 0 < patience <= len(log) - best_epoch(log)["epoch"]
        return stalled or len(log) == self.settings.epochs

    def _epoch(self, examples: Examples, progress: Progress) -> None:
        at, epoch = self.at, len(self.at.log)
        # The order and each step's dropout follow from the seed, so no generator need be saved.
        random = np.random.default_rng([self.settings.seed, epoch])
        batches = examples.buckets(self.settings.batch_size, random)
        seeds = random.integers(2**63, size=len(batches))
        self.network.train()
        saved = time.perf_counter()
        while at.step < len(batches):
            wall, cpu = time.perf_counter(), time.process_time()
            torch.manual_seed(seeds[at.step])
            at.loss += self.step(examples, batches[at.step], epoch + at.step / len(batches))
            if not math.isfinite(at.loss):
                raise PruferError(f"training diverged in epoch {epoch + 1}; lower learning_rate")
            at.step += 1
            at.seconds += time.perf_counter() - wall
            at.cpu_seconds += time.process_time() - cpu
            if time.perf_counter() - saved >= CHECKPOINT_SECONDS:
                self._save()
                saved = time.perf_counter()
            progress(epoch * len(batches) + at.step, self.settings.epochs * len(batches))

    @torch.inference_mode()
    def _validate(self, examples: Examples, references: list[str]) -> Row:
        assert examples.summaries
        found = predict(self.network, examples, dataclasses.replace(self.settings, beam=1))
        batches = examples.buckets(self.settings.batch_size)
        loss = sum(float(self.network(*examples.batch(rows, self.device))) for rows in batches)
        return {
            "validation_loss": loss / int(examples.summaries.lengths.sum()),
            "validation_s_bleu": score([" ".join(words) for words in found], references)["s_bleu"],
        }

    def _save(self) -> None:
        tensors = {**self.network.state_dict(), **self.optimizer.state()}
        scaler = self.optimizer.scaler.state_dict()
        write_tensors(self.folder / CHECKPOINT, tensors, position=vars(self.at), scaler=scaler)

    def _restore(self) -> None:
        tensors, notes = read_tensors(self.folder / CHECKPOINT)
        weights = {name: tensors.pop(name, None) for name in self.network.state_dict()}
        self.network.load(weights, self.folder / CHECKPOINT)
        self.optimizer.restore(tensors)
        if notes["scaler"]:  # a run begun on a CPU has none
            self.optimizer.scaler.load_state_dict(notes["scaler"])
        self.at = Position(**notes["position"])
