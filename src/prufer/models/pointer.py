"""Copying words from the input, after See, Liu and Manning's pointer-generator."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from prufer.models.batches import PAD
from prufer.models.encoders import Memory

_CUE_SCALE = 3  # so that a neighbour's cue can outweigh the other scores early in training


class Pointer(nn.Module):
    """An attention over the words of all inputs, and a gate that says how much to rely on it.

    Beside a word's embedding and its encoder's state, it weighs whether the word continues the last
    one or two words written, in either direction, and whether it was written already. Those tests
    compare the words themselves, so a name made of unknown words can be copied in order.
    """

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.keys = nn.ModuleList(nn.Linear(width, width) for _ in range(inputs))
        self.query = nn.Linear(width, width)
        self.cues = nn.Linear(width, 4 * inputs + 2)

    def start(self, memories: list[Memory]) -> list[Tensor]:
        """Give the words that can be copied, their keys, and the input that each belongs to."""
        words = [memory.words.flatten(1) for memory in memories]
        keys = [
            (key(memory.states)[:, :, None] + memory.pieces).flatten(1, 2)
            for key, memory in zip(self.keys, memories, strict=True)
        ]
        origins = [torch.full_like(part, place) for place, part in enumerate(words)]
        return [torch.cat(parts, 1) for parts in (words, keys, origins)]

    def forward(
        self, features: Tensor, written: Tensor, words: Tensor, keys: Tensor, origins: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Give the log-odds of copying, and the log-probability of each place in the inputs.

        ``features`` (examples, beams, steps, width) belong to the last steps of ``written``.
        """
        queries = self.query(features).flatten(1, 2) * features.size(-1) ** -0.5
        scores = (queries @ keys.mT).unflatten(1, features.shape[1:3]).float()
        gate, again, *beside = self.cues(features).float().split(1, -1)
        words, origins, steps = words[:, None, None], origins[:, None, None], features.size(2)
        equal = written[..., None] == words
        scores = scores + again * (equal.cumsum(2)[:, :, -steps:] > 0)
        recent = pad(equal, (0, 0, 1, 0))[:, :, -steps - 1 :]
        for place, (for_one, for_two) in enumerate(zip(beside[::2], beside[1::2], strict=True)):
            within, shift = origins == place // 2, (1, -1) if place % 2 else (-1, 1)
            one = pad(recent & within, shift) & within
            one, two = one[:, :, 1:], one[:, :, 1:] & pad(one[:, :, :-1], shift)
            scores = scores + _CUE_SCALE * for_one * one + _CUE_SCALE * for_two * two
        scores = scores.masked_fill(words == PAD, -math.inf)
        # A high score for any place is a reason to copy, so it raises the gate.
        total = scores.logsumexp(-1, keepdim=True)
        return gate + total, scores - total
