"""A field's name in its parts, and other names spelled in the same way."""

import re
from functools import cached_property

from prufer.names.findings import Field
from prufer.names.preambles import preamble_length
from prufer.names.splitter import split
from prufer.names.tagger import tag

# A letter that tells the scope or the type: `m_size`, `mSize` or `bOpen`.
_SCOPE = r"(?:[mMsSgfb]_+(?=[^\W_]))?(?:m(?=[A-Z])|[sfb](?=[A-Z][a-z]))?"
_CLOSING_MARKS = "_$`"


class Name:
    """A field's name, cut into ``prefix``, ``stem`` and ``suffix``. The rules judge the stem.

    The prefix holds signs, a letter for the scope, and the project's preamble.

    >>> name = Name(Field("m_maxSize_", "int", "integer"))
    >>> name.prefix, name.stem, name.suffix, name.words
    ('m_', 'maxSize', '_', ['max', 'size'])
    >>> name.respelled(["size", "limit"])
    'm_sizeLimit_'
    """

    def __init__(self, field: Field) -> None:
        self.field = field
        marks = re.match(f"(?:{field.habits.marks}){_SCOPE}", field.name)
        start = marks.end() if marks else 0
        start += preamble_length(field.name[start:], field.preambles)
        self.prefix, self.stem = field.name[:start], field.name[start:].rstrip(_CLOSING_MARKS)
        self.suffix = field.name[start + len(self.stem) :]
        self._as_written = split(self.stem)
        self.words = [word.lower() for word in self._as_written]

    @cached_property
    def tags(self) -> list[str]:
        """The tag of each of the stem's words."""
        declared = "bool" if self.field.kind == "boolean" else self.field.type
        return tag(self._as_written, role="field", type=declared)

    @cached_property
    def type_words(self) -> set[str]:
        """The words of the field's type, in lower case."""
        return {word.lower() for word in split(self.field.type or "")}

    @property
    def after_first_word(self) -> str:
        """The stem without its first word."""
        return self.stem.removeprefix(self._as_written[0]).lstrip("_")

    def respelled(self, *choices: list[str]) -> str | None:
        """Put each list of words in the stem's place, and give the first name that is free."""
        is_capital = self.stem[0].isupper()
        for words in choices:
            capitals = [word[:1].upper() + word[1:] for word in words]
            if self._is_snake_case():
                stem = "_".join(capitals if is_capital else words)
            else:
                stem = "".join([capitals[0] if is_capital else words[0], *capitals[1:]])
            if (spelled := self.prefix + stem + self.suffix) not in self.field.neighbours:
                return spelled
        return None

    def _is_snake_case(self) -> bool:
        """One lower-case word shows no style, so ask the class, and then the language."""
        if "_" in self.stem or not self.stem.islower():
            return "_" in self.stem
        if len(self.prefix.strip("_")) > 1 and self.prefix.endswith("_"):
            return True  # as in `git_deleted`
        if lead := self.field.neighbours.snake_case_lead:
            return lead > 0
        return bool(re.fullmatch(self.field.habits.snake_case, self.field.name))
