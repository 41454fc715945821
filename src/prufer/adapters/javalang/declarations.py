"""The rules for members and for whole sources."""

from collections.abc import Callable

from javalang import tree
from javalang.ast import Node
from javalang.parser import Parser

from prufer.adapters.javalang.cursor import rule
from prufer.adapters.javalang.statements import Statements


class Declarations(Statements):
    """The last layer of the grammar, and so the whole parser."""

    parse_import_declaration = rule(Parser.parse_import_declaration)
    parse_enum_body = rule(Parser.parse_enum_body)
    parse_enum_constant = rule(Parser.parse_enum_constant)
    parse_annotation_type_element_declaration = rule(
        Parser.parse_annotation_type_element_declaration
    )
    _member_declaration = rule(Parser.parse_member_declaration)
    _interface_member = rule(Parser.parse_interface_body_declaration)

    def parse_members(self) -> Node:
        """Parse a whole file, or members without their class."""
        return self._source(self.parse_class_body_declaration)

    def parse_statements(self) -> Node:
        """Parse statements without their method."""
        return self._source(self.parse_block_statement)

    @rule
    def _source(self, parse_item: Callable[[], Node | None]) -> Node:
        node = tree.CompilationUnit(imports=[], types=[])
        if self.words[self.past_annotations(0)] == "package":
            node.package = self._package()
        while self.peek() in ("import", ";"):
            if not self.try_accept(";"):
                node.imports.append(self.parse_import_declaration())
        while self.peek():
            if item := parse_item():
                node.types.append(item)
        return node

    @rule
    def _package(self) -> Node:
        node = tree.PackageDeclaration(annotations=self.annotations())
        self.accept("package")
        node.name = self.parse_qualified_identifier()
        self.accept(";")
        return node

    def parse_class_body_declaration(self) -> Node | None:
        if self.try_accept(";"):
            return None
        if self.peek() == "{" or self.would_accept("static", "{"):
            return self._initializer()
        return self._member_declaration()

    @rule
    def _initializer(self) -> Node:
        # javalang has no node for an initializer, and would merge the statements of all of them.
        static = self.try_accept("static")
        node = tree.BlockStatement(statements=self.parse_block())
        node.modifiers = {"static"} if static else None
        return node

    def parse_interface_body_declaration(self) -> Node | None:
        return None if self.try_accept(";") else self._interface_member()

    def parse_interface_generic_method_declarator(self) -> Node:
        # javalang's own rule drops the brackets of `<T> T f()[]`.
        return self.parse_generic_method_or_constructor_declaration()

    def parse_annotation_type_declaration(self) -> Node:
        self.joined.add(self.tokens.marker + 1)  # "@" and "interface"
        return super().parse_annotation_type_declaration()

    def parse_annotation_type_element_declarations(self) -> list[Node]:
        elements = []
        while self.peek() != "}":
            if not self.try_accept(";"):
                elements.append(self.parse_annotation_type_element_declaration())
        return elements

    def parse_modifiers(self) -> tuple[set[str], list[Node], None]:
        modifiers, annotations, _ = super().parse_modifiers()
        self.refuse_record(self.tokens.marker)
        return modifiers, annotations, None

    def parse_field_declarators_rest(self) -> Node:
        return tree.FieldDeclaration(declarators=self._declarators_from_name())

    def parse_constant_declarators_rest(self) -> Node:
        return tree.ConstantDeclaration(declarators=self._declarators_from_name())

    def _declarators_from_name(self) -> list[Node]:
        self.tokens.marker -= 1  # javalang has passed the first name, which belongs in the span
        return self.separated(self.parse_variable_declarator)
