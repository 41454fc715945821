"""A language's record, compiled into tables by tree-sitter's kind ids."""

import functools
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from prufer.adapters.sitter.walk import ENTER, READ_FIELD, READ_SPAN
from prufer.jit import Bytes
from prufer.languages import Language
from prufer.subtokens import BOOLEAN, NUMBER, STRING

Shorts = NDArray[np.int16]

# A kind's roles in the kernels, as bits. A TOKEN has no text, and a COMMENT may stand between a
# function and its decorators.
TOKEN, PUNCTUATION, COMMENT, STRING_ROLE = 1, 2, 4, 8
INTERPOLATION, FUNCTION, LEADING, DIRECTIVE = 16, 32, 64, 128
DROPPED, LONE = -1, -2
"""In place of a name: the node is dropped, or kept only where it separates nothing."""

SPACE, GAP = "space", "gap"
"""The kinds of a concrete tree's leaves for text outside any token: white space, and any other."""


class Tables(NamedTuple):
    """What `shaping` needs to know of each kind."""

    roles: Shorts
    """By kind: its role bits, and the name of the placeholder that replaces it or -1."""
    names: Shorts
    """By parent and kind: the name that it gets or `DROPPED`, and a new name for the parent.

    The last parent stands for none.
    """
    words: Shorts | None
    """With placeholders, the texts that are literals whatever their kind.

    Each is padded with at least one zero, and ends with the name of its placeholder.
    """
    has_directives: bool


@functools.cache
class Grammar:
    """The kinds of one language, by id. There is one instance a language."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.sitter = language.load()
        count = self.sitter.node_kind_count
        self.kinds = [self.sitter.node_kind_for_id(i) or "" for i in range(count)] + ["", "ERROR"]
        self.nothing, self.error = count, count + 1
        """The ids of a kind that is always dropped, and of ERROR."""
        self.names = [*self.kinds, NUMBER, STRING, BOOLEAN, SPACE, GAP]
        """What a node can be called. A kind's id is also that of its name."""
        self.space = len(self.names) - 2
        fields = range(1, self.sitter.field_count + 1)
        self.field_names = tuple(self.sitter.field_name_for_id(i) or "" for i in fields)
        self._named: dict[str, list[int]] = defaultdict(list, ERROR=[self.error])
        self._tokens: dict[str, list[int]] = defaultdict(list)
        for i, kind in enumerate(self.kinds[:count]):
            (self._named if self.sitter.node_kind_is_named(i) else self._tokens)[kind].append(i)
        self.comments = frozenset(self.named(language.comments))
        self.functions = frozenset(self.named(language.functions, language.lambdas))
        self.leading = frozenset(self.named(language.leading))
        self._bare = [*self.tokens("*"), *self.comments]
        self.single_leaves = frozenset(self._bare + self.named(language.atoms, language.strings))

    def named(self, *sets: str) -> list[int]:
        """Give the ids of named kinds."""
        return [i for kinds in sets for kind in kinds.split() for i in self._named.get(kind, ())]

    def tokens(self, tokens: str) -> list[int]:
        """Give the ids of anonymous tokens; ``*`` alone stands for all."""
        chosen = self._tokens if tokens == "*" else tokens.split()
        return [i for token in chosen for i in self._tokens.get(token, ())]

    @functools.cache  # noqa: B019 (instances live for good anyway)
    def actions(self, spans: bool, fields: bool) -> Bytes:
        """Give what the walk does at each kind. Without `spans`, it reads only those of texts."""
        language = self.language
        actions = np.full(len(self.kinds), ENTER, np.uint8)
        actions[self._bare] = 0
        actions[self.named(language.strings)] = READ_SPAN | ENTER * bool(language.interpolations)
        actions[self.named(language.atoms, language.numbers, language.booleans)] = READ_SPAN
        return actions | np.uint8(READ_SPAN * spans | READ_FIELD * fields)

    @functools.lru_cache(64)  # noqa: B019
    def spellings(self, *further: str) -> Bytes:
        """Give each name, and then these further ones, in UTF-8 padded with at least one zero."""
        encoded = np.array([name.encode() + b"\0" for name in (*self.names, *further)])
        return encoded.view(np.uint8).reshape(len(encoded), -1)

    @functools.cache  # noqa: B019
    def tables(self, placeholders: bool, keep: str) -> Tables:
        """Give the tables that keep a ``"tree"``, the source's ``"tokens"`` or ``"everything"``."""
        language, count, name_of = self.language, len(self.kinds), self.names.index
        roles = np.full((count, 2), (0, -1), np.int16)
        for role, ids in (
            (TOKEN, [] if keep == "everything" else self._bare),
            (PUNCTUATION, self.tokens(language.punctuation)),
            (COMMENT, list(self.comments)),
            (STRING_ROLE, self.named(language.strings)),
            (INTERPOLATION, self.named(language.interpolations)),
            (FUNCTION, self.named(language.functions)),
            (LEADING, self.named(language.leading)),
            (DIRECTIVE, self.named(language.directives)),
        ):
            roles[ids, 0] |= role
        roles[self.named(language.numbers), 1] = name_of(NUMBER)
        roles[self.named(language.strings, language.fragments), 1] = name_of(STRING)
        roles[self.named(language.booleans), 1] = name_of(BOOLEAN)

        names = np.full((count + 1, count, 2), -1, np.int16)
        names[:, :, 0] = np.arange(count)
        if keep == "tree":
            names[:, :, 0][self._implied()] = DROPPED
            for parent, tokens in language.lone.items():
                names[:, :, 0][np.ix_(self.named(parent), self.tokens(tokens))] = LONE
        # A token that is white space, such as a directive's line end, is like any other space.
        names[:, [i for i, kind in enumerate(self.kinds) if not kind.strip()], 0] = DROPPED
        if keep != "everything":
            names[:, list(self.comments), 0] = DROPPED
        for column, changes in enumerate((language.renamed, language.promoted)):
            for (parent, kind), name in changes.items():
                parents = range(count + 1) if parent == "*" else self.named(parent)
                names[:, :, column][np.ix_(parents, self.named(kind))] = name_of(name)
        words = self._literal_words() if placeholders else None
        return Tables(roles, names, words, bool(language.directives))

    def _literal_words(self) -> Shorts:
        # Dataset-1 spells its literals in this way, and some grammars take `true` for a name.
        words = {"_NUM": NUMBER, "_STR": STRING, "_BOOL": BOOLEAN}
        words |= {word: BOOLEAN for word in self.language.booleans.split() if not self.named(word)}
        width = max(map(len, words)) + 1
        rows = [[*w.encode().ljust(width, b"\0"), self.names.index(p)] for w, p in words.items()]
        return np.array(rows, np.int16)

    def _implied(self) -> NDArray[np.bool_]:
        language, count = self.language, len(self.kinds)
        implied = np.zeros((count + 1, count), np.bool_)
        implied[: self.error, self.tokens(language.punctuation)] = True
        for parent, ids in self._named.items():
            words = f"{parent.replace('_', ' ')} {language.implied.get(parent, '')}"
            dropped, kept = self.tokens(words), self.tokens(language.kept.get(parent, ""))
            for i in ids if dropped or kept else ():
                implied[i, dropped], implied[i, kept] = True, False
        return implied
