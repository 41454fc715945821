"""Telling a declaration's type and declarator from the macros around them."""

import re
from collections.abc import Iterator

from prufer.languages.c.shapes import MACRO, SIDE_BY_SIDE, Word, hide
from prufer.languages.c.statements import is_in_block
from prufer.languages.mending import Draft, Mask
from prufer.languages.patterns import pattern

_NO_TYPE = pattern(rb"API|EXPORT|CALL|INLINE|DECL|EXTERN|ATTR|UNUSED|PUBLIC|STATIC|CONST|^__|^IN$")
_QUALIFIER = pattern(rb"_(?:const|inline|unused|deprecated|export|api)$")
_ATTRIBUTE = pattern(rb"^_|UNUSED|ATTR|ALIGN|PACKED|DEPRECATED|CLEANUP|THROW|EXCEPT|OVERRIDE")
_VARIABLE = pattern(rb"[a-z]\w*+(?<!_t)")
# The names of destructors, conversions and constructors.
_WITHOUT_TYPE = pattern(rb"~|\boperator\s+(?!new|delete)\w|\b(\w++)::\1$")
_INITIALIZER = pattern(rb"\s*+\{[^{};]*+\}\s*+[;,]")
_ONE_TYPE = pattern(r"\(q*(?:t+|c?[Mn])[q*]*\$")


