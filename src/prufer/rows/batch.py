"""From sources to trees to columns of tokens. Every command and dataset gets its tokens here."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from prufer.adapters.builder import Builder
from prufer.adapters.parsing import builder_for
from prufer.adapters.settings import ParseSettings
from prufer.adapters.source import Source
from prufer.errors import ParseError, PruferError
from prufer.languages import Language, LanguageLike, find_language
from prufer.rows.columns import Column
from prufer.schemes import Sequences
from prufer.schemes.layout import TooLongError
from prufer.trees import Forest


class Encoded(NamedTuple):
    """The columns of those trees that could be encoded."""

    batches: dict[str, Sequences]
    """Each column's tokens, by its name."""
    kept: list[int]
    """The index of each tree that the columns hold."""
    errors: dict[int, PruferError]
    """The error of each of the others, by its index."""
    trees: Forest
    """The trees that the columns hold."""


class Trees(NamedTuple):
    """A forest, and the token lists that came from the parser beside it, by their scheme."""

    forest: Forest
    flat: Mapping[str, Forest]

    def take(self, indices: list[int]) -> "Trees":
        """Give only these trees."""
        return Trees(self.forest[indices], {name: f[indices] for name, f in self.flat.items()})

    def encode(self, columns: Sequence[Column]) -> Encoded:
        """Give the columns. A tree that is too long for one of them is left out of all."""
        kept = list(range(len(self.forest)))
        errors: dict[int, PruferError] = {}
        while True:
            forest, flat = self.take(kept) if errors else self
            try:
                batches = {}
                for column in columns:
                    batches[column.name] = column.encode(flat.get(column.scheme, forest))
                return Encoded(batches, kept, errors, forest)
            except TooLongError as error:
                cause = str(error).replace(f"tree {error.tree}", "the tree", 1)
                errors[kept.pop(error.tree)] = TooLongError(f"{column.name}: {cause}")


class Batch:
    """Gathers the trees of sources in any languages, in order, with all that the columns need."""

    def __init__(self, settings: ParseSettings, columns: Sequence[Column] = ()) -> None:
        self._flat = [column.scheme for column in columns if column.is_flat]
        if self._flat:
            wanted = ("tokens", "api") if "api" in self._flat else ("tokens",)
            settings = replace(settings, columns=wanted)
        self.settings = settings
        self._language: Language | None = None
        self._builders: list[Builder] = []

    def builder(self, language: Language) -> Builder:
        """Give the builder to which the next tree in this language is to be added."""
        if language is not self._language:
            self._builders.append(builder_for(language, self.settings))
            self._language = language
        return self._builders[-1]

    def add_code(self, code: str, language: Language) -> None:
        """Add the tree of a function's text, or if that is not one function, of it as a file."""
        builder, source = self.builder(language), Source(code, self.settings)
        # The unit "auto" would take a method whose brace is on a new line for a call.
        try:
            builder.add_source(source, "function")
        except ParseError:
            builder.add_source(source, "file")

    def trees(self) -> Trees:
        """Give all that was added."""
        forest = Forest([Forest.of(builder.trees()) for builder in self._builders])
        return Trees(forest, {scheme: self._tokens(scheme) for scheme in set(self._flat)})

    def _tokens(self, scheme: str) -> Forest:
        placeholders = self.settings.placeholders or scheme == "shape"
        return Forest(
            builder.calls() if scheme == "api" else builder.tokens(placeholders=placeholders)
            for builder in self._builders
        )


def encode_codes(
    codes: Sequence[tuple[LanguageLike, str]], columns: Sequence[Column], settings: ParseSettings
) -> Encoded:
    """Parse and encode functions, each given as its language and its code."""
    batch, parsed = Batch(settings, columns), []
    records = {language: find_language(language) for language in {pair[0] for pair in codes}}
    errors: dict[int, PruferError] = {}
    for i, (language, code) in enumerate(codes):
        try:
            batch.add_code(code, records[language])
            parsed.append(i)
        except PruferError as error:
            errors[i] = error.with_traceback(None)
    encoded = batch.trees().encode(columns)
    errors |= {parsed[i]: error for i, error in encoded.errors.items()}
    return encoded._replace(kept=[parsed[i] for i in encoded.kept], errors=errors)
