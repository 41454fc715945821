"""Parsing within the limits: some inputs take tree-sitter quadratic time, and one kills it."""

import threading
import time
from math import inf

import tree_sitter

from prufer.adapters.settings import ParseSettings
from prufer.errors import LimitError
from prufer.languages import Language

# A source this short is quick even in quadratic time. A longer one is handed over in pieces of
# this size, with a look at the clock before each.
_PIECE = 8192

_parsers = threading.local()


def parse_guarded(language: Language, settings: ParseSettings, data: bytes) -> tree_sitter.Tree:
    """Parse UTF-8, or raise `LimitError`."""
    if language.check:
        language.check(data)
    parsers: dict[str, tree_sitter.Parser] = vars(_parsers)
    # It is put back only after a whole parse: an aborted parser would corrupt the next tree.
    parser = parsers.pop(language.name, None)
    if parser is None or parser.language is not language.load():
        parser = tree_sitter.Parser(language.load())
    if len(data) <= _PIECE and settings.timeout is None:
        tree = parser.parse(data)
    else:
        tree = _parse_timed(parser, data, settings.seconds_for(len(data)))
    parsers[language.name] = parser
    return tree


def _parse_timed(parser: tree_sitter.Parser, data: bytes, seconds: float) -> tree_sitter.Tree:
    # CPU time, so that a busy machine or a suspended job refuses no file.
    deadline = time.thread_time() + seconds
    late = False

    def read(offset: int, _: object) -> bytes:
        nonlocal late
        late = late or time.thread_time() > deadline
        return b"" if late else data[offset : offset + _PIECE]

    tree = parser.parse(read)
    if late:
        raise LimitError(f"parsing took more than {seconds:.3g} s; timeout (--timeout) allows more")
    deadline = inf  # the tree calls `read` again whenever a node's text is asked for
    return tree
