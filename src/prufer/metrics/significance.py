"""How much of a score, and of a difference between scores, is the luck of the test set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from prufer.errors import OptionError, PruferError
from prufer.metrics.scores import Scores


@dataclass(frozen=True)
class Estimate:
    """A score, its 95% interval, and the two-sided p-value of its difference from a baseline."""

    score: float
    low: float
    high: float
    p_value: float | None

    def __str__(self) -> str:
        return f"{self.score:.2f} [{self.low:.2f}, {self.high:.2f}]"


def paired_bootstrap(
    systems: Mapping[str, Scores],
    *,
    baseline: str | None = None,
    groups: Sequence[str] | None = None,
    samples: int = 1000,
    seed: int = 0,
) -> dict[str, dict[str, Estimate]]:
    """Estimate each system's scores by drawing the same examples for all, with replacement.

    A p-value is the share of samples in which the difference from ``baseline`` strays from the
    observed difference by at least its size. With ``groups``, which names each example's project
    or directory, whole groups are drawn, as suits examples that resemble their neighbours.
    """
    if baseline is not None and baseline not in systems:
        raise OptionError(f"the baseline {baseline!r} is not one of {', '.join(systems)}")
    if samples < 1:
        raise OptionError(f"samples must be at least 1, not {samples}")
    kinds = {(len(scores.statistics["s_bleu"]), scores.signature) for scores in systems.values()}
    if len(kinds) != 1:
        raise PruferError("systems must be scored on the same examples, with the same signature")
    [(size, _)] = kinds
    if groups is not None and len(groups) != size:
        raise PruferError(f"there are {len(groups):,} groups for {size:,} examples")

    units, unit = np.unique(np.arange(size) if groups is None else groups, return_inverse=True)
    random = np.random.default_rng(seed)
    drawn = {(system, name): np.empty(samples) for system in systems for name in systems[system]}
    for sample in range(samples):
        times = np.bincount(random.integers(len(units), size=len(units)), minlength=len(units))
        weights = times[unit].astype(float)
        for (system, name), values in drawn.items():
            values[sample] = systems[system].weighted(name, weights)

    def estimate(system: str, name: str) -> Estimate:
        low, high = np.percentile(drawn[system, name], [2.5, 97.5]).tolist()
        p_value = None
        if baseline is not None and system != baseline:
            observed = systems[system][name] - systems[baseline][name]
            strays = abs(drawn[system, name] - drawn[baseline, name] - observed) >= abs(observed)
            p_value = (int(strays.sum()) + 1) / (samples + 1)
        return Estimate(systems[system][name], low, high, p_value)

    return {
        system: {name: estimate(system, name) for name in systems[system]} for system in systems
    }
