"""Which rows a dataset keeps, and in which split. This needs only fingerprints and group names."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from prufer.corpus.filters import Filters
from prufer.corpus.shares import deal
from prufer.jit import Ints, Longs
from prufer.languages import find_language

SPLITS = ("train", "validation", "test")
TRAIN, VALIDATION, TEST = range(3)

# The split that a row's source gives it is one of the three, or one of these.
UNSPLIT = -1
EVALUATION = 3  # "eval" means validation, unless that is given too and test is not
GIVEN = {None: UNSPLIT, "evaluation": EVALUATION} | {name: i for i, name in enumerate(SPLITS)}

# A row's fate is one of the three splits, or one of these.
DUPLICATE, OVERLAP, NEAR_COPY = 4, 5, 6
DROPPED = {DUPLICATE: "duplicate", OVERLAP: "in an earlier split", NEAR_COPY: "near copy"}

_ENOUGH_PROJECTS = 10


class Plan(NamedTuple):
    """What becomes of each row."""

    fates: Ints
    groups: Ints
    group_by: str
    overlap: dict[str, int]
    """For validation and test, how many rows equal a row of an earlier split."""
    near_copies: dict[str, int]
    """For validation and test, how many other rows are near copies of one."""


def plan(
    keys: pa.Table,
    filters: Filters,
    find_near_copies: Callable[[Ints, Longs], list[int]],
    group_by: str,
    hold_out: float,
    seed: int,
) -> Plan:
    """Decide the fates of rows, which are in order of path and line, from their staged keys.

    Groups that share a duplicate are not merged, since a few common one-liners would join nearly
    all of them. `find_near_copies` takes the fates so far and the rows that are exact copies.
    """
    given, languages = keys["_split"].to_numpy().copy(), numbered(keys["language"])
    given[given == EVALUATION] = TEST if VALIDATION in given and TEST not in given else VALIDATION
    if group_by == "auto":
        free = given == UNSPLIT
        enough = _enough_projects(numbered(keys["_project"])[free], languages[free])
        group_by = "project" if enough else "directory"
    groups, contents = numbered(keys[f"_{group_by}"]), _contents(keys, languages)

    fates = given.copy()
    if not filters.keep_duplicates:
        _drop_duplicates(fates, contents)
    for pool, shares in ((TRAIN, (hold_out, 0.0)), (UNSPLIT, (0.1, 0.1))):
        rows = fates == pool
        fates[rows] = deal(groups[rows], languages[rows], shares, seed)
    earliest = np.full(len(contents), len(SPLITS), np.int32)
    np.minimum.at(earliest, contents, fates)
    repeats = (fates < len(SPLITS)) & (earliest[contents] < fates)
    overlap = _held_out(fates[repeats])
    if not filters.keep_duplicates:  # a row that was dealt may have joined a twin that was given
        _drop_duplicates(fates, contents)
    if not filters.keep_overlap:
        fates[repeats & (fates < len(SPLITS))] = OVERLAP
    near = find_near_copies(fates, np.flatnonzero(repeats))
    near_copies = _held_out(fates[near])
    if not filters.keep_overlap:
        fates[near] = NEAR_COPY
    return Plan(fates, groups, group_by, overlap, near_copies)


def numbered(column: pa.ChunkedArray) -> Ints:
    """Number a column's distinct values in the order in which they first appear."""
    numbers: Ints = column.combine_chunks().dictionary_encode().indices.to_numpy()
    return numbers


def distinct(column: pa.ChunkedArray) -> list[str]:
    """Give the values that `numbered` numbers."""
    values: list[str] = column.combine_chunks().dictionary_encode().dictionary.to_pylist()
    return values


def stating(keys: pa.Table) -> list[tuple[str, bool]]:
    """Give each source with True if it has rows with a split, and with False if it has others."""
    sources = distinct(keys["_source"])
    pairs = np.unique(2 * numbered(keys["_source"]) + (keys["_split"].to_numpy() != UNSPLIT))
    return [(sources[pair // 2], bool(pair % 2)) for pair in pairs.tolist()]


def _enough_projects(projects: Ints, languages: Ints) -> bool:
    """Say whether the rows that have no split can be split by project."""
    if not len(projects):
        return True
    sizes = np.bincount(projects)
    # A folder for each language looks like many projects, but would hold whole languages out.
    most = max(len(np.unique(projects[languages == language])) for language in np.unique(languages))
    return bool(
        np.count_nonzero(sizes) >= _ENOUGH_PROJECTS
        and sizes.max() <= 0.8 * sizes.sum()
        and most >= len(SPLITS)
    )


def _contents(keys: pa.Table, languages: Ints) -> Longs:
    """Number the rows, so that duplicates get the same number.

    Duplicates have the same tokens and the same structure. But related grammars give different
    trees for one function, so trees are compared only within a language: the first structure that
    some tokens have in one language matches the first that they have in a related one, and so on.
    """
    families = [find_language(name).family or name for name in distinct(keys["language"])]
    family = np.unique(families, return_inverse=True)[1][languages]
    tokens, texts = (_paired(numbered(keys[name]), family) for name in ("_fingerprint", "_text"))
    # Related grammars may cut one text into different tokens, which then count as the same.
    lowest, same = np.full(len(texts), len(texts)), np.arange(len(tokens))
    np.minimum.at(lowest, texts, tokens)
    np.minimum.at(same, tokens, lowest[texts])
    tokens = same[tokens]
    in_language = _paired(tokens, languages)
    trees = _paired(in_language, numbered(keys["_structure"]))
    first_rows = np.unique(trees, return_index=True)[1]
    owners = in_language[first_rows]  # sorted, as `_paired` numbers the trees in this order
    ranks = np.empty_like(first_rows)
    ranks[np.lexsort((first_rows, owners))] = np.arange(len(owners)) - owners.searchsorted(owners)
    return _paired(tokens, ranks[trees])


def _paired(first: Ints | Longs, second: Ints | Longs) -> Longs:
    """Number the distinct pairs in sorted order."""
    return np.unique(first.astype(np.int64) << 32 | second, return_inverse=True)[1]


def _drop_duplicates(fates: Ints, contents: Longs) -> None:
    """Of the rows that have the same content and the same fate, keep only the first."""
    repeated = np.ones(len(fates), np.bool_)
    repeated[np.unique(contents * 8 + fates, return_index=True)[1]] = False
    fates[repeated] = DUPLICATE


def _held_out(fates: Ints) -> dict[str, int]:
    return {SPLITS[split]: int(np.sum(fates == split)) for split in (VALIDATION, TEST)}
