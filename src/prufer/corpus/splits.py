"""Which rows a dataset keeps, and in which split. All of it works on fingerprints and counts."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from prufer.corpus.filters import Filters
from prufer.jit import Ints

SPLITS = ("train", "validation", "test")
TRAIN, VALIDATION, TEST = range(3)
UNSPLIT = -1
# A row's fate is a split, or one of these.
DUPLICATE, OVERLAP = 3, 4
DROPPED = {DUPLICATE: "duplicate", OVERLAP: "in an earlier split"}

_ENOUGH_PROJECTS = 10
_SHUFFLES = 200
_NEAR_ENOUGH = 0.002

Mask = NDArray[np.bool_]


class Plan(NamedTuple):
    """Each row's fate and group."""

    fates: Ints
    groups: Ints
    group_by: str
    overlap: dict[str, int]


def plan(keys: pa.Table, filters: Filters, group_by: str, hold_out: float, seed: int) -> Plan:
    """Decide from each row's fingerprint, possible groups and given split."""

    def numbered(name: str) -> Ints:
        numbers: Ints = keys[f"_{name}"].combine_chunks().dictionary_encode().indices.to_numpy()
        return numbers

    given = keys["_split"].to_numpy()
    if group_by == "auto":
        sizes = np.bincount(numbered("project")[given == UNSPLIT])
        enough = np.count_nonzero(sizes) >= _ENOUGH_PROJECTS and sizes.max() <= 0.8 * sizes.sum()
        group_by = "project" if enough or UNSPLIT not in given else "directory"
    groups = numbered(group_by)
    fates, overlap = _decide(numbered("fingerprint"), groups, given, filters, hold_out, seed)
    return Plan(fates, groups, group_by, overlap)


def _decide(
    contents: Ints, groups: Ints, given: Ints, filters: Filters, hold_out: float, seed: int
) -> tuple[Ints, dict[str, int]]:
    """Give each row's fate, and for validation and test how many rows equal an earlier split's.

    Rows are in order of path and line; equal `contents` mark duplicates. Groups that share a
    duplicate are not merged, since a few common one-liners would join nearly all of them.
    """
    fates = given.copy()
    if not filters.keep_duplicates:
        first = np.unique(contents.astype(np.int64) * 4 + given + 1, return_index=True)[1]
        fates[:] = DUPLICATE
        fates[first] = given[first]
    for pool, shares in ((TRAIN, (hold_out, 0.0)), (UNSPLIT, (0.1, 0.1))):
        rows = fates == pool
        fates[rows] = _assign(np.bincount(groups[rows]), shares, seed)[groups[rows]]
    earliest = np.full(len(contents), len(SPLITS), np.int32)
    np.minimum.at(earliest, contents, fates)
    repeats = (fates < len(SPLITS)) & (earliest[contents] < fates)
    overlap = {
        SPLITS[split]: int(np.sum(repeats & (fates == split))) for split in (VALIDATION, TEST)
    }
    if not filters.keep_duplicates:
        # A row without a given split may have joined its twin in one that was given.
        first = np.unique(contents.astype(np.int64) * 8 + fates, return_index=True)[1]
        fates[np.setdiff1d(np.arange(len(fates)), first, assume_unique=True)] = DUPLICATE
    if not filters.keep_overlap:
        fates[repeats & (fates < len(SPLITS))] = OVERLAP
    return fates, overlap


def _assign(sizes: NDArray[np.intp], shares: tuple[float, float], seed: int) -> Ints:
    """Give each group a split, so that validation and test come near their shares of the rows."""
    groups, total = np.flatnonzero(sizes), int(sizes.sum())
    best, least = np.zeros(len(sizes), np.int32), np.inf
    # RandomState, because its stream is frozen and the same seed must give the same split for good.
    random = np.random.RandomState(seed)
    for _ in range(_SHUFFLES if len(groups) > 1 and any(shares) else 0):
        splits, miss = np.zeros(len(sizes), np.int32), 0.0
        free = random.permutation(groups)
        for split, share in ((VALIDATION, shares[0]), (TEST, shares[1])):
            taken = _fill(sizes[free], share * total)
            splits[free[taken]] = split
            miss += abs(sizes[free[taken]].sum() / total - share)
            free = free[~taken]
        if miss < least:
            best, least = splits, miss
        if least <= _NEAR_ENOUGH:
            break
    return best


def _fill(sizes: NDArray[np.intp], room: float) -> Mask:
    """Take the groups that fit, in order; then one more, if that is nearer or none did."""
    taken = np.zeros(len(sizes), np.bool_)
    if len(sizes) < 2 or not room:  # training needs one
        return taken
    for i, size in enumerate(sizes.tolist()):
        if size <= room:
            taken[i], room = True, room - size
    left = np.flatnonzero(~taken)
    smallest = left[sizes[left].argmin()]
    if len(left) > 1 and (sizes[smallest] < 2 * room or not taken.any()):
        taken[smallest] = True
    return taken
