; What each capture means is set out in prufer/names/fields.py.
(type_spec type: (struct_type)) @owner
(field_declaration type: (struct_type) @owner)

(field_declaration name: (_) @name) @declaration

(method_declaration name: (_) @member)
(type_spec name: (_) @name type: [(function_type) (type_identifier)] @type) @alias
