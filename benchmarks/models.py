"""Training and beam search against the plain way to do each, with the same network.

    python benchmarks/models.py DATASET RUN

RUN is a finished run on DATASET, which has one language. Each contender takes its turn in every
round, and the medians of the rounds are reported. With --optimizers, the default optimiser is timed
against AdamW and PyTorch's own Muon instead. Set ONEDNN_MAX_CPU_ISA=AVX2 to time them as on a CPU
without bfloat16.
"""

import argparse
import copy
import dataclasses
import statistics
import time
from functools import partial

import numpy as np
import torch

from prufer.corpus import Dataset
from prufer.models import Summarizer
from prufer.models.numbering import numbered
from prufer.models.optimizers import Optimizer
from prufer.models.search import predict
from prufer.models.training import read_summaries, summary_tokens


def race(contenders, rounds):
    """Print the examples a second of each contender, and how many times faster the first is."""
    rates = {name: [] for name in contenders}
    for _ in range(rounds + 1):  # the first round warms up
        for name, work in contenders.items():
            start = time.perf_counter()
            rates[name].append(work() / (time.perf_counter() - start))
    medians = {name: statistics.median(found[1:]) for name, found in rates.items()}
    ours = next(iter(medians.values()))
    for name, rate in medians.items():
        print(f"{name:<52}{rate:8,.0f} examples/s {ours / rate:6.1f}×", flush=True)


def trainer(model, examples, batches, *, padded=False, pytorchs_muon=False, **changes):
    settings = dataclasses.replace(model.settings, **changes)
    network, device = copy.deepcopy(model.network).train(), model.network.output.weight.device
    optimizer = Optimizer(network, settings, device)
    if pytorchs_muon:
        matrices = optimizer.parts[0].param_groups[0]["params"]
        optimizer.parts[0] = torch.optim.Muon(matrices, adjust_lr_fn="match_rms_adamw")
    limits = [getattr(settings, column.length) for column in model.run.preset.inputs]
    limits.append(settings.summary_length + 1)

    def work():
        for rows in batches:
            *inputs, summary = (
                column.field(rows, device, limit if padded else None)
                for column, limit in zip(
                    [*examples.inputs, examples.summaries], limits, strict=True
                )
            )
            with optimizer.precision():
                loss = network(inputs, summary)
            optimizer.step(loss / len(rows), 0)
            loss.item()
        return sum(map(len, batches))

    return work


def searcher(model, examples, batch_size, found):
    def work():
        settings = dataclasses.replace(model.settings, batch_size=batch_size)
        found.append(predict(model.network, examples, settings))
        return len(examples)

    return work


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("dataset")
    parser.add_argument("run")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--batches", type=int, default=12, help="of training, in a round")
    parser.add_argument("--searches", type=int, default=400, help="examples, in a round")
    parser.add_argument("--lengths", type=int, nargs=2, metavar=("TREE", "CODE"), help="limits")
    parser.add_argument("--optimizers", action="store_true", help="time the optimisers alone")
    options = parser.parse_args()

    dataset, model = Dataset(options.dataset), Summarizer(options.run)
    if options.lengths:
        tree, code = options.lengths
        model.settings = dataclasses.replace(model.settings, tree_length=tree, code_length=code)
    settings, inputs = model.settings, model.run.preset.inputs
    columns = [column.read(dataset, "train", settings, dataset.recipe) for column in inputs]
    summaries = summary_tokens(read_summaries(dataset, "train"), settings)
    examples = numbered(columns, summaries, model.vocabularies)
    print(f"{model.run.model}, {settings.width} wide, {torch.get_num_threads()} threads")

    # Buckets at even steps through the order of length stand for a whole epoch.
    buckets = examples.buckets(settings.batch_size)
    steps = (np.arange(options.batches) + 0.5) * len(buckets) / options.batches
    buckets = [buckets[int(step)] for step in steps]
    if options.optimizers:
        muon = partial(trainer, model, examples, buckets, optimizer="muon")
        contenders = {
            "training with the default, Muon": muon(),
            "with AdamW": muon(optimizer="adamw"),
            "with PyTorch's Muon": muon(pytorchs_muon=True),
        }
        race(contenders, options.rounds)
        return
    random = np.random.default_rng(0)
    plain = random.choice(len(examples), (max(options.batches // 3, 1), settings.batch_size))
    race(
        {
            "training": trainer(model, examples, buckets, mixed_precision=True),
            "plain loop: padded to the limits, float32": trainer(
                model, examples, plain, mixed_precision=False, padded=True
            ),
            "the same with mixed precision": trainer(
                model, examples, plain, mixed_precision=True, padded=True
            ),
        },
        options.rounds,
    )

    rows = random.choice(len(dataset.read("validation", ["name"])), options.searches)
    columns = [
        column.tokens(dataset.column("validation", column.column(settings)).take(rows), settings)
        for column in inputs
    ]
    examples, found = numbered(columns, None, model.vocabularies), []
    raw = dataset.read("validation", ["code", "language"]).take(rows).to_pydict()
    race(
        {
            f"beam search of {settings.beam}": searcher(
                model, examples, settings.batch_size, found
            ),
            "one example at a time": searcher(model, examples, 1, found),
            "summarize, from source to sentences": lambda: len(
                model.summarize(raw["code"], raw["language"][0])
            ),
        },
        options.rounds,
    )
    same = sum(ours == theirs for ours, theirs in zip(*found[:2], strict=True))
    print(f"{same} of {len(examples)} summaries are the same")


if __name__ == "__main__":
    main()
