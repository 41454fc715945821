; prufer/languages/habits.py says what each capture means.
(class_definition) @owner

(class_definition body: (block (expression_statement
  (assignment left: (identifier) @assigned type: (_)? @type right: (_)? @value))))
(class_definition body: (block (expression_statement
  (assignment left: (pattern_list (identifier) @assigned)))))
(class_definition body: (block (expression_statement
  (assignment right: (assignment left: (identifier) @assigned right: (_) @value)))))

; The members of an enumeration are constants.
(class_definition
  superclasses: (argument_list (_) @exempt (#match? @exempt "(Enum|Flag|Choices)$"))
  body: (block (expression_statement (assignment left: (identifier) @assigned))))

(assignment
  left: (attribute object: (identifier) @_self attribute: (_) @assigned)
  type: (_)? @type right: (_)? @value
  (#any-of? @_self "self" "cls"))
(pattern_list (attribute object: (identifier) @_self attribute: (_) @assigned)
  (#any-of? @_self "self" "cls"))
(tuple_pattern (attribute object: (identifier) @_self attribute: (_) @assigned)
  (#any-of? @_self "self" "cls"))

(function_definition parameters: (parameters [
  (typed_parameter (identifier) @parameter type: (_) @type)
  (default_parameter name: (identifier) @parameter value: (_) @value)
  (typed_default_parameter name: (_) @parameter type: (_) @type)])) @function

(class_definition body: (block [
  (function_definition name: (_) @member @callable)
  (decorated_definition (function_definition name: (_) @member @callable))]))
(call function: (attribute object: (identifier) @_self attribute: (_) @callable)
  (#any-of? @_self "self" "cls"))
