"""From sources to token rows, and the files that hold the rows."""
