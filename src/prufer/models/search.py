"""Beam search over a batch. No example's result depends on the others."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import torch
from torch import Tensor

from prufer.models.batches import END, Examples, Field
from prufer.models.network import Network, Reading
from prufer.models.settings import Settings

Progress = Callable[[int, int], None]
"""A function that is told how much is done, and how much there is in all."""

_BLOCK = 64
_GRACE = 4


def predict(
    network: Network, examples: Examples, settings: Settings, progress: Progress | None = None
) -> list[list[str]]:
    """Give the words of each example's summary, searching in batches of similar length."""
    network.eval()
    found: list[list[str]] = [[] for _ in range(len(examples))]
    batches = replace(examples, summaries=None).buckets(settings.batch_size)
    for done, rows in enumerate(batches, 1):
        inputs = examples.batch(rows, network.output.weight.device).inputs
        best = beam_search(network, inputs, settings, examples.unwritable)
        for row, words in zip(rows, best, strict=True):
            found[row] = [examples.words[word] for word in words]
        if progress:
            progress(done, len(batches))
    return found


@torch.inference_mode()
def beam_search(
    network: Network, inputs: list[Field], settings: Settings, unwritable: Sequence[int]
) -> list[list[int]]:
    """Give each example's best summary, as indices into ``Examples.words``.

    A summary's score is its log-probability over its length to the power ``length_penalty``. An
    example leaves the batch when no unfinished summary could pass its best finished one, even if
    ``_GRACE`` more words came at no cost.
    """
    reading, state = network.read(inputs)
    reading, slot_words = network.slotted(reading)
    count, device = len(state[0]), state[0].device
    best = torch.full((count, settings.summary_length + 1), END, device=device)
    best_scores = torch.full((count,), -math.inf, device=device)
    examples = torch.arange(count, device=device)
    written = torch.full((count, 1, 1), END, device=device)
    sums = torch.zeros(count, 1, device=device)
    never = torch.tensor(unwritable, device=device)

    for length in range(1, settings.summary_length + 2):
        chances, state = network.step(written, reading, state)
        chances.index_fill_(2, never, 0)
        _forbid(chances, written, settings)
        chances, words = _likeliest(chances, settings.beam)
        candidates = (sums[..., None] + chances.log()).flatten(1)
        sums, chosen = candidates.topk(min(settings.beam, candidates.size(1)))
        rows, beams = torch.arange(len(sums), device=device)[:, None], chosen // words.size(2)
        words = words.flatten(1).gather(1, chosen)
        written = torch.cat([written[rows, beams], words[..., None]], 2)

        scores, ended = sums / length**settings.length_penalty, words == END
        score, beam = scores.masked_fill(~ended, -math.inf).max(1)
        better = score > best_scores[examples]
        best_scores[examples[better]] = score[better]
        best[examples[better], :length] = written[better, beam[better], 1:]

        sums = sums.masked_fill(ended, -math.inf)
        hopes = sums.amax(1) / (length + _GRACE) ** settings.length_penalty
        hopeful = hopes > best_scores[examples]
        if not hopeful.any():
            break
        if not hopeful.all():
            rows, beams, examples = rows[hopeful], beams[hopeful], examples[hopeful]
            sums, written = sums[hopeful], written[hopeful]
            reading = Reading(*([t.index_select(0, rows[:, 0]) for t in part] for part in reading))
        state = [part[rows, beams] for part in state]

    if slot_words is not None:
        copied = slot_words.gather(1, (best - network.size).clamp(min=0))
        best = torch.where(best < network.size, best, copied)
    return [row[: row.index(END)] for row in best.tolist()]


def _likeliest(chances: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Give ``topk`` faster, by searching only the blocks of words that have the highest maxima."""
    size = chances.size(2)
    if size < _BLOCK * count:
        return chances.topk(min(count, size))
    blocks = chances.unfold(2, _BLOCK, _BLOCK).amax(3).topk(count).indices
    places = torch.arange(_BLOCK, device=chances.device)
    left_over = (size - 1 - places[: size % _BLOCK]).expand(*chances.shape[:2], -1)
    words = torch.cat([(blocks[..., None] * _BLOCK + places).flatten(2), left_over], 2)
    best, chosen = chances.gather(2, words).topk(count)
    return best, words.gather(2, chosen)


def _forbid(chances: Tensor, written: Tensor, settings: Settings) -> None:
    """Rule out repeated n-grams, and a summary that is empty or too long."""
    words, size = written.size(2) - 1, settings.no_repeat
    if 0 < size <= words:
        grams = written[..., 1:].unfold(2, size, 1)
        begun = (grams[..., :-1] == written[:, :, None, words + 2 - size :]).all(3)
        chances.scatter_(2, grams[..., -1] * begun, 0)
    if words == 0:
        chances[..., END] = 0
    elif words == settings.summary_length:
        chances[..., END].clamp_(min=torch.finfo(chances.dtype).tiny)
        chances[..., END + 1 :] = 0
