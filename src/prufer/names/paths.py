"""Paths as settings, baselines and reports hold them, which is the same on every system."""

import io
import os
from collections.abc import Collection
from typing import Any

from prufer.errors import OptionError
from prufer.files import PathLike


def relative(path: PathLike, folder: PathLike) -> str:
    """Give a path as seen from a folder, with forward slashes.

    On Windows, a path on another drive has no relative form, and is given whole.

    >>> relative("project/src/Bin.java", "project/lint")
    '../src/Bin.java'
    """
    try:
        found = os.path.relpath(path, folder)
    except ValueError:
        found = os.path.abspath(path)  # noqa: PTH100 (`Path.absolute` would keep `..`)
    return found.replace(os.path.sep, "/")


class Exclusions:
    """The paths that some patterns would match in a .gitignore file.

    Raises `OptionError` for a pattern that can match nothing.

    >>> exclusions = Exclusions(["generated/", "*.h", "!api.h"])
    >>> [path in exclusions for path in ("src/generated/A.java", "src/a.h", "src/api.h")]
    [True, True, False]
    """

    def __init__(self, patterns: Collection[str]) -> None:
        self._patterns: list[Any] = []
        for text in patterns:
            # dulwich is slow to import, and most projects have no patterns.
            from dulwich.ignore import Pattern, read_ignore_patterns
            from dulwich.wildmatch import MalformedPattern

            for line in read_ignore_patterns(io.BytesIO(os.fsencode(text))):
                try:
                    self._patterns.insert(0, Pattern(line))
                except MalformedPattern as error:
                    raise OptionError(f"exclude: {text!r} is no pattern: {error}") from None
                if not line.strip(b"!/"):
                    raise OptionError(f"exclude: the pattern {text!r} is empty")

    def __contains__(self, path: str) -> bool:
        """As in git, the last pattern that matches decides, and a folder decides for its files."""
        parts = os.fsencode(path).split(b"/")
        for depth in range(1, len(parts) + 1):
            place, is_folder = b"/".join(parts[:depth]), depth < len(parts)
            matching = (p.is_exclude for p in self._patterns if p.matches(place, is_folder))
            if next(matching, False):
                return True
        return False
