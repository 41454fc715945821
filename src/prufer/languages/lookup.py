"""Finding a language's record: by name, by grammar, or by a file's ending."""

import ctypes
import functools
import re
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import tree_sitter

from prufer.errors import OptionError, PruferError
from prufer.languages.builtin import DIALECTS, LANGUAGES
from prufer.languages.record import Language

LanguageLike = str | tree_sitter.Language | Language

BY_ENDING = {ending: record for record in LANGUAGES.values() for ending in record.endings.split()}
_RECORDS = (*LANGUAGES.values(), *DIALECTS)
_BY_NAME = {name: record for record in _RECORDS for name in (record.name, *record.aliases.split())}
PROJECT_MARKS = frozenset(
    [".git", *(name for record in LANGUAGES.values() for name in record.project_marks.split())]
)
"""The names of the files and folders that mark the top folder of a project."""

# The further grammars of the extra `languages`, with their endings where these are not the name.
# A built-in language takes the place of the extra's grammar of the same name.
_SAME = "css dockerfile dot elm hack hcl html jsdoc json lua ql r regex rst scala sql toml tsq"
_EXTRA = dict.fromkeys(_SAME.split(), "") | {
    "bash": ".sh .bash",
    "commonlisp": ".lisp",
    "elisp": ".el",
    "elixir": ".ex .exs",
    "embedded_template": ".erb .ejs",
    "erlang": ".erl .hrl",
    "fixed_form_fortran": ".f .for",
    "fortran": ".f90 .f95",
    "gomod": ".mod",
    "haskell": ".hs",
    "julia": ".jl",
    "kotlin": ".kt .kts",
    "make": ".mk",
    "markdown": ".md",
    "objc": ".m",
    "ocaml": ".ml",
    "perl": ".pl .pm",
    "sqlite": ".sql",
    "yaml": ".yaml .yml",
}
_EXTRA = {name: endings for name, endings in _EXTRA.items() if name not in _BY_NAME}


def find_language(language: LanguageLike) -> Language:
    """Give the record of a language.

    language:
        A name or an alias in any case, a `tree_sitter.Language`, or a record, which is given back.
        A grammar that is not built in gets a record that keeps every token and knows no functions.

    Raises `OptionError` for an unknown name, and `PruferError` if the name needs the extra
    ``languages`` and that is not installed.

    >>> find_language("C#").name, find_language("go").endings
    ('csharp', '.go')
    """
    if isinstance(language, Language):
        return language
    if isinstance(language, tree_sitter.Language):
        return _of_grammar(language)
    name = str(language).strip().lower()
    if name in _BY_NAME:
        return _BY_NAME[name]
    if name in _EXTRA:
        return _of_extra(name)
    raise OptionError(
        f"there is no language {language!r}; choose from {', '.join(LANGUAGES)} "
        f"or, with the extra 'languages', {', '.join(sorted(_EXTRA))}"
    )


def language_of(path: str) -> Language | None:
    """Give the language that a file's ending stands for, in any case, or None if there is none.

    The file is not read, so ``.h`` gives C; see `claimants`.

    >>> language_of("src/Kiln.JAVA").name, language_of("README")
    ('java', None)
    """
    return BY_ENDING.get(path[path.rfind(".") :].lower())


def endings_of(language: Language) -> tuple[str, ...]:
    """Give the endings of the files that may be in a language.

    >>> endings_of(find_language("c")), ".h" in endings_of(find_language("cpp"))
    (('.c', '.h'), True)
    """
    return (*language.endings.split(), *(language.claim.endings.split() if language.claim else ()))


def claimants(path: str) -> list[Language]:
    """Give the languages that a file may be in, other than the one that its ending stands for.

    >>> [language.name for language in claimants("kiln.h")]
    ['cpp']
    """
    ending = path[path.rfind(".") :].lower()
    return [r for r in _RECORDS if r.claim and ending in r.claim.endings.split()]


@functools.cache
def _of_grammar(grammar: tree_sitter.Language) -> Language:
    own = (record for record in LANGUAGES.values() if record.load() == grammar)
    return next(own, None) or _guessed(grammar, grammar.name or "custom", "")


@functools.cache
def _of_extra(name: str) -> Language:
    record = _guessed(_extra_grammar(name), name, _EXTRA[name] or f".{name}")
    return replace(record, grammar=functools.partial(_extra_grammar, name))


def _extra_grammar(name: str) -> tree_sitter.Language:
    # The package's own `get_language` fails on current tree-sitter, but its library loads.
    spec = find_spec("tree_sitter_languages")
    if spec is None or spec.origin is None:
        raise PruferError(
            f"{name} comes with the extra 'languages' (Python 3.11 and 3.12): "
            "in a clone of prufer, run pip install '.[languages]'"
        )
    library = ctypes.CDLL(str(next(Path(spec.origin).parent.glob("languages.*"))))
    address = ctypes.CFUNCTYPE(ctypes.c_void_p)((f"tree_sitter_{name}", library))()
    capsule = ctypes.PYFUNCTYPE(
        ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
    )(("PyCapsule_New", ctypes.pythonapi))(address, b"tree_sitter.Language", None)
    return tree_sitter.Language(capsule)


def _guessed(grammar: tree_sitter.Language, name: str, endings: str) -> Language:
    """Guess a record from the names of a grammar's kinds. It keeps every token in the tree."""
    named = [
        grammar.node_kind_for_id(i) or ""
        for i in range(grammar.node_kind_count)
        if grammar.node_kind_is_named(i)
    ]

    def like(pattern: str) -> str:
        return " ".join(kind for kind in named if re.search(pattern, kind))

    return Language(
        name=name,
        endings=endings,
        grammar=grammar,
        comments=like(r"(^|_)comment$"),
        atoms="",
        strings=like(r"(^|_)(string|char|character|str)(_lit|_literal|_value)?$|quote_scalar$"),
        interpolations=like("interpol|substitution|expansion"),
        numbers=like(r"^(number|integer|float|real)(_literal)?$"),
        booleans=like(r"^(true|false|boolean|boolean_literal)$"),
        kept=dict.fromkeys(named, "*"),
    )
