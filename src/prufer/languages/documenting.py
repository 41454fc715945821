"""What a language's record says of doc comments, and of files that a dataset leaves out."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Docs:
    """How a language documents its functions."""

    convention: str = ""
    docstring_scopes: str = ""
