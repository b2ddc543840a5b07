"""Tk's canvas widget, as a display list of items."""

from __future__ import annotations

import itertools
from typing import Any

import noughts_tcl as tcl
from noughts_tk_items import BOUNDED_KINDS, Item
from noughts_tk_widget import Interpreter, Widget

SHAPE_KIND_BY_ITEM_TYPE = {
    "rectangle": "rect",
    "oval": "ellipse",
    "arc": "ellipse",
    "bitmap": "image",
}


class Canvas(Widget):
    def __init__(
        self, interpreter: Interpreter, kind: str, path: str, options: dict[str, Any]
    ) -> None:
        super().__init__(interpreter, kind, path, options)
        # In stacking order, from bottom to top.
        self.items: dict[int, Item] = {}
        self.item_ids = itertools.count(1)
        self.current_id = 0

    def get_origin(self) -> tuple[float, float]:
        """Returns the canvas coordinates of the top left. Turtle centres its scroll region."""
        region = [
            tcl.parse_pixels(coordinate)
            for coordinate in tcl.split_list(self.get_option("scrollregion"))
        ]
        if len(region) < 4 or region[0] >= 0 or region[0] + region[2] > 1:
            return 0, 0
        return -self.get_size()[0] / 2, -self.get_size()[1] / 2

    def get_shapes(self) -> list[dict[str, Any]]:
        left, top = self.get_origin()
        shapes = []
        for item in filter(Item.is_visible, self.items.values()):
            x, y, width, height = item.get_box()
            box = [round(coordinate) for coordinate in (x - left, y - top, width, height)]
            shapes.append(
                {
                    "kind": SHAPE_KIND_BY_ITEM_TYPE.get(item.kind, item.kind),
                    "box": box,
                    "appearance": item.get_appearance(),
                }
            )
        return shapes

    def get_binding_tags(self, item_id: int) -> list[str]:
        return [f"{self.path} {tag}" for tag in ["all", *self.items[item_id].tags, item_id]]

    def has_bound_items(self) -> bool:
        tags = (tag for item_id in self.items for tag in self.get_binding_tags(item_id))
        return any(map(self.interpreter.is_bound_to_click, tags))

    def dispatch_event(self, event: str, x: float = 0, y: float = 0) -> bool:
        if event == "<Button-1>":
            point = self.do_canvasx(x), self.do_canvasy(y)
            hit_ids = [
                item_id for item_id, item in self.items.items() if item.contains_pointer(*point)
            ]
            self.current_id = hit_ids[-1] if hit_ids else 0
        if event.startswith("<Button") and self.current_id in self.items:
            self.interpreter.dispatch_event(
                self.get_binding_tags(self.current_id), event, self.get_event_fields(x, y)
            )
        return super().dispatch_event(event, x, y)

    def find_ids(self, tag: Any) -> list[int]:
        tag_name = str(
            self.current_id if tag == "current" else (tcl.flatten_items([tag]) or [""])[0]
        )
        items = self.items.items()
        return [item_id for item_id, item in items if tag_name in ("all", str(item_id), *item.tags)]

    def find_items(self, tag: Any) -> list[Item]:
        return [self.items[item_id] for item_id in self.find_ids(tag)]

    def do_cget(self, flag: str) -> Any:
        value = super().do_cget(flag)
        return str(value) if flag in ("-width", "-height") else value

    def do_create(self, kind: str, *tcl_words: Any) -> int:
        points = list(itertools.takewhile(lambda tcl_word: not tcl.is_flag(tcl_word), tcl_words))
        item_id = next(self.item_ids)
        self.items[item_id] = Item(kind, [], {}, [])
        self.do_coords(item_id, *points)
        self.do_itemconfigure(item_id, *tcl_words[len(points) :])
        return item_id

    def do_coords(self, tag: Any, *points: Any) -> Any:
        for item in self.find_items(tag)[:1]:
            if not points:
                return tuple(item.points)
            item.points = [tcl.parse_pixels(point) for point in tcl.flatten_items(points)]
            if item.kind in BOUNDED_KINDS:
                left, top, width, height = item.get_box()
                item.points = [left, top, left + width, top + height]
        return ()

    def do_itemconfigure(self, tag: Any, *tcl_words: Any) -> None:
        options = tcl.parse_options(tcl_words)
        for item in self.find_items(tag):
            item.options.update(options)
            if "tags" in options or "tag" in options:
                item.tags = list(map(str, tcl.split_list(options.get("tags", options.get("tag")))))
            embedded_widget = self.interpreter.widgets.get(item.options.get("window", ""))
            if embedded_widget:
                embedded_widget.manager, embedded_widget.layout = (
                    "place",
                    dict(zip("xy", item.points)),
                )

    def do_itemcget(self, tag: Any, flag: str) -> Any:
        if flag in ("-tag", "-tags"):
            return " ".join(self.do_gettags(tag))
        values = (item.get_option(tcl.parse_option_name(flag)) for item in self.find_items(tag))
        return next(values, "")

    def do_delete(self, *tags: Any) -> None:
        for tag in tags:
            for item_id in self.find_ids(tag):
                embedded_widget = self.interpreter.widgets.get(
                    self.items.pop(item_id).options.get("window", "")
                )
                if embedded_widget:
                    embedded_widget.manager = ""

    def do_move(self, tag: Any, *offsets: Any) -> None:
        for item in self.find_items(tag):
            item.points = [
                point + float(offsets[axis % 2]) for axis, point in enumerate(item.points)
            ]

    def do_raise(self, tag: Any, *_: Any) -> None:
        for item_id in self.find_ids(tag):
            self.items[item_id] = self.items.pop(item_id)

    def do_lower(self, tag: Any, *_: Any) -> None:
        self.items = {
            **{item_id: self.items[item_id] for item_id in self.find_ids(tag)},
            **self.items,
        }

    def do_find(self, search_command: str, *tcl_words: Any) -> tuple[int, ...]:
        if search_command in ("all", "withtag"):
            return tuple(self.find_ids(tcl_words[0] if tcl_words else "all"))
        coordinates = [float(tcl_word) for tcl_word in tcl_words]
        items = {
            item_id: item
            for item_id, item in self.items.items()
            if item.get_option("state") != "hidden"
        }
        if search_command == "closest":
            ids_by_distance = sorted(
                items, key=lambda item_id: -items[item_id].get_distance(*coordinates[:2])
            )
            return tuple(ids_by_distance[-1:])
        is_match = Item.is_enclosed_by if search_command == "enclosed" else Item.overlaps_box
        box = [
            *map(min, coordinates[:2], coordinates[2:]),
            *map(max, coordinates[:2], coordinates[2:]),
        ]
        return tuple(item_id for item_id, item in items.items() if is_match(item, *box))

    def do_bbox(self, *tags: Any) -> Any:
        boxes = [item.get_box() for tag in tags for item in self.find_items(tag)]
        if not boxes:
            return ()
        corners = [(x, y, x + width, y + height) for x, y, width, height in boxes]
        lefts, tops, rights, bottoms = zip(*corners)
        return int(min(lefts)), int(min(tops)), int(max(rights)), int(max(bottoms))

    def do_gettags(self, tag: Any) -> tuple[str, ...]:
        for item_id in self.find_ids(tag):
            current_tags = ["current"] if item_id == self.current_id else []
            return (*self.items[item_id].tags, *current_tags)
        return ()

    def do_addtag(self, new_tag: Any, search_command: str, *tcl_words: Any) -> None:
        for item_id in self.do_find(search_command, *tcl_words):
            if str(new_tag) not in self.items[item_id].tags:
                self.items[item_id].tags.append(str(new_tag))

    def do_dtag(self, tag: Any, removed_tag: Any = None) -> None:
        for item in self.find_items(tag):
            item.tags = [item_tag for item_tag in item.tags if item_tag != str(removed_tag or tag)]

    def do_type(self, tag: Any) -> str:
        return next((item.kind for item in self.find_items(tag)), "")

    def do_bind(self, tag: Any, *tcl_words: Any) -> Any:
        return self.interpreter.bind_event(f"{self.path} {tag}", *tcl_words)

    def do_canvasx(self, x: Any, *_: Any) -> float:
        return float(x) + self.get_origin()[0]

    def do_canvasy(self, y: Any, *_: Any) -> float:
        return float(y) + self.get_origin()[1]
