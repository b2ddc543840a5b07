"""A canvas item: its options, its bounding box and hit testing."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Tuple

import noughts_tcl as tcl
import noughts_tk_images as images

CHARACTER_WIDTH_RATIO = 0.6
BOUNDED_KINDS = ("rectangle", "oval", "arc")
OVAL_VERTEX_COUNT = 64
# Tk's default `closeenough`: a pointer this many pixels from an item is on it.
POINTER_TOLERANCE = 1.0

Point = Tuple[float, float]


def get_segment_distance(point: Point, start: Point, end: Point) -> float:
    direction, offset = complex(*end) - complex(*start), complex(*point) - complex(*start)
    fraction = min(max((offset / direction).real, 0), 1) if direction else 0
    return abs(offset - fraction * direction)


def segment_intersects_box(start: Point, end: Point, low: Point, high: Point) -> bool:
    """Clips the segment to the box with corners `low` and `high` (Liang-Barsky)."""
    entry_fraction, exit_fraction = 0.0, 1.0
    for origin, target, minimum, maximum in zip(start, end, low, high):
        if origin != target:
            fractions = [(limit - origin) / (target - origin) for limit in (minimum, maximum)]
            entry_fraction = max(entry_fraction, min(fractions))
            exit_fraction = min(exit_fraction, max(fractions))
        elif not minimum <= origin <= maximum:
            return False
    return entry_fraction <= exit_fraction


@dataclass
class Item:
    kind: str
    points: list[float]
    options: dict[str, Any]
    tags: list[str]

    def get_appearance(self) -> str:
        if self.kind == "text":
            return str(self.options.get("text", ""))
        if self.kind == "image":
            return images.get_image(self.options.get("image", "")).appearance
        return f"{self.options.get('outline', '')} {self.options.get('fill', '')}".strip()

    def get_extent(self) -> tuple[float, float]:
        """Returns the width and height in pixels of an image or text item."""
        if self.kind != "text":
            image = images.get_image(self.options.get("image", ""))
            return image.width, image.height
        sizes = [str(word).lstrip("-") for word in tcl.split_list(self.options.get("font", ""))]
        size = next((int(size) for size in sizes if size.isdigit()), 12)
        lines = self.get_appearance().split("\n")
        return size * CHARACTER_WIDTH_RATIO * max(map(len, lines)), size * len(lines)

    def get_box(self) -> list[float]:
        x_coordinates, y_coordinates = self.points[::2] or [0], self.points[1::2] or [0]
        if self.kind not in ("text", "image", "window"):
            return [
                min(x_coordinates),
                min(y_coordinates),
                max(x_coordinates) - min(x_coordinates),
                max(y_coordinates) - min(y_coordinates),
            ]
        anchor = str(self.options.get("anchor", "")).replace("center", "")
        width, height = self.get_extent()
        left = 0 if "w" in anchor else width if "e" in anchor else width / 2
        top = 0 if "n" in anchor else height if "s" in anchor else height / 2
        return [x_coordinates[0] - left, y_coordinates[0] - top, width, height]

    def is_visible(self) -> bool:
        is_blank = self.kind in ("text", "image") and not self.get_appearance().strip()
        return self.options.get("state") != "hidden" and self.kind != "window" and not is_blank

    def get_option(self, name: str) -> str:
        """The option's value, or Tk's default for it."""
        has_outline = self.kind in BOUNDED_KINDS
        defaults = {"outline" if has_outline else "fill": "#000000"}
        if has_outline or self.kind in ("line", "polygon"):
            defaults["width"] = "1.0"
        return str(self.options.get(name, defaults.get(name, "")))

    def get_edges(self) -> list[tuple[Point, Point]]:
        """The outline as segments. An arc is taken as its whole oval."""
        left, top, width, height = self.get_box()
        right, bottom = left + width, top + height
        vertices = [(left, top), (right, top), (right, bottom), (left, bottom)]
        if self.kind in ("line", "polygon"):
            vertices = list(zip(self.points[::2], self.points[1::2]))
        elif self.kind in ("oval", "arc"):
            angles = (math.tau * index / OVAL_VERTEX_COUNT for index in range(OVAL_VERTEX_COUNT))
            vertices = [
                (left + width * (1 + math.cos(angle)) / 2, top + height * (1 + math.sin(angle)) / 2)
                for angle in angles
            ]
        return list(zip(vertices, vertices[1:] + ([] if self.kind == "line" else vertices[:1])))

    def get_outline_radius(self) -> float:
        is_stroked = self.kind == "line" or self.get_option("outline")
        return tcl.parse_pixels(self.get_option("width")) / 2 if is_stroked else 0.0

    def fills_point(self, x: float, y: float) -> bool:
        """Whether the point is in the item's solid interior, by the even-odd rule."""
        is_hollow = self.get_option("outline") and not self.get_option("fill")
        if self.kind == "line" or (is_hollow and self.kind in BOUNDED_KINDS):
            return False
        crossing_count = sum(
            (y1 > y) != (y2 > y) and x < x1 + (x2 - x1) * (y - y1) / (y2 - y1)
            for (x1, y1), (x2, y2) in self.get_edges()
        )
        return crossing_count % 2 == 1

    def overlaps_box(self, left: float, top: float, right: float, bottom: float) -> bool:
        radius = self.get_outline_radius()
        low, high = (left - radius, top - radius), (right + radius, bottom + radius)
        return self.fills_point(left, top) or any(
            segment_intersects_box(*edge, low, high) for edge in self.get_edges()
        )

    def is_enclosed_by(self, left: float, top: float, right: float, bottom: float) -> bool:
        x, y, width, height = self.get_box()
        margin = min(x - left, y - top, right - x - width, bottom - y - height)
        return margin >= self.get_outline_radius()

    def contains_pointer(self, x: float, y: float) -> bool:
        left, top, width, height = self.get_box()
        margin = self.get_outline_radius() + POINTER_TOLERANCE
        is_near = -margin <= x - left <= width + margin and -margin <= y - top <= height + margin
        return is_near and self.is_visible() and self.get_distance(x, y) <= POINTER_TOLERANCE

    def get_distance(self, x: float, y: float) -> float:
        if self.fills_point(x, y):
            return 0.0
        distances = (get_segment_distance((x, y), *edge) for edge in self.get_edges())
        return max(min(distances, default=math.inf) - self.get_outline_radius(), 0.0)
