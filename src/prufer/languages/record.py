"""What prufer needs to know of a language. Each language's folder holds its record."""

import functools
import importlib
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import tree_sitter
from tree_sitter import Node

from prufer.languages.patterns import pattern

if TYPE_CHECKING:
    from prufer.languages.documenting import Docs
    from prufer.languages.habits import Habits
    from prufer.languages.mending import Mends

TextOf = Callable[[Node], str]
"""Gives a node's text as the user wrote it. `Node.text` may be a mended one."""
NameOf = Callable[[Node, Node | None, TextOf], str | None]
FindSpans = Callable[[Node, TextOf], list[list[tuple[int, int]]]]
_Entry = TypeVar("_Entry")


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
    """Make a wrapper that puts a source in a class, unless one of its lines starts as `unless`."""
    when = pattern(rb"(?!(?s:.*?)^(?:%b))" % unless, re.MULTILINE)
    return Wrapper(b"class W {", b"\n}", when, only_functions)


def each(kinds: str, entry: _Entry) -> dict[str, _Entry]:
    """Give each of several kinds the same entry.

    >>> each("tuple_type tuple_pattern", ",")
    {'tuple_type': ',', 'tuple_pattern': ','}
    """
    return dict.fromkeys(kinds.split(), entry)


class Claim(NamedTuple):
    """A language's claim to some of the files whose ending stands for another language."""

    endings: str
    holds: Callable[[str, Callable[[str], bool]], bool]
    """Takes a file's text, and a test of whether it parses as a language of a given name."""


class Binding(NamedTuple):
    """How a function that is a value gets a name, as in ``const stoke = () => 1``."""

    binder: Node
    """The declaration, assignment or entry that holds both the name and the function."""
    name: Node | str


def _imported(place: str) -> Any:
    module, name = place.split(":")
    return getattr(importlib.import_module(module), name)


class _InFolder:
    """A field that is imported from the record's folder on first use, unless it is given.

    Every command imports all records, but few need more than one language's docs or mends.
    """

    def __init__(self, place: str, default: str) -> None:
        self.place, self.default = place, default

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, record: "Language | None", owner: type) -> Any:
        if record is None:
            return self
        folder = record.folder
        value = _imported(f"{folder}.{self.place}") if folder else _imported(self.default)()
        vars(record)[self.name] = value
        return value


