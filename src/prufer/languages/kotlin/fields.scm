; prufer/languages/habits.py says what each capture means.
[(class_declaration) (object_declaration) (companion_object) (object_literal)] @owner

(class_body (property_declaration
  (variable_declaration (identifier) @name (":" . (_) @type)?) ("=" . (_) @value)?) @declaration)
(enum_class_body (property_declaration
  (variable_declaration (identifier) @name (":" . (_) @type)?) ("=" . (_) @value)?) @declaration)
(class_parameter ["val" "var"] . (identifier) @name . ":" . (_) @type) @declaration

(function_declaration name: (_) @member)
(type_alias type: (_) @name (function_type) @type) @alias
