; prufer/languages/habits.py says what each capture means.
[(class_declaration) (trait_declaration) (interface_declaration) (anonymous_class)] @owner

(property_declaration
  (property_element name: (_) @name default_value: (_)? @value)) @declaration
(property_promotion_parameter name: [(variable_name) @name (by_ref (variable_name) @name)]
  default_value: (_)? @value) @declaration

(method_declaration name: (_) @member)
(function_call_expression function: (parenthesized_expression
  (member_access_expression object: (_) @_this name: (name) @callable))
  (#eq? @_this "$this"))
