; prufer/languages/habits.py says what each capture means.
[(class) (module)] @owner

(assignment left: [(instance_variable) (class_variable)] @assigned right: (_) @value)
(operator_assignment left: [(instance_variable) (class_variable)] @assigned
  operator: "||=" right: (_) @value)
(left_assignment_list [(instance_variable) (class_variable)] @assigned)
(call !receiver method: (identifier) @_macro
  arguments: (argument_list (simple_symbol) @assigned)
  (#match? @_macro "^[cm]?attr(_reader|_writer|_accessor)?$"))

(method parameters: (method_parameters [
  (optional_parameter name: (_) @parameter value: (_) @value)
  (keyword_parameter name: (_) @parameter value: (_) @value)])) @function

(method name: (_) @member)
(method name: (identifier) @boolean (#match? @boolean "[?]$"))
(call receiver: (instance_variable) @callable method: (identifier) @_call (#eq? @_call "call"))
