"""The table ``[tool.prufer.names]`` of pyproject.toml."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from prufer.errors import OptionError
from prufer.files import to_text
from prufer.names.findings import RULES

_EXPECTED = {
    "select": "a list of rules from 1 to 4",
    "ignore": "a list of rules from 1 to 4",
    "allow": "a list of names or patterns",
    "exclude": "a list of patterns as in .gitignore",
    "baseline": "a path",
}


@dataclass(frozen=True)
class Config:
    """``exclude`` and ``baseline`` are relative to ``root``, the folder of pyproject.toml."""

    select: tuple[int, ...] = tuple(RULES)
    ignore: tuple[int, ...] = ()
    allow: tuple[str, ...] = ()
    exclude: GitIgnoreSpec | None = None
    baseline: str | None = None
    root: Path = Path()

    @property
    def baseline_path(self) -> Path | None:
        return self.root / self.baseline if self.baseline else None

    def excludes(self, path: str) -> bool:
        return bool(self.exclude and self.exclude.match_file(os.path.relpath(path, self.root)))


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


def _config(table: Any, path: Path) -> Config:
    if not isinstance(table, dict):
        raise OptionError(f"{path} has no table [tool.prufer.names]")
    values: dict[str, Any] = {}
    for key, value in table.items():
        if key not in _EXPECTED:
            raise OptionError(f"{path}: {key!r} is no setting; there are {', '.join(_EXPECTED)}")
        if not _is_valid(key, value):
            raise OptionError(f"{path}: {key} is {_EXPECTED[key]}, not {value!r}")
        values[key] = tuple(value) if isinstance(value, list) else value
    try:
        values["exclude"] = GitIgnoreSpec.from_lines(values.get("exclude", ()))
    except ValueError as error:
        raise OptionError(f"{path}: exclude: {error}") from None
    return Config(**values, root=path.parent)


def read_config(path: Path | None = None) -> Config:
    """Read a file, or else the nearest pyproject.toml with the table, from here upwards."""
    if path:
        return _config(_table(path), path)
    for folder in (Path.cwd(), *Path.cwd().parents):
        path = folder / "pyproject.toml"
        if path.is_file() and (table := _table(path)) is not None:
            return _config(table, path)
    return Config()
