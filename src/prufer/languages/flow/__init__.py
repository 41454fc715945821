"""Flow: JavaScript with type annotations."""
