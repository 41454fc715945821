"""Reading files of rows: JSON Lines, JSON arrays, Parquet, CSV and TSV."""

import csv
import gzip
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any

import orjson

from prufer.errors import FormatError, LimitError
from prufer.files.text import MAX_LINE, all_lines
from prufer.inputs.sources import InputFile, refuse_unread_format

Row = tuple[int, dict[str, Any] | FormatError]

_TEXT_TABLES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv")
TABLES = (".parquet", *_TEXT_TABLES, *(f"{ending}.gz" for ending in _TEXT_TABLES))
"""The endings of the files that `read_rows` reads."""

VERSION_KEY = "format_version"
_ARRAY = re.compile(r"\s*\[\s*(?:[{\]]|$)")
_HEADER_WITHIN = 20  # lines; a spreadsheet may have a title above its header


def read_rows(
    file: InputFile, encoding: str | None = None, columns: Sequence[str] | None = None
) -> Iterator[Row]:
    """Give each row of a table as a dict, or the `FormatError` of a row that is malformed.

    Each comes with its first line, or in Parquet and in a JSON array with its number from 1. The
    ending decides the format, and a file with an unknown one is read as JSON Lines. A fault of the
    whole file raises a `PruferError`.

    ``columns`` names the fields that are needed; a row may have others. They are found in any
    letter case, and in CSV and TSV they show which line is the header.
    """
    spellings = {column.lower(): column for column in columns or ()}
    for line, row in _rows(file, encoding, spellings):
        if isinstance(row, dict):
            for name in row.keys() - spellings.values():
                if wanted := spellings.get(name.lower()):
                    row.setdefault(wanted, row[name])
        yield line, row


def _rows(file: InputFile, encoding: str | None, columns: Collection[str]) -> Iterator[Row]:
    """Read a table, given the lower-cased names of the columns that are needed, or none for all."""
    name = file.path.lower()
    if not name.endswith(TABLES):
        refuse_unread_format(name.removesuffix(".gz"))
    with file.open() as packed:
        stream: Any = gzip.open(packed) if name.endswith(".gz") else packed  # noqa: SIM115
        ending = name.removesuffix(".gz").rpartition(".")[2]
        if ending == "parquet":
            yield from enumerate(_parquet_rows(stream, columns), 1)
        elif ending in ("csv", "tsv"):
            yield from _separated_rows(all_lines(stream, encoding), columns, ending)
        else:
            yield from _json_rows(all_lines(stream, encoding), ending)


def _json_line(line: str) -> dict[str, Any] | FormatError:
    try:
        return _json_object(orjson.loads(line))
    except orjson.JSONDecodeError as error:
        return FormatError(f"this is not a line of JSON: {error.msg}")


def _json_object(value: Any) -> dict[str, Any] | FormatError:
    return value if isinstance(value, dict) else FormatError("this is no JSON object")


def _json_rows(lines: Iterator[str], ending: str) -> Iterator[Row]:
    """Read JSON Lines, or an array of objects, or one object."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    number, line = next(filled, (1, "[]"))
    row = _json_line(line)
    if isinstance(row, dict) or not (ending == "json" or _ARRAY.match(line)):
        yield number, row
        yield from ((number, _json_line(line)) for number, line in filled)
        return
    text = bytearray(("\n" * (number - 1) + line).encode())
    for line in lines:
        text += f"\n{line}".encode()
        if len(text) > MAX_LINE:
            raise LimitError(f"a JSON array may have {MAX_LINE:,} bytes; save it as JSON Lines")
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise FormatError(f"line {error.lineno}: this is not JSON: {error.msg}") from None
    yield from enumerate(map(_json_object, value if isinstance(value, list) else [value]), 1)


def _separated_rows(lines: Iterator[str], columns: Collection[str], ending: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))  # code is longer than its default
    top = list(islice(lines, _HEADER_WITHIN))
    above, separator = _find_header(top, columns, "\t,;" if ending == "tsv" else ",;\t")
    ended = (f"{line}\n" for line in chain(top[above:], lines))
    spaced = bool(top) and f"{separator} " in top[above]  # as people type such files
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=spaced, strict=True)
    line = above + 1
    try:
        names = [cell.strip().lower() for cell in next(reader, [])]
        for name in columns:
            if names.count(name) > 1:
                raise FormatError(f"line {line}: two columns are called {name!r}")
        line = above + reader.line_num + 1
        for cells in reader:
            if any(cell.strip() for cell in cells[len(names) :]):
                cause = f"the row has {len(cells)} cells, and the header {len(names)}"
                yield line, FormatError(f"{cause}; a cell that holds {separator!r} needs quotes")
            elif any(cell.strip() for cell in cells):
                yield line, dict(zip(names, cells, strict=False))
            line = above + reader.line_num + 1
    except csv.Error as error:  # after a stray quote, nothing says where the next row starts
        raise FormatError(f"line {line}: the quotes of this row do not match: {error}") from None


def _find_header(top: list[str], wanted: Iterable[str], separators: str) -> tuple[int, str]:
    """Give the index of the line, and the separator, that show most of the wanted columns."""

    def fit(choice: tuple[int, str]) -> tuple[int, int, int]:
        index, separator = choice
        row = next(csv.reader([top[index]], delimiter=separator, skipinitialspace=True))
        cells = {cell.strip().lower() for cell in row}
        return len(cells.intersection(wanted)), -index, len(cells)

    choices = [(i, separator) for i, line in enumerate(top) if line for separator in separators]
    return max(choices, key=fit, default=(0, ","))


def _parquet_rows(stream: IO[bytes], columns: Collection[str]) -> Iterator[dict[str, Any]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        parquet = pq.ParquetFile(stream, page_checksum_verification=True)
        names = [n for n in parquet.schema_arrow.names if not columns or n.lower() in columns]
        version = (parquet.metadata.metadata or {}).get(VERSION_KEY.encode(), b"1")
        for batch in parquet.iter_batches(batch_size=64, columns=names):
            for row in batch.to_pylist():
                yield row | {VERSION_KEY: int(version)}
    except (pa.ArrowException, ValueError, OSError) as error:
        raise FormatError(f"this is not a whole Parquet file: {error}") from None
