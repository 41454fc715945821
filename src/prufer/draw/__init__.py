"""Pictures of trees: in the terminal, as SVG and as a page to point at.

The charts in `comparison` and `histograms` need matplotlib, so they are imported by name.
"""

from prufer.draw.drawing import Drawing

__all__ = ["Drawing"]
