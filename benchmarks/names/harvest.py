"""List the names that Java, C and C++ projects declare, for the lexicon and for labelling.

    python benchmarks/names/harvest.py [--bytes N] PROJECT_FOLDER... > declared.tsv

A row holds the project, the role, the name and the declared type. A project gives each role and
name once, from a random sample of its files, so that a large project does not drown the others.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import tree_sitter_cpp
import tree_sitter_java
from tree_sitter import Language, Node, Parser, Query, QueryCursor

JAVA = """
[(class_declaration name: (_) @class) (interface_declaration name: (_) @class)]
(method_declaration type: (_) @type name: (_) @function)
(field_declaration type: (_) @type declarator: (_ name: (_) @field))
(local_variable_declaration type: (_) @type declarator: (_ name: (_) @local))
(formal_parameter type: (_) @type name: (_) @parameter)
"""
CPP = """
[(class_specifier name: (type_identifier) @class body: (_))
 (struct_specifier name: (type_identifier) @class body: (_))]
(function_definition type: (_) @type declarator: (_) @function)
(field_declaration type: (_) @type declarator: (_) @field)
(compound_statement (declaration type: (_) @type declarator: (_) @local))
(parameter_declaration type: (_) @type declarator: (_) @parameter)
"""
READERS = {
    suffix: (Parser(language), Query(language, query))
    for language, query, suffixes in [
        (Language(tree_sitter_java.language()), JAVA, [".java"]),
        (Language(tree_sitter_cpp.language()), CPP, [".c", ".cc", ".cpp", ".h", ".hpp"]),
    ]
    for suffix in suffixes
}


def innermost(node: Node, role: str) -> tuple[str, str]:
    """Go down a declarator to its name, noting whether it declares a function."""
    while node.named_children:
        if node.type == "function_declarator":
            role = "function"
        named = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        node = named or node.named_children[0]
    return role, node.text.decode(errors="replace") if node.type.endswith("identifier") else ""


def declared(path: Path) -> Iterator[tuple[str, str, str]]:
    parser, query = READERS[path.suffix]
    for _, found in QueryCursor(query).matches(parser.parse(path.read_bytes()).root_node):
        types = found.pop("type", [])
        ((role, (node,)),) = found.items()
        role, name = innermost(node, role)
        if name and name.isascii() and not node.parent.has_error:
            yield role, name, " ".join(b"".join(t.text for t in types).decode("latin-1").split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--bytes", type=int, default=8_000_000, help="of source from each project")
    options = parser.parse_args()
    for project in options.projects:
        paths = sorted(p for p in project.rglob("*") if p.suffix in READERS and p.is_file())
        paths = [p for p in paths if p.stat().st_size < 150_000 and "test" not in str(p).lower()]
        random.Random(0).shuffle(paths)
        names: dict[tuple[str, str], str] = {}
        size = 0
        for path in paths:
            if (size := size + path.stat().st_size) > options.bytes:
                break
            for role, name, declared_type in declared(path):
                names.setdefault((role, name), declared_type[:80])
        for (role, name), declared_type in names.items():
            print(project.name, role, name, declared_type, sep="\t")


if __name__ == "__main__":
    main()
