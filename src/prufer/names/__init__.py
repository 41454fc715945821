"""The words of identifiers and their parts of speech. `prufer.names.linter` checks field names."""

from prufer.names.preambles import find_preambles
from prufer.names.splitter import split
from prufer.names.tagger import tag, tag_batch

__all__ = ["find_preambles", "split", "tag", "tag_batch"]
