"""How much of a score, and of a difference between scores, is luck."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from prufer.errors import OptionError, PruferError
from prufer.metrics.overlap import Floats
from prufer.metrics.scores import Scores


@dataclass(frozen=True)
class Estimate:
    """A score with its 95% interval, as `paired_bootstrap` gives it.

    ``lead`` is the score minus the baseline's, ``lead_low`` and ``lead_high`` are that
    difference's 95% interval, and ``p_value`` is its two-sided p-value. These four are None for
    the baseline itself, and where there is no baseline.

    >>> print(Estimate(13.4, 12.9, 13.8))
    13.40 [12.90, 13.80]
    """

    score: float
    low: float
    high: float
    p_value: float | None = None
    lead: float | None = None
    lead_low: float | None = None
    lead_high: float | None = None

    def __str__(self) -> str:
        return f"{self.score:.2f} [{self.low:.2f}, {self.high:.2f}]"


def paired_bootstrap(
    systems: Mapping[str, Scores | Sequence[Scores]],
    *,
    baseline: str | None = None,
    groups: Sequence[str] | None = None,
    samples: int = 1000,
    seed: int = 0,
) -> dict[str, dict[str, Estimate]]:
    """Estimate each system's scores by drawing the same examples for all, with replacement.

    A p-value is the share of samples in which the difference from ``baseline`` strays from the
    observed difference by at least its size.

    Args:
        systems: Each system's name and its scores. For a system that was trained with several
            seeds, give a list: its score is then their mean, and each sample draws seeds too.
        baseline: The name of the system that the others are compared with.
        groups: Each example's project or directory. Whole groups are then drawn, which suits
            examples that resemble their neighbours.
        samples: How many samples to draw.
        seed: Decides the samples.

    Returns:
        For each system and each of its scores, an `Estimate`.

    Raises:
        OptionError: ``baseline`` is not a system, or ``samples`` is below 1.
        PruferError: The systems or the groups do not cover the same examples.

    >>> from prufer.metrics import score
    >>> references = ["fires"] * 40
    >>> new, old = (score(["fires"] * n + [""] * (40 - n), references) for n in (30, 20))
    >>> found = paired_bootstrap({"new": new, "old": old}, baseline="old")["new"]["rouge_l"]
    >>> found.lead, found.p_value < 0.01
    (25.0, True)
    """
    if baseline is not None and baseline not in systems:
        raise OptionError(f"the baseline {baseline!r} is not one of {', '.join(systems)}")
    if samples < 1:
        raise OptionError(f"samples must be at least 1, not {samples}")
    runs = {name: [s] if isinstance(s, Scores) else list(s) for name, s in systems.items()}
    kinds = {(len(s.statistics["s_bleu"]), s.signature) for own in runs.values() for s in own}
    if len(kinds) != 1 or not all(runs.values()):
        raise PruferError("systems must be scored on the same examples, with the same signature")
    [(size, _)] = kinds
    if groups is not None and len(groups) != size:
        raise PruferError(f"there are {len(groups):,} groups for {size:,} examples")

    units, unit = np.unique(np.arange(size) if groups is None else groups, return_inverse=True)
    random = np.random.default_rng(seed)
    drawn = {(system, name): np.empty(samples) for system, own in runs.items() for name in own[0]}
    for sample in range(samples):
        times = np.bincount(random.integers(len(units), size=len(units)), minlength=len(units))
        weights = times[unit].astype(float)
        for system, own in runs.items():
            # Drawing n of n seeds would understate the variance of their mean by a third at n = 3.
            # Drawing n - 1 gives the unbiased variance.
            chosen = [own[i] for i in random.integers(len(own), size=len(own) - 1)] or own
            for name in own[0]:
                drawn[system, name][sample] = fmean(s.weighted(name, weights) for s in chosen)

    def estimate(system: str, name: str) -> Estimate:
        found = Estimate(fmean(s[name] for s in runs[system]), *_interval(drawn[system, name]))
        if baseline is None or system == baseline:
            return found
        lead = found.score - fmean(s[name] for s in runs[baseline])
        leads = drawn[system, name] - drawn[baseline, name]
        p_value = (int((abs(leads - lead) >= abs(lead)).sum()) + 1) / (samples + 1)
        low, high = _interval(leads)
        return replace(found, p_value=p_value, lead=lead, lead_low=low, lead_high=high)

    return {system: {name: estimate(system, name) for name in runs[system][0]} for system in runs}


def _interval(values: Floats) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5]).tolist()
    return low, high
