"""Rows that hold trees: plain ones as parents, kinds and texts, and token rows to be decoded."""

from collections.abc import Callable, Iterator
from typing import Any

from prufer.errors import FormatError
from prufer.files import PathLike
from prufer.inputs.skips import OnSkip, skipping
from prufer.inputs.sources import STDIN, InputFile
from prufer.inputs.tables import VERSION_KEY, read_rows
from prufer.rows.columns import load_tokenizer
from prufer.rows.formats import (
    CONCRETE,
    FORMAT_VERSION,
    IDS,
    TOKENIZER,
    Place,
    check_row_version,
    json_line,
)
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
    file: InputFile,
    on_skip: OnSkip,
    *,
    column: str | None = None,
    tokenizer: PathLike | None = None,
    text: bool = False,
    encoding: str | None = None,
) -> Iterator[bytes]:
    """Give each row's place and its tree, or with ``text`` its source, as a line of JSON."""
    loaded = load_tokenizer(tokenizer) if tokenizer else None
    name = column or (IDS if loaded else "lossless")

    def check(row: dict[str, Any]) -> None:
        if name not in row:
            hint = "pass --tokenizer" if TOKENIZER in row and not loaded else "see --column"
            raise FormatError(f"the rows have no {name!r} to decode; {hint}")
        # Rows from elsewhere, such as a model's output, need state neither of these fields.
        if loaded and row.get(TOKENIZER) not in (None, loaded.fingerprint):
            raise FormatError(
                f"the ids are those of the tokenizer {row[TOKENIZER]!r:.40}, "
                f"but {tokenizer} is {loaded.fingerprint!r}"
            )
        if text and row.get("language") and not row.get(CONCRETE):
            raise FormatError("--text needs rows from encode --concrete; others lack the layout")

    def decoded(row: dict[str, Any]) -> Tree:
        check(row)
        if not isinstance(row[name], list):
            raise FormatError(f"the row has no list under {name!r}")
        return loaded.decode(row[name]) if loaded else decode(row[name])

    with skipping(file.path, on_skip):
        rows = read_rows(file, encoding, [*Place._fields, name, TOKENIZER, CONCRETE])
        for i, (line, row) in enumerate(rows):
            if i == 0 and isinstance(row, dict):
                check(row)  # a wrong option is one error, not one for each row
            for place, tree in _tree_of(file, line, row, decoded, on_skip):
                made = {"text": tree.to_text()} if text else tree.to_dict()
                yield json_line(place._asdict() | made | {VERSION_KEY: FORMAT_VERSION})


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
