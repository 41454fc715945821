"""Which files a repository ignores."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from prufer.files import read_text

Rules = tuple[tuple[str, GitIgnoreSpec], ...]
"""Folders with their .gitignore, the innermost first."""


def rules_in(folder: Path) -> Rules:
    """Give the rules of a folder's own .gitignore."""
    if not (path := folder / ".gitignore").is_file():
        return ()
    patterns: list[Any] = []
    for line in read_text(path).splitlines():
        with suppress(ValueError):  # git, too, lets a malformed pattern match nothing
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return ((folder.as_posix().rstrip("/") + "/", GitIgnoreSpec(patterns)),)


def rules_above(folder: Path) -> Rules:
    """Give the rules from higher up in a repository, unless they ignore the folder itself."""
    rules: Rules = ()
    for above in (folder, *folder.parents):
        rules += rules_in(above) if above != folder else ()
        if (above / ".git").exists():
            return () if ignores(rules, folder.as_posix() + "/") else rules
    return ()


def ignores(rules: Rules, path: str) -> bool:
    """Say whether git ignores an absolute path, which for a folder ends with a slash."""
    for folder, spec in rules:
        if (verdict := spec.check_file(path.removeprefix(folder)).include) is not None:
            return verdict
    return False
