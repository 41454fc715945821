"""What a new dataset's manifest says: how it was made, and what went where."""

from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa

from prufer.corpus.dataset import FORMAT, FORMAT_VERSION
from prufer.corpus.items import Items
from prufer.corpus.shards import Shard
from prufer.corpus.splits import DROPPED, SPLITS, Plan, distinct, numbered, stating
from prufer.corpus.versions import installed_versions
from prufer.jit import Ints


def heading(
    fingerprint: str, settings: dict[str, Any], keys: pa.Table, fields: list[str]
) -> dict[str, Any]:
    """Give the entries that say how the dataset was made."""
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "fingerprint": fingerprint,
        "settings": settings,
        "versions": installed_versions(distinct(keys["language"]), settings["recipe"]["parser"]),
        "fields": fields,
    }


def counts(
    keys: pa.Table, decided: Plan, skipped: Counter[str], items: Items, shards: list[Shard]
) -> dict[str, Any]:
    """Give the entries that count rows. `skipped` counts what never became a staged row."""
    dropped = Counter({why: int(np.sum(decided.fates == fate)) for fate, why in DROPPED.items()})
    split_by = {source: "source" if states else "seed" for source, states in stating(keys)}
    split_by |= dict.fromkeys(items.assigned, "option")
    return {
        "found": len(keys) + skipped.total(),
        "written": len(keys) - dropped.total(),
        "skipped": dict(sorted((skipped + dropped).items())),
        "passed_over": dict(sorted(items.passed_over.items())),
        "grouped_by": decided.group_by,
        "overlap": decided.overlap,
        "near_copies": decided.near_copies,
        "sources": {
            name: {"split_by": split_by[name], **rows}
            for name, rows in _rows_by(keys["_source"], decided.fates).items()
        },
        "languages": _rows_by(keys["language"], decided.fates),
        "splits": {name: _split_entry(i, decided, shards) for i, name in enumerate(SPLITS)},
    }


def _rows_by(column: pa.ChunkedArray, fates: Ints) -> dict[str, dict[str, int]]:
    """Count the rows of each split for each value of a column."""
    names, numbers = distinct(column), numbered(column)
    rows = {s: np.bincount(numbers[fates == i], minlength=len(names)) for i, s in enumerate(SPLITS)}
    return {names[i]: {s: int(rows[s][i]) for s in SPLITS} for i in np.argsort(names)}


def _split_entry(split: int, decided: Plan, shards: list[Shard]) -> dict[str, Any]:
    groups = decided.groups[decided.fates == split]
    files = [shard.name for shard in shards if any(split in fates for _, fates in shard.parts)]
    return {"rows": len(groups), "groups": len(np.unique(groups)), "files": files}
