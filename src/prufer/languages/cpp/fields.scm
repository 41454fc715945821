; prufer/languages/habits.py says what each capture means.
[(class_specifier body: (_)) (struct_specifier body: (_)) (union_specifier body: (_))] @owner

(field_declaration type: (_) @type declarator: (_) @declarator) @declaration

(function_declarator declarator: (field_identifier) @member)
(type_definition type: (_) @type declarator: (_) @declarator) @alias
(alias_declaration name: (_) @name type: (_) @type) @alias
