"""How a language declares and names fields: all that `prufer names` knows of it.

A language's ``naming.py`` holds its `Habits`, and ``fields.scm`` beside it holds the tree-sitter
query that finds its fields. Each pattern of the query has one of these captures:

``@owner``
    A class or the like. Its child in the field ``name``, or else ``@title``, is its name.
``@name``
    The name of a declared field. With ``@alias``, it is another name for a type instead.
``@declarator``
    A node that holds such a name, which `Habits.read_declarator` finds in it.
``@assigned``
    The name of a field that an assignment creates, as ``self.size = 0`` does. All assignments
    to one name in one owner, and its declaration if there is one, make one field.
``@outside``
    A node inside an owner in which assignments create none of its fields.
``@parameter``
    The name of a parameter of the ``@function``. A field that is assigned it takes its type.
``@member``
    Another name that an owner has, which no suggestion may take. A member outside every owner
    may belong to any of them, as Go's methods do.
``@callable``, ``@boolean``
    A use of a name which shows the kind of the owner's field of that name, such as a call.

A pattern for a field or a parameter may add these:

``@declaration``
    The node that starts with the field's modifiers. Its child in the field ``type`` is the
    field's type, unless there is a ``@type``.
``@type``, ``@suffix``
    The type, and any part of it that follows the name, as in ``int sizes[]``.
``@value``
    The initial value, which gives the type where none is declared.
``@exempt``
    Any node. No rule applies to the field, as it is a constant or its name is not its own choice.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Literal, NamedTuple

from tree_sitter import Node

Kind = Literal["boolean", "callable", "integer", "collection", "text", "void", "other", "unknown"]
"""What the naming rules need to know of a type."""

TextOf = Callable[[Node | None], str]
"""Gives a node's text with single spaces, or an empty string for None."""


class Declarator(NamedTuple):
    """The name in a declarator, what the declarator adds to the type, and a bit-field's width."""

    name: Node
    suffix: str = ""
    bits: int | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Habits:
    """How a language declares and names fields. The default stands for one that has no query.

    A pattern is a regular expression that must match the whole text, unless it says otherwise.

    >>> from prufer.languages import find_language
    >>> find_language("java").habits.exempt_modifiers
    ('static final',)
    """

    package: str | None = None
    """The package whose ``fields.scm`` is the query."""
    read_declarator: Callable[[Node, bytes], Declarator | None] | None = None
    """Reads a ``@declarator`` in the source's bytes. It gives None if that declares no field."""
    sigils: str = ""
    """Characters around a captured name that are syntax and no part of it, like Ruby's ``@``."""
    comment_marks: str = "// /*"
    """What starts a comment, separated by spaces."""

    declares_types: bool = True
    """Whether fields usually have a declared type. If so, a field without one has a type that
    the compiler infers and we cannot see, and no rule applies to it. If not, the rules that need
    no type apply."""
    documented_type: str = ""
    """A pattern to search for in the comment above a declaration, whose group is the type."""
    literal_types: Mapping[str, str] = field(default_factory=dict)
    """The type of a ``@value``, by its node's kind."""
    type_of_value: Callable[[Node, TextOf], str | None] | None = None
    """Gives the type of any other ``@value``, such as a constructor's call, or None."""
    wrappers: str = ""
    """A pattern for types that stand for the type in their group, like ``Optional[bool]``."""
    kinds: Mapping[Kind, str] = field(default_factory=dict)
    """Patterns for types, tried in order before the spellings that many languages share."""
    flag_types: str = ""
    """A pattern for the integer types that programs use in place of a boolean."""

    exempt_modifiers: tuple[str, ...] = ()
    """A field that has all the modifiers of one item is a constant, or has an inherited name."""
    fixed_names: str = ""
    """Names that the platform chooses, as patterns separated by spaces."""
    capitals_are_constants: bool = True
    """Whether a name that is all in capitals is a constant's."""
    booleans_take_verbs: bool = True
    """Whether good style names a boolean ``is_open`` and not ``open``."""

    marks: str = r"[\W_]*"
    """A pattern for the signs that may start a name, which a suggestion keeps."""
    snake_case: str = ""
    """A pattern for the one-word names that grow in snake_case when their class shows no style.
    The others grow in camelCase."""

    @property
    def query(self) -> str | None:
        """The text of the query, if the language has one."""
        return (files(self.package) / "fields.scm").read_text("utf-8") if self.package else None
