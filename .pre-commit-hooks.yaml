- id: prufer-names
  name: prufer names
  description: Check the names of fields.
  entry: prufer names --sources-only
  language: python
  types: [text]
  require_serial: true
