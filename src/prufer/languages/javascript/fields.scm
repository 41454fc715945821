; prufer/languages/habits.py says what each capture means.
[(class_declaration) (class)] @owner

; These have a `this` of their own.
[(function_expression) (function_declaration) (generator_function)
 (generator_function_declaration)] @outside
(object (method_definition) @outside)

(field_definition property: [(property_identifier) (private_property_identifier)] @name
  value: (_)? @value) @declaration
(expression_statement [
  (assignment_expression
    left: (member_expression object: (this) property: (_) @assigned) right: (_) @value)
  (augmented_assignment_expression
    left: (member_expression object: (this) property: (_) @assigned)
    operator: ["??=" "||="] right: (_) @value)]) @declaration
(assignment_expression left: (member_expression object: (this) property: (_) @assigned))

(method_definition parameters: (formal_parameters [
  (assignment_pattern left: (identifier) @parameter right: (_) @value)
  (object_pattern (object_assignment_pattern left: (_) @parameter right: (_) @value))
  (assignment_pattern left:
    (object_pattern (object_assignment_pattern left: (_) @parameter right: (_) @value)))])) @function

(class_body (method_definition name: (_) @member @callable))
(call_expression function: (member_expression object: (this) property: (_) @callable))
