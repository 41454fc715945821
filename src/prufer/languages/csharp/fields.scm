; prufer/languages/habits.py says what each capture means.
[(class_declaration) (struct_declaration) (interface_declaration) (record_declaration)] @owner

(field_declaration
  (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @declaration
(property_declaration
  type: (_) @type (explicit_interface_specifier)? @exempt name: (_) @name) @declaration
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name)))

(method_declaration name: (_) @member)
(event_field_declaration (variable_declaration (variable_declarator name: (_) @member)))
(delegate_declaration "delegate" @type name: (_) @name) @alias
