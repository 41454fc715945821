"""The rules for statements, variables and parameters."""

from javalang import tree
from javalang.ast import Node
from javalang.parser import Parser
from javalang.tokenizer import Identifier

from prufer.adapters.javalang.cursor import BadSyntax, rule
from prufer.adapters.javalang.expressions import Expressions

_LOCAL_MODIFIERS = ("final", "abstract", "static", "strictfp")


class Statements(Expressions):
    """The third layer of the grammar."""

    parse_resource = rule(Parser.parse_resource)
    parse_variable_declarator = rule(Parser.parse_variable_declarator)

    @rule
    def parse_block_statement(self) -> Node:
        index = self.tokens.marker
        while self.words[index := self.past_annotations(index)] in _LOCAL_MODIFIERS:
            index += 1
        if self.words[index] in ("class", "enum", "interface", "@"):
            return self.parse_class_or_interface_declaration()
        self.refuse_record(index)
        if self._is_variable():
            return self.parse_local_variable_declaration_statement()
        return self.parse_statement()

    def refuse_record(self, index: int) -> None:
        """Raise an error for a record at an index, which javalang would take for a method."""
        if (
            self.words[index] == "record"
            and self.is_a(Identifier, index + 1)
            and self.words[index + 2] in ("(", "<")
        ):
            raise BadSyntax("a record is newer than Java 8", index)

    def _is_variable(self) -> bool:
        return self.peek() in ("final", "@") or self.is_a(
            Identifier, self.past_type(self.tokens.marker)
        )

    @rule
    def parse_statement(self) -> Node:
        labels = []  # javalang keeps only the first
        while self.would_accept(Identifier, ":"):
            labels.append(self.take() + self.take())
        node = super().parse_statement()
        node.label = " ".join(labels)
        return node

    @rule
    def parse_catch_clause(self) -> Node:
        self.accept("catch", "(")
        parameter = self._catch_parameter()
        self.accept(")")
        return tree.CatchClause(parameter=parameter, block=self.parse_block())

    @rule
    def _catch_parameter(self) -> Node:
        modifiers, annotations = self.parse_variable_modifiers()  # javalang drops both
        types = self.separated(self.parse_qualified_identifier, "|")
        return tree.CatchClauseParameter(
            modifiers=modifiers, annotations=annotations, types=types, name=self.parse_identifier()
        )

    @rule
    def parse_switch_block_statement_group(self) -> Node:
        node = tree.SwitchStatementCase(case=[], statements=[])
        while self.peek() in ("case", "default"):
            if self.take() == "default":  # javalang drops it
                node.case.append("default")
            elif type(self.tokens.look()) is Identifier and self.peek(1) in (":", "->"):
                node.case.append(self.take())
            else:
                node.case.append(self.parse_expression())
            self.accept(":")
        while self.peek() not in ("case", "default", "}"):
            node.statements.append(self.parse_block_statement())
        return node

    @rule
    def parse_for_control(self) -> Node:
        init = [self._for_variables()] if self._is_variable() else self._expressions_before(";")
        if self.peek() == ":" and isinstance(variable := init[0], tree.VariableDeclaration):
            first, *more = variable.declarators
            if not more and not first.initializer:
                self.take()
                return tree.EnhancedForControl(var=variable, iterable=self.parse_expression())
        self.accept(";")
        condition = [] if self.peek() == ";" else [self.parse_expression()]
        self.accept(";")
        return tree.ForControl(init=init, condition=condition, update=self._expressions_before(")"))

    @rule
    def _for_variables(self) -> Node:
        node = tree.VariableDeclaration()
        node.modifiers, node.annotations = self.parse_variable_modifiers()
        node.type, node.declarators = self.parse_type(), self.parse_variable_declarators()
        return node

    def _expressions_before(self, end: str) -> list[Node]:
        return [] if self.peek() == end else self.separated(self.parse_expression)

    def parse_formal_parameters(self) -> list[Node]:
        self.accept("(")
        parameters = [] if self.peek() == ")" else self.separated(self._parameter)
        self.accept(")")
        return parameters

    @rule
    def _parameter(self) -> Node:
        node = tree.FormalParameter()
        node.modifiers, node.annotations = self.parse_variable_modifiers()
        node.type = self.parse_type()
        if self.peek() in ("@", "..."):
            node.type.dimensions += self.annotations()
            node.varargs = self.accept("...")
            node.type.span = node.type.span[0], self.tokens.marker
        if self.peek() == "this":
            node.name = self.take()
        elif self.would_accept(Identifier, ".", "this"):
            node.name = self.take() + self.take() + self.take()
        else:
            node.name = self.parse_identifier()
        node.type.dimensions += self.parse_array_dimension()
        if node.varargs and self.peek() != ")":
            self.illegal("expected ')'")
        return node
