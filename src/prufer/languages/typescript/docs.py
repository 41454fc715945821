"""TypeScript's doc comments, which are JavaScript's but may stand on an overload."""

from dataclasses import replace
from typing import Any

from tree_sitter import Node

from prufer.languages.javascript import docs as javascript

_SIGNATURES = ("function_signature", "method_signature")


def _overloads(data: bytes, function: Node, memo: dict[Any, Any]) -> list[Node]:
    """Give the statements directly above a function that are signatures of the same name."""
    name, parent = function.child_by_field_name("name"), function.parent
    top = parent if parent and parent.type == "export_statement" else function
    found = []
    while name and (before := top.prev_named_sibling):
        top = before
        if top.is_extra or top.type == "decorator":
            continue
        signature = top.child_by_field_name("declaration") or top
        other = signature.child_by_field_name("name")
        if signature.type not in _SIGNATURES or not other:
            break
        if data[slice(*other.byte_range)] != data[slice(*name.byte_range)]:
            break
        found.append(top)
    return found[::-1]


DOCS = replace(javascript.DOCS, signatures=_overloads)
