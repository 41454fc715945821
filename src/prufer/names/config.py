"""Reading the table ``[tool.prufer.names]`` of pyproject.toml."""

import tomllib
from pathlib import Path
from typing import Any

from prufer.errors import OptionError
from prufer.files import to_text
from prufer.names.rules import RULES

_EXPECTED = {
    "select": f"a list of rules from 1 to {len(RULES)}",
    "ignore": f"a list of rules from 1 to {len(RULES)}",
    "allow": "a list of names or patterns",
    "exclude": "a list of patterns as in .gitignore",
    "preambles": "a list of words",
    "baseline": "a path",
}


def _is_valid(key: str, value: Any) -> bool:
    if key == "baseline":
        return isinstance(value, str)
    if key in ("select", "ignore"):
        return isinstance(value, list) and all(type(v) is int and v in RULES for v in value)
    return isinstance(value, list) and all(isinstance(v, str) for v in value)


def _table(path: Path) -> Any:
    try:
        table: Any = tomllib.loads(to_text(path.read_bytes()))
    except (ValueError, RecursionError) as error:
        raise OptionError(f"{path}: this is not TOML: {error}") from None
    for key in ("tool", "prufer", "names"):
        table = table.get(key) if isinstance(table, dict) else None
    return table


def find_config() -> Path | None:
    """Give the nearest pyproject.toml that has the table, from the working folder upwards."""
    paths = (folder / "pyproject.toml" for folder in (Path.cwd(), *Path.cwd().parents))
    return next((path for path in paths if path.is_file() and _table(path) is not None), None)


def read_config(path: Path) -> dict[str, Any]:
    """Give a file's settings by name. Raises `OptionError` for one that is unknown or wrong."""
    table = _table(path)
    if not isinstance(table, dict):
        raise OptionError(f"{path} has no table [tool.prufer.names]")
    for key, value in table.items():
        if key not in _EXPECTED:
            raise OptionError(f"{path}: {key!r} is no setting; there are {', '.join(_EXPECTED)}")
        if not _is_valid(key, value):
            raise OptionError(f"{path}: {key} is {_EXPECTED[key]}, not {value!r}")
    return table