def _in_folder(place: str, default: str) -> Any:
    return _InFolder(place, f"prufer.languages.{default}")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Language:
    """All that prufer knows of one language.

    A record can be passed wherever a language's name can. Only `name` and `grammar` are required.
    A *kind* is the type of a node in the grammar, and a set of kinds or tokens is one string that
    is split at spaces. `dataclasses.replace` makes a variant of a built-in record:

    >>> from dataclasses import replace
    >>> import prufer
    >>> from prufer.languages import LANGUAGES
    >>> with_classes = replace(LANGUAGES["python"], functions="class_definition", function_mark=b"")
    >>> prufer.parse_functions("class Kiln: pass", with_classes).names
    ['Kiln']
    """

    name: str
    aliases: str = ""
    family: str = ""
    """A name shared by languages in which the same function can be written, such as C and C++."""
    endings: str = ""
    claim: Claim | None = None
    project_marks: str = ""
    """The names of build files, which mark the top folder of a project."""
    datasets: str = ""
    """The published datasets that hold this language alone, and whose files do not say so."""
    grammar: Any
    """A `tree_sitter.Language`, a function that gives one, or ``module:function`` of its wheel."""
    root: str = "program"
    """The kind of a whole file's root."""
    wrappers: tuple[Wrapper, ...] = (BARE,)
    """They are tried in order, until one gives no syntax error."""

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
    """Their kinds or, if the grammar reads them as plain names, their words."""
    directives: str = ""
    """Leaves that run to the end of the line, and so take in a ``//`` comment."""

    punctuation: str = "( ) [ ] { } , ; . : \" ' `"
    """Tokens that are dropped unless `kept`. So is a keyword that is in its parent's kind."""
    kept: Mapping[str, str] = field(default_factory=dict)
    """By parent, the tokens that alone tell two programs apart; ``*`` for all."""
    lone: Mapping[str, str] = field(default_factory=dict)
    """By parent, separators that are kept where they separate nothing, as the comma in ``(x,)``."""
    implied: Mapping[str, str] = field(default_factory=dict)
    """By parent, further tokens to drop."""
    renamed: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """A new kind by (parent or ``*``, kind), so that a function's tree is the same in any place."""
    promoted: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """A new kind for the parent, by (parent, child), for the same purpose."""

    functions: str = ""
    """The kinds of functions, methods and constructors."""
    function_mark: bytes = b""
    """Text found in every node that holds a function, if there is such. It speeds the search."""
    unmarked: str = ""
    """Kinds that may lack that text although they have functions as children."""
    name_of: Mapping[str, NameOf] = field(default_factory=dict)
    """By kind, a hook that gives the name from the function's node and the node of its name.

    None means that the node is no function after all. An empty name means that it is read as a
    function when it stands alone, but is not listed among the functions of a file.
    """
    name_fields: Mapping[str, str] = field(default_factory=dict)
    """By kind, the field or the child's index that leads to the name; ``name`` unless listed.

    An empty field means that the node is the name as a whole.
    """
    lambdas: str = ""
    """Kinds that are functions only if they have a name, or `binding` finds one."""
    binding: Callable[[Node, bool, TextOf], Binding | None] | None = None
    """Finds what names one of the `lambdas`, given whether that is inside another function."""
    bodies: str = ""
    """The kinds of a function's body, if the language has functions without one."""
    heads: str = ""
    """Parents that are part of the function: they hold its decorators or template parameters."""
    leading: str = ""
    """Decorators that the grammar leaves before a function. They become its first children."""
    trailing: Mapping[str, str] = field(default_factory=dict)
    """Texts such as heredocs that may follow a function, each with the kind that announces it."""
    holders: str = ""
    """Statements around a function, above which its doc comment stands."""
    unparsed: Mapping[str, FindSpans] = field(default_factory=dict)
    """Kinds whose code the grammar does not parse, such as macro calls.

    Each has a hook that gives the code to parse apart, if such a node holds functions. Each piece
    of code is a list of spans, which are read as one text.
    """
    calls: str = ""

    check: Callable[[bytes], None] | None = None
    """Raises `LimitError` for a source that would crash the grammar."""
    folder: str | None = None
    """The package whose ``docs.py``, ``mends.py`` and ``naming.py`` give the next three fields."""
    docs: "Docs" = _in_folder("docs:DOCS", "documenting:Docs")  # noqa: RUF009
    mends: "Mends" = _in_folder("mends:MENDS", "mending:Mends")  # noqa: RUF009
    habits: "Habits" = _in_folder("naming:HABITS", "habits:Habits")  # noqa: RUF009

    def __post_init__(self) -> None:
        for name in _IN_FOLDER:
            if isinstance(vars(self)[name], _InFolder):
                del vars(self)[name]

    def __repr__(self) -> str:
        return f"<Language {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Tables are cached for each record, so a worker must get one object for all its copies.
        if self not in _KEYS:
            _RECORDS[_KEYS.setdefault(self, os.urandom(16))] = self
        return _unpickled, (_KEYS[self], dict(vars(self)))

    def relative(self, **changes: Any) -> "Language":
        """Give the record of a related language, whose docs, mends and habits are its folder's."""
        kept = (one.name for one in fields(self) if one.name not in _IN_FOLDER)
        return Language(**{name: getattr(self, name) for name in kept} | changes)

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
        return tree_sitter.Language(_imported(self.grammar)())


_IN_FOLDER = ("docs", "mends", "habits")
_KEYS: dict[Language, bytes] = {}
_RECORDS: dict[bytes, Language] = {}


def _unpickled(key: bytes, values: dict[str, Any]) -> Language:
    if key not in _RECORDS:
        _KEYS[_RECORDS.setdefault(key, Language(**values))] = key
    return _RECORDS[key]
