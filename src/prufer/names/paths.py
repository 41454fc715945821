"""Paths as settings, baselines and reports hold them, which is the same on every system."""

import os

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
