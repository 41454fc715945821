"""The tree-sitter adapter.

A `document` is a guarded parse. The `walk` over it, the one step that must run in Python, only
notes what it passes. The kernel in `build` then makes columns of that, by a `grammar`'s tables.
"""
