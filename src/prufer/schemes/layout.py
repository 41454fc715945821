"""What a scheme is: a rule that lays out a forest as *slots*.

A slot names a node and a form in which to write it. Turning slots into tokens, under the options
that all schemes share, is the job of `prufer.schemes.spelling`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from prufer.errors import LimitError, OptionError
from prufer.jit import Ints, Longs
from prufer.trees.columns import Columns

# A slot is `node << FORM_BITS | form`, with the node counted within its tree.
FORM_BITS = 4
INNER = 0  # the node's kind, and with labels="both" its text
LEAF = 1  # the node's text, or its kind if it has none
OPEN, CLOSE = 2, 3  # the layout's first and second literal
LISTED = 4  # the next of the layout's listed literals
TEXT = 5  # the node's text, which it must have
MARKED = 6  # MARKED + i, for i below 3: the node's kind inside the layout's i-th mark
MARKED_TEXT = MARKED + 3  # the node's text inside the fourth mark

MAX_NODES = 1 << 31 - FORM_BITS
MAX_TOKENS = 50_000_000
UNBOUNDED = 2**62
SHARED_OPTIONS = frozenset({"labels", "subtokens", "max_length"})
NO_INTS: Ints = np.empty(0, np.int32)


class TooLongError(LimitError):
    """One tree of a batch would give too many tokens."""

    tree = 0


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `prufer.encode`, checked."""

    labels: str = "text"
    subtokens: bool = False
    max_length: int | None = None
    max_edges: int = 8
    max_width: int = 2
    sample: int | None = 200
    seed: int = 0
    escape: bool = False

    def __post_init__(self) -> None:
        if self.labels not in ("text", "kind", "both"):
            raise OptionError(f"labels must be 'text', 'kind' or 'both', not {self.labels!r}")
        for name, low, high in (
            ("max_length", 0, UNBOUNDED),
            ("max_edges", 2, 32),
            ("max_width", 1, 32),
            ("sample", 0, UNBOUNDED),
            ("seed", 0, UNBOUNDED),
        ):
            value = getattr(self, name)
            if value is None and name in ("max_length", "sample"):
                continue
            if not isinstance(value, int | np.integer) or not low <= value <= high:
                bounds = f"of at least {low}" if high == UNBOUNDED else f"from {low} to {high}"
                raise OptionError(f"{name} must be an integer {bounds}, not {value!r}")

    @property
    def limit(self) -> int:
        """`max_length`, as a number for kernels."""
        return UNBOUNDED if self.max_length is None else int(self.max_length)

    def offsets_for(self, lengths: Longs) -> Longs:
        """Cut each tree's length to `max_length`, and refuse what would be too large to build."""
        if self.max_length is None and len(lengths) and lengths.max() > MAX_TOKENS:
            tree = f"tree {lengths.argmax()}" if len(lengths) > 1 else "the tree"
            error = TooLongError(
                f"{tree} would give {lengths.max():,} tokens, and the limit is {MAX_TOKENS:,}; "
                "set max_length (--max-length) to keep only the first ones"
            )
            error.tree = int(lengths.argmax())
            raise error
        offsets = np.zeros(len(lengths) + 1, np.int64)
        np.minimum(lengths, self.limit).cumsum(out=offsets[1:])
        return offsets


class Layout(NamedTuple):
    """The slots of all trees, and the strings of the scheme's own that they refer to.

    Tree ``i`` has ``slots[offsets[i]:offsets[i + 1]]``.
    """

    slots: Ints
    offsets: Longs
    literals: Sequence[str] = ()
    """Tokens that are no node's label. A layout has literals or marks, but not both."""
    listed: Ints = NO_INTS
    """For each `LISTED` slot in turn, the index of its literal."""
    marks: Sequence[tuple[str, str]] = ()
    """What is written before and after a marked string."""


class Scheme(NamedTuple):
    """A name, a layout, and the options that make sense with it."""

    name: str
    layout: Callable[[Columns, Options], Layout]
    takes: frozenset[str] = SHARED_OPTIONS
    joins_subtokens: bool = False
    """Whether a text's words make one token, with bars between them."""

    def options(self, **given: Any) -> Options:
        """Check the options that a user gave."""
        for name, value in given.items():
            if name not in self.takes and value != getattr(Options, name, Options):
                takes = ", ".join(sorted(self.takes)) or "none, as each would lose information"
                raise OptionError(f"{self.name} does not take {name}; its options are {takes}")
        return Options(**given)


def laid_out(
    write: Callable[..., None], trees: Columns, most: int, *arguments: Any
) -> tuple[Ints, Longs]:
    """Give the slots that a kernel writes, at most `most` for each node, and their offsets.

    The kernel takes the trees' offsets and parents, the two arrays to fill, and `arguments`. The
    arrays are made here because a kernel that makes none compiles in half the time.
    """
    slots = np.empty(most * len(trees.parents) + 1, np.int32)
    ends = np.zeros(len(trees.offsets), np.int64)
    write(trees.offsets, trees.parents, slots, ends, *arguments)
    return slots[: ends[-1]], ends
