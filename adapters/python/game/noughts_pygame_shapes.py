"""Patches pygame's surfaces to record the shapes that are drawn on them."""

from __future__ import annotations

import functools
import importlib
import ntpath
import os
from typing import Any, Callable, Iterable, NamedTuple

from noughts_file_lookup import find_file

pygame: Any = importlib.import_module("pygame")
OriginalSurface: Any = pygame.Surface
OriginalFont: Any = pygame.font.Font
SHAPE_KIND_BY_FUNCTION = {
    "line": "line",
    "aaline": "line",
    "lines": "polygon",
    "aalines": "polygon",
}
SHAPE_KIND_BY_FUNCTION.update(
    rect="rect", circle="ellipse", ellipse="ellipse", arc="ellipse", polygon="polygon"
)
PLACEHOLDER_SIZE = (64, 64)
TRANSFORMS = ["scale", "smoothscale", "scale_by", "scale2x", "rotate", "rotozoom", "flip"]


class Shape(NamedTuple):
    kind: str
    box: tuple[int, ...]
    appearance: str


def format_color(color: Any) -> str:
    channels = color if isinstance(color, (tuple, list)) else pygame.Color(color)
    return f"#{int(channels[0]):02x}{int(channels[1]):02x}{int(channels[2]):02x}"


class Surface(OriginalSurface):  # type: ignore[misc]
    shapes: tuple[Shape, ...] = ()
    has_solid_pixels = False
    # If false, drawing only records shapes: rasterizing every frame would dominate a game's CPU
    # time.
    is_rasterized = True

    def add_shapes(self, shapes: Iterable[Shape], occluded_area: Any = None) -> None:
        """Appends `shapes`, after removing the existing shapes that lie inside `occluded_area`."""
        visible_shapes = self.shapes
        if occluded_area is not None:
            visible_shapes = tuple(
                shape for shape in visible_shapes if not occluded_area.contains(shape.box)
            )
        # Deduplicate, since many games redraw the same shape in every frame.
        self.shapes = tuple(dict.fromkeys([*visible_shapes, *shapes]))

    def is_opaque(self) -> bool:
        is_solid = self.has_solid_pixels or not self.get_masks()[3]
        return is_solid and self.get_colorkey() is None and self.get_alpha() in (None, 255)

    def fill(self, color: Any, rect: Any = None, special_flags: int = 0) -> Any:
        if self.is_rasterized:
            area = super().fill(color, rect, special_flags)
        else:
            area = self.get_clip() if rect is None else self.get_clip().clip(rect)
        if not special_flags:
            is_transparent = self.get_masks()[3] and area and not self.get_at(area.topleft).a
            self.add_shapes(
                [] if is_transparent else [Shape("rect", tuple(area), format_color(color))], area
            )
        return area

    def blit(
        self, source: Any, dest: Any = (0, 0), area: Any = None, special_flags: int = 0
    ) -> Any:
        left, top = pygame.Rect(dest).topleft if len(dest) != 2 else map(int, dest)
        if self.is_rasterized or area is not None or not isinstance(source, OriginalSurface):
            blit_area = super().blit(source, dest, area, special_flags)
        else:
            blit_area = self.get_clip().clip((left, top), source.get_size())
        if not isinstance(source, Surface):
            self.add_shapes([Shape("image", tuple(blit_area), "")])
        elif source.shapes and source.get_alpha() != 0:
            shapes = source.shapes if area is None else source.clip_shapes(pygame.Rect(area))
            translated_shapes = [
                Shape(kind, (x + left, y + top, width, height), appearance)
                for kind, (x, y, width, height), appearance in shapes
            ]
            self.add_shapes(translated_shapes, blit_area if source.is_opaque() else None)
        return blit_area

    def blits(self, blit_sequence: Iterable[Any], doreturn: bool = True) -> list[Any]:
        return [self.blit(*arguments) for arguments in blit_sequence]

    fblits = blits

    def clip_shapes(self, area: Any) -> list[Shape]:
        """Returns the shapes in `area`, relative to its top left corner.

        The `appearance` of a cropped image includes that corner, to distinguish the sprites of one
        sheet.
        """
        shapes = []
        for kind, box, appearance in self.shapes:
            if area.inflate(2, 2).contains(box) or area.colliderect(box):
                is_cropped = kind == "image" and not area.contains(box)
                clipped_box = area.clip(box).move(-area.x, -area.y)
                shapes.append(
                    Shape(
                        kind,
                        tuple(clipped_box),
                        f"{appearance} {area.topleft}" if is_cropped else appearance,
                    )
                )
        return shapes

    def subsurface(self, *area: Any) -> Surface:
        return attach_shapes(super().subsurface(*area), self.clip_shapes(pygame.Rect(*area)))

    def transfer_shapes(self, surface: Any) -> Surface:
        """Returns `surface`, a converted or scaled copy of this one, with the shapes scaled to
        match.
        """
        x_scale = surface.get_width() / max(self.get_width(), 1)
        y_scale = surface.get_height() / max(self.get_height(), 1)
        scales = (x_scale, y_scale, x_scale, y_scale)
        shapes = [
            Shape(
                kind,
                tuple(round(coordinate * scale) for coordinate, scale in zip(box, scales)),
                appearance,
            )
            for kind, box, appearance in self.shapes
        ]
        copy = attach_shapes(surface, shapes)
        copy.has_solid_pixels = self.has_solid_pixels
        return copy

    def copy(self) -> Surface:
        return self.transfer_shapes(super().copy())

    def convert(self, *format: Any) -> Surface:
        return self.transfer_shapes(super().convert(*format))

    def convert_alpha(self, *format: Any) -> Surface:
        return self.transfer_shapes(super().convert_alpha(*format))


