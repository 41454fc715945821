"""Parsing within the limits: some inputs take tree-sitter quadratic time, and one kills it."""

import time
from collections import defaultdict
from collections.abc import Sequence
from math import inf

import tree_sitter

from prufer.adapters.settings import ParseSettings
from prufer.errors import LimitError
from prufer.languages import Language

# A source this short is quick even in quadratic time. A longer one is handed over in pieces of
# this size, with a look at the clock before each.
_PIECE = 8192

_IDLE_PARSERS: dict[Language, list[tree_sitter.Parser]] = defaultdict(list)


def parse_guarded(
    language: Language,
    settings: ParseSettings,
    data: bytes,
    old: tree_sitter.Tree | None = None,
    spent: float = 0.0,
    span: tree_sitter.Range | Sequence[tree_sitter.Range] = (),
) -> tree_sitter.Tree:
    """Parse UTF-8, or raise `LimitError`.

    `old` is an edited tree whose parts may be used again, and `spent` the seconds of the source's
    time limit that earlier parses have taken. With a `span`, or several, only that much is read.
    """
    if language.check and not span:
        language.check(data)
    # A parser is put back only after a whole parse, as an aborted one would corrupt the next tree.
    idle = _IDLE_PARSERS[language]
    try:
        parser = idle.pop()
    except IndexError:
        parser = tree_sitter.Parser(language.load())
    size = len(data)
    if span:
        parser.included_ranges = parts = [span] if isinstance(span, tree_sitter.Range) else [*span]
        size = sum(part.end_byte - part.start_byte for part in parts)
    if size <= _PIECE and settings.timeout is None and not spent:
        tree = parser.parse(data, old) if old else parser.parse(data)
    else:
        tree = _parse_timed(parser, data, old, settings.seconds_for(size), spent)
    if span:
        del parser.included_ranges
    idle.append(parser)
    return tree


def _parse_timed(
    parser: tree_sitter.Parser,
    data: bytes,
    old: tree_sitter.Tree | None,
    seconds: float,
    spent: float,
) -> tree_sitter.Tree:
    # The limit is on CPU time, so that a busy machine or a suspended job refuses no file. That
    # clock is slow to read, and cannot run out before the wall clock does.
    soonest, deadline = (clock() + seconds - spent for clock in (time.monotonic, time.thread_time))
    late = False

    def read(offset: int, _: object) -> bytes:
        nonlocal late
        late = late or (time.monotonic() >= soonest and time.thread_time() > deadline)
        return b"" if late else data[offset : offset + _PIECE]

    tree = parser.parse(read, old) if old else parser.parse(read)
    if late:
        raise LimitError(f"parsing took more than {seconds:.3g} s; timeout (--timeout) allows more")
    soonest = inf  # the tree calls `read` again whenever a node's text is asked for
    return tree
