"""What a naming rule is."""

from collections.abc import Callable
from dataclasses import dataclass

from prufer.names.spelling import Name


@dataclass(frozen=True, kw_only=True)
class Rule:
    """One naming rule: its number, its text, its test and its suggestion.

    >>> from prufer.names.rules import RULES
    >>> RULES[2].title, RULES[2].text
    ('OnlyVerb', "A field's name is not only a verb.")
    """

    number: int
    title: str
    """The rule's name in a SARIF report."""
    text: str
    """The rule, in one sentence."""
    explanation: str
    """Why the rule helps, with an example."""
    needs_type: bool
    """Whether the rule applies only to fields whose type is known."""
    test: Callable[[Name], str | None]
    """Gives the words that say why a name breaks the rule, or None if it does not."""
    suggest: Callable[[Name], str | None]
    """Gives a better name for one that breaks the rule, or None if none follows."""
