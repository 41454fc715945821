"""Encoders that read one input each: a GRU over a sequence, and code2seq's over paths."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from prufer.models.batches import LABEL_WORDS, PAD, Field
from prufer.models.settings import Settings


class Memory(NamedTuple):
    """What an encoder made of one input."""

    states: Tensor
    """(examples, length, width)"""

    mask: Tensor
    """(examples, length), false at padding."""

    final: Tensor
    """(examples, width): one state for the whole input."""

    pieces: Tensor
    """(examples, length, pieces, width): the embeddings of what can be copied."""

    words: Tensor
    """(examples, length, pieces): the ids that copying those pieces would write."""


class Embedding(nn.Embedding):
    """Embeddings of unit variance, stored small enough to serve as the output layer too."""

    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=self.embedding_dim**-0.5)

    def forward(self, ids: Tensor) -> Tensor:
        # On a CPU, index_select's gradient is several times faster than embedding's.
        vectors = self.weight.index_select(0, ids.flatten()).view(*ids.shape, -1)
        scale: Tensor = (ids != PAD)[..., None] * self.embedding_dim**0.5
        return vectors * scale


class Dropout(nn.Dropout):
    """Drops the same features at every place of a sequence, which takes few random numbers."""

    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and self.p):
            return values
        return values * functional.dropout(torch.ones_like(values[..., :1, :]), self.p)


def reversal(mask: Tensor) -> Tensor:
    """Give the places that reverse each row and leave its padding at the end."""
    places = torch.arange(mask.size(1), device=mask.device)
    return torch.where(mask, mask.sum(1, keepdim=True) - 1 - places, places)


def last(states: Tensor, mask: Tensor) -> Tensor:
    """Give each row's last state before its padding."""
    return states[torch.arange(len(states), device=mask.device), mask.sum(1) - 1]


class SequenceEncoder(nn.Module):
    """The authors' encoder: a one-layer GRU that reads its input in reverse."""

    def __init__(self, embedding: Embedding, settings: Settings) -> None:
        super().__init__()
        self.embedding = embedding
        self.dropout = Dropout(settings.dropout)
        self.gru = nn.GRU(settings.width, settings.width, batch_first=True)

    def forward(self, field: Field) -> Memory:
        mask = field.tokens != PAD
        order = reversal(mask)[..., None]
        pieces = self.embedding(field.ids.take_along_dim(order, 1))
        states, _ = self.gru(self.dropout(pieces.squeeze(2)))
        words = field.words.take_along_dim(order, 1)
        return Memory(states, mask, last(states, mask), pieces, words)


class PathEncoder(nn.Module):
    """code2seq's encoder: a BiLSTM over each path's kinds, and summed words at its two ends."""

    def __init__(self, embedding: Embedding, settings: Settings) -> None:
        super().__init__()
        width = settings.width
        self.embedding = embedding
        self.dropout = Dropout(settings.dropout)
        self.onward = nn.LSTM(width, width // 2, batch_first=True)
        self.backward = nn.LSTM(width, width // 2, batch_first=True)
        self.join = nn.Linear(3 * width, width, bias=False)

    def forward(self, field: Field) -> Memory:
        parts = field.tokens, field.ids, field.words
        tokens, ids, words = (torch.unflatten(part, 1, (-1, 3)) for part in parts)
        mask = tokens[:, :, 1] != PAD
        ends = self.embedding(ids[:, :, ::2, :LABEL_WORDS])
        routes = self._routes(tokens[:, :, 1].flatten(), ids[:, :, 1].flatten(0, 1))
        joined = torch.cat([ends.sum(3).flatten(2), routes.view(*mask.shape, -1)], -1)
        states = torch.tanh(self.join(self.dropout(joined)))
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        words = words[:, :, ::2, :LABEL_WORDS].flatten(2)
        return Memory(states, mask, mean, ends.flatten(2, 3), words)

    def _routes(self, tokens: Tensor, kinds: Tensor) -> Tensor:
        """Encode each path's kinds. Most paths repeat in a batch, so each is read only once."""
        distinct, which = torch.unique(tokens, return_inverse=True)
        kinds = kinds.new_zeros(len(distinct), kinds.size(1)).index_copy(0, which, kinds)
        mask = kinds != PAD
        onward, _ = self.onward(self.embedding(kinds))
        backward, _ = self.backward(self.embedding(kinds.gather(1, reversal(mask))))
        return torch.cat([last(onward, mask), last(backward, mask)], -1).index_select(0, which)
