"""The words of identifiers, their parts of speech, and naming rules for fields."""

from prufer.names.splitter import split
from prufer.names.tagger import tag

__all__ = ["split", "tag"]
