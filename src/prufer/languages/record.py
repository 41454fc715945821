"""What prufer needs to know of a language. The records themselves are in `languages`."""

import functools
import importlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, NamedTuple

import tree_sitter


class Wrapper(NamedTuple):
    """Text put around a source so that the grammar reads it. None of it shows in the tree."""

    prefix: bytes = b""
    suffix: bytes = b""
    when: re.Pattern[bytes] | None = None
    """A pattern that the source must match from its start, for this wrapper to be tried."""
    only_functions: bool = False
    """Whether to accept the wrapper only if the source is then nothing but functions."""


BARE = Wrapper()


@dataclass(frozen=True, eq=False, kw_only=True)
class Language:
    """One language's declarative record. Sets of kinds or tokens are strings, split at spaces."""

    name: str
    endings: str = ""
    grammar: Any
    """``module:function`` that gives the grammar, or the `tree_sitter.Language` itself."""
    root: str = "program"
    wrappers: tuple[Wrapper, ...] = (BARE,)
    """Tried in order, until one gives no syntax error."""

    comments: str = "comment"
    atoms: str = "identifier"
    """Kinds that are one leaf with their whole text, whatever the grammar puts below them."""
    strings: str = ""
    """Kinds that are one leaf unless they hold one of the `interpolations`."""
    interpolations: str = ""
    fragments: str = ""
    """The pieces of text in a string that has interpolations."""
    numbers: str = ""
    booleans: str = "true false"
    directives: str = ""
    """Leaves that run to the end of the line, and so take in a ``//`` comment."""

    punctuation: str = "( ) [ ] { } , ; . : \" ' `"
    """Tokens that are dropped unless `kept`, as is a keyword that its parent's kind spells out."""
    kept: Mapping[str, str] = field(default_factory=dict)
    """By parent, the tokens that alone tell two programs apart; ``*`` for all."""
    implied: Mapping[str, str] = field(default_factory=dict)
    """By parent, further tokens to drop."""
    renamed: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """A new kind by (parent or ``*``, kind), where the grammar's depends on a function's place."""
    promoted: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """A new kind for the parent, by (parent, child), to the same end."""

    functions: str = ""
    function_mark: bytes = b""
    """Text found in every node that holds a function, if there is such. It speeds the search."""
    lambdas: str = ""
    """Kinds that are functions only if they have a name, or one of the `binders` gives them one."""
    binders: str = ""
    heads: str = ""
    """Parents that are part of the function: they hold its decorators or template parameters."""
    leading: str = ""
    """Decorators that the grammar leaves before a function. They become its first children."""
    holders: str = ""
    """Statements around a function, above which its doc comment stands."""
    calls: str = ""
    name_fields: Mapping[str, str] = field(default_factory=dict)
    """By kind, the field or the child's index that leads to the name; ``name`` unless listed."""

    doc: str = ""
    """The convention of its doc comments."""
    docstring_scopes: str = ""

    @functools.cache  # noqa: B019 (records live for good anyway)
    def load(self) -> tree_sitter.Language:
        """Give the language's tree-sitter grammar."""
        if isinstance(self.grammar, tree_sitter.Language):
            return self.grammar
        module, function = self.grammar.split(":")
        return tree_sitter.Language(getattr(importlib.import_module(module), function)())

    @property
    def fields(self) -> str | None:
        """The tree-sitter query that finds the declarations of fields, if there is one."""
        query = files("prufer.adapters") / "fields" / f"{self.name}.scm"
        return query.read_text("utf-8") if query.is_file() else None
