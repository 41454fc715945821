"""What prufer needs to know of a language. Each language's folder holds its record."""

import functools
import importlib
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import tree_sitter

from prufer.languages.documenting import Docs
from prufer.languages.habits import Habits
from prufer.languages.mending import Mends


class Wrapper(NamedTuple):
    """Text put around a source so that the grammar reads it. None of it shows in the tree."""

    prefix: bytes = b""
    suffix: bytes = b""
    when: re.Pattern[bytes] | None = None
    """A pattern that the source must match from its start, for this wrapper to be tried."""
    only_functions: bool = False
    """Whether to accept the wrapper only if the source is then nothing but functions."""


BARE = Wrapper()


def in_class(unless: bytes, only_functions: bool = False) -> Wrapper:
    """Wrap members in a class, unless a line starts with what no class can hold."""
    when = re.compile(rb"(?!(?s:.*?)^(?:%b))" % unless, re.MULTILINE)
    return Wrapper(b"class W {", b"\n}", when, only_functions)


def each(parents: str, tokens: str) -> dict[str, str]:
    """Give each of several kinds the same entry."""
    return dict.fromkeys(parents.split(), tokens)


class Claim(NamedTuple):
    """A language's claim to some of the files whose ending stands for another language."""

    ending: str
    holds: Callable[[str, Callable[[str], bool]], bool]
    """Takes a file's text, and a test of whether it parses as a language of a given name."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Language:
    """One language's declarative record. Sets of kinds or tokens are strings, split at spaces."""

    name: str
    aliases: str = ""
    family: str = ""
    """A name shared by languages in which the same function can be written, such as C and C++."""
    endings: str = ""
    claim: Claim | None = None
    project_marks: str = ""
    """The names of build files, which mark the top folder of a project."""
    grammar: Any
    """A `tree_sitter.Language`, a function that gives one, or ``module:function`` of its wheel."""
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

    check: Callable[[bytes], None] | None = None
    """Raises `LimitError` for a source that would crash the grammar."""
    docs: Docs = field(default_factory=Docs)
    mends: Mends = field(default_factory=Mends)
    habits: Habits = field(default_factory=Habits)

    # Tables are cached for each record, and this makes a worker's copies of one record equal.
    _identity: bytes = field(default_factory=lambda: os.urandom(16), init=False, repr=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Language) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def can_be_pickled(self) -> bool:
        """Whether the record can go to another process, which a loaded grammar cannot."""
        return not isinstance(self.grammar, tree_sitter.Language)

    @functools.cache  # noqa: B019 (records live for good anyway)
    def load(self) -> tree_sitter.Language:
        """Give the language's tree-sitter grammar."""
        if isinstance(self.grammar, tree_sitter.Language):
            return self.grammar
        if callable(self.grammar):
            loaded: tree_sitter.Language = self.grammar()
            return loaded
        module, function = self.grammar.split(":")
        return tree_sitter.Language(getattr(importlib.import_module(module), function)())

    @property
    def doc(self) -> str:
        """The convention of its doc comments."""
        return self.docs.convention

    @property
    def fields(self) -> str | None:
        """The tree-sitter query that finds the declarations of fields, if there is one."""
        return self.habits.query
