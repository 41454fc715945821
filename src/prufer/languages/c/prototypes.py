"""Finding the prototypes of a C or C++ function in its own file, since they may hold its doc."""

from collections import defaultdict
from typing import Any

from tree_sitter import Node

_Path = tuple[bytes, ...]
_Identity = tuple[_Path, tuple[bytes, ...]]
"""The parts of a function's qualified name, and the types of its parameters."""

_SCOPES = ("namespace_definition", "class_specifier", "struct_specifier", "union_specifier")
_DECLARATIONS = ("declaration", "field_declaration")
_CONTAINERS = ("declaration_list", "field_declaration_list", "linkage_specification")
_MAX_SCOPES = 64


def prototypes(data: bytes, function: Node, memo: dict[Any, Any]) -> list[Node]:
    """Give the declarations that have a function's qualified name and parameter types."""
    if not memo:
        root = function
        while parent := root.parent:
            root = parent
        memo["prototypes"] = _prototypes_by_definition(data, root)
    found: list[Node] = memo["prototypes"].get(function.start_byte, [])
    return found


def _prototypes_by_definition(data: bytes, root: Node) -> dict[int, list[Node]]:
    """Give the prototypes of each function of a file, by the offset of the function."""
    declared: dict[_Identity, list[Node]] = defaultdict(list)
    defined: list[tuple[Node, _Path]] = []
    stack: list[tuple[Node, _Path]] = [(root, ())]
    while stack:
        top, path = stack.pop()
        node = top.named_children[-1] if top.type == "template_declaration" else top
        kind = node.type
        if kind == "function_definition":
            defined.append((node, path))
        elif kind in _DECLARATIONS and (identity := _identity(data, node, path)):
            declared[identity].append(top)
        elif kind in _SCOPES and len(path) < _MAX_SCOPES:
            if body := node.child_by_field_name("body"):
                stack.append((body, path + _name(data, node.child_by_field_name("name"))))
        elif node == root or kind in _CONTAINERS + _DECLARATIONS or kind.startswith("preproc_"):
            stack += [(child, path) for child in reversed(node.named_children)]
    return {
        node.start_byte: declared[identity]
        for node, path in (defined if declared else ())
        if (identity := _identity(data, node, path)) and identity in declared
    }


def _identity(data: bytes, declaration: Node, path: _Path) -> _Identity | None:
    node = _inner(declaration)
    while node and node.type != "function_declarator":
        node = _inner(node)
    if not node or not (parameters := node.child_by_field_name("parameters")):
        return None
    types = [_type(data, child) for child in parameters.named_children if not child.is_extra]
    types += [b"const" for child in node.children if child.type == "type_qualifier"]
    return path + _name(data, _inner(node)), tuple(text for text in types if text != b"void")


def _inner(node: Node) -> Node | None:
    """Give the declarator inside a declaration or another declarator."""
    if node.type in ("reference_declarator", "parenthesized_declarator") and node.named_children:
        return node.named_children[-1]
    return node.child_by_field_name("declarator")


def _name(data: bytes, node: Node | None) -> _Path:
    """Give the parts of a name such as ``Shelf<T>::put``, without template arguments."""
    parts = b"".join(data[slice(*node.byte_range)].split()).split(b"::") if node else []
    return tuple(
        part if part.startswith(b"operator") else part.partition(b"<")[0] for part in parts
    )


def _type(data: bytes, parameter: Node) -> bytes:
    """Give a parameter's text without its name, its default value and its spaces."""
    name = parameter
    while inner := _inner(name):
        name = inner
    text = data[slice(*parameter.byte_range)]
    if name != parameter and name.type == "identifier":
        text = (
            data[parameter.start_byte : name.start_byte] + data[name.end_byte : parameter.end_byte]
        )
    return b"".join(text.partition(b"=")[0].split())
