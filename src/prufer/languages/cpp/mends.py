"""What the C++ grammar refuses or misreads, and how that is mended."""

from collections.abc import Iterator
from dataclasses import replace

from prufer.languages.c import mends as c
from prufer.languages.mending import Draft, Hidden, Mask, Misreading, Swap
from prufer.languages.patterns import pattern

_SCOPE = rb"(?:\w++(?:<[\w\s,:*&]*+>)?+::){1,8}+"
_BRACES = rb"\{(?:[^{};]|\{[^{};]*+\})*+\}"
_PARENTHESES = rb"\((?:[^();{}]|\((?:[^();{}]|\([^();{}]*+\))*+\))*+\)"

_DEFAULT = rb"(?:0|nullptr|NULL|\{\}|[\w:]++\(\))"
_MACRO_CALL = rb"\b[A-Z][A-Z0-9_]++%b" % _PARENTHESES

_PARAMETERS = (
    # `f(Plan plan = {})`, `f(T* = 0)` and `f(this T& self)`
    Swap(b"{", rb"=\s*+(%b)(?=\s*+[,)])" % _BRACES, "initializer_list", b"0"),
    Swap(b"=", rb"([*&][*&]?)(?:\s|/\*[^*]*+\*/)++=\s*+%b\s*+[,)>]" % _DEFAULT, "pointer"),
    Swap(b"this", rb"\(\s*+(this)\s++(?!(?:and|or|not_eq)\b)\w", "this", leads=True),
)
_POINTERS = (
    # `new const T*[n]` and `char* p("text")`
    Swap(b"new", rb"\bnew\b[^;\[\]{}]{1,200}?(\*++)\s*+\[", "pointer"),
    Swap(b"new", rb"\bnew\s++(const)\b", "type_qualifier"),
    Swap(b"*", rb"""(?:char|int|void)\s*+(\*++)\s*+\w++\(\s*+(?:["\d]|new\b|nullptr)""", "pointer"),
    # Pointers to members.
    Swap(b"->*", rb"->\*(?=\s*+\w)", "->*", b"->"),
    Swap(b".*", rb"(?<![\d.])\.\*(?=\s*+\w)", ".*", b"."),
    Swap(b"->*", rb"(?<!operator)->\*(?=\s*+[(*&])", "->*", b"/"),
    Swap(b".*", rb"(?<![\d.])\.\*(?=\s*+[(*&])", ".*", b"/"),
    Swap(b"::*", rb"(?<![\w:])(%b)\*" % _SCOPE, "scope"),
)
_TEMPLATES = (
    # `template class A<int>;`, `template <class T, ENABLE_IF(x)>` and `return typename T::U();`
    Swap(
        b"template",
        rb"\bextern\s++template\b|\btemplate(?=\s++(?:class|struct)\s)",
        "template",
        leads=True,
    ),
    Swap(
        b"template",
        rb"\btemplate\s*+<[^;{}()]{0,400}?(%b)\s*+[,>]" % _MACRO_CALL,
        "macro",
        b"x",
        unless="parameter_declaration",
    ),
    Swap(
        b"typename", rb"(?:[=?]|return|using)\s*+(typename)\s", "typename", unless="dependent_type"
    ),
)
_OTHERS = (
    # `template <class T = const U&>`
    Swap(
        b"template",
        rb"(?:typename|class)\s++\w*+\s*+=\s*+([\w:\s]{1,80}+[*&]++)\s*+[,>]",
        "type_descriptor",
        b"x",
    ),
    # `a.operator==(b)`, `void f() = delete;` and `if consteval {`
    Swap(b"operator", rb"(?:\.|->)(operator\s*+(?:\(\)|[^(;{}]{1,40}+))\(", "operator_name", b"x"),
    Swap(
        b"operator", rb"(?:[;{(!=]|return)\s*+(operator[^\w\s(;{}]{1,3}+)\(", "operator_name", b"x"
    ),
    Swap(
        b"delete", rb"=\s*+delete(?=\s*+;)", "delete_method_clause", unless="delete_method_clause"
    ),
    Swap(b"consteval", rb"\bif\s++((?:!\s*+)?consteval)\b", "consteval", b"(x)"),
)
_QT = (
    *(Swap(word, rb"[cde]\s++(%b)\s*+:" % word, "macro") for word in (b"slots", b"Q_SLOTS")),
    *(Swap(w, rb"\b(%b)\s*+:(?!:)" % w, "macro", b"public") for w in (b"signals", b"Q_SIGNALS")),
    *(Swap(w, rb"\b(%b)\s++[\w(*]" % w, "macro", leads=True) for w in (b"emit", b"Q_EMIT")),
)

# In a class, the grammar refuses a macro before a constructor or a destructor. In the function's
# code alone it takes that for a type, which would give the function two trees.
_MACRO_AT_START = pattern(
    rb"\A\s*+(?:template\s*+<[^;{}()]{0,400}>\s*+)?(_*+[A-Z][A-Z0-9_]++)\s++"
    rb"(?:~|(?:explicit\s++)?\w++%b[\w\s]*+:(?!:))" % _PARENTHESES
)


# Before `public:`, Qt's macro is taken for the type of a bit-field, and before a constructor for
# its return type.
_QT_OBJECT = pattern(rb"Q_(?:OBJECT|GADGET)\b")
_EMPTY_BODY = pattern(
    rb"\{(?<=[\s)]\{)(?<!= \{)\s*+(?:(?://.{0,400}+|/\*[^*]{0,400}+\*/)\s*+){0,9}+\}\s*+;"
)


def _empty_bodies(draft: Draft) -> Iterator[Mask]:
    """Mask the semicolon in ``void f() {};``, which makes the body an initializer of a field."""
    for match in _EMPTY_BODY.finditer(draft.text):
        *_, owner, braces, _ = [draft.root, draft.root, *draft.path_to(match.start())[-3:]]
        node = (
            owner.child_by_field_name("declarator") if braces.type == "initializer_list" else None
        )
        while node and node.type in ("pointer_declarator", "reference_declarator"):
            node = node.children[-1]
        is_function = node and node.type == "function_declarator"
        if node and is_function and node.children[0].type != "parenthesized_declarator":
            yield Mask(Hidden(match.end() - 1, match.end()), returns=False)


def _qt_objects(draft: Draft) -> Iterator[Mask]:
    for match in _QT_OBJECT.finditer(draft.text):
        node = draft.path_to(match.start())[-1]
        if node.type == "type_identifier" and node.byte_range == match.span():
            yield Mask(Hidden(*match.span(), "macro"))


def _macro_at_start(draft: Draft) -> Iterator[Mask]:
    if match := _MACRO_AT_START.match(draft.text):
        yield Mask(Hidden(*match.span(1), "macro", leads=True))


MENDS = replace(
    c.MENDS,
    misread=(
        c.class_heads(b"class"),
        c.class_heads(b"struct"),
        Misreading(_MACRO_AT_START, _macro_at_start),
        Misreading(_QT_OBJECT, _qt_objects),
        Misreading(_EMPTY_BODY, _empty_bodies),
    ),
    refused=(*_PARAMETERS, *_POINTERS, *_TEMPLATES, *_OTHERS, *_QT, *c.MENDS.refused),
)
