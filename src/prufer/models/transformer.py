"""A pre-norm Transformer whose decoder keeps its keys and values from step to step."""

from typing import Any

import torch
from torch import Tensor, nn

from prufer.models.batches import PAD, Field
from prufer.models.encoders import Dropout, Embedding, Memory
from prufer.models.settings import HEADS, Settings
from prufer.models.structure import FARTHEST, ROLE_IDS

_ROLE_WEIGHT = 0.5  # three roles together then weigh a little less than the word
_BIAS_SCALE = 10  # lets a bias move about as fast as a word's embedding does


def _places(start: int, like: Tensor) -> Tensor:
    """Give Vaswani's sinusoids for a sequence that begins at ``start``."""
    length, width = like.shape[-2:]
    rates = 10_000 ** -torch.linspace(0, 1, width // 2, device=like.device)
    angles = torch.arange(start, start + length, device=like.device)[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], -1)


class _Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.out = nn.Linear(width, width)

    def forward(self, queries: Tensor, key_values: Tensor, mask: Tensor) -> Tensor:
        """Attend where ``mask`` is true. A mask of numbers is added to the scores as a bias."""
        query, key, value = (
            part.unflatten(-1, (HEADS, -1)).transpose(1, 2)
            for part in (self.query(queries), *key_values.chunk(2, -1))
        )
        # On a CPU in half precision, this trains several times faster than the fused kernel.
        scores = (query * query.size(-1) ** -0.5) @ key.mT
        mixed = (
            scores.add_(mask.to(scores.dtype).log() if mask.dtype == torch.bool else mask).softmax(
                -1
            )
            @ value
        )
        out: Tensor = self.out(mixed.transpose(1, 2).flatten(2))
        return out


class _Layer(nn.Module):
    """Self-attention and a feed-forward block. A decoder's layer also attends to the input."""

    def __init__(self, settings: Settings, *, decodes: bool) -> None:
        super().__init__()
        width = settings.width
        self.norm, self.own = nn.LayerNorm(width), _Attention(width)
        if decodes:
            self.cross_norm, self.cross = nn.LayerNorm(width), _Attention(width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.dropout = Dropout(settings.dropout)

    def encode(self, states: Tensor, mask: Tensor) -> Tensor:
        normed = self.norm(states)
        states = states + self.dropout(self.own(normed, self.own.key_value(normed), mask))
        return self._fed(states)

    def decode(
        self, states: Tensor, seen: Tensor, source: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        normed = self.norm(states)
        seen = torch.cat([seen, self.own.key_value(normed)], 2)
        steps, length = states.size(2), seen.size(2)
        earlier = mask.new_ones(steps, length).tril(length - steps)
        own = self.own(normed.flatten(0, 1), seen.flatten(0, 1), earlier)
        states = states + self.dropout(own.view_as(states))
        # An example's beams ask as one sequence, so that its input is not repeated for each.
        cross = self.cross(self.cross_norm(states).flatten(1, 2), source, mask)
        return self._fed(states + self.dropout(cross.view_as(states))), seen

    def _fed(self, states: Tensor) -> Tensor:
        change: Tensor = self.dropout(self.feed(states))
        return states + change


class TransformerEncoder(nn.Module):
    """Reads one input. A token that has several pieces is the sum of their embeddings."""

    def __init__(self, embedding: Embedding, settings: Settings) -> None:
        super().__init__()
        self.embedding = embedding
        self.dropout = Dropout(settings.dropout)
        self.layers: Any = nn.ModuleList(
            _Layer(settings, decodes=False) for _ in range(settings.layers)
        )
        self.norm = nn.LayerNorm(settings.width)

    def forward(self, field: Field) -> Memory:
        mask = field.tokens != PAD
        pieces = self.embedding(field.ids)
        states, bias = self._placed(pieces.sum(2), mask[:, None, None], field)
        states = self.dropout(states + _places(0, states))
        for layer in self.layers:
            states = layer.encode(states, bias)
        states = self.norm(states)
        return Memory(states, mask, states[:, 0], pieces, field.words)

    def _placed(self, states: Tensor, mask: Tensor, field: Field) -> tuple[Tensor, Tensor]:
        """Give the first states, and the mask or the bias of their attention."""
        return states, mask


class TreeEncoder(TransformerEncoder):
    """Reads leaves. Each gets embeddings of its depth, its parent's kind and its field.

    Each head adds a learned bias to its attention, by the steps up from one leaf to the lowest
    common ancestor and down to the other. At first that bias falls with the length of the path.
    """

    def __init__(self, embedding: Embedding, settings: Settings) -> None:
        super().__init__(embedding, settings)
        self.role_embedding = Embedding(ROLE_IDS, settings.width)
        steps = torch.arange(FARTHEST + 1)
        slopes = 0.5 ** torch.arange(HEADS)[:, None]
        lengths = (steps[:, None] + steps).flatten()
        # The optimiser tells tables from hidden matrices by the word "embedding" in their names.
        self.bias_embedding = nn.Parameter(-slopes * lengths / _BIAS_SCALE)

    def _placed(self, states: Tensor, mask: Tensor, field: Field) -> tuple[Tensor, Tensor]:
        assert field.roles is not None and field.relations is not None
        table = (_BIAS_SCALE * self.bias_embedding).expand(len(states), -1, -1)
        bias = table.gather(2, field.relations.flatten(1)[:, None].expand(-1, HEADS, -1))
        bias = torch.unflatten(bias, 2, field.relations.shape[1:]).add_(mask.float().log())
        if torch.is_autocast_enabled(states.device.type):
            bias = bias.to(torch.get_autocast_dtype(states.device.type))
        return states + _ROLE_WEIGHT * self.role_embedding(field.roles).sum(2), bias


class TransformerDecoder(nn.Module):
    """A decoder with the same two methods as `RecurrentDecoder`."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.dropout = Dropout(settings.dropout)
        self.layers: Any = nn.ModuleList(
            _Layer(settings, decodes=True) for _ in range(settings.layers)
        )
        self.norm = nn.LayerNorm(settings.width)

    def start(self, memories: list[Memory]) -> tuple[list[Tensor], list[Tensor]]:
        states = torch.cat([memory.states for memory in memories], 1)
        mask = torch.cat([memory.mask for memory in memories], 1)
        sources = [layer.cross.key_value(states) for layer in self.layers]
        nothing_seen = [source[:, None, :0] for source in sources]
        return [mask[:, None, None], *sources], nothing_seen

    def forward(
        self, previous: Tensor, fixed: list[Tensor], state: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        mask, *sources = fixed
        states = self.dropout(previous + _places(state[0].size(2), previous))
        now = []
        for layer, seen, source in zip(self.layers, state, sources, strict=True):
            states, seen = layer.decode(states, seen, source, mask)
            now.append(seen)
        return self.norm(states), now
