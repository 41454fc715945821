- id: prufer-names
  name: prufer names
  description: Check the names of fields.
  entry: prufer names
  language: python
  files: (?i)\.(java|[ch]|cc|hh|[ch](pp|xx|\+\+)|tcc|ipp|inl|cs|go|rs|[mc]?ts|[jt]sx|[mc]?js|py[iw]?|php|rb|rake|kts?)$
  require_serial: true
