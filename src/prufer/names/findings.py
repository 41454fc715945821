"""Fields, the four rules, and what a breach of one looks like."""

import re
from collections.abc import Callable, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from prufer.names.declared_types import Kind

_SNAKE, _CAMEL = re.compile(r"[a-z0-9]{2}_[a-z0-9]"), re.compile(r"[a-z]{2}[A-Z]")

RULES = {
    1: "A field that is not boolean holds no present-tense verb.",
    2: "A field's name is not only a verb.",
    3: "A field's name is not only an adjective.",
    4: "A boolean field's name holds a verb such as is, has or should.",
}
CONVENTIONAL = frozenset(["next", "previous", "current"])
"""The adjectives that the paper's rule 3 allows."""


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
        names = [name for name in self.own if not name[0].isupper()]
        return sum(bool(_SNAKE.search(name)) - bool(_CAMEL.search(name)) for name in names)


@dataclass(frozen=True, slots=True)
class Field:
    """A field and its place. ``line`` and ``column`` count from 1, columns in characters."""

    name: str
    type: str | None
    kind: Kind
    path: str = ""
    line: int = 1
    column: int = 1
    language: str = "java"
    owner: str = ""
    modifiers: frozenset[str] = frozenset()
    neighbours: Neighbours = field(default_factory=Neighbours, repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Finding:
    """A field that breaks a rule, why, and a better name if one follows."""

    field: Field
    rule: int
    why: str
    suggestion: str | None = None

    def __str__(self) -> str:
        advice = f"; try '{self.suggestion}'" if self.suggestion else ""
        return f"'{self.field.name}' {self.why}{advice}"


class Judgement(NamedTuple):
    """The rules that a field breaks, and a way to get its tags, which only a summary needs."""

    findings: list[Finding]
    tags: Callable[[], tuple[str, ...]]
