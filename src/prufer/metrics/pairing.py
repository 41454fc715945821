"""Reading files of summaries, and pairing each prediction with its reference."""

import io
import json
import re
from collections.abc import Callable
from pathlib import Path

from prufer.errors import FormatError, counted
from prufer.files import PathLike, read_text

_ID = re.compile(r"\S+\t")


def read_paired(
    references: PathLike, *predictions: PathLike, encoding: str | None = None
) -> list[list[str]]:
    r"""Read files that hold one summary a line, so that equal places belong to one example.

    Lines are paired by place, unless they have the form ``id<TAB>text``, as CodeXGLUE's do. Then
    they are paired by id, and the ids are left out of the result.

    Args:
        references: The file of references, which decides the order.
        predictions: A file for each system.
        encoding: The encoding of the files. By default it is detected.

    Returns:
        The summaries of each file, with the references first.

    Raises:
        EncodingError: A file is not text.
        FormatError: A file holds JSON, only some files or lines have ids, an id is repeated, or
            the files' ids differ.

    >>> _ = Path("gold").write_text("1\tfires\n2\tcools\n")
    >>> _ = Path("ours").write_text("2\tvents\n1\tfires\n")
    >>> read_paired("gold", "ours")
    [['fires', 'cools'], ['fires', 'vents']]
    """
    paths = [references, *predictions]
    files = [_lines(Path(path), encoding) for path in paths]
    keyed = [_most(lines, _ID.match) for lines in files]
    if not any(keyed):
        return files
    if not all(keyed):
        raise FormatError(
            f"the lines of {paths[keyed.index(True)]} start with an id and a tab, and those of "
            f"{paths[keyed.index(False)]} do not; give ids in every file or in none"
        )
    tables = [_by_id(lines, path) for lines, path in zip(files, paths, strict=True)]
    for table, path in zip(tables, paths, strict=True):
        for has, lacks, ids in (
            (references, path, [key for key in tables[0] if key not in table]),
            (path, references, [key for key in table if key not in tables[0]]),
        ):
            if ids:
                raise FormatError(
                    f"{has} has {counted(len(ids), 'id')} that {lacks} lacks, such as {ids[0]!r}"
                )
    return [[table[key] for key in tables[0]] for table in tables]


def _lines(path: Path, encoding: str | None) -> list[str]:
    text = read_text(path, encoding)
    # str.splitlines would also break at form feeds and U+2028, and so shift the pairs.
    lines = [line.rstrip("\n") for line in io.StringIO(text, newline=None)]
    if _is_json(text) or _most(lines, _is_json):
        raise FormatError(
            f"{path} holds JSON, whose keys and brackets would be scored as words; "
            "give plain text with one summary a line"
        )
    return lines


def _is_json(text: str) -> bool:
    try:
        return text.lstrip().startswith(("{", "[")) and bool(json.loads(text))
    except (ValueError, RecursionError):
        return False


def _most(lines: list[str], test: Callable[[str], object]) -> bool:
    """Judge a file by most of its lines, since one plain summary may hold a tab or be ``[1]``."""
    found = [bool(test(line)) for line in lines if line.strip()]
    return 2 * sum(found) > len(found)


def _by_id(lines: list[str], path: PathLike) -> dict[str, str]:
    table: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        key, tab, text = line.partition("\t")
        key = key.strip()
        if not line.strip():
            continue
        # An id alone is an empty prediction whose tab an editor has trimmed.
        if not key or (not tab and " " in key):
            raise FormatError(f"{path}: line {number} does not start with an id and a tab")
        if key in table:
            raise FormatError(f"{path}: line {number} repeats the id {key!r}")
        table[key] = text
    return table
