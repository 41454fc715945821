"""Encoders, a decoder and the layer that turns its features into words."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from prufer.errors import FormatError
from prufer.models.batches import END, PAD, UNKNOWN, Field
from prufer.models.encoders import Embedding, PathEncoder, SequenceEncoder
from prufer.models.pointer import Pointer
from prufer.models.recurrent import RecurrentDecoder
from prufer.models.settings import Settings
from prufer.models.transformer import TransformerDecoder, TransformerEncoder, TreeEncoder

_NEVER = -1e4  # stands for the log of probability 0, but is finite, so that gradients are finite

ENCODERS = {
    "gru": SequenceEncoder,
    "paths": PathEncoder,
    "transformer": TransformerEncoder,
    "tree": TreeEncoder,
}


class Reading(NamedTuple):
    """A batch's inputs as the decoder needs them. Every tensor has a row for each example."""

    fixed: list[Tensor]
    """What the decoder computes once, and uses at every step."""

    copyable: list[Tensor]
    """The result of `Pointer.start`, or an empty list without copying."""


class Network(nn.Module):
    """``encoder`` reads the first input, and a GRU each of the others.

    ``sizes`` are those of each input's vocabulary and, last, the summary's.
    """

    def __init__(self, encoder: str, sizes: Sequence[int], settings: Settings) -> None:
        super().__init__()
        *inputs, self.size = sizes
        width = settings.width
        self.embedding = Embedding(self.size, width)
        kinds = [ENCODERS[encoder]] + [SequenceEncoder] * (len(inputs) - 1)
        self.encoders = nn.ModuleList(
            kind(self.embedding if settings.shared else Embedding(size, width), settings)
            for kind, size in zip(kinds, inputs, strict=True)
        )
        self.decoder: RecurrentDecoder | TransformerDecoder = (
            TransformerDecoder(settings)
            if encoder in ("transformer", "tree")
            else RecurrentDecoder(len(inputs), settings)
        )
        self.output = nn.Linear(width, self.size)
        if settings.shared:
            self.output.weight = self.embedding.weight
        self.pointer = Pointer(len(inputs), width) if settings.copy else None

    def load(self, weights: Mapping[str, Tensor | None], path: Path) -> None:
        """Take the weights that were read from ``path``."""
        try:
            self.load_state_dict(weights)
        except RuntimeError:
            raise FormatError(f"{path}: the weights do not fit the run's other files") from None

    def read(self, inputs: list[Field]) -> tuple[Reading, list[Tensor]]:
        """Encode the inputs. Also give the decoder's first state, as (examples, 1 beam, ...)."""
        memories = [encoder(field) for encoder, field in zip(self.encoders, inputs, strict=True)]
        fixed, state = self.decoder.start(memories)
        return Reading(fixed, self.pointer.start(memories) if self.pointer else []), state

    def forward(self, inputs: list[Field], summary: Field) -> Tensor:
        """Give the negative log-probability of the summaries, summed over their words."""
        reading, state = self.read(inputs)
        wanted, known = summary.words.squeeze(2), summary.ids.squeeze(2)
        written = functional.pad(wanted, (1, -1), value=END)[:, None]
        features, _ = self.decoder(self._embed(written), reading.fixed, state)
        counted = wanted != PAD
        logits = self.output(features[:, 0][counted])
        fit = logits.log_softmax(-1).gather(1, known[counted, None]).squeeze(1).float()
        if self.pointer:
            gate, places = self.pointer(features, written, *reading.copyable)
            gate, places = gate[:, 0, :, 0][counted], places[:, 0][counted]
            right = (reading.copyable[0][:, None] == wanted[..., None])[counted]
            copied = places.masked_fill(~right, _NEVER).logsumexp(-1)
            # If an unknown word can be copied, predicting the id UNKNOWN for it earns nothing.
            fit = fit.masked_fill((known[counted] == UNKNOWN) & right.any(-1), _NEVER)
            fit = torch.logaddexp(
                fit + functional.logsigmoid(-gate), copied + functional.logsigmoid(gate)
            )
        loss: Tensor = -fit.sum()
        return loss

    def step(
        self, written: Tensor, reading: Reading, state: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        """Give the next word's probabilities after ``written`` (examples, beams, steps).

        With copying, a word past the vocabulary's end is a slot of its example: see ``slotted``.
        """
        features, state = self.decoder(self._embed(written[..., -1:]), reading.fixed, state)
        chances = self.output(features[:, :, 0]).softmax(-1)
        if self.pointer:
            gate, places = self.pointer(features, written, *reading.copyable)
            gate, places, slots = gate[:, :, 0], places[:, :, 0], reading.copyable[0]
            chances = functional.pad(chances.mul_((-gate).sigmoid()), (0, slots.size(1)))
            chances.scatter_add_(2, slots[:, None].expand_as(places), gate.sigmoid() * places.exp())
        return chances, state

    def slotted(self, reading: Reading) -> tuple[Reading, Tensor | None]:
        """Number each example's unknown words from the vocabulary's end, so that they need few ids.

        Also give, for each example and each of these slots, the word's id in `Examples.words`.
        """
        if not self.pointer:
            return reading, None
        words, *rest = reading.copyable
        ordered = words.sort().values
        past_the_end = self.size + torch.searchsorted(ordered, words)
        slots = torch.where(words < self.size, words, past_the_end)
        return Reading(reading.fixed, [slots, *rest]), ordered

    def _embed(self, words: Tensor) -> Tensor:
        embedded: Tensor = self.embedding(words.masked_fill(words >= self.size, UNKNOWN))
        return embedded
