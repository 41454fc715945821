; What each capture means is set out in prufer/names/fields.py.
[(struct_specifier body: (_)) (union_specifier body: (_))] @owner

(field_declaration type: (_) @type declarator: (_) @declarator) @declaration

(type_definition type: (_) @type declarator: (_) @declarator) @alias
