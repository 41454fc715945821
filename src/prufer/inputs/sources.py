"""Finding the files in folders and zip archives, and reading them."""

import functools
import lzma
import os
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeVar

from prufer.adapters.parsing import check_language, language_by_content
from prufer.adapters.settings import ParseSettings
from prufer.adapters.source import Source, check_size
from prufer.errors import FormatError, PruferError
from prufer.files import PathLike
from prufer.inputs.gitignore import Rules, ignores, rules_above, rules_in
from prufer.inputs.skips import IGNORED, LINK, OTHER_TYPE, OnSkip, Skip
from prufer.languages import PROJECT_MARKS, Language, endings_of, find_language, language_of
from prufer.workers import SMALL_JOB, CrashError, chunked, run, run_here, worker_count

R = TypeVar("R")

STDIN = "-"
CHUNK_BYTES = 1_000_000
_FILE_COST = 1000  # opening a file takes as long as parsing this many bytes
_ARCHIVES = (".zip", ".jar")
# What zipfile and gzip raise for damaged, encrypted or unsupported data, beside OSError.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, UnicodeError)


class UnknownLanguageError(PruferError):
    """A file whose ending stands for no language."""

    reason = "unknown language"


@dataclass(frozen=True, slots=True)
class InputFile:
    """A file on disk, a member of an archive, or standard input."""

    path: str
    """As rows and messages show it."""
    location: str
    """The absolute path of the file or its archive, which is right in any worker."""
    size: int
    inner: str = ""
    """The path below the folder or archive that the user named; empty if they named this file."""
    project: str = ""
    member: int | None = None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the file. Damage that shows while it is unpacked raises `FormatError`."""
        try:
            if self.location == STDIN:
                yield sys.stdin.buffer
            elif self.member is None:
                with Path(self.location).open("rb") as stream:
                    yield stream
            else:
                archive = _archive(
                    self.location, Path(self.location).stat().st_mtime_ns, os.getpid()
                )
                with archive.open(archive.infolist()[self.member]) as stream:
                    yield stream
        except _DAMAGE as error:
            raise FormatError(f"it cannot be unpacked: {error}") from None

    def read(self, max_bytes: int) -> bytes:
        """Give the bytes, refusing more than `max_bytes` whatever size the file claims."""
        check_size(self.size, max_bytes)
        with self.open() as stream:
            data = stream.read(self.size + 1)
            if len(data) > self.size:  # a pipe, or a file that grew
                data += stream.read(max_bytes + 1 - len(data))
        check_size(len(data), max_bytes)
        return data

    def source(
        self, language: str | None, settings: ParseSettings, data: bytes | None = None
    ) -> tuple[Source, Language]:
        """Give the text, and the language that is named or else that the ending stands for."""
        record = find_language(language) if language else language_of(self.path)
        if record is None:
            raise UnknownLanguageError("its ending names no language; pass --language")
        check_language(record, settings)
        source = Source(self.read(settings.max_bytes) if data is None else data, settings)
        if not language or self.inner:
            record = language_by_content(self.path, source, record, settings)
        return source, record


@functools.lru_cache(maxsize=4)
def _archive(location: str, modified: int, process: int) -> zipfile.ZipFile:
    """Keep archives open, since listing a large one takes as long as parsing dozens of files."""
    return zipfile.ZipFile(location)


def source_endings(language: str | None) -> Callable[[str], bool]:
    """Give a test for the file names of one language, or of any."""
    if language is None:
        return lambda name: language_of(name) is not None
    endings = endings_of(find_language(language))
    return lambda name: name.lower().endswith(endings)


def find_files(
    paths: Iterable[PathLike],
    wanted: Callable[[str], bool],
    on_skip: OnSkip,
    *,
    gitignore: bool = True,
) -> Iterator[InputFile]:
    """Give each file that is named, and the `wanted` ones in folders and archives, in order.

    Symbolic links inside a folder are not followed: they can loop, or lead to private files.
    """
    for given in [os.fspath(path) for path in paths]:
        path = Path(given)
        try:
            if given != STDIN and path.is_dir():
                yield from _in_folder(path, wanted, on_skip, gitignore)
            elif path.suffix.lower() in _ARCHIVES:
                yield from _in_archive(path, wanted, on_skip)
            else:
                yield named_file(given)
        except (OSError, FormatError) as error:
            on_skip(Skip.of(shown(given), error))


def named_file(given: str) -> InputFile:
    """Give a file that the user named, or for ``-`` standard input."""
    if given == STDIN:
        return InputFile(STDIN, STDIN, 0)
    path = Path(given)
    project = shown(path.parent.as_posix())
    return InputFile(shown(given), str(path.absolute()), path.stat().st_size, "", project)


def map_files(
    task: Callable[[list[InputFile]], R], files: list[InputFile], workers: int | None
) -> Iterator[tuple[list[InputFile], R | CrashError]]:
    """Run a task over chunks of files, in order: in a pool, or in this process if they are few."""
    size = sum(file.size for file in files)
    chunks = chunked(files, lambda file: file.size + _FILE_COST, CHUNK_BYTES)
    # Standard input and named pipes, which claim no size, are open in this process alone.
    if size <= SMALL_JOB or any(not file.size and not file.inner for file in files):
        return run_here(task, chunks)
    return run(task, chunks, worker_count(workers))


def _in_archive(path: Path, wanted: Callable[[str], bool], on_skip: OnSkip) -> Iterator[InputFile]:
    location, label = str(path.absolute()), shown(path.as_posix())
    try:
        members = _archive(location, path.stat().st_mtime_ns, os.getpid()).infolist()
    except _DAMAGE as error:
        raise FormatError(f"it cannot be unpacked: {error}") from None
    marked = any(member.filename.partition("/")[0] in PROJECT_MARKS for member in members)
    for i, member in sorted(enumerate(members), key=lambda pair: pair[1].filename):
        inner = member.filename.replace("\\", "/")  # only ever shown, so `../` does no harm
        if inner.endswith("/"):
            continue
        if not wanted(inner) or inner.startswith("__MACOSX/"):
            on_skip(Skip(f"{label}/{inner}", None, OTHER_TYPE))
            continue
        project = label if marked or "/" not in inner else f"{label}/{inner.partition('/')[0]}"
        yield InputFile(f"{label}/{inner}", location, member.file_size, inner, project, i)


def _in_folder(
    root: Path, wanted: Callable[[str], bool], on_skip: OnSkip, gitignore: bool
) -> Iterator[InputFile]:
    absolute = root.resolve()
    prefix = "" if root == Path() else shown(root.as_posix()).rstrip("/") + "/"
    # Each item is a file, or a folder with the rules that hold in it and its project, if known.
    stack: list[InputFile | tuple[str, Rules, str]] = [
        ("", rules_above(absolute) if gitignore else (), "")
    ]
    while stack:
        if isinstance(item := stack.pop(), InputFile):
            yield item
            continue
        below, rules, project = item
        try:
            entries = sorted(os.scandir(absolute / below), key=lambda entry: entry.name)
            if gitignore and any(entry.name == ".gitignore" for entry in entries):
                rules = (*rules_in(absolute / below), *rules)
        except (OSError, PruferError) as error:
            on_skip(Skip.of(prefix + shown(below).rstrip("/") if below else str(root), error))
            continue
        if not project and any(entry.name in PROJECT_MARKS for entry in entries):
            project = (prefix + shown(below)).rstrip("/") or "."
        found: list[InputFile | tuple[str, Rules, str]] = []
        for entry in entries:
            inner, folder = below + entry.name, entry.is_dir(follow_symlinks=False)
            label = prefix + shown(inner)
            if entry.name == ".git":
                continue
            if rules and ignores(rules, Path(entry.path).as_posix() + "/" * folder):
                on_skip(Skip(label, None, IGNORED))
            elif folder:
                found.append((inner + "/", rules, project))
            elif entry.is_symlink():
                on_skip(Skip(label, None, LINK))
            elif not entry.is_file() or not wanted(entry.name):
                on_skip(Skip(label, None, OTHER_TYPE))
            else:
                top = (prefix + shown(below.partition("/")[0])).rstrip("/") or "."
                size = entry.stat().st_size
                found.append(InputFile(label, entry.path, size, shown(inner), project or top))
        stack += reversed(found)


def shown(path: str) -> str:
    """Spell out the bytes of a file name that are not UTF-8, which JSON and Arrow cannot hold."""
    return os.fsencode(path).decode(errors="backslashreplace")
