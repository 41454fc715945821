"""Reading the field's datasets as they are published: TL-CodeSum, CodeSearchNet and any table."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

from prufer.corpus import tl_codesum
from prufer.corpus.examples import Example
from prufer.corpus.stated import later, split_in, unsettled
from prufer.errors import FormatError, OptionError, PruferError
from prufer.inputs.skips import Skip
from prufer.inputs.sources import InputFile
from prufer.inputs.tables import TABLES, read_rows
from prufer.languages import find_language, language_of
from prufer.rows.formats import Place

_Columns = Mapping[str, Sequence[str]]

# The columns that published datasets use for each field. The first one that a row fills counts.
_COLUMNS = {
    "code": ("code", "func_code_string", "whole_func_string", "code_tokens", "func_code_tokens"),
    # The tokens are the first paragraph, which is the published target. The string is all of it.
    "summary": (
        *("docstring_tokens", "func_documentation_tokens"),
        *("docstring", "func_documentation_string", "summary"),
    ),
    "repo": ("repo", "repository_name", "repo_name", "repository"),
    "path": ("path", "func_path_in_repository"),
    "name": ("func_name", "name"),
    "language": ("language", "lang", "programming_language"),
    "split": ("partition", "split", "splits", "split_name", "data_split", "dataset_split"),
    # These have other uses too, so they count only where their value names a split.
    "set": ("set", "set_name", "subset", "fold"),
}
_ENDINGS = (*TABLES, *tl_codesum.ENDINGS)
NO_COLUMN = "no such column"
_GLANCE = 65_536  # bytes
_QUOTED = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'""")
# A CSV file holds a list as Python, NumPy or JSON prints it.
_PRINTED_LIST = re.compile(rf"\[(?:(?:{_QUOTED.pattern})[,\s]*+)*+\]")


class NoLanguageError(OptionError):
    """A table whose language neither its rows nor the user state."""

    reason = "no language"


def is_published(name: str) -> bool:
    """Say whether a file's name is that of a table or of a part of TL-CodeSum."""
    return name.lower().endswith(_ENDINGS)


def stem_of(path: str) -> str:
    """Give a published file's path without its ending."""
    return re.sub(r"(?i)\.\w+(\.gz)?$", "", path)


