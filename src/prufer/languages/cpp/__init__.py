"""C++."""

import re
from collections.abc import Callable

from prufer.languages.c import C
from prufer.languages.record import BARE, Claim, each, in_class

_COMMENT_OR_STRING = re.compile(r'//.*|/\*(?s:.*?)(?:\*/|\Z)|"(?:\\.|[^"\\\n])*+"?')
_ONLY_CPP = re.compile(
    r"^[ \t]*(?:namespace[ \t\n]+[\w{]|template[ \t]*<|using[ \t]+\w|class[ \t]+\w"
    r"|(?:public|private|protected)[ \t]*:|#[ \t]*include[ \t]*<\w+>)|\w::[\w~]",
    re.MULTILINE,
)


def _is_cpp(text: str, parses_as: Callable[[str], bool]) -> bool:
    """Say whether a header is C++. C's grammar accepts `class A {};`, so parsing cannot tell."""
    if _ONLY_CPP.search(_COMMENT_OR_STRING.sub(" ", text)):
        return True
    return not parses_as("c") and parses_as("cpp")


CPP = C.relative(
    name="cpp",
    endings=".cpp .cc .cxx .c++ .hpp .hh .hxx .h++ .tcc .ipp .inl",
    aliases="c++",
    claim=Claim(".h", _is_cpp),
    grammar="tree_sitter_cpp:language",
    wrappers=(BARE, in_class(b"#include|namespace ")),
    atoms=C.atoms + " operator_name destructor_name",
    kept={**C.kept, "delete_expression": "["},
    implied={**C.implied, **each("template_argument_list template_parameter_list", "< >")},
    renamed={("function_declarator", "field_identifier"): "identifier"},
    heads="template_declaration",
    holders="linkage_specification friend_declaration",
    folder=__package__,
)
