"""Rows that hold trees: plain ones as parents, kinds and texts, and token rows to be decoded."""

from collections.abc import Callable, Iterator
from typing import Any

from prufer.errors import FormatError
from prufer.inputs.skips import OnSkip, skipping
from prufer.inputs.sources import STDIN, InputFile
from prufer.inputs.tables import VERSION_KEY, read_rows
from prufer.rows.formats import FORMAT_VERSION, Place, check_row_version, json_line
from prufer.schemes import decode
from prufer.trees import Tree

PLAIN_TREES = (".json", ".jsonl", ".ndjson", ".jsonl.gz")
"""The endings of files that are read as plain trees."""


def plain_trees(
    file: InputFile, encoding: str | None, on_skip: OnSkip
) -> Iterator[tuple[Place, Tree]]:
    """Give the trees that rows state by their ``parents``, ``kinds`` and ``texts``."""
    with skipping(file.path, on_skip):
        for i, (line, row) in enumerate(read_rows(file, encoding)):
            if i == 0 and isinstance(row, FormatError) and file.path == STDIN:
                raise FormatError(f"line {line}: {row}; for source code, pass --language")
            yield from _tree_of(file, line, row, Tree.from_dict, on_skip)


def decode_rows(
    file: InputFile, column: str, encoding: str | None, on_skip: OnSkip
) -> Iterator[bytes]:
    """Give the tree of each row's `lossless` tokens, with its place, as a line of JSON."""

    def decoded(row: dict[str, Any]) -> Tree:
        if not isinstance(row.get(column), list):
            raise FormatError(f"the row has no list under {column!r}")
        return decode(row[column])

    with skipping(file.path, on_skip):
        for i, (line, row) in enumerate(read_rows(file, encoding, [*Place._fields, column])):
            if i == 0 and isinstance(row, dict) and column not in row:
                raise FormatError(f"the rows have no {column!r} tokens; only lossless ones decode")
            for place, tree in _tree_of(file, line, row, decoded, on_skip):
                yield json_line(place._asdict() | tree.to_dict() | {VERSION_KEY: FORMAT_VERSION})


def _tree_of(
    file: InputFile,
    line: int,
    row: dict[str, Any] | FormatError,
    read: Callable[[dict[str, Any]], Tree],
    on_skip: OnSkip,
) -> list[tuple[Place, Tree]]:
    """Give a row's tree, or nothing for a bad row, which is skipped."""
    with skipping(file.path, on_skip, line):
        if isinstance(row, FormatError):
            raise row
        check_row_version(row)
        return [(Place(file.path, None, None, line, line).updated(row), read(row))]
    return []
