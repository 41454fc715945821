"""The children and the text of each of javalang's nodes.

Children keep javalang's order. A sequence does not say which field each came from, so a text also
holds what is needed to tell the fields apart. Such marks are punctuation, which subtokens leave
out, and ``_`` stands for a child.
"""

from collections.abc import Callable, Iterator
from functools import cache

from javalang import tree
from javalang.ast import Node

from prufer.adapters.javalang.lexer import placeholder

_MODIFIERS = (
    *("public", "protected", "private", "abstract", "default", "static", "final"),
    *("transient", "volatile", "synchronized", "native", "strictfp"),
)
_NEVER_NODES = {
    *("documentation", "modifiers", "name", "label", "member", "qualifier", "operator"),
    *("prefix_operators", "postfix_operators", "throws", "varargs", "pattern_type", "goto"),
}


def walk(root: Node) -> Iterator[tuple[Node, int, str | None]]:
    """Give each node in pre-order, with its parent's index and the field there that holds it."""
    stack: list[tuple[Node, int, str | None]] = [(root, -1, None)]
    index = 0
    while stack:
        entry = stack.pop()
        yield entry
        fields = entry[0].__dict__
        for name in _fields_from_last(entry[0].__class__):
            if value := fields.get(name):
                if type(value) is list:
                    stack += [(item, index, name) for item in value[::-1] if isinstance(item, Node)]
                elif isinstance(value, Node):
                    stack.append((value, index, name))
        index += 1


@cache
def _fields_from_last(kind: type[Node]) -> list[str]:
    names = [name for name in kind.attrs if name not in _NEVER_NODES]
    if issubclass(kind, tree.Type | tree.TypeArgument | tree.TypeParameter):
        names.insert(0, "annotations")
    if issubclass(kind, tree.Expression) and "selectors" not in names:
        names.append("selectors")
    return names[::-1]


def label(node: Node, placeholders: bool) -> tuple[str, str | None]:
    """Give a node's kind and text."""
    kind, fields = type(node).__name__, node.__dict__
    text = _CORES.get(kind, _name)(node)
    if placeholders and kind == "Literal" and (stand_in := placeholder(text)):
        kind = text = stand_in
    if (qualifier := fields.get("qualifier")) is not None:
        text = f"{qualifier}.{text}"
    before, after = fields.get("before", ""), fields.get("after", "")
    if before or after:
        if not text or not isinstance(node, tree.Primary):
            text = f"({text})"
        text = f"{before}{text}{after}"
    if modifiers := fields.get("modifiers"):
        text = _spaced(*sorted(modifiers, key=_MODIFIERS.index), text)
    if labels := fields.get("label"):
        text = _spaced(labels, text)
    return kind, text or None


def _spaced(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _name(node: Node) -> str:
    fields = node.__dict__
    name = fields.get("name") or fields.get("member") or ""
    if dimensions := fields.get("dimensions"):
        name += "".join(map(_dimension, dimensions))
    return name


def _dimension(item: Node | None) -> str:
    return "[]" if item is None else "@" if isinstance(item, tree.Annotation) else "[_]"


def _function(node: Node) -> str:
    throws = f" throws {', '.join(node.throws)}" if node.throws else ""
    return f"{node.name}{throws}{';' if node.body is None else ''}"


def _with_body(node: Node) -> str:
    return _spaced(_name(node), "{}" if isinstance(node.body, list) else "")


def _for_parts(node: Node) -> str:
    parts = ";".join(",".join("_" * len(part)) for part in (node.init, node.condition, node.update))
    return "" if parts == "_;_;_" else parts


def _finally(node: Node) -> str:
    return "" if node.finally_block is None else f"finally {{{'_;' * len(node.finally_block)}}}"


_CORES: dict[str, Callable[[Node], str]] = {
    "Assignment": lambda node: node.type,
    "BinaryOperation": lambda node: node.operator,
    "BreakStatement": lambda node: node.goto or "",
    "CatchClauseParameter": lambda node: f"{'|'.join(node.types)} {node.name}",
    "ClassCreator": _with_body,
    "ClassDeclaration": lambda node: node.name + (" extends" if node.extends else ""),
    "ConstructorDeclaration": _function,
    "ContinueStatement": lambda node: node.goto or "",
    "EnumConstantDeclaration": _with_body,
    "ForControl": _for_parts,
    "FormalParameter": lambda node: ("..." if node.varargs else "") + node.name,
    "Import": lambda node: "static " * node.static + node.path + ".*" * node.wildcard,
    "InnerClassCreator": _with_body,
    "LambdaExpression": _with_body,
    "Literal": lambda node: node.value,
    "MethodDeclaration": _function,
    "ReferenceType": lambda node: _name(node) + ("<>" if node.arguments == [] else ""),
    "SwitchStatementCase": lambda node: ", ".join(c for c in node.case if isinstance(c, str)),
    "This": lambda node: "this",
    "TryStatement": _finally,
    "TypeArgument": lambda node: node.pattern_type or "",
}
"""What a text holds besides labels, modifiers, qualifier and operators; by default, the name."""
