"""The input of a dataset, as one stream of items in order of path."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from prufer.adapters.settings import check_choice
from prufer.corpus.dataset import MANIFEST, SKIPPED
from prufer.corpus.examples import Example
from prufer.corpus.published import Importer, NoLanguageError, is_published, stem_of
from prufer.corpus.splits import SPLITS
from prufer.corpus.stated import stated_by_paths, suggestive_paths, unsettled
from prufer.errors import OptionError
from prufer.files import PathLike
from prufer.inputs.skips import PASSED_OVER, Skip, shown
from prufer.inputs.sources import STDIN, InputFile, find_files, source_endings

Paths = PathLike | Iterable[PathLike]


class Item(NamedTuple):
    """A source file, a published example, or something that is already known to be skipped."""

    content: InputFile | Example | Skip
    source: str = ""
    """The table that it comes from, or for a source file the path that the user gave."""
    split: str | None = None
    """The split that the user gave it, or else the one that its table states."""

    @property
    def size(self) -> int:
        """The bytes of code that it stands for."""
        if isinstance(self.content, InputFile):
            return self.content.size
        return len(self.content.code) if isinstance(self.content, Example) else 0


class _File(NamedTuple):
    file: InputFile
    source: str
    split: str | None


class Items:
    """The items of some sources. Each source comes with the split that the user gave it, if any."""

    def __init__(
        self,
        sources: Iterable[tuple[str | None, Paths]],
        importer: Importer,
        output: Path,
        gitignore: bool,
    ) -> None:
        self.passed_over: Counter[str] = Counter()
        self._importer, self._output = importer, f"{output.resolve()}{os.sep}"
        self._unreadable: list[Item] = []
        files: list[_File] = []
        for split, given in sources:
            if split is not None:
                check_choice("a split", split, SPLITS)
            for path in [given] if isinstance(given, str | os.PathLike) else given:
                files += [_File(*found, split) for found in self._find(path, gitignore)]
        # `DIR --test DIR/unseen.jsonl` must not read that file a second time as part of DIR.
        if taken := {_identity(file) for file, _, split in files if split}:
            files = [one for one in files if one.split or _identity(one.file) not in taken]
        self._published = {f.path.lower(): f for f, _, _ in files if is_published(f.path)}
        self._files = sorted(filter(self._is_input, files), key=lambda one: one.file.path)
        self.assigned = {source for _, source, split in self._files if split}
        """The sources to which the user gave a split."""
        self.size = sum(file.size for file, _, _ in self._files)

    def __iter__(self) -> Iterator[Item]:
        yield from self._unreadable
        tables = [one for one in self._files if is_published(one.file.path)]
        stated = stated_by_paths(stem_of(file.path) for file, _, _ in tables)
        doubtful = suggestive_paths(stem_of(file.path) for file, _, split in tables if not split)
        for file, source, split in self._files:
            if not is_published(file.path):
                yield Item(file, source, split)
                continue
            stem = stem_of(file.path)
            try:
                yield from self._rows(file, split, stated.get(stem), stem in doubtful)
            except NoLanguageError as error:
                if not file.inner or len(tables) == len(self._files):
                    raise
                yield Item(Skip.of(file.path, error))  # it lies among code, and may be any data

    def _rows(
        self, table: InputFile, given: str | None, stated: str | None, doubtful: bool
    ) -> Iterator[Item]:
        importer = replace(self._importer, resplit=True) if given else self._importer
        for row in importer.read(table, stated, self._published):
            if not isinstance(row, Example):
                yield Item(row)
            elif doubtful and not row.split and not importer.resplit:
                raise unsettled(f"the path of {table.path} suggests a split that other files lack")
            else:
                yield Item(row, table.path, given or row.split)

    def _find(self, path: PathLike, gitignore: bool) -> Iterator[tuple[InputFile, str]]:
        if path == STDIN:
            raise OptionError("a dataset is built from files, not from standard input")
        Path(path).stat()  # a mistyped source should stop the build before it starts
        is_source, label = source_endings(self._importer.language), shown(Path(path))
        for file in find_files(
            [path],
            lambda name: is_source(name) or is_published(name),
            self._on_skip,
            gitignore=gitignore,
        ):
            if not file.location.startswith(self._output):
                yield file, file.path if is_published(file.path) else label

    def _on_skip(self, skip: Skip) -> None:
        if skip.reason not in PASSED_OVER:
            self._unreadable.append(Item(skip))
        elif not f"{os.path.realpath(skip.path)}{os.sep}".startswith(self._output):
            self.passed_over[skip.reason] += 1

    def _is_input(self, one: _File) -> bool:
        """Say whether a file is to be read, and count it if not. A folder holds other data too."""
        file = one.file
        if not file.inner or not is_published(file.path):
            return True
        # A dataset that we built is read if it is the source, but not if it lies in one.
        built = Path(file.location).parent.parent
        if file.inner.count("/") > 1 and all((built / n).exists() for n in (MANIFEST, SKIPPED)):
            reason = "part of a built dataset"
        elif self._importer.accepts(file, self._published):
            return True
        else:
            reason = "data without code and summaries"
        self.passed_over[reason] += 1
        return False


def _identity(file: InputFile) -> tuple[str, object]:
    return os.path.realpath(file.location), file.member
