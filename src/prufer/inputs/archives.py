"""The members of zip and tar archives, each of which can be opened alone and in any process."""

import functools
import gzip
import io
import lzma
import mmap
import os
import shutil
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, NamedTuple

from prufer.errors import FormatError
from prufer.inputs.skips import LINK, OTHER_TYPE

_ZIPS = (".zip", ".jar")
ARCHIVES = (*_ZIPS, ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
"""The endings of the archives that are read."""

# What the libraries raise for damaged, encrypted or unsupported data.
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, lzma.LZMAError),
    *(EOFError, RuntimeError, UnicodeError),
)


@dataclass(frozen=True, slots=True)
class _InZip:
    location: str
    index: int

    def open(self) -> IO[bytes]:
        archive = _open_zip(self.location)
        return archive.open(archive.infolist()[self.index])


@dataclass(frozen=True, slots=True)
class _Repacked:
    """A tar's member, compressed on its own. It takes its bytes along when it goes to a worker."""

    store: mmap.mmap | bytes = field(repr=False)
    start: int
    end: int

    def open(self) -> Any:
        return gzip.open(io.BytesIO(self.store[self.start : self.end]))

    def __reduce__(self) -> tuple[Any, ...]:
        return _Repacked, (self.store[self.start : self.end], 0, self.end - self.start)


Contents = _InZip | _Repacked


class Member(NamedTuple):
    """A file in an archive. Its name is only ever shown, so a ``../`` in it does no harm."""

    name: str
    size: int
    contents: Contents | str
    """What opens it, or why it is passed over."""


@contextmanager
def undamaged() -> Iterator[None]:
    """Raise `FormatError` for damage that shows while the block unpacks something."""
    try:
        yield
    except _DAMAGE as error:
        raise FormatError(f"it cannot be unpacked: {error}") from None


def members_of(path: Path, wanted: Callable[[str], bool]) -> list[Member]:
    """Give an archive's files in order of name. Only the ``wanted`` ones can be opened."""

    def reason(name: str, link: bool) -> str | None:
        # macOS adds a file of attributes for each real one, under the same ending.
        attributes = name.startswith("__MACOSX/") or name.rpartition("/")[2].startswith("._")
        return LINK if link else OTHER_TYPE if attributes or not wanted(name) else None

    with undamaged():
        read = _zip_members if path.name.lower().endswith(_ZIPS) else _tar_members
        return sorted(read(str(path.absolute()), reason), key=lambda member: member.name)


def _zip_members(location: str, reason: Callable[[str, bool], str | None]) -> Iterator[Member]:
    for i, info in enumerate(_open_zip(location).infolist()):
        if not (name := info.filename.replace("\\", "/")).endswith("/"):
            link = stat.S_ISLNK(info.external_attr >> 16)
            yield Member(name, info.file_size, reason(name, link) or _InZip(location, i))


def _open_zip(location: str) -> zipfile.ZipFile:
    return _kept_open(location, Path(location).stat().st_mtime_ns, os.getpid())


@functools.lru_cache(maxsize=4)
def _kept_open(location: str, modified: int, process: int) -> zipfile.ZipFile:
    """Keep archives open, since listing a large one takes as long as parsing dozens of files."""
    return zipfile.ZipFile(location)


def _tar_members(location: str, reason: Callable[[str, bool], str | None]) -> Iterator[Member]:
    """Read a tar once, and keep its wanted members in a temporary file that has no name.

    A compressed tar can only be read from its start, so opening each member there would take
    quadratic time.
    """
    kept = []
    with tarfile.open(location) as archive, tempfile.TemporaryFile() as spool:
        for info in archive:
            name = info.name.removeprefix("./")
            if info.isdir():
                continue
            # A sparse file can claim any size, and is never source code.
            odd = OTHER_TYPE if not info.isreg() or info.issparse() else None
            if why := reason(name, info.issym() or info.islnk()) or odd:
                yield Member(name, 0, why)
                continue
            start, contents = spool.tell(), archive.extractfile(info)
            assert contents
            with gzip.GzipFile("", "wb", 1, spool) as packed:
                shutil.copyfileobj(contents, packed)
            kept.append((name, info.size, start, spool.tell()))
        _check_end(archive)
        spool.flush()
        store = mmap.mmap(spool.fileno(), 0, access=mmap.ACCESS_READ) if kept else b""
    yield from (Member(name, size, _Repacked(store, start, end)) for name, size, start, end in kept)


def _check_end(archive: tarfile.TarFile) -> None:
    """tarfile takes a damaged header for the end, and never reads as far as gzip's checksum."""
    stream: Any = archive.fileobj
    whole = stream.tell() == archive.offset + tarfile.BLOCKSIZE
    while whole and (block := stream.read(1 << 20)):
        whole = not block.strip(b"\0")
    if not whole:
        raise tarfile.ReadError("it is damaged or cut short")
