"""Kotlin."""

from tree_sitter import Node

from prufer.languages.record import Binding, Language, TextOf, Wrapper, each, in_class


def _declared(declaration: Node) -> Node | None:
    """Give the name in a property's declaration."""
    variables = (node for node in declaration.children if node.type == "variable_declaration")
    names = (child for node in variables for child in node.children if child.type == "identifier")
    return next(names, None)


def _property(declaration: Node, name: Node | None, text_of: TextOf) -> str | None:
    """Give the name of a property. It is a function only if an accessor has a body."""
    accessors = (node for node in declaration.children if node.type in ("getter", "setter"))
    if any(node.children[-1].type == "function_body" for node in accessors):
        name = _declared(declaration)
    return text_of(name).strip("`") if name else None


def _constructor(constructor: Node, name: Node | None, text_of: TextOf) -> str:
    return "constructor"


def _binding(value: Node, local: bool, text_of: TextOf) -> Binding | None:
    """Find the property, of a class or of the file, whose value a lambda is."""
    declaration = None if local else value.parent
    if declaration and declaration.type == "property_declaration":
        name = _declared(declaration)
        return Binding(declaration, name) if name else None
    return None


KOTLIN = Language(
    name="kotlin",
    endings=".kt .kts",
    project_marks="build.gradle.kts",
    grammar="tree_sitter_kotlin:language",
    root="source_file",
    # Outside a class, the grammar reads a constructor as a call, so the class is tried first.
    wrappers=(
        in_class(b"package |import ", True),
        Wrapper(suffix=b"\n"),
        in_class(b"package |import "),
    ),
    comments="line_comment block_comment shebang",
    atoms="identifier class_modifier function_modifier inheritance_modifier member_modifier"
    " parameter_modifier platform_modifier property_modifier reification_modifier"
    " variance_modifier visibility_modifier",
    strings="string_literal multiline_string_literal character_literal",
    interpolations="interpolation",
    fragments="string_content",
    numbers="number_literal float_literal",
    punctuation=Language.punctuation + ' """',
    implied=each("type_arguments type_parameters", "< >")
    | each("annotation file_annotation", "@")
    | each("function_declaration anonymous_function", "fun")
    | each("when_entry function_type", "->")
    | {
        "interpolation": "$ ${",
        "nullable_type": "?",
        "for_statement": "in",
        "function_body": "=",
        "getter": "get",
        "setter": "set",
    },
    functions="function_declaration secondary_constructor property_declaration",
    name_of={
        "secondary_constructor": _constructor,
        "property_declaration": _property,
    },
    lambdas="lambda_literal anonymous_function",
    binding=_binding,
    bodies="function_body block getter setter",
    calls="call_expression",
    name_fields={"call_expression": "0", "navigation_expression": "-1"},
    folder=__package__,
)