@dataclass(frozen=True)
class Importer:
    """Reads published files. Their code is not parsed yet, and summaries stay as they are."""

    code_column: str | None = None
    summary_column: str | None = None
    language: str | None = None
    encoding: str | None = None
    resplit: bool = False
    """Whether to ignore the splits that files and rows state."""

    def accepts(self, file: InputFile, others: Mapping[str, InputFile]) -> bool:
        """Say whether a file that was met in a folder is a dataset, and not just any data."""
        if file.path.lower().endswith(tl_codesum.ENDINGS):
            return tl_codesum.is_part(file, others)
        columns, damaged = self._columns(), False
        try:
            for _, row in read_rows(file, self.encoding, [*columns["code"], *columns["summary"]]):
                if isinstance(row, FormatError):
                    damaged = True
                elif not _lacking(row, columns) and _text(row, columns["code"]):
                    return True
        except OSError:
            return True
        except PruferError:
            damaged = True
        # Reading a damaged dataset reports it. But most damaged JSON is a setting with comments.
        return damaged and (
            not file.path.lower().endswith((".json", ".csv", ".tsv")) or _mentions(file, columns)
        )

    def read(
        self, file: InputFile, split: str | None, others: Mapping[str, InputFile]
    ) -> Iterator[Example | Skip]:
        """Give a file's examples, with the split that its path states unless they state a later.

        `others` holds all published files of the build by their lower-cased paths.
        """
        split = None if self.resplit else split
        try:
            if file.path.lower().endswith(tl_codesum.ENDINGS):
                yield from tl_codesum.read(file, split, others, self.encoding)
            else:
                yield from self._table(file, split)
        except OptionError:
            raise
        except (PruferError, OSError) as error:
            yield Skip.of(file.path, error)

    def _columns(self) -> _Columns:
        named = {"code": self.code_column, "summary": self.summary_column}
        return {**_COLUMNS, **{field: [name] for field, name in named.items() if name}}

    def _table(self, file: InputFile, split: str | None) -> Iterator[Example | Skip]:
        columns = self._columns()
        if file.path.lower().endswith(".parquet"):
            # Read one column of code, since the further copies that many have are slow to read.
            top: Any = next(read_rows(file, None, columns["code"]), (0, {}))[1]
            present = [name for name in columns["code"] if name in top]
            columns = {**columns, "code": present[:1] or columns["code"]}
        first: dict[bool, str] = {}  # a value that names a split, and one that does not
        for line, row in read_rows(file, self.encoding, list(chain(*columns.values()))):
            if isinstance(row, FormatError):
                yield Skip.of(file.path, row, line)
            elif lacking := _lacking(row, columns):
                field = lacking[0]
                detail = (
                    f"line {line} has no {' or '.join(map(repr, columns[field]))}; "
                    f"{field}_column (--{field}-column) names another column"
                )
                yield Skip(file.path, line, NO_COLUMN, detail)
            else:
                fields = {field: _text(row, names) for field, names in columns.items()}
                value = "" if self.resplit else _split_value(row, columns)
                if value:
                    first.setdefault(split_in(value) is not None, value)
                    # Unknown values alone may number the parts of a file that states its split.
                    other = first.get(True, "" if split else value)
                    if other and other != first.get(False, other):
                        raise unsettled(
                            f"{file.path} has the split {other!r}, and at least one "
                            f"that is unknown, {first[False]!r}"
                        )
                yield self._example(file, line, fields, later(split_in(value), split))

    def _example(
        self, file: InputFile, line: int, fields: dict[str, str], split: str | None
    ) -> Example | Skip:
        if not fields["code"].strip():
            return Skip(file.path, line, "no code")
        path, repo, function = fields["path"].replace("\\", "/"), fields["repo"], fields["name"]
        by_ending = language_of(path)
        name = fields["language"] or self.language or (by_ending and by_ending.name)
        if not name:
            raise NoLanguageError(f"{file.path}: line {line} states no language; pass --language")
        try:
            language = find_language(name).name
        except PruferError:
            return Skip(file.path, line, "unknown language", f"line {line}: {name!r}")
        if self.language and language != find_language(self.language).name:
            return Skip(file.path, line, "other language")
        origin = f"{file.path}:{line}"
        folder = f"{repo}/{path}".rpartition("/")[0].strip("/") if path else ""
        return Example(
            Place(file.path, language, re.split(r"[.#]|::", function)[-1] or None, line, line),
            fields["code"],
            fields["summary"],
            repo or origin,
            folder or repo or origin,
            split,
            origin=origin,
            published=Place(path, language, function or None, None, None) if path else None,
        )


def _lacking(row: dict[str, Any], columns: _Columns) -> list[str]:
    return [field for field in ("code", "summary") if row.keys().isdisjoint(columns[field])]


def _split_value(row: dict[str, Any], columns: _Columns) -> str:
    """Give the first value that names a split, or else any value of a column for splits."""
    strong, weak = (
        [str(row[name]) for name in columns[field] if row.get(name) not in (None, "")]
        for field in ("split", "set")
    )
    return next(filter(split_in, strong + weak), "".join(strong[:1]))


def _mentions(file: InputFile, columns: _Columns) -> bool:
    """Say whether the start of a file has the names of a code column and of a summary column."""
    with suppress(PruferError), file.open() as stream:
        head = stream.read(_GLANCE).replace(b"\0", b"").lower()  # UTF-16 has a 0 beside each letter
        return all(
            any(name.lower().encode() in head for name in columns[field])
            for field in ("code", "summary")
        )
    return True


def _text(row: dict[str, Any], names: Sequence[str]) -> str:
    """Give the first of these columns that holds text or a list of tokens, or else ""."""
    for name in names:
        value = row.get(name)
        if isinstance(value, str) and _PRINTED_LIST.fullmatch(value):
            with suppress(SyntaxError, ValueError):  # such as an escape of half a character
                return " ".join(map(ast.literal_eval, _QUOTED.findall(value))).encode().decode()
        if isinstance(value, list) and all(isinstance(token, str) for token in value):
            return " ".join(value)
        if isinstance(value, str) and value:
            return value
    return ""
