"""The versions of the software that makes a dataset's tokens."""

import functools
import hashlib
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path

from prufer.languages import LANGUAGES


def installed_versions(languages: Iterable[str], parser: str) -> dict[str, str]:
    """Give the versions of prufer, of the parser and of the grammars of these languages."""
    grammars = (
        LANGUAGES[name].grammar.partition(":")[0] for name in languages if name in LANGUAGES
    )
    packages = {"prufer-trees", "tree-sitter", parser, *(g.replace("_", "-") for g in grammars)}
    return {name: version(name) for name in sorted(packages)} | {"prufer-source": _source_hash()}


def changes(recorded: Mapping[str, str], parser: str) -> str:
    """Say how the installed versions differ from recorded ones, or give "" if they do not."""
    installed = installed_versions(LANGUAGES, parser)
    found = [
        f"{name} {number} (now {installed[name]})"
        for name, number in recorded.items()
        if installed.get(name, number) != number
    ]
    return ", ".join(found) or ("" if "prufer-source" in recorded else "an earlier prufer")


@functools.cache
def _source_hash() -> str:
    """Tell apart installs from a clone, which share a version number between two releases."""
    root, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted(root.rglob("*.py"), key=Path.as_posix):
        if path.relative_to(root).parts[0] not in ("cli", "draw", "metrics", "models", "names"):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
