"""A function's code as a model may see it: without its doc, and if need be without its name."""

import re
import string
from collections.abc import Iterable, Iterator
from contextlib import suppress

from tree_sitter import Node

from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.comments import space_before
from prufer.adapters.sitter.docs import docs_in_head
from prufer.adapters.sitter.document import Document
from prufer.adapters.sitter.functions import Function, functions_in
from prufer.adapters.sitter.grammar import Grammar
from prufer.adapters.sitter.walk import find
from prufer.adapters.source import Source
from prufer.errors import PruferError
from prufer.languages import Language
from prufer.languages.documenting import Edit

_LOWER_CASE = bytes(range(256)).lower()
_NO_LETTERS = (string.punctuation + string.whitespace).encode()
# So many letters of a summary are looked for, and fewer than the second number may match by chance.
_OPENING, _TELLING = 48, 16
_BLANKS = re.compile(rb"[ \t]*")


def code_of(document: Document, function: Function, summary: str = "") -> str:
    """Give a function's code in a form that parses alone, with its docs cut out.

    A comment that repeats the `summary` is cut too.
    """
    start, end = function.span
    heading = docs_in_head(document, function)
    return _edited(document, function.parts, start, end, heading, _letters(summary.encode()))


def without_docs(source: Source, language: Language, settings: ParseSettings, summary: str) -> str:
    """Give the code of a function that comes as text, as `code_of` would give it from a file.

    All comments above the function go. Code with syntax errors loses whatever may be a doc.
    """
    docs, data, letters = language.docs, source.data, _letters(summary.encode(errors="ignore"))
    if not (
        docs.edits
        or data.lstrip().startswith((docs.line_mark, b"/*"))
        or (docs.start and docs.start.search(data))
        or (letters and letters[:_OPENING] in _letters(data))
    ):
        return source.text
    document = Document.read(source, language, settings)
    start, end, root = document.start, document.end, document.root
    functions = [] if root.has_error else functions_in(document)
    first = functions[0].span[0] if functions else start
    comments, code_seen = docs_in_head(document, functions[0]) if functions else [], False
    for comment in find(root, document.grammar.comments, smallest=1):
        code_seen = code_seen or bool(document.data[start : comment.start_byte].strip())
        is_doc = docs.start and docs.start.match(document.data, comment.start_byte)
        if not code_seen or comment.start_byte < first or (is_doc and not functions):
            comments.append(comment)
        start = comment.end_byte
    return _edited(document, [root], document.start, end, comments, letters)


def masked(code: str, name: str, mask: str, language: Language, settings: ParseSettings) -> str:
    """Put `mask` wherever `name` stands as a word, except where that word is part of the syntax.

    The name goes from recursive calls, strings and comments too. In ``get get() {}`` the first
    word is a keyword and stays, as does the prefix of ``f"..."`` in a function called ``f``.
    """
    name = name.removesuffix("=") if name[:-1].isidentifier() else name  # a setter, such as `heat=`
    if not name:
        return code
    word, grammar = rf"(?<!\w){re.escape(name)}(?!\w)", Grammar(language)
    syntax: set[int] = set()
    if name in grammar.kinds or re.search(word + "#*[\"']", code):
        with suppress(PruferError):  # the caller reports it when it encodes the code
            source = Source(code, settings)
            document, code = Document.read(source, language, settings), source.text
            offset = done = 0
            for match in re.finditer(word, code):
                offset, done = offset + len(code[done : match.start()].encode()), match.start()
                if _is_syntax(document, document.start + offset, name):
                    syntax.add(done)
    return re.sub(word, lambda match: name if match.start() in syntax else mask, code)


def _is_syntax(document: Document, start: int, word: str) -> bool:
    """Say whether the word at an offset is a keyword, or the prefix of a string literal."""
    language = document.language
    node = document.root.descendant_for_byte_range(start, start + len(word.encode()))
    if node is None or node.parent is None:
        return False
    for around in (node, node.parent):
        if around.is_named and around.type in language.strings.split():
            return around.start_byte == start and around.end_byte > start + len(word)
        if around.type in language.atoms.split() or around.kind_id in document.grammar.comments:
            return False
    # Among the unparsed tokens of a macro's arguments, a word may be a name after all.
    return node.type == word == document.text(node) and language.kept.get(node.parent.type) != "*"


