"""A language's record, compiled into tables by tree-sitter's kind ids."""

import functools
import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from prufer.jit import Bytes
from prufer.languages import Language
from prufer.subtokens import BOOLEAN, NUMBER, STRING

ERROR_ID = 65535

# What the walk does at a node: pass it, enter it, note its span and enter it, or note its span.
PASS, ENTER, SPAN_AND_ENTER, SPAN = range(4)

# A kind's roles in the kernel, as bits.
TOKEN, STRING_ROLE, INTERPOLATION, FUNCTION, LEADING, DIRECTIVE = (1 << i for i in range(6))
DROPPED = -1


class Tables(NamedTuple):
    """What the kernel needs. Kinds past the grammar's own stand for ERROR and for no parent."""

    roles: NDArray[np.int16]
    """By kind: its role bits, and the name of the placeholder that replaces it or -1."""
    names: NDArray[np.int16]
    """By parent and kind: the name that it gets or `DROPPED`, and a new name for the parent."""
    spellings: Bytes
    """By name: its UTF-8, padded with zeros."""


@functools.cache
class Grammar:
    """The kinds of one language, by id. There is one instance a language."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.sitter = language.load()
        count = self.sitter.node_kind_count
        self.kinds = [self.sitter.node_kind_for_id(i) or "" for i in range(count)] + ["ERROR"]
        self._named: dict[str, list[int]] = defaultdict(list, ERROR=[count])
        self._tokens: dict[str, list[int]] = defaultdict(list)
        for i, kind in enumerate(self.kinds[:count]):
            (self._named if self.sitter.node_kind_is_named(i) else self._tokens)[kind].append(i)
        self.comments = frozenset(self.named(language.comments))
        self.functions = frozenset(self.named(language.functions, language.lambdas))
        self.lambdas = frozenset(self.named(language.lambdas))
        # C's grammars give their one kind to more than functions.
        doubtful = "declarator" in language.name_fields.values()
        self.surely_functions = frozenset() if doubtful else self.functions
        mark = language.function_mark
        self.function_mark = re.compile(re.escape(mark)) if mark else None
        self.leading = frozenset(self.named(language.leading))
        self.calls = frozenset(self.named(language.calls))
        self._bare = [*self.tokens("*"), *self.comments]

    def named(self, *sets: str) -> list[int]:
        """Give the ids of named kinds."""
        return [i for kinds in sets for kind in kinds.split() for i in self._named.get(kind, ())]

    def tokens(self, tokens: str) -> list[int]:
        """Give the ids of anonymous tokens; ``*`` alone stands for all."""
        chosen = self._tokens if tokens == "*" else tokens.split()
        return [i for token in chosen for i in self._tokens.get(token, ())]

    @functools.cache  # noqa: B019 (instances live for good anyway)
    def actions(self, spans: bool) -> list[int]:
        """Give the walk's action by kind id. Offsets are dear, so few are read without `spans`."""
        language = self.language
        actions = np.full(ERROR_ID + 1, SPAN_AND_ENTER if spans else ENTER)
        actions[self._bare] = SPAN if spans else PASS
        actions[self.named(language.strings)] = SPAN_AND_ENTER if language.interpolations else SPAN
        actions[self.named(language.atoms, language.numbers, language.booleans)] = SPAN
        listed: list[int] = actions.tolist()
        return listed

    @functools.cache  # noqa: B019
    def tables(self, placeholders: bool, all_tokens: bool) -> Tables:
        """Give the kernel's tables, for the tree or for the source's own tokens."""
        language, count = self.language, len(self.kinds)
        spellings = [*self.kinds, NUMBER, STRING, BOOLEAN]
        roles = np.full((count, 2), (0, -1), np.int16)
        for role, ids in (
            (TOKEN, self._bare),
            (STRING_ROLE, self.named(language.strings)),
            (INTERPOLATION, self.named(language.interpolations)),
            (FUNCTION, self.named(language.functions)),
            (LEADING, self.named(language.leading)),
            (DIRECTIVE, self.named(language.directives)),
        ):
            roles[ids, 0] |= role
        if placeholders:
            roles[self.named(language.numbers), 1] = spellings.index(NUMBER)
            roles[self.named(language.strings, language.fragments), 1] = spellings.index(STRING)
            roles[self.named(language.booleans), 1] = spellings.index(BOOLEAN)

        names = np.full((count + 1, count, 2), -1, np.int16)
        names[:, :, 0] = np.arange(count)
        if not all_tokens:
            names[:, :, 0][self._implied()] = DROPPED
        blank = [i for i, kind in enumerate(self.kinds) if not kind.strip()]
        names[:, [*self.comments, *blank], 0] = DROPPED
        for column, changes in enumerate((language.renamed, language.promoted)):
            for (parent, kind), name in changes.items():
                parents = range(count + 1) if parent == "*" else self.named(parent)
                names[:, :, column][np.ix_(parents, self.named(kind))] = spellings.index(name)

        encoded = np.array([spelling.encode() for spelling in spellings])
        return Tables(roles, names, encoded.view(np.uint8).reshape(len(encoded), -1))

    def _implied(self) -> NDArray[np.bool_]:
        language, count = self.language, len(self.kinds)
        implied = np.zeros((count + 1, count), np.bool_)
        implied[: count - 1, self.tokens(language.punctuation)] = True
        for parent, ids in self._named.items():
            words = f"{parent.replace('_', ' ')} {language.implied.get(parent, '')}"
            dropped, kept = self.tokens(words), self.tokens(language.kept.get(parent, ""))
            for i in ids if dropped or kept else ():
                implied[i, dropped], implied[i, kept] = True, False
        return implied
