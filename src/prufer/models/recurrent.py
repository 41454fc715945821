"""The authors' decoder: a GRU with an additive attention over each input."""

from functools import reduce
from typing import Any

import torch
from torch import Tensor, nn

from prufer.models.encoders import Dropout, Memory
from prufer.models.settings import Settings


class Attention(nn.Module):
    """Bahdanau's attention."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.key = nn.Linear(settings.width, settings.attention)
        self.query = nn.Linear(settings.width, settings.attention, bias=False)
        self.energy = nn.Parameter(torch.randn(settings.attention) * settings.attention**-0.5)

    def start(self, memory: Memory) -> list[Tensor]:
        """Give the keys, values and bias that ``forward`` takes at every step."""
        keys = 2 * self.key(memory.states)
        bias = memory.mask[:, None].to(keys.dtype).log()
        return [keys, memory.states.to(keys.dtype).contiguous(), bias]

    def forward(self, state: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        """Give a context for each (example, beam) of ``state``."""
        # tanh(x) is 2·sigmoid(2x) − 1, which a CPU computes faster; softmax ignores the − 1.
        heard = (keys[:, None] + 2 * self.query(state)[:, :, None]).sigmoid_()
        context: Tensor = bias.add(heard @ self.energy, alpha=2).softmax(-1) @ values
        return context


class RecurrentDecoder(nn.Module):
    """Writes word by word, attending to each of ``inputs`` memories and summing the contexts."""

    def __init__(self, inputs: int, settings: Settings) -> None:
        super().__init__()
        width = settings.width
        self.attentions: Any = nn.ModuleList(Attention(settings) for _ in range(inputs))
        self.bridge = nn.Linear(inputs * width, width)
        self.gru = nn.GRUCell(2 * width, width)
        self.maxout = nn.Linear(3 * width, 2 * width)
        self.dropout = Dropout(settings.dropout)

    def start(self, memories: list[Memory]) -> tuple[list[Tensor], list[Tensor]]:
        """Give the tensors that stay the same at every step, and the first state of one beam."""
        pairs = zip(self.attentions, memories, strict=True)
        fixed = [part for attention, memory in pairs for part in attention.start(memory)]
        hidden = torch.tanh(self.bridge(torch.cat([memory.final for memory in memories], -1)))
        return fixed, [hidden[:, None], torch.zeros_like(hidden[:, None])]

    def forward(
        self, previous: Tensor, fixed: list[Tensor], state: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        """Read embedded words (examples, beams, steps, width); give features and the state."""
        hidden, context = state
        previous = self.dropout(previous).to(hidden.dtype)
        steps = []
        for word in previous.unbind(2):
            fed = torch.cat([word, context], -1)
            hidden = self.gru(fed.flatten(0, 1), hidden.flatten(0, 1)).view_as(hidden)
            contexts = (
                attention(hidden, *fixed[3 * i : 3 * i + 3])
                for i, attention in enumerate(self.attentions)
            )
            context = reduce(torch.add, contexts)
            steps.append(torch.cat([hidden, word, context], -1))
        first, second = self.maxout(self.dropout(torch.stack(steps, 2))).chunk(2, -1)
        return torch.maximum(first, second), [hidden, context]
