; prufer/languages/habits.py says what each capture means.
(type_spec type: (struct_type)) @owner
(field_declaration type: (struct_type) @owner)

(field_declaration name: (_) @name) @declaration

(method_declaration name: (_) @member)
(type_spec name: (_) @name type: [(function_type) (type_identifier)] @type) @alias
