; prufer/languages/habits.py says what each capture means.
[(struct_item) (union_item) (enum_variant)] @owner

(field_declaration name: (_) @name type: (_) @type)

(type_item name: (_) @name type: (_) @type) @alias
