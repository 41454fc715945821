"""Reading what prufer stored earlier, which may since have been damaged or edited."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from prufer.errors import FormatError
from prufer.files.writing import PathLike


def read_json(path: Path) -> Any:
    """Read a JSON file in any of the encodings that JSON allows."""
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise FormatError(f"{path}: this is not JSON: {error}") from None


def check_version(data: Any, name: str, newest: int, place: PathLike) -> None:
    """Check that stored data states the format ``name``, in a version that this release reads."""
    if not isinstance(data, dict) or data.get("format") != name:
        raise FormatError(f"{place}: this is not a {name} file")
    if (version := data.get("format_version")) not in range(1, newest + 1):
        raise FormatError(
            f"{place}: the format version is {version!r}, and this release reads up to {newest}"
        )


@contextmanager
def unpacking(place: PathLike) -> Iterator[None]:
    """Raise `FormatError` if the block finds a part of stored data missing or of a wrong type."""
    try:
        yield
    except KeyError as error:
        raise FormatError(f"{place} is damaged: {error} is missing") from None
    except (TypeError, ValueError, AttributeError) as error:
        raise FormatError(f"{place} is damaged: {error}") from None
