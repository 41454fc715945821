"""Dealing groups of rows to the splits, so that each language comes near the wanted shares."""

import numpy as np
from numpy.typing import NDArray

from prufer.jit import Ints, Longs

_SHUFFLES = 200
_NEAR_ENOUGH = 0.002

Shares = tuple[float, float]
"""The shares of the rows that validation and test should get. Training gets the rest."""


def deal(groups: Ints, languages: Ints, shares: Shares, seed: int) -> Ints:
    """Give each row a split (0, 1 or 2), from the numbers of its group and of its language.

    A group belongs to the language of most of its rows. The languages take turns, starting with the
    one that has the most groups, and each makes up for what earlier turns did with its rows.
    """
    if not len(groups) or not any(shares):
        return np.zeros(len(groups), np.int32)
    groups, languages = (
        np.unique(ids, return_inverse=True)[1].astype(np.int32) for ids in (groups, languages)
    )
    sizes = np.zeros((groups.max() + 1, languages.max() + 1), np.int32)
    np.add.at(sizes, (groups, languages), 1)
    owners, totals = sizes.argmax(axis=1), sizes.sum(axis=0)
    splits, dealt = np.zeros(len(sizes), np.int32), np.zeros((3, len(totals)), np.int64)
    for language in np.argsort(-np.bincount(owners), kind="stable"):
        own = np.flatnonzero(owners == language)
        splits[own] = _best_turn(sizes[own], language, dealt, totals, shares, seed)
        np.add.at(dealt, splits[own], sizes[own])
    if len(totals) > 1 and any(share and not dealt[i].any() for i, share in enumerate(shares, 1)):
        return deal(groups, np.zeros_like(languages), shares, seed)  # no language can spare a group
    return splits[groups]


def _best_turn(
    sizes: Ints, language: int, dealt: Longs, totals: Longs, shares: Shares, seed: int
) -> Ints:
    """Give the splits of one language's groups: the best of many shuffles.

    `sizes` counts rows by group and language, `dealt` those of earlier turns by split and language,
    and `totals` those of all turns by language.
    """
    so_far = dealt.sum(axis=0) + sizes.sum(axis=0)
    rows, present = sizes[:, language].copy(), sizes.any(axis=0)
    best, least = np.zeros(len(sizes), np.int32), np.inf
    # NumPy promises never to change the stream of RandomState, so a seed keeps its split for good.
    random = np.random.RandomState(seed)
    for _ in range(_SHUFFLES if len(sizes) > 1 else 0):
        splits, miss = np.zeros(len(sizes), np.int32), 0.0
        free = random.permutation(len(sizes))
        for split, share in enumerate(shares, 1):
            room = share * so_far[language] - dealt[split, language]
            taken = _fill(rows[free], room, at_least_one=not dealt[split].any())
            splits[free[taken]] = split
            got = dealt[split] + sizes[free[taken]].sum(axis=0)
            miss += np.abs(got / totals - share * (so_far / totals))[present].sum()
            free = free[~taken]
        if miss < least:
            best, least = splits, miss
        if least <= _NEAR_ENOUGH:
            break
    return best


def _fill(sizes: Ints, room: float, *, at_least_one: bool) -> NDArray[np.bool_]:
    """Take each group that still fits, in order, and then the smallest other if that is nearer."""
    taken = np.zeros(len(sizes), np.bool_)
    if len(sizes) < 2 or room <= 0:  # one group must be left for training
        return taken
    fitting = np.flatnonzero(sizes <= room)
    while len(fitting):
        count = np.searchsorted(sizes[fitting].cumsum(), room, side="right")
        taken[fitting[:count]] = True
        room -= sizes[fitting[:count]].sum()
        fitting = fitting[count:][sizes[fitting[count:]] <= room]
    left = np.flatnonzero(~taken)
    if len(left) > 1:
        smallest = left[sizes[left].argmin()]
        taken[smallest] = sizes[smallest] < 2 * room or (at_least_one and not taken.any())
    return taken
