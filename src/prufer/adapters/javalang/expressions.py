"""The rules for expressions, where most of javalang's losses are.

Any expression may get ``selectors``, and its operators as the strings ``before`` and ``after``.
"""

from javalang import tree
from javalang.ast import Node
from javalang.parser import Parser
from javalang.tokenizer import BasicType, Identifier, Literal, Operator

from prufer.adapters.javalang.cursor import rule
from prufer.adapters.javalang.types import Types

_LEVELS = {
    operator: level
    for level, operators in enumerate(Parser.operator_precedence, 1)
    for operator in operators
}
_OPERAND_STARTS = {"(", "!", "~", "this", "super", "new", "void", "switch"}


class Expressions(Types):
    """The second layer of the grammar."""

    parse_expression = rule(Parser.parse_expression)
    parse_array_initializer = rule(Parser.parse_array_initializer)

    @rule
    def parse_expressionl(self) -> Node:
        node = self.parse_expression_2(0)
        if not self.try_accept("?"):
            return node
        if_true = self.parse_expression()
        self.accept(":")
        return tree.TernaryExpression(
            condition=node, if_true=if_true, if_false=self.parse_expressionl()
        )

    @rule
    def parse_expression_2(self, above: int) -> Node:
        """Parse the infix operations of a higher precedence than `above`."""
        start = self.tokens.marker
        node = self.parse_expression_3()
        while _LEVELS.get(operator := self.peek(), 0):
            if operator == ">" == self.peek(1):
                operator = ">>>" if self.peek(2) == ">" else ">>"
            if _LEVELS[operator] <= above:
                break
            self.take()
            for _ in range(operator.count(">") - 1):
                self.joined.add(self.tokens.marker)
                self.take()
            if operator == "instanceof":
                right = self.parse_type()
            else:
                right = self.parse_expression_2(_LEVELS[operator])
            node = tree.BinaryOperation(operator=operator, operandl=node, operandr=right)
            node.span = start, self.tokens.marker
        return node

    @rule
    def parse_expression_3(self) -> Node:
        prefixes = []
        while self.peek() in Operator.PREFIX:
            prefixes.append(self.take())
        start = self.tokens.marker
        head = start + 1 if self.is_a(Identifier, start) else self.past("(", start)
        if self.words[head] == "->" and head > start:
            node = self.parse_lambda_expression()
        elif self.words[start] == "(" and self._is_cast(start):
            node = self._cast()
        else:
            node = self._with_suffixes(self.parse_primary())
        if prefixes:
            inner = getattr(node, "before", "")
            node.before = " ".join([*prefixes, inner] if inner else prefixes)
        return node

    def _is_cast(self, start: int) -> bool:
        end = self.past_type(start + 1)
        while self.words[end] == "&":
            end = self.past_type(end + 1)
        # Only a cast to a primitive type may be followed by a sign: `(a) - b` is a difference.
        return self.words[end] == ")" and (
            self.is_a(BasicType, end - 1)
            or self.words[end + 1] in _OPERAND_STARTS
            or self.is_a((Identifier, Literal, BasicType), end + 1)
        )

    def _cast(self) -> Node:
        self.accept("(")
        types = self.separated(self.parse_type, "&")
        self.accept(")")
        return tree.Cast(type=types, expression=self.parse_expression_3())

    def parse_lambda_expression(self) -> Node:
        if self.would_accept("(", Identifier, ","):
            self.take()
            parameters = self.separated(self._inferred_parameter)
            self.accept(")")
        elif self.would_accept("(", Identifier, ")"):
            self.take()
            parameters = [self._name()]
            self.take()
        elif self.peek() == "(":
            parameters = self.parse_formal_parameters()
        else:
            parameters = [self._name()]
        return tree.LambdaExpression(parameters=parameters, body=self.parse_lambda_method_body())

    @rule
    def _inferred_parameter(self) -> Node:
        return tree.InferredFormalParameter(name=self.parse_identifier())

    @rule
    def _name(self) -> Node:
        return tree.MemberReference(member=self.parse_identifier())

    def _with_suffixes(self, node: Node) -> Node:
        start, selectors, postfixes = node.span[0], [], []
        while self.peek() in (".", "["):
            selectors.append(self.parse_selector())
        while self.peek() in Operator.POSTFIX:
            postfixes.append(self.take())
        if selectors or postfixes:
            before, after = getattr(node, "before", ""), getattr(node, "after", "")
            if before or after:  # in parentheses; a dot stands for each selector outside them
                node.before, after = f"({before}", f"{after}){'.' * len(selectors)}"
            node.after = after + " ".join(postfixes)
            node.selectors = (getattr(node, "selectors", None) or []) + selectors
            node.span = start, self.tokens.marker
        if not self.try_accept("::"):
            return node
        arguments = self._type_arguments()
        method = self._constructor_name() if self.peek() == "new" else self._name()
        return tree.MethodReference(expression=node, method=method, type_arguments=arguments)

    @rule
    def _constructor_name(self) -> Node:
        return tree.MemberReference(member=self.take())

    def _type_arguments(self) -> list[Node] | None:
        return self.parse_type_arguments() if self.peek() == "<" else None

    @rule
    def parse_primary(self) -> Node:
        start = self.tokens.marker
        word = self.words[start]
        if self.is_a(Literal, start):
            return tree.Literal(value=self.take())
        if self.is_a((Identifier, BasicType), start):
            return self._named()
        if word == "(":
            return self.parse_par_expression()
        if word in ("this", "super", "<"):
            return self._member()
        if self.try_accept("new"):
            return self.parse_creator()
        if not self.try_accept("void", ".", "class"):
            self.illegal("expected expression")
        return tree.VoidClassReference()

    def _named(self) -> Node:
        """Parse what starts with a name, which may be a type's."""
        start = last = self.tokens.marker
        primitive = self.is_a(BasicType, start)
        while not primitive and self.words[last + 1] == "." and self.is_a(Identifier, last + 2):
            last += 2
        end = last + 1
        if self.words[end] in ("<", "[", "@") or primitive:
            end = self.past_type(start)
            if self.words[end] == "::":
                return self.parse_type()
        self.tokens.marker = last
        if self.words[end] == "." and self.words[end + 1] == "class":
            node = tree.ClassReference(type=self.parse_type())
            self.accept(".", "class")
        elif not primitive and self._qualifies_next():
            last = self.tokens.marker = last + 2
            node = self._member()
        else:
            node = self._member()
        node.qualifier = "".join(self.words[start:last])[:-1] or None
        return node

    def _qualifies_next(self) -> bool:
        return self.peek(1) == "." and (
            self.peek(2) in ("this", "new", "<") or (self.peek(2), self.peek(3)) == ("super", "(")
        )

    @rule
    def parse_selector(self) -> Node:
        if self.peek() == "[":
            return super().parse_selector()
        self.take()
        node = self._member()
        node.qualifier = ""
        return node

    def _member(self) -> Node:
        """Parse what may follow a dot."""
        if self.try_accept("new"):
            types, created = self._type_arguments(), self.parse_created_name()
            arguments, body = self.parse_class_creator_rest()
            return tree.InnerClassCreator(
                type=created, constructor_type_arguments=types, arguments=arguments, body=body
            )
        field, call = tree.MemberReference, tree.MethodInvocation
        if self.try_accept("super", "."):
            field, call = tree.SuperMemberReference, tree.SuperMethodInvocation
        elif self.would_accept("super", "::"):
            return tree.SuperMemberReference(member=self.take())
        elif self.peek() == "this" and self.peek(1) != "(":
            self.take()
            return tree.This()
        types = self._type_arguments()
        if field is tree.MemberReference and self.peek() in ("this", "super"):
            this = self.take() == "this"
            call = tree.ExplicitConstructorInvocation if this else tree.SuperConstructorInvocation
            return call(type_arguments=types, arguments=self.parse_arguments())
        name = self.parse_identifier()
        if self.peek() != "(" and not types:
            return field(member=name)
        self.calls.append(name)
        return call(member=name, type_arguments=types, arguments=self.parse_arguments())

    def parse_array_creator_rest(self) -> Node:
        if self.peek() != "[":  # javalang takes `new int`
            self.illegal("expected '['")
        return super().parse_array_creator_rest()
