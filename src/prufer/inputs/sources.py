"""Finding the files in folders and archives, and reading them."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from prufer.adapters.parsing import check_language, language_by_content
from prufer.adapters.settings import ParseSettings
from prufer.adapters.source import Source, check_size
from prufer.errors import PruferError
from prufer.files import PathLike
from prufer.inputs.archives import ARCHIVES, Contents, members_of, undamaged
from prufer.inputs.gitignore import Rules
from prufer.inputs.skips import IGNORED, LINK, NOTEBOOK, OTHER_TYPE, OnSkip, Skip, shown, skipping
from prufer.languages import (
    PROJECT_MARKS,
    Language,
    LanguageLike,
    endings_of,
    find_language,
    language_of,
)

STDIN = "-"
_UNREAD = {
    ending: what
    for endings, what in {
        ".ipynb": "a Jupyter notebook; `jupyter nbconvert --to script` gives its code",
        ".rmd .qmd": "a notebook; take its code out first",
        ".xlsx .xlsm .xls .ods": "a spreadsheet; save it as CSV",
        ".pkl .pickle .pt .npy .npz .h5 .hdf5": "binary data; save it as Parquet",
        ".arrow .feather .avro .orc .db .sqlite .sqlite3": "stored data; save it as Parquet",
        ".7z .rar .gz .bz2 .xz .zst .whl": "packed in a way other than zip or tar; unpack it",
        ".pdf .doc .docx .odt .rtf .pptx .png .jpg .jpeg .gif": "a document or a picture",
        ".class .pyc .o .so .dll .exe .wasm": "compiled code",
    }.items()
    for ending in endings.split()
}
_TABLES = (".csv", ".tsv", ".parquet", ".jsonl", ".ndjson")


class UnreadFormatError(PruferError):
    """A file in a known format that is not read."""

    reason = "format that is not read"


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
    member: Contents | None = None
    is_stream: bool = False
    """Whether it is standard input or a pipe, which only this process can read."""

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the file. Damage that shows while it is unpacked raises `FormatError`."""
        with undamaged():
            if self.location == STDIN:
                yield sys.stdin.buffer
                return
            with self.member.open() if self.member else Path(self.location).open("rb") as stream:
                yield stream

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
        self, language: LanguageLike | None, settings: ParseSettings, data: bytes | None = None
    ) -> tuple[Source, Language]:
        """Give the text, and the language that is named or else that the ending stands for."""
        refuse_unread_format(self.path)
        record = find_language(language) if language else language_of(self.path)
        if record is None and self.path.lower().endswith(_TABLES):
            raise UnreadFormatError("this is a table, not source code; `prufer dataset` reads it")
        if record is None:
            raise UnknownLanguageError("its ending names no language; pass --language")
        check_language(record, settings)
        source = Source(self.read(settings.max_bytes) if data is None else data, settings)
        if not language or self.inner:
            record = language_by_content(self.path, source, record, settings)
        return source, record


def refuse_unread_format(path: str) -> None:
    """Raise an error that names a file's format, if its ending is that of one that is not read."""
    if what := _UNREAD.get(path[path.rfind(".") :].lower()):
        raise UnreadFormatError(f"this format is not read: it is {what}")


def source_endings(language: LanguageLike | None) -> Callable[[str], bool]:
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
    """Give the files in ``paths``, and the ``wanted`` ones in its folders and archives, in order.

    Symbolic links inside a folder are not followed: they can loop, or lead to private files.
    """
    for given in [os.fspath(path) for path in paths]:
        path = Path(given)
        with skipping(shown(given), on_skip):
            if given != STDIN and path.is_dir():
                yield from _in_folder(path, wanted, on_skip, gitignore)
            elif path.name.lower().endswith(ARCHIVES):
                yield from _in_archive(path, wanted, on_skip)
            else:
                yield named_file(given)


def named_file(given: str) -> InputFile:
    """Give a file that the user named, or for ``-`` standard input."""
    if given == STDIN:
        return InputFile(STDIN, STDIN, 0, is_stream=True)
    path = Path(given)
    status, location = path.stat(), str(path.absolute())
    is_stream = not stat.S_ISREG(status.st_mode) or location.startswith(("/dev/fd/", "/dev/stdin"))
    project = shown(path.parent)
    return InputFile(shown(given), location, status.st_size, project=project, is_stream=is_stream)


def _in_archive(path: Path, wanted: Callable[[str], bool], on_skip: OnSkip) -> Iterator[InputFile]:
    location, label, members = str(path.absolute()), shown(path), members_of(path, wanted)
    marked = any(member.name.partition("/")[0] in PROJECT_MARKS for member in members)
    for name, size, contents in members:
        inner = shown(name)
        if isinstance(contents, str):
            on_skip(_passed_over(f"{label}/{inner}", contents))
            continue
        project = label if marked or "/" not in inner else f"{label}/{inner.partition('/')[0]}"
        yield InputFile(f"{label}/{inner}", location, size, inner, project, contents)


def _in_folder(
    root: Path, wanted: Callable[[str], bool], on_skip: OnSkip, gitignore: bool
) -> Iterator[InputFile]:
    absolute = root.resolve()
    prefix = "" if root == Path() else shown(root).rstrip("/") + "/"
    # Each item is a file, or a folder with the rules that it inherits and its project, if known.
    stack: list[InputFile | tuple[str, Rules | None, str]] = [
        ("", Rules.leading_to(absolute, on_skip) if gitignore else None, "")
    ]
    while stack:
        if isinstance(item := stack.pop(), InputFile):
            yield item
            continue
        below, rules, project = item
        folder_label, entries = (prefix + shown(below)).rstrip("/") or ".", []
        with skipping(folder_label, on_skip):
            entries = sorted(os.scandir(absolute / below), key=lambda entry: entry.name)
        names = {entry.name for entry in entries}
        if rules and names & {".git", ".gitignore"}:
            rules = rules.with_own(absolute / below)
        if not project and names & PROJECT_MARKS:
            project = folder_label
        top = (prefix + shown(below.partition("/")[0])).rstrip("/") or "."
        found: list[InputFile | tuple[str, Rules | None, str]] = []
        for entry in entries:
            inner, is_folder = below + entry.name, entry.is_dir(follow_symlinks=False)
            label = prefix + shown(inner)
            if entry.name == ".git":
                continue
            if rules and rules.ignores(entry.name, is_folder=is_folder):
                on_skip(Skip(label, None, IGNORED))
            # A junction is a link on Windows, which Python tells from a folder since 3.12.
            elif entry.is_symlink() or getattr(entry, "is_junction", lambda: False)():
                on_skip(Skip(label, None, LINK))
            elif is_folder:
                found.append((inner + "/", rules and rules.below(entry.name), project))
            elif not entry.is_file() or not wanted(entry.name):
                on_skip(_passed_over(label, OTHER_TYPE))
            else:
                with skipping(label, on_skip):
                    size = entry.stat().st_size
                    found.append(InputFile(label, entry.path, size, shown(inner), project or top))
        stack += reversed(found)


def _passed_over(path: str, reason: str) -> Skip:
    """Notebooks are counted apart, since they hold code that the user may expect to be read."""
    return Skip(path, None, NOTEBOOK if path.lower().endswith(".ipynb") else reason)
