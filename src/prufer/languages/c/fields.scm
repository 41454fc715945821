; prufer/languages/habits.py says what each capture means.
[(struct_specifier body: (_)) (union_specifier body: (_))] @owner

(field_declaration type: (_) @type declarator: (_) @declarator) @declaration

(type_definition type: (_) @type declarator: (_) @declarator) @alias
