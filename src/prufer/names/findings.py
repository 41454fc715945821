"""Fields, and what the rules find in them."""

import re
from collections.abc import Callable, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from prufer.languages.habits import Habits, Kind

_SNAKE, _CAMEL = re.compile(r"[a-z0-9]{2}_[a-z0-9]"), re.compile(r"[a-z]{2}[A-Z]")


@dataclass(frozen=True)
class Neighbours:
    """The names of a class's members, and of the file's members whose class is not known."""

    own: Set[str] = frozenset()
    unplaced: Set[str] = frozenset()

    def __contains__(self, name: str) -> bool:
        return name in self.own or name in self.unplaced

    @cached_property
    def snake_case_lead(self) -> int:
        """How many more of the names are in snake_case than in camelCase."""
        names = [name for name in self.own if not name[:1].isupper()]
        # A name such as `visit_FunctionDef` only quotes one in another style.
        camel = [name for name in names if _CAMEL.search(name) and "_" not in name[2:-1]]
        return sum(bool(_SNAKE.search(name)) for name in names) - len(camel)


@dataclass(frozen=True, slots=True)
class Field:
    """A field of a class, and where it is declared.

    >>> from prufer.names.linter import check
    >>> field = check("class Kiln { boolean fired; }", "java")[0].field
    >>> field.owner, field.name, field.type, field.kind, field.line, field.column
    ('Kiln', 'fired', 'boolean', 'boolean', 1, 22)
    """

    name: str
    type: str | None
    """The type as it is declared, or as the initial value shows it, or None."""
    kind: Kind
    path: str = ""
    line: int = 1
    column: int = 1
    """Lines and columns count from 1, and columns count characters."""
    language: str = ""
    owner: str = ""
    """The name of the class, which is empty for an anonymous one."""
    is_exempt: bool = False
    """Whether the declaration makes it a constant, or gives it an inherited name."""
    bits: int | None = None
    """The width of a bit-field."""
    habits: Habits = field(default_factory=Habits, repr=False, compare=False)
    neighbours: Neighbours = field(default_factory=Neighbours, repr=False, compare=False)
    preambles: Set[str] = field(default=frozenset(), repr=False, compare=False)
    """The prefixes of the field's project, in lower case."""


@dataclass(frozen=True, slots=True)
class Finding:
    """A field that breaks a rule, with the reason and, if one follows, a better name.

    >>> print(Finding(Field("recycle", "int", "integer"), 2, "is only a verb", "recycledCount"))
    'recycle' is only a verb; try 'recycledCount'
    """

    field: Field
    rule: int
    why: str
    suggestion: str | None = None

    def __str__(self) -> str:
        advice = f"; try '{self.suggestion}'" if self.suggestion else ""
        return f"'{self.field.name}' {self.why}{advice}"


class Judgement(NamedTuple):
    """A field's findings, and a function that gives its tags, since only a summary needs them."""

    findings: list[Finding]
    tags: Callable[[], tuple[str, ...]]


Judge = Callable[[Field], Judgement | None]
"""Applies rules to a field, or gives None to leave the field out."""
