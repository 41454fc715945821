"""Packages whose names are imported on first use."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any


def on_first_use(package: str, **names_by_module: str) -> Callable[[str], Any]:
    """Make a package's ``__getattr__``, which imports a name or a submodule when it is first used.

    Each keyword is a module of the package, and its value lists that module's names.
    """

    def find(name: str) -> Any:
        for module, names in names_by_module.items():
            if name in names.split():
                value = getattr(import_module(f"{package}.{module}"), name)
                setattr(sys.modules[package], name, value)
                return value
        if name.isidentifier() and not name.startswith("_") and find_spec(f"{package}.{name}"):
            return import_module(f"{package}.{name}")
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
