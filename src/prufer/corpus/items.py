"""The input of a dataset, as one stream of items in order of path."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from prufer.adapters.settings import check_choice
from prufer.corpus.examples import Example
from prufer.corpus.published import Importer, is_published
from prufer.corpus.splits import SPLITS
from prufer.errors import OptionError
from prufer.files import PathLike
from prufer.inputs.skips import OTHER_TYPE, PASSED_OVER, Skip
from prufer.inputs.sources import STDIN, InputFile, find_files, source_endings

Paths = PathLike | Iterable[PathLike]
Item = tuple[InputFile | Example | Skip, str | None]
"""A source file, a published example or a skip, with the split that the user gave it."""


class Inputs:
    """The files that the sources hold."""

    def __init__(
        self,
        sources: Iterable[tuple[str | None, Paths]],
        importer: Importer,
        output: Path,
        gitignore: bool,
    ) -> None:
        self.importer = importer
        self.passed_over: Counter[str] = Counter()
        self._lost: list[Item] = []
        self._files: list[tuple[InputFile, str | None]] = []
        is_source, inside_output = source_endings(importer.language), f"{output.resolve()}{os.sep}"

        def on_skip(skip: Skip) -> None:
            if skip.reason not in PASSED_OVER:
                self._lost.append((skip, None))
            elif not f"{Path(skip.path).absolute()}{os.sep}".startswith(inside_output):
                self.passed_over[skip.reason] += 1

        for split, given in sources:
            if split is not None:
                check_choice("a split", split, SPLITS)
            paths = [given] if isinstance(given, str | os.PathLike) else list(given)
            for path in paths:
                if path == STDIN:
                    raise OptionError("a dataset is built from files, not from standard input")
                Path(path).stat()  # a mistyped source should stop the build before it starts
            found = find_files(
                paths,
                lambda name: is_source(name) or is_published(name),
                on_skip,
                gitignore=gitignore,
            )
            self._files += [(f, split) for f in found if not f.location.startswith(inside_output)]
        self._files.sort(key=lambda pair: pair[0].path)
        self.size = sum(file.size for file, _ in self._files)

    def __iter__(self) -> Iterator[Item]:
        yield from self._lost
        published = {file.path.lower(): file for file, _ in self._files if is_published(file.path)}
        for file, split in self._files:
            if not is_published(file.path):
                yield file, split
            elif not file.inner or self.importer.accepts(file, published):
                yield from ((item, split) for item in self.importer.read(file, published))
            else:
                self.passed_over[OTHER_TYPE] += 1


def size_of(item: Item) -> int:
    """Give the bytes that an item stands for."""
    if isinstance(item[0], InputFile):
        return item[0].size
    return len(item[0].code) if isinstance(item[0], Example) else 0
