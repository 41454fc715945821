"""Pictures of trees: in the terminal, as SVG and as a page to point at.

The modules `charts` and `comparison` need matplotlib, so they are imported by name.
"""

from prufer.draw.drawing import Drawing

__all__ = ["Drawing"]
