; prufer/languages/habits.py says what each capture means.
[(class_declaration) (abstract_class_declaration) (class) (interface_declaration)
 (type_alias_declaration)] @owner
(type_annotation (object_type) @owner)

(public_field_definition name: [(property_identifier) (private_property_identifier)] @name
  type: (type_annotation (_) @type)? value: (_)? @value) @declaration
(property_signature name: (property_identifier) @name type: (type_annotation (_) @type))
(required_parameter [(accessibility_modifier) "readonly"] . pattern: (identifier) @name
  type: (type_annotation (_) @type)? value: (_)? @value) @declaration
(optional_parameter [(accessibility_modifier) "readonly"] . pattern: (identifier) @name
  type: (type_annotation (_) @type)?) @declaration

(method_definition name: (_) @member)
(method_signature name: (_) @member)
(type_alias_declaration name: (_) @name value: [(function_type) (predefined_type)] @type) @alias
