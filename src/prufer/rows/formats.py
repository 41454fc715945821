"""Token rows as JSON Lines and Parquet: a place, and a token list under each column's name."""

import gzip
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

from prufer.errors import FormatError, OptionError
from prufer.files import text_lines, written_whole
from prufer.inputs.sources import InputFile
from prufer.schemes import Sequences

if TYPE_CHECKING:
    import pyarrow as pa

FORMAT_VERSION = 1
VERSION_KEY = "format_version"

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
            fits = type(value) is int and 0 <= value < 2**31 if numeric else isinstance(value, str)
            if not fits and value is not None:
                raise FormatError(f"{field} must be a {'number' if numeric else 'string'}")
        return self._replace(**stated)


def json_line(row: Mapping[str, Any]) -> bytes:
    """Give a row as one line of JSON."""
    line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
    return line if line.isascii() else _UNSAFE.sub(lambda m: b"\\u%04x" % ord(m[0].decode()), line)


def json_lines(places: Sequence[Place], batches: Mapping[str, Sequences]) -> bytes:
    """Give token rows as JSON Lines."""
    keys = (*Place._fields, *batches, VERSION_KEY)
    return b"".join(
        json_line(dict(zip(keys, (*place, *tokens, FORMAT_VERSION), strict=True)))
        for place, *tokens in zip(places, *batches.values(), strict=True)
    )


def arrow_table(places: Sequence[Place], columns: Mapping[str, Any]) -> "pa.Table":
    """Give token rows as a table. Its tokens are dictionary-encoded, as Parquet wants them."""
    import pyarrow as pa

    arrays = {
        field: pa.array([place[i] for place in places], pa.int32() if i > 2 else pa.string())
        for i, field in enumerate(Place._fields)
    }
    for name, column in columns.items():
        arrays[name] = column.to_arrow() if isinstance(column, Sequences) else column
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
        return
    if is_parquet(output):
        tables = starmap(arrow_table, parts)
        first = next(tables)
        with parquet_writer(output, first.schema) as writer:
            for table in chain([first], tables):
                writer.write_table(table)
    else:
        with written_whole(output) as partial, partial.open("wb") as sink:
            sink.writelines(parts)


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


def read_rows(
    file: InputFile, encoding: str | None = None, columns: Iterable[str] | None = None
) -> Iterator[tuple[int, dict[str, Any] | FormatError]]:
    """Give the line or row number and the object, or its fault, for JSON Lines or Parquet."""
    name = file.path.lower()
    with file.open() as stream:
        if name.endswith(".parquet"):
            yield from enumerate(_parquet_rows(stream, columns), 1)
            return
        unpacked: Any = gzip.open(stream) if name.endswith(".gz") else stream  # noqa: SIM115
        for number, line in text_lines(unpacked, encoding):
            try:
                row = orjson.loads(line)
            except orjson.JSONDecodeError as error:
                yield number, FormatError(f"this is not a line of JSON: {error.msg}")
            else:
                yield (
                    number,
                    row if isinstance(row, dict) else FormatError("this is no JSON object"),
                )


def check_row_version(row: Mapping[str, Any]) -> None:
    """Refuse a row from a later release. One that states no version is taken as the first."""
    if row.get(VERSION_KEY, 1) not in range(1, FORMAT_VERSION + 1):
        raise FormatError(
            f"the format version is {row[VERSION_KEY]!r}; this release reads up to {FORMAT_VERSION}"
        )


def _parquet_rows(stream: Any, columns: Iterable[str] | None) -> Iterator[dict[str, Any]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        parquet = pq.ParquetFile(stream)
        names = [name for name in parquet.schema_arrow.names if columns is None or name in columns]
        version = (parquet.metadata.metadata or {}).get(VERSION_KEY.encode(), b"1")
        for batch in parquet.iter_batches(batch_size=64, columns=names):
            for row in batch.to_pylist():
                yield row | {VERSION_KEY: int(version)}
    except (pa.ArrowException, ValueError) as error:
        raise FormatError(f"this is not a whole Parquet file: {error}") from None
