"""The last task of a build: sorting the staged rows into the Parquet files of their splits."""

from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from prufer.corpus.splits import DROPPED, SPLITS
from prufer.corpus.staging import open_part, skip_lines
from prufer.files import write_whole
from prufer.inputs.skips import Skip
from prufer.jit import Ints
from prufer.rows.formats import parquet_writer


class Shard(NamedTuple):
    """The parts that go into one file of each split, and each of their rows' fates."""

    folder: Path
    name: str
    parts: list[tuple[Path, Ints]]
    group_by: str
    fields: list[str]

    def path(self, fate: str) -> Path:
        """Give the file of a split's rows, or with "dropped" the list of the others."""
        return self.folder / f"{fate}-{self.name}"


def write_shards(shards: list[Shard]) -> None:
    """Write a file for each split that gets rows, and list the rows that are dropped."""
    for shard in shards:
        dropped = []
        with ExitStack() as stack:
            writers = {}
            for part, fates in shard.parts:
                table = open_part(part).replace_schema_metadata()
                table = table.append_column("group", table[f"_{shard.group_by}"])
                table = table.select([*shard.fields, "_path", "_line"])
                for fate in np.unique(fates).tolist():
                    rows = table if (fates == fate).all() else table.filter(pa.array(fates == fate))
                    if fate in DROPPED:
                        places = zip(
                            rows["_path"].to_pylist(), rows["_line"].to_pylist(), strict=True
                        )
                        dropped += [Skip(path, line, DROPPED[fate]) for path, line in places]
                        continue
                    rows = rows.select(shard.fields)
                    if fate not in writers:
                        path = shard.path(SPLITS[fate])
                        writers[fate] = stack.enter_context(parquet_writer(path, rows.schema))
                    writers[fate].write_table(_without_unused_tokens(rows))
        write_whole(shard.path("dropped"), skip_lines(dropped))


def _without_unused_tokens(table: pa.Table) -> pa.Table:
    """Drop unused words, since Parquet would store those of the other splits' rows too."""
    for i, field in enumerate(table.schema):
        if pa.types.is_large_list(field.type):
            lists = table[i].combine_chunks()
            ids, words = lists.values.indices.to_numpy(), lists.values.dictionary
            used = np.zeros(len(words), np.bool_)
            used[ids] = True
            new_ids = (used.cumsum(dtype=np.int32) - 1).take(ids)
            tokens = pa.DictionaryArray.from_arrays(new_ids, words.filter(used), safe=False)
            table = table.set_column(i, field, pa.LargeListArray.from_arrays(lists.offsets, tokens))
    return table
