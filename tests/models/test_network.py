"""Networks with random weights, against slow definitions."""

import dataclasses
import itertools
import math

import numpy as np
import pyarrow as pa
import pytest
import torch

from prufer.models.batches import END, PAD, UNKNOWN, Field
from prufer.models.network import Network
from prufer.models.numbering import Tokens, fit_vocabularies, numbered
from prufer.models.search import _likeliest, beam_search, predict
from prufer.models.settings import Settings

CPU = torch.device("cpu")
SMALL = Settings(width=16, attention=8, vocabulary=7, summary_length=6, no_repeat=0, min_count=1)
SHAPES = {"gru": (2, ()), "paths": (1, (list,) * 3), "transformer": (1, (list,))}

every_network = pytest.mark.parametrize(
    ("encoder", "copy"), list(itertools.product(SHAPES, [False, True]))
)


def build(encoder, settings, count=12):
    random = np.random.default_rng(0)
    inputs, splitters = SHAPES[encoder]
    words = ["ab", "c", "fab", "e", "d"] if splitters else list("abcdef")

    def column(words, shortest, longest, splitters=()):
        lengths = random.integers(shortest, longest, count) * max(len(splitters), 1)
        rows = [random.choice(words, length).tolist() for length in lengths]
        return Tokens.of(pa.chunked_array([rows]), 50, splitters)

    columns = [column(words, 0, 8, splitters) for _ in range(inputs)]
    summaries = column(list("abcdef"), 1, 5)
    vocabularies = fit_vocabularies([*columns, summaries], settings)
    torch.manual_seed(0)
    network = Network(encoder, [len(v) for v in vocabularies], settings).eval()
    for parameter in network.parameters():
        parameter.requires_grad_(False).mul_(2)  # for sharper opinions
    return network, numbered(columns, summaries, vocabularies)


def log_probability(network, examples, row, words):
    """What training's loss says of one summary."""
    words = torch.tensor([[*words, END]])[..., None]
    summary = Field(words[..., 0], words.masked_fill(words >= network.size, 1), words)
    return -float(network(examples.batch(np.array([row]), CPU).inputs, summary))


def choices(network, examples, row):
    words = set(range(END + 1, network.size))
    if network.pointer:
        reading, _ = network.read(examples.batch(np.array([row]), CPU).inputs)
        words |= {word for word in reading.copyable[0].flatten().tolist() if word > END}
    return words


@every_network
@pytest.mark.parametrize("shared", [False, True])
def test_padding_and_batch_order_change_no_output(encoder, copy, shared):
    settings = dataclasses.replace(SMALL, copy=copy, shared=shared, no_repeat=2)
    network, examples = build(encoder, settings)
    rows = np.random.default_rng(1).permutation(len(examples))
    singles = [examples.batch(row, CPU) for row in rows[:, None]]
    *inputs, summary = (c.field(rows, CPU, 30) for c in (*examples.inputs, examples.summaries))

    alone = [beam_search(network, single.inputs, settings, [PAD, UNKNOWN])[0] for single in singles]
    assert beam_search(network, inputs, settings, [PAD, UNKNOWN]) == alone
    torch.testing.assert_close(network(inputs, summary), sum(network(*s) for s in singles))
    in_order = predict(network, examples, dataclasses.replace(settings, batch_size=5))
    assert [in_order[row] for row in rows] == [[examples.words[w] for w in ids] for ids in alone]


@every_network
def test_a_beam_wide_enough_finds_the_likeliest_summary(encoder, copy):
    settings = dataclasses.replace(SMALL, copy=copy, summary_length=2, beam=60, length_penalty=0)
    network, examples = build(encoder, settings, count=4)
    found = beam_search(network, examples.batch(np.arange(4), CPU).inputs, settings, [PAD, UNKNOWN])
    for row, words in enumerate(found):
        allowed = choices(network, examples, row)
        summaries = [s for size in (1, 2) for s in itertools.product(allowed, repeat=size)]
        assert tuple(words) == max(
            summaries, key=lambda summary: log_probability(network, examples, row, summary)
        )


@every_network
def test_step_by_step_probabilities_sum_to_one_and_equal_the_loss(encoder, copy):
    network, examples = build(encoder, dataclasses.replace(SMALL, copy=copy))
    row = int(examples.inputs[0].lengths.argmax())
    reading, state = network.read(examples.batch(np.array([row]), CPU).inputs)
    reading, slot_words = network.slotted(reading)
    unknown = max(choices(network, examples, row))
    assert (unknown >= network.size) == copy
    summary, written, total = [3, unknown, 4, unknown], [END], 0
    for word in [*summary, END]:
        chances, state = network.step(torch.tensor([[written]]), reading, state)
        if word >= network.size:
            word = network.size + slot_words[0].tolist().index(word)
        assert float(chances.sum()) == pytest.approx(1, abs=1e-5)
        written.append(word)
        total += math.log(chances[0, 0, word])
    assert total == pytest.approx(log_probability(network, examples, row, summary), rel=1e-4)


@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_summary_is_never_empty_too_long_or_repetitive(size):
    settings = dataclasses.replace(SMALL, no_repeat=size, summary_length=12, length_penalty=3)
    network, examples = build("gru", settings)
    network.output.bias[END] = -20
    for words in predict(network, examples, settings):
        grams = [tuple(words[i : i + size]) for i in range(len(words) - size + 1)]
        assert 4 <= len(words) <= 12 and len(set(grams)) == len(grams)
        assert set(words) <= set("abcdef")


@pytest.mark.parametrize("size", [3, 320, 1000])
def test_the_likeliest_words_are_those_of_topk(size):
    chances = torch.rand(50, 2, size, generator=torch.Generator().manual_seed(0))
    torch.testing.assert_close(tuple(_likeliest(chances, 5)), tuple(chances.topk(min(size, 5))))


def test_the_attention_is_additive_with_tanh():
    network, examples = build("gru", SMALL)
    attention, state = network.decoder.attentions[0], torch.randn(12, 1, 16)
    memory = network.encoders[0](examples.batch(np.arange(12), CPU).inputs[0])
    energies = torch.tanh(attention.key(memory.states) + attention.query(state)) @ attention.energy
    expected = energies.masked_fill(~memory.mask, -math.inf).softmax(1)[:, None] @ memory.states
    torch.testing.assert_close(attention(state, *attention.start(memory)), expected)


def test_buckets_hold_each_row_once_and_need_little_padding():
    _, examples = build("gru", SMALL, count=1000)
    batches = examples.buckets(16, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(1000))
    lengths = examples.inputs[0].lengths + examples.inputs[1].lengths
    assert sum(len(rows) * lengths[rows].max() for rows in batches) < 1.2 * lengths.sum()
    assert not np.array_equal(batches[0], examples.buckets(16, np.random.default_rng(1))[0])
