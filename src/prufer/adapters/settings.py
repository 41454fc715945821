"""The options of parsing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

from prufer.errors import OptionError
from prufer.files import codec_name

MAX_BYTES = 16_000_000


class ParseOptions(TypedDict, total=False):
    """The keyword options that `parse`, `parse_batch` and `parse_functions` share."""

    parser: Literal["tree-sitter", "javalang"]
    spans: bool
    fields: bool
    concrete: bool
    placeholders: bool
    keep_errors: bool
    encoding: str | None
    max_bytes: int
    timeout: float | None


@dataclass(frozen=True, kw_only=True)
class ParseSettings:
    """The options of parsing, checked. `prufer.parse` says what they mean."""

    parser: str = "tree-sitter"
    spans: bool = False
    fields: bool = False
    concrete: bool = False
    placeholders: bool = False
    keep_errors: bool = False
    columns: Sequence[str] = ()
    encoding: str | None = None
    max_bytes: int = MAX_BYTES
    timeout: float | None = None

    def __post_init__(self) -> None:
        check_choice("parser", self.parser, ("tree-sitter", "javalang"))
        for column in self.columns:
            check_choice("each of columns", column, ("tokens", "api"))
        codec_name(self.encoding)
        if self.keep_errors and self.parser == "javalang":
            raise OptionError("javalang gives no tree for bad syntax, so it cannot keep errors")
        if self.concrete and self.parser == "javalang":
            raise OptionError("javalang keeps no comments or layout, so it has no concrete tree")
        if self.concrete and self.placeholders:
            raise OptionError("a concrete tree gives the source back, so it takes no placeholders")

    def seconds_for(self, size: int) -> float:
        """Give the time that parsing a source of this many bytes may take."""
        return 10 + 2 * size / 1e6 if self.timeout is None else self.timeout


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    """Refuse a value that is not among the choices."""
    if value not in choices:
        raise OptionError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}")
