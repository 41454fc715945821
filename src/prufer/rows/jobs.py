"""The work behind `prufer encode` and `prufer decode`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from prufer.adapters.builder import Builder
from prufer.adapters.parsing import add_functions, builder_for, check_language
from prufer.adapters.settings import ParseSettings
from prufer.errors import FormatError, PruferError
from prufer.inputs.skips import OnSkip, Skip
from prufer.inputs.sources import STDIN, InputFile, map_files
from prufer.languages import find_language
from prufer.rows.columns import Column, check_names, encode_columns
from prufer.rows.formats import (
    FORMAT_VERSION,
    VERSION_KEY,
    Place,
    check_row_version,
    json_line,
    json_lines,
    read_rows,
)
from prufer.schemes import decode
from prufer.schemes.catalogue import find_scheme
from prufer.schemes.context import context_lengths
from prufer.trees import Forest, Tree
from prufer.trees.nodes import Nodes
from prufer.workers import CrashError, chunked

_CHUNK_NODES = 200_000
_CHUNK_TOKENS = 10_000_000


class Encoded(NamedTuple):
    """The rows of some input."""

    data: Any
    """JSON Lines as bytes, or for a table the places and the columns."""
    rows: int
    skips: list[Skip]
    paths: set[str]
    """The files that gave a row."""
    size: int = 0
    """The bytes of source that were read."""


class _Bulky(NamedTuple):
    """Trees with too many tokens to hold at once, to be encoded as the output takes them."""

    forest: Forest
    places: list[Place]
    skips: list[Skip]
    lengths: list[int]


@dataclass(frozen=True)
class EncodeJob:
    """What to make of each file."""

    columns: Sequence[Column]
    settings: ParseSettings
    unit: str = "file"
    language: str | None = None
    as_table: bool = False

    def __post_init__(self) -> None:
        check_names(self.columns, [*Place._fields, VERSION_KEY])
        for column in self.columns:
            find_scheme(column.scheme)
        if self.language:
            functions = self.unit == "function"
            check_language(find_language(self.language), self.settings, functions=functions)

    def run(self, files: Iterable[InputFile], workers: int | None) -> Iterator[Encoded]:
        """Give the rows of all files in order, a few files at a time."""
        for are_trees, group in groupby(files, self._holds_trees):
            if are_trees:
                for file in group:
                    yield from self._of_trees(file)
                continue
            for chunk, result in map_files(self._of_sources, list(group), workers):
                if isinstance(result, CrashError):
                    result = self._rows([], [], [Skip.of(chunk[0].path, result)])
                yield from self._in_parts(result, sum(file.size for file in chunk))

    def _holds_trees(self, file: InputFile) -> bool:
        if file.path == STDIN:
            return self.language is None
        return not file.inner and file.path.lower().endswith((".jsonl", ".ndjson", ".jsonl.gz"))

    def _of_sources(self, files: list[InputFile]) -> Encoded | _Bulky:
        builders: list[Builder] = []  # one for each run of files in one language
        places, skips, latest = [], [], None
        for file in files:
            try:
                source, language = file.source(self.language, self.settings)
                if language is not latest:
                    builders.append(builder_for(latest := language, self.settings))
                if self.unit == "file":
                    builders[-1].add_source(source, "file")
                    last_line = source.data.rstrip().count(b"\n") + 1
                    places.append(Place(file.path, language.name, None, 1, last_line))
                else:
                    names, lines, errors = add_functions(builders[-1], source, language)
                    for name, (first, last) in zip(names, lines, strict=True):
                        places.append(Place(file.path, language.name, name, first, last))
                    skips += [Skip.of(file.path, error) for error in errors]
            except (PruferError, OSError) as error:
                skips.append(Skip.of(file.path, error))
        return self._rows([Forest.of(builder.trees()) for builder in builders], places, skips)

    def _of_trees(self, file: InputFile) -> Iterator[Encoded]:
        skips: list[Skip] = []
        found = trees_in(file, self.settings.encoding, skips.append, None)
        for chunk in chunked(found, lambda pair: len(pair[1]) + 20, _CHUNK_NODES):
            places, trees = map(list, zip(*chunk, strict=True))
            yield from self._in_parts(self._rows(trees, places, skips[:]))
            skips.clear()
        yield from self._in_parts(self._rows([], [], skips))

    def _rows(
        self, parts: Sequence[Nodes], places: list[Place], skips: list[Skip]
    ) -> Encoded | _Bulky:
        forest = Forest(parts)
        if any(column.is_quadratic for column in self.columns):
            lengths = context_lengths(forest)
            if lengths.sum() > _CHUNK_TOKENS:
                return _Bulky(forest, places, skips, lengths.tolist())
        return self._encoded(forest, places, skips)

    def _in_parts(self, rows: Encoded | _Bulky, size: int = 0) -> Iterator[Encoded]:
        if isinstance(rows, _Bulky):
            for part in chunked(range(len(rows.places)), rows.lengths.__getitem__, _CHUNK_TOKENS):
                yield self._encoded(rows.forest[part], [rows.places[i] for i in part], [])
            rows = self._encoded(Forest([]), [], rows.skips)
        yield rows._replace(size=size)

    def _encoded(self, forest: Forest, places: list[Place], skips: list[Skip]) -> Encoded:
        batches, kept, errors = encode_columns(forest, {}, self.columns)
        skips += [Skip.of(places[i].path, e, places[i].start_line) for i, e in errors.items()]
        places = [places[i] for i in kept]
        data = (places, batches) if self.as_table else json_lines(places, batches)
        return Encoded(data, len(places), skips, {place.path for place in places})


def decode_rows(
    file: InputFile, column: str, encoding: str | None, on_skip: OnSkip
) -> Iterator[bytes]:
    """Give the tree of each row's `lossless` tokens, with its place, as a line of JSON."""
    for place, tree in trees_in(file, encoding, on_skip, column):
        yield json_line(place._asdict() | tree.to_dict() | {VERSION_KEY: FORMAT_VERSION})


def trees_in(
    file: InputFile, encoding: str | None, on_skip: OnSkip, column: str | None
) -> Iterator[tuple[Place, Tree]]:
    """Read plain trees, or with `column` the trees that its tokens stand for."""
    first = True
    try:
        for line, row in read_rows(file, encoding, [*Place._fields, column] if column else None):
            if first and isinstance(row, FormatError) and file.path == STDIN and not column:
                raise FormatError(f"line {line}: {row}; for source code, pass --language")
            if first and isinstance(row, dict) and column and column not in row:
                raise FormatError(f"the rows have no {column!r} tokens; only lossless ones decode")
            first = False
            try:
                if isinstance(row, FormatError):
                    raise row
                check_row_version(row)
                if column and not isinstance(row.get(column), list):
                    raise FormatError(f"the row has no list under {column!r}")
                tree = decode(row[column]) if column else Tree.from_dict(row)
                yield Place(file.path, None, None, line, line).updated(row), tree
            except PruferError as error:
                on_skip(Skip.of(file.path, error, line))
    except (PruferError, OSError) as error:
        on_skip(Skip.of(file.path, error))
