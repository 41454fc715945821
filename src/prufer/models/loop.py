"""The training loop, which can be killed at any moment and resumed."""

import dataclasses
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

import numpy as np
import torch

from prufer.errors import PruferError
from prufer.files import write_whole
from prufer.jit import Longs
from prufer.metrics import score
from prufer.models.batches import Examples
from prufer.models.devices import seed_device
from prufer.models.network import Network
from prufer.models.optimizers import Optimizer
from prufer.models.run import CHECKPOINT, WEIGHTS, Row
from prufer.models.search import Progress, predict
from prufer.models.settings import Settings
from prufer.models.tensors import read_tensors, write_tensors

CHECKPOINT_SECONDS = 60
FIRST_NOTE_SECONDS, NOTE_SECONDS = 3, 20

Note = Callable[[str], None]
"""A function that is given a line for the user to read."""


@dataclass
class Position:
    """How far training has come.

    ``step`` and ``loss`` belong to the current epoch. The times are those of all training steps so
    far, without validation or saving.
    """

    step: int = 0
    loss: float = 0.0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    log: list[Row] = field(default_factory=list)
    steps: int = 0
    """The steps of the epochs in the log."""


def best_epoch(log: list[Row]) -> Row:
    """Give the row with the highest S-BLEU on validation, and of those the lowest loss."""
    return max(log, key=lambda row: (row["validation_s_bleu"], -row["validation_loss"]))


@dataclass
class Loop:
    """Trains ``network``, keeping in ``folder`` a checkpoint, the log and the best weights."""

    network: Network
    settings: Settings
    folder: Path
    progress: Progress
    note: Note
    before: Position = field(default_factory=Position)
    """Where pretraining ended. Its time counts towards ``settings.minutes``."""

    def __post_init__(self) -> None:
        self.device = self.network.output.weight.device
        self.optimizer = Optimizer(self.network, self.settings, self.device)
        self.at = Position(seconds=self.before.seconds, cpu_seconds=self.before.cpu_seconds)
        self._deadline = 60 * self.settings.minutes or math.inf
        self._next_note = time.perf_counter() + FIRST_NOTE_SECONDS
        if (self.folder / CHECKPOINT).exists():
            self._restore()

    def run(self, training: Examples, validation: Examples, references: list[str]) -> Position:
        """Train to the end, and leave the best weights in the network."""
        at, count = self.at, len(validation)
        if 0 < (wanted := self.settings.validation_examples) < count:
            rows = np.arange(wanted) * count // wanted
            validation, references = validation.take(rows), [references[row] for row in rows]
        while not self._is_done():
            row = {"epoch": len(at.log) + 1, **self._epoch(training)}
            row |= self._validate(validation, references)
            self._check_finite(row["validation_loss"])
            at.log.append(row)
            at.step, at.loss = 0, 0.0
            if best_epoch(at.log) is row:
                write_tensors(self.folder / WEIGHTS, self.network.state_dict())
            lines = [",".join(row), *(",".join(f"{v:g}" for v in r.values()) for r in at.log)]
            write_whole(self.folder / "log.csv", "\n".join(lines) + "\n")
            self._save()
            self.note(
                f"epoch {row['epoch']}: loss {row['loss']:.3f}, on validation loss "
                f"{row['validation_loss']:.3f} and S-BLEU {row['validation_s_bleu']:.2f}"
            )
        self.network.load(read_tensors(self.folder / WEIGHTS)[0], self.folder / WEIGHTS)
        return at

    def _is_done(self) -> bool:
        log = self.at.log
        return bool(log) and (
            len(log) == self.settings.epochs
            or log[-1]["seconds"] >= self._deadline
            or 0 < self.settings.patience <= len(log) - best_epoch(log)["epoch"]
        )

    def _share_done(self, steps: int, steps_an_epoch: int) -> float:
        """Give the share of the budget that is used: of the epochs or the minutes, if greater."""
        of_epochs = steps / (self.settings.epochs * steps_an_epoch or math.inf)
        spent, allowed = self.at.seconds - self.before.seconds, self._deadline - self.before.seconds
        return min(max(of_epochs, spent / allowed), 1) if allowed > 0 else 1

    def _epoch(self, examples: Examples) -> Row:
        """Train until the epoch ends or the time is up, and give the times and the loss a word."""
        at, epoch = self.at, len(self.at.log)
        # The order and each step's dropout follow from the seed, so no generator need be saved.
        random = np.random.default_rng([self.settings.seed, epoch])
        batches = examples.buckets(self.settings.batch_size, random)
        seeds, count = random.integers(2**63, size=len(batches)).tolist(), len(batches)
        self.network.train()
        saved = time.perf_counter()
        while at.step < count and (at.seconds < self._deadline or not at.step):
            wall, cpu = time.perf_counter(), time.process_time()
            seed_device(self.device, seeds[at.step])
            done = self._share_done(epoch * count + at.step, count)
            at.loss += self._step(examples, batches[at.step], done)
            self._check_finite(at.loss)
            at.step += 1
            at.seconds += time.perf_counter() - wall
            at.cpu_seconds += time.process_time() - cpu
            if time.perf_counter() - saved >= CHECKPOINT_SECONDS:
                self._save()
                saved = time.perf_counter()
            self._report(epoch, count)
        assert examples.summaries
        at.steps = epoch * count + at.step
        words = int(examples.summaries.lengths[np.concatenate(batches[: at.step])].sum())
        return {"seconds": at.seconds, "cpu_seconds": at.cpu_seconds, "loss": at.loss / words}

    def _step(self, examples: Examples, rows: Longs, done: float) -> float:
        """Learn from one batch, and give its loss."""
        with self.optimizer.precision():
            loss = self.network(*examples.batch(rows, self.device))
        # Summed over words and averaged over examples, as the authors' rate for SGD assumes.
        self.optimizer.step(loss / self.settings.batch_size, done)
        return float(loss.detach())

    def _report(self, epoch: int, count: int) -> None:
        """Tell ``progress`` of a step, and now and then tell ``note`` how much time is left."""
        at, steps = self.at, epoch * count + self.at.step
        total = round(steps / self._share_done(steps, count))
        self.progress(steps, total)
        if time.perf_counter() >= self._next_note:
            self._next_note = time.perf_counter() + NOTE_SECONDS
            pace = (at.seconds - self.before.seconds) / steps
            in_epoch, in_all = (
                timedelta(seconds=round(pace * left))
                for left in (min(count - at.step, total - steps), total - steps)
            )
            self.note(
                f"epoch {epoch + 1}, step {at.step:,} of {count:,}: about {in_epoch} left in this "
                f"epoch, and {in_all} of training in all"
            )

    def _check_finite(self, loss: float) -> None:
        if not math.isfinite(loss):
            epoch = len(self.at.log) + 1
            raise PruferError(f"training diverged in epoch {epoch}; lower learning_rate")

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
        if notes["scaler"]:  # a run that was begun on a CPU has none
            self.optimizer.scaler.load_state_dict(notes["scaler"])
        self.at = Position(**notes["position"])
        if self.at.log:
            read_tensors(self.folder / WEIGHTS)  # to fail now if they are lost, and not at the end
