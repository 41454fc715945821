; prufer/languages/habits.py says what each capture means.
[(class_declaration) (interface_declaration) (enum_declaration) (record_declaration)
 (annotation_type_declaration)] @owner
(object_creation_expression (class_body) @owner)

(field_declaration type: (_) @type
  declarator: (variable_declarator name: (_) @name dimensions: (_)? @suffix)) @declaration
(constant_declaration type: (_) @type
  declarator: (variable_declarator name: (_) @name dimensions: (_)? @suffix)) @exempt
(record_declaration parameters: (formal_parameters
  (formal_parameter type: (_) @type name: (_) @name)))
(record_declaration parameters: (formal_parameters
  (spread_parameter (_) @type . "..." @suffix (variable_declarator name: (_) @name))))

(method_declaration name: (_) @member)
