"""The tree-sitter adapter.

A `document` is a parsed source. The `walk` over it is a kernel that drives tree-sitter's cursor,
and notes each node that it visits. The kernels in `shaping` decide by a `grammar`'s tables which of
these nodes stay, and those in `assembly` turn them into a forest's columns.
"""
