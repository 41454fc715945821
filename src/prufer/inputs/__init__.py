"""From paths to sources: folders, archives and ignore rules."""
