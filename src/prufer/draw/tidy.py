"""Reingold and Tilford's tidy layout, for boxes of any width, in linear time."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass
class _Contour:
    """The left and right edge of some subtrees on each level, deepest first, less `shift`."""

    left: list[float]
    right: list[float]
    shift: float = 0

    def joined(self, other: "_Contour", gap: float) -> tuple["_Contour", float]:
        """Push ``other`` right until it is clear; give the contour of both, and how far it went.

        The deeper one's lists are reused, so a join costs the height of the shallower.
        """
        shared = min(len(self.left), len(other.left))
        rights = [x + self.shift for x in self.right[-shared:]]
        lefts = [x + other.shift for x in other.left[-shared:]]
        distance = gap + max(right - left for right, left in zip(rights, lefts, strict=True))
        other.shift += distance
        if len(other.left) > shared:
            other.left[-shared:] = [x + self.shift - other.shift for x in self.left]
            return other, distance
        self.right[-shared:] = [x + other.shift - self.shift for x in other.right]
        return self, distance


def centres(parents: Sequence[int], widths: Sequence[float], gap: float) -> list[float]:
    """Give the middle of each box, for a tree in pre-order. The leftmost box starts at 0.

    Each parent is centred over its children, and boxes on a level are at least ``gap`` apart.

    >>> centres([-1, 0, 0], [10, 10, 30], gap=2)
    [16.0, 5.0, 27.0]
    """
    children: list[list[int]] = [[] for _ in parents]
    for node, parent in enumerate(parents[1:], 1):
        children[parent].append(node)
    xs = [0.0] * len(parents)  # from the parent's middle, at first
    contours: dict[int, _Contour] = {}
    for node in reversed(range(len(parents))):
        contour = _Contour([], [])
        if below := children[node]:
            contour = contours.pop(below[0])
            for child in below[1:]:
                contour, xs[child] = contour.joined(contours.pop(child), gap)
            middle = xs[below[-1]] / 2
            contour.shift -= middle
            for child in below:
                xs[child] -= middle
        contour.left.append(-widths[node] / 2 - contour.shift)
        contour.right.append(widths[node] / 2 - contour.shift)
        contours[node] = contour
    xs[0] = -min(contours[0].left) - contours[0].shift
    for node, parent in enumerate(parents[1:], 1):
        xs[node] += xs[parent]
    return xs
