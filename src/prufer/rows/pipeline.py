"""The one way from paths to forests and token rows, on workers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any, Generic, NamedTuple, TypeVar

from prufer.adapters.parsing import add_functions, check_language
from prufer.adapters.settings import ParseSettings, check_choice
from prufer.adapters.source import Source
from prufer.files import PathLike
from prufer.inputs.reading import Progress, map_files
from prufer.inputs.skips import OnSkip, Skip, skipping
from prufer.inputs.sources import STDIN, InputFile, find_files, source_endings
from prufer.languages import Language, LanguageLike, find_language
from prufer.rows.batch import Batch, Trees
from prufer.rows.columns import Column
from prufer.rows.formats import Place
from prufer.rows.plain import PLAIN_TREES, plain_trees
from prufer.schemes.context import context_lengths
from prufer.trees import Forest
from prufer.workers import chunked, worker_count

R = TypeVar("R")

Unit = Callable[[Batch, InputFile, Source, Language], Iterator[Place | Skip]]
"""Adds a file's trees to a batch. It gives each one's place, and a skip for what it leaves out."""

Finish = Callable[[list[Place], Mapping[str, Any]], R]
"""Turns places and their columns into the form that is wanted, in the worker."""

_CHUNK_NODES = 200_000
_CHUNK_TOKENS = 10_000_000


class Rows(NamedTuple, Generic[R]):
    """One or more token rows."""

    data: R
    paths: set[str]
    """The files that they come from."""


class _Found(NamedTuple):
    trees: Trees
    places: list[Place]


def _whole_file(
    batch: Batch, file: InputFile, source: Source, language: Language
) -> Iterator[Place | Skip]:
    batch.builder(language).add_source(source, "file")
    yield Place(file.path, language.name, None, 1, source.data.rstrip().count(b"\n") + 1)


def _each_function(
    batch: Batch, file: InputFile, source: Source, language: Language
) -> Iterator[Place | Skip]:
    names, lines, errors = add_functions(batch.builder(language), source, language)
    for name, (first, last) in zip(names, lines, strict=True):
        yield Place(file.path, language.name, name, first, last)
    yield from (Skip.of(file.path, error) for error in errors)


_UNITS: dict[str, Unit] = {"file": _whole_file, "function": _each_function}


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    """How files are found and parsed. The fields are the options of ``prufer encode``."""

    settings: ParseSettings = field(default_factory=ParseSettings)
    unit: str | Unit = "file"
    """``"file"`` or ``"function"``, with which plain trees are read too; or a `Unit`."""
    language: LanguageLike | None = None
    workers: int | None = None
    gitignore: bool = True

    def __post_init__(self) -> None:
        if not callable(self.unit):
            check_choice("unit", self.unit, list(_UNITS))
        if self.workers is not None:
            worker_count(self.workers)
        if self.language:
            record = find_language(self.language)
            check_language(record, self.settings, functions=self.unit != "file")

    def forests(
        self, paths: Iterable[PathLike], on_skip: OnSkip, progress: Progress | None = None
    ) -> Iterator[tuple[Forest, list[Place]]]:
        """Give the trees of all files in order, some at a time, with their places."""
        for trees, places in self._map(lambda found, _: found, (), paths, on_skip, progress):
            if places:
                yield trees.forest, places

    def rows(
        self,
        paths: Iterable[PathLike],
        columns: Sequence[Column],
        finish: Finish[R],
        on_skip: OnSkip,
        progress: Progress | None = None,
    ) -> Iterator[Rows[R]]:
        """Give the rows of all files in order, some at a time, as ``finish`` makes them."""
        task = partial(_rows_unless_bulky, columns, finish)
        for result in self._map(task, columns, paths, on_skip, progress):
            if isinstance(result, _Found):
                parts = (_rows(columns, finish, part, on_skip) for part in _in_parts(result))
                yield from (rows for rows in parts if rows.paths)
            elif result.paths:
                yield result

    def _map(
        self,
        task: Callable[[_Found, OnSkip], R],
        columns: Sequence[Column],
        paths: Iterable[PathLike],
        on_skip: OnSkip,
        progress: Progress | None,
    ) -> Iterator[R]:
        wanted = source_endings(self.language)
        files = list(find_files(paths, wanted, on_skip, gitignore=self.gitignore))
        before, total = 0, sum(file.size for file in files)
        here = bool(self.language and not find_language(self.language).can_be_pickled)

        def report(done: int, _: int) -> None:
            if progress:
                progress(before + done, total)

        for are_plain, run in groupby(files, self._holds_plain_trees):
            group = list(run)
            if are_plain:
                yield from (task(found, on_skip) for found in self._read(group, on_skip))
            else:
                work = partial(self._parse, task, columns)
                yield from map_files(work, group, self.workers, on_skip, report, here=here)
            before += sum(file.size for file in group)
            report(0, 0)

    def _holds_plain_trees(self, file: InputFile) -> bool:
        if callable(self.unit) or file.inner:
            return False
        name = file.path.lower()
        # With a language, these two are source code.
        if name == STDIN or name.endswith(".json"):
            return not self.language
        return name.endswith(PLAIN_TREES)

    def _read(self, files: list[InputFile], on_skip: OnSkip) -> Iterator[_Found]:
        pairs = (p for file in files for p in plain_trees(file, self.settings.encoding, on_skip))
        for chunk in chunked(pairs, lambda pair: len(pair[1]) + 20, _CHUNK_NODES):
            forest = Forest([tree for _, tree in chunk])
            yield _Found(Trees(forest, {}), [place for place, _ in chunk])

    def _parse(
        self,
        task: Callable[[_Found, OnSkip], R],
        columns: Sequence[Column],
        files: list[InputFile],
        on_skip: OnSkip,
    ) -> R:
        batch, places = Batch(self.settings, columns), []
        unit = self.unit if callable(self.unit) else _UNITS[self.unit]
        for file in files:
            with skipping(file.path, on_skip):
                for item in unit(batch, file, *file.source(self.language, self.settings)):
                    if isinstance(item, Skip):
                        on_skip(item)
                    else:
                        places.append(item)
        trees = batch.trees()
        del batch  # its builders hold as much memory as the trees do
        return task(_Found(trees, places), on_skip)


def _rows_unless_bulky(
    columns: Sequence[Column], finish: Finish[R], found: _Found, on_skip: OnSkip
) -> Rows[R] | _Found:
    """Hand back trees with too many tokens to hold, to be encoded as the output takes them."""
    quadratic = any(column.is_quadratic for column in columns)
    if quadratic and context_lengths(found.trees.forest).sum() > _CHUNK_TOKENS:
        return found
    return _rows(columns, finish, found, on_skip)


def _in_parts(found: _Found) -> Iterator[_Found]:
    lengths = context_lengths(found.trees.forest).tolist()
    for part in chunked(range(len(lengths)), lengths.__getitem__, _CHUNK_TOKENS):
        yield _Found(found.trees.take(part), [found.places[i] for i in part])


def _rows(columns: Sequence[Column], finish: Finish[R], found: _Found, on_skip: OnSkip) -> Rows[R]:
    encoded = found.trees.encode(columns)
    for i, error in encoded.errors.items():
        on_skip(Skip.of(found.places[i].path, error, found.places[i].start_line))
    places = [found.places[i] for i in encoded.kept]
    return Rows(finish(places, encoded.batches), {place.path for place in places})