class Declaration:
    """The words of a declaration or a parameter, and the letter of the token `after` them."""

    def __init__(self, words: list[Word], after: str) -> None:
        self.words, self.after = words, after
        self.name = self._find_name()
        """The place of the word that is declared, or the number of words if there is none."""
        self.parameters = words[self.name].arguments if self.name < len(words) else None
        self.type = self._find_type()
        """The place of the type, or -1 if there is none."""

    def masks(self, draft: Draft, *, leads: bool) -> Iterator[Mask]:
        """Mask every other name, if all of them can be macros.

        With `leads`, the macros at the start become part of the declaration that follows them.
        """
        text, words = draft.text, self.words
        if not SIDE_BY_SIDE.search("".join(word.shape for word in words)):
            return  # `A * B * c` is a product
        if (group := self.parameters) and words[self.name].shape == "d" and group.shape[1] == "M":
            yield from hide(text, group.starts[1], group.ends[1], MACRO)  # `int (CALL *f)(void)`
        roles = self.name, self.type
        surplus = [i for i, word in enumerate(words) if word.shape[0] in "Mn" and i not in roles]
        plain = [i for i in surplus if words[i].shape[0] == "n"]
        if len(plain) > 1 or (plain and not self._may_be_macro(plain[0], text)):
            return
        last = words[-1]
        is_bare = self.name < len(words) - 1 and last.shape == "M" and self.after == ";"
        if is_bare and not _ATTRIBUTE.search(last.name) and is_in_block(draft, last):
            return  # `int size MAX_SIZE;` more likely lacks its `=`
        for count, i in enumerate(surplus):
            word, end = words[i], words[i].end
            # `int f NO_EXPANSION(int a) {` is a function, but `int n GUARDED_BY(m) {0};` is not.
            is_last = i == len(words) - 1 and self.after == "{"
            if is_last and not self.parameters and not _INITIALIZER.match(text, end):
                end = word.start + len(word.name)
                if word.arguments and word.arguments.shape.startswith("(P,"):  # the old-style list
                    yield from hide(text, word.arguments.starts[1], word.arguments.ends[2], MACRO)
            yield from hide(text, word.start, end, MACRO, leads=leads and i == count < self.name)
        word = words[self.type]
        group = word.arguments if self.type >= 0 and word.shape == "MP" else None
        if group and not (surplus and _ONE_TYPE.fullmatch(group.shape)):
            yield from hide(text, word.start, word.end, MACRO, b"x")  # `LIST(a, b) head;`

    def _find_name(self) -> int:
        words, shapes = self.words, [word.shape for word in self.words]
        if "d" in shapes:
            return shapes.index("d")
        calls = [i for i, word in enumerate(words) if word.shape == "nP"]
        if calls := [i for i in calls if words[i].name != b"decltype"]:
            return next((i for i in calls if not _takes_a_number(words[i])), calls[0])
        # The name follows every star, and at least one word that can be a type.
        first = next((i for i, shape in enumerate(shapes) if shape[0] in "Mntc"), len(words))
        group = words[first].arguments if shapes[first : first + 1] == ["MP"] else None
        is_alone = first == len(words) - 1 and self.after in ":{"
        if group and (is_alone or (self.after == ":" and SIDE_BY_SIDE.search(group.shape))):
            return first  # the constructor of a class that is named like a macro
        last = max([first, *(i for i, shape in enumerate(shapes) if shape[0] in "tc*&")])
        names = [i for i in range(last + 1, len(words)) if shapes[i][0] in "Mn"]
        if plain := [i for i in names if shapes[i] == "n"]:
            # Only in `API Type NAME` is the last name in small letters not the one declared.
            may_be_type = len(plain) == 1 and last == first and shapes[first][0] == "M"
            if (
                not may_be_type
                or plain[0] == names[-1]
                or _VARIABLE.fullmatch(words[plain[0]].name)
            ):
                return plain[-1]
            names = [i for i in names if i > plain[0]]
        return next((i for i in names if shapes[i] == "MP"), names[-1] if names else len(words))

    def _find_type(self) -> int:
        words = self.words[: self.name]
        if self.parameters and (
            self.after == ":"  # a constructor's initializers follow
            or _WITHOUT_TYPE.search(self.words[self.name].name)
            or any(word.name == b"explicit" for word in words)
        ):
            return -1

        def likeness(i: int) -> tuple[int, bool, bool, bool, int]:
            shape, name, *_, arguments = words[i]
            is_type = name.endswith(b"_t") or name == b"decltype"
            return "Mnct".index(shape[0]), is_type, not _NO_TYPE.search(name), not arguments, i

        stars = next((i for i, word in enumerate(words) if word.shape in "*&"), len(words))
        places = (i for i in range(stars) if words[i].shape[0] in "Mnct")
        return max(places, key=likeness, default=-1)

    def _may_be_macro(self, place: int, text: bytes) -> bool:
        """Say whether a name in small letters can be a macro, and not a missing semicolon.

        That holds in the head of a function, and before what is surely a type.
        """
        if self.type < 0:
            return False
        words, word, type_ = self.words, self.words[place], self.words[self.type]
        if _QUALIFIER.search(word.name) or _takes_a_number(word):
            return True
        group = self.parameters
        is_function = group is not None and (
            self.after == "{" or SIDE_BY_SIDE.search(group.shape) is not None
        )
        if place > self.type:
            return is_function
        if re.search("[tcn]", "".join(earlier.shape for earlier in words[:place])):
            return False
        # Old headers write the parameters of a prototype as `f OF((int a))`.
        is_prototype = words[-1].shape == "MP" and text.endswith(b"))", 0, words[-1].end)
        is_type = type_.shape[0] in "tc" or type_.name.endswith(b"_t")
        return is_function or (
            word.shape == "n" and (is_type or is_prototype or words[self.type - 1].shape == "q")
        )


def _takes_a_number(word: Word) -> bool:
    """Tell an attribute, such as ``printflike(1, 2)``, from a function with its parameters."""
    return word.arguments is not None and word.arguments.shape[1] == "0"


def count_old_style_head(text: bytes, words: list[Word]) -> int:
    """Count the words up to ``f(a, b)`` if a declaration of `a` or `b` follows, or give 0."""
    for i, word in enumerate(words[1:-2], 1):
        if (names := word.arguments) and re.fullmatch(r"\((?:[Mn],)*[Mn]\$", names.shape):
            parameters = {text[a:b] for a, b in zip(names.starts, names.ends, strict=True)}
            if any(w.name in parameters or w.shape == "d" for w in words[i + 2 : i + 8]):
                return i + 1
    return 0
