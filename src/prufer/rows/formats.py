"""Token rows as JSON Lines and Parquet: a place, and a token list under each column's name."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, pairwise, starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

from prufer.errors import FormatError, OptionError
from prufer.files import written_whole
from prufer.inputs.tables import VERSION_KEY
from prufer.jit import Ints, Longs
from prufer.schemes import Sequences

if TYPE_CHECKING:
    import pyarrow as pa

FORMAT_VERSION = 1
IDS, TOKENIZER, CONCRETE = "ids", "tokenizer", "concrete"
"""Fields that rows have only with ``--tokenizer``, or with ``--concrete``."""

# JSON lets these stand raw, but terminals obey them and `str.splitlines` splits at some.
_UNSAFE = re.compile(rb"\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]")


class Place(NamedTuple):
    """Where a tree comes from. Lines count from 1; a whole file has no name."""

    path: str
    language: str | None
    name: str | None
    start_line: int | None
    end_line: int | None

    def updated(self, row: Mapping[str, Any]) -> "Place":
        """Give this place with the fields that a row states."""
        stated = {field: row[field] for field in self._fields if field in row}
        for field, value in stated.items():
            numeric = field.endswith("line")
            if numeric and isinstance(value, float) and value.is_integer():  # as pandas writes one
                stated[field] = value = int(value)
            fits = type(value) is int and 0 <= value < 2**31 if numeric else isinstance(value, str)
            if not fits and value is not None:
                raise FormatError(f"{field} must be a {'number' if numeric else 'string'}")
        return self._replace(**stated)


@dataclass(frozen=True)
class IdLists:
    """A list of numbers for each row, laid end to end."""

    ids: Ints
    offsets: Longs

    def __iter__(self) -> Iterator[list[int]]:
        return (self.ids[start:end].tolist() for start, end in pairwise(self.offsets))

    def to_arrow(self) -> "pa.ListArray":
        """Give the lists as one Arrow array."""
        import pyarrow as pa

        return pa.ListArray.from_arrays(self.offsets, self.ids)


def json_line(row: Mapping[str, Any]) -> bytes:
    """Give a row as one line of JSON."""
    line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
    return line if line.isascii() else _UNSAFE.sub(lambda m: b"\\u%04x" % ord(m[0].decode()), line)


def json_lines(places: Sequence[Place], batches: Mapping[str, Any]) -> bytes:
    """Give token rows as JSON Lines."""
    keys = (*Place._fields, *batches, VERSION_KEY)
    return b"".join(
        json_line(dict(zip(keys, (*place, *tokens, FORMAT_VERSION), strict=True)))
        for place, *tokens in zip(places, *batches.values(), strict=True)
    )


def unchanged(
    places: list[Place], batches: Mapping[str, Any]
) -> tuple[list[Place], Mapping[str, Any]]:
    """Keep rows as they are for `arrow_table`, so that workers need not load pyarrow."""
    return places, batches


def arrow_table(places: Sequence[Place], columns: Mapping[str, Any]) -> "pa.Table":
    """Give token rows as a table. Its tokens are dictionary-encoded, as Parquet wants them."""
    import pyarrow as pa

    arrays = {
        field: pa.array([place[i] for place in places], pa.int32() if i > 2 else pa.string())
        for i, field in enumerate(Place._fields)
    }
    for name, column in columns.items():
        arrays[name] = column.to_arrow() if isinstance(column, Sequences | IdLists) else column
    return pa.table(arrays)


def with_plain_tokens(table: "pa.Table") -> "pa.Table":
    """Turn dictionary-encoded token lists into lists of strings, as Parquet gives them back."""
    import pyarrow as pa

    tokens = pa.list_(pa.string())
    fields = [f.with_type(tokens) if pa.types.is_large_list(f.type) else f for f in table.schema]
    return table.cast(pa.schema(fields))


def is_parquet(output: Path | None) -> bool:
    """Tell the format of an output by its ending. None is standard output."""
    if output and output.suffix.lower() not in (".jsonl", ".ndjson", ".parquet"):
        raise OptionError(f"{output}: the output must end with .jsonl or .parquet")
    return output is not None and output.suffix.lower() == ".parquet"


def write_rows(parts: Iterator[Any], output: Path | None) -> None:
    """Write JSON Lines, or for Parquet places with their columns. A file appears once whole."""
    if output is None:
        sys.stdout.buffer.writelines(parts)
        sys.stdout.flush()
    # The first part comes before the file is made, which a search of its folder would else find.
    elif is_parquet(output):
        tables = starmap(arrow_table, parts)
        first = next(tables)
        with parquet_writer(output, first.schema) as writer:
            for table in chain([first], tables):
                writer.write_table(table)
    else:
        lines = chain([next(parts, b"")], parts)
        with written_whole(output) as partial, partial.open("wb") as sink:
            sink.writelines(lines)


@contextmanager
def parquet_writer(path: Path, schema: "pa.Schema") -> Iterator[Any]:
    """Open a Parquet file, which appears once it is whole."""
    import pyarrow.parquet as pq

    # Without Arrow's own schema in the file, every reader gets tokens as plain lists of strings.
    options = {"store_schema": False, "write_statistics": False, "write_page_checksum": True}
    with (
        written_whole(path) as partial,
        partial.open("wb") as sink,
        pq.ParquetWriter(sink, schema, compression="zstd", **options) as writer,
    ):
        writer.add_key_value_metadata({VERSION_KEY: str(FORMAT_VERSION)})
        yield writer


def check_row_version(row: Mapping[str, Any]) -> None:
    """Refuse a row from a later release. One that states no version is taken as the first."""
    if row.get(VERSION_KEY, 1) not in range(1, FORMAT_VERSION + 1):
        raise FormatError(
            f"the format version is {row[VERSION_KEY]!r}; this release reads up to {FORMAT_VERSION}"
        )