def _edited(
    document: Document, parts: list[Node], start: int, end: int, cut: list[Node], summary: bytes
) -> str:
    """Give the code of a span that holds these nodes, less its docs and the comments to `cut`."""
    data, docs = document.data, document.language.docs
    code, summary = data[start:end], summary[:_OPENING]
    if summary and summary in _letters(code):
        cut = [*cut, *_repeating(document, parts, summary)]
    if not (cut or docs.edits):
        return code.decode()
    edits = [
        edit
        for edit in _inner_edits(document, parts, start, end)
        if edit.sure or _repeats(data[edit.start : edit.end], summary)
    ]
    done = {edit.start for edit in edits}
    edits += _cuts(data, start, (comment for comment in cut if comment.start_byte not in done))
    indent = _indent(document, parts[0]) if docs.dedent else b""
    pieces: list[bytes] = []
    # Of two edits at one place, the one that keeps the text gives way.
    for first, last, text, _ in sorted(edits, key=lambda edit: (edit.start, edit.text is None)):
        if last > start:
            first, last = max(first, start), min(last, end)
            before = data[start:first].replace(b"\n" + indent, b"\n")
            pieces += before, data[first:last] if text is None else text
            start = last
    pieces.append(data[start:end].replace(b"\n" + indent, b"\n"))
    return b"".join(pieces).lstrip().decode()


def _indent(document: Document, node: Node) -> bytes:
    """Give the indentation of a function's first line, or that of a whole text's last member."""
    if node == document.root:
        node = [node, *document.members()][-1]
    line = document.data[document.data.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte]
    return b"" if line.strip() else line


def _inner_edits(document: Document, parts: list[Node], start: int, end: int) -> Iterator[Edit]:
    """Give the edits that the language's record asks for inside these nodes."""
    docs, data = document.language.docs, document.data
    if docs.edits and (not docs.inner_mark or docs.inner_mark.search(data, start, end)):
        kinds = frozenset(document.grammar.named(docs.inner_kinds))
        for part in parts:
            for node in find(part, kinds, smallest=1):
                yield from docs.edits(data, node)
    if docs.rough_edits and any(part.has_error for part in parts):
        yield from docs.rough_edits(data, start, end)


def _cuts(data: bytes, least: int, comments: Iterable[Node]) -> Iterator[Edit]:
    """Cut comments so that they leave no empty line, and the tokens around them stay apart."""
    for comment in comments:
        start, end = comment.byte_range
        end -= data[end - 1 : end] == b"\n"
        blanks = _BLANKS.match(data, end)
        end = blanks.end() if blanks else end
        if data[end : end + 1] in b"\n":
            yield Edit(space_before(data, least, start), end)
        else:
            yield Edit(start, end, b" " if start > least and data[start - 1] > 32 else b"")


def _repeating(document: Document, parts: list[Node], summary: bytes) -> Iterator[Node]:
    """Give the comments that repeat a summary. A run of comments is judged as one."""
    data, runs = document.data, list[list[Node]]()
    for part in parts:
        for comment in find(part, document.grammar.comments, smallest=1):
            if not runs or data[runs[-1][-1].end_byte : comment.start_byte].strip():
                runs.append([])
            runs[-1].append(comment)
    for run in runs:
        if _repeats(data[run[0].start_byte : run[-1].end_byte], summary):
            yield from run


def _repeats(text: bytes, summary: bytes) -> bool:
    place = _letters(text).find(summary) if summary else -1
    return place == 0 or (place > 0 and len(summary) >= _TELLING)


def _letters(text: bytes) -> bytes:
    """Drop case, spaces and punctuation, in which a summary and its doc may differ."""
    return text.translate(_LOWER_CASE, _NO_LETTERS)