def attach_shapes(surface: Any, shapes: Iterable[Shape]) -> Surface:
    """Returns `surface` as a recording `Surface` whose shapes are `shapes`."""
    if not isinstance(surface, Surface):
        original, surface = surface, Surface(surface.get_size(), pygame.SRCALPHA)
        OriginalSurface.blit(surface, original, (0, 0))
    result: Surface = surface
    result.shapes = tuple(shapes)
    return result


def create_text_shapes(text: object, box: Any) -> list[Shape]:
    return [Shape("text", tuple(box), str(text).strip())] if text and str(text).strip() else []


class CachedInstances(type):
    """A metaclass that caches instances by arguments. Many games reload fonts in every frame."""

    __call__: Any = functools.lru_cache(maxsize=64)(type.__call__)


class Font(OriginalFont, metaclass=CachedInstances):  # type: ignore[misc]
    def __init__(self, name: Any = None, size: int = 20) -> None:
        """Uses the default font if the file `name` is missing, which does not affect play."""
        file_exists = isinstance(name, (str, os.PathLike)) and os.path.isfile(name)
        super().__init__(name if file_exists else None, size)
        self.render_cache: dict[str, Surface] = {}

    def render(self, text: Any, *style: Any, **kwargs: Any) -> Surface:
        key = repr((text, style, kwargs))
        if key not in self.render_cache:
            bitmap = super().render(text, *style, **kwargs)
            self.render_cache[key] = attach_shapes(
                bitmap, create_text_shapes(text, bitmap.get_bounding_rect())
            )
        rendered = self.render_cache[key]
        return attach_shapes(OriginalSurface.copy(rendered), rendered.shapes)


def create_system_font(name: Any = None, size: int = 20, *_: Any, **__: Any) -> Font:
    return Font(None, size)


def wrap_draw_function(draw: Callable[..., Any], kind: str) -> Callable[..., Any]:
    area_cache: dict[str, Any] = {}

    def draw_and_record(surface: Any, color: Any, *args: Any, **kwargs: Any) -> Any:
        if getattr(surface, "is_painted", True):
            area = draw(surface, color, *args, **kwargs)
        else:
            key = repr((surface.get_clip(), args, kwargs))
            if key not in area_cache or " at 0x" in key:
                area_cache[key] = draw(surface, color, *args, **kwargs)
            area = area_cache[key].copy()
        if isinstance(surface, Surface) and area:
            is_filled = kind == "rect" and not kwargs.get("width", args[1] if args[1:] else 0)
            surface.add_shapes(
                [Shape(kind, tuple(area), format_color(color))], area if is_filled else None
            )
        return area

    return draw_and_record


def wrap_transform(transform: Callable[..., Any]) -> Callable[..., Any]:
    def transform_and_record(surface: Any, *args: Any, **kwargs: Any) -> Any:
        result = transform(surface, *args, **kwargs)
        return surface.transfer_shapes(result) if isinstance(surface, Surface) else result

    return transform_and_record


def install() -> None:
    original_load = pygame.image.load

    def load_image(file: Any, *name_hint: Any) -> Surface:
        """Identifies an image by its file name, since submissions often omit the file itself."""
        name = ntpath.basename(str(getattr(file, "name", file)))
        if isinstance(file, (str, os.PathLike)):
            file = find_file(os.fspath(file))
        bitmap = (
            original_load(file, *name_hint)
            if file
            else OriginalSurface(PLACEHOLDER_SIZE, pygame.SRCALPHA)
        )
        image = attach_shapes(bitmap, [Shape("image", tuple(bitmap.get_rect()), name)])
        opaque_pixel_count = pygame.mask.from_surface(image, 254).count()
        image.has_solid_pixels = opaque_pixel_count == image.get_width() * image.get_height()
        return image

    pygame.Surface = pygame.surface.Surface = Surface
    pygame.image.load = load_image
    vars(pygame.font).update(
        Font=Font, SysFont=create_system_font, match_font=lambda *_, **__: None
    )
    for name, kind in SHAPE_KIND_BY_FUNCTION.items():
        setattr(pygame.draw, name, wrap_draw_function(getattr(pygame.draw, name), kind))
    for name in TRANSFORMS:
        if hasattr(pygame.transform, name):
            setattr(pygame.transform, name, wrap_transform(getattr(pygame.transform, name)))
