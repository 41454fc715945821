"""The rules for types and annotations. javalang knows no annotation on a type."""

from javalang import tree
from javalang.ast import Node
from javalang.parser import Parser
from javalang.tokenizer import BasicType, Identifier

from prufer.adapters.javalang.cursor import Cursor, rule


class Types(Cursor):
    """The first layer of the grammar."""

    parse_annotation = rule(Parser.parse_annotation)
    parse_basic_type = rule(Parser.parse_basic_type)
    parse_element_value_pair = rule(Parser.parse_element_value_pair)

    def annotations(self) -> list[Node]:
        """Parse any annotations."""
        return self.parse_annotations() if self.peek() == "@" else []

    @rule
    def parse_element_value_array_initializer(self) -> Node:
        if self.try_accept("{", "}") or self.try_accept("{", ",", "}"):
            return tree.ElementArrayValue()  # javalang gives no node
        return super().parse_element_value_array_initializer()

    @rule
    def parse_type(self) -> Node:
        annotations = self.annotations()
        if self.would_accept(BasicType):
            node = self.parse_basic_type()
        elif self.would_accept(Identifier):
            node = self.parse_reference_type()
        else:
            self.illegal("expected type")
        node.annotations, node.dimensions = annotations, self.parse_array_dimension()
        return node

    @rule
    def parse_reference_type(self, diamond: bool = False) -> Node:
        node = tree.ReferenceType()
        node.annotations, node.name = self.annotations(), self.parse_identifier()
        if diamond and self.try_accept("<", ">"):
            node.arguments = []
        elif self.peek() == "<":
            node.arguments = self.parse_type_arguments()
        if self.peek() == "." and self.peek(1) != "class":
            self.take()
            node.sub_type = self.parse_reference_type(diamond)
        return node

    def parse_created_name(self) -> Node:
        return self.parse_reference_type(True)

    def parse_type_list(self) -> list[Node]:
        return self.separated(self.parse_type)

    def parse_nonwildcard_type_arguments(self) -> list[Node]:
        return self.parse_type_arguments()  # type: ignore[no-any-return]

    @rule
    def parse_type_argument(self) -> Node:
        node = tree.TypeArgument()
        if self.words[self.past_annotations(self.tokens.marker)] == "?":
            node.annotations, node.pattern_type = self.annotations(), self.take()
            if self.peek() not in ("extends", "super"):
                return node
            node.pattern_type = self.take()
        node.type = self.parse_type()
        return node

    @rule
    def parse_type_parameter(self) -> Node:
        annotations = self.annotations()
        node = super().parse_type_parameter()
        node.annotations = annotations
        return node

    def parse_array_dimension(self) -> list[Node | None]:
        """Give None for each ``[]``, after its annotations."""
        dimensions: list[Node | None] = []
        while self.past_dimension(self.tokens.marker):
            dimensions += (*self.annotations(), None)
            self.accept("[", "]")
        return dimensions
